// reseal FILE POSITION BYTE prints a bytecode file with one byte changed, and with the checksum that then fits.
#define XXH_INLINE_ALL
#define XXH_NO_XXH3
#include <stdio.h>
#include <stdlib.h>
#include <xxhash.h>

int main(int argc, char **argv) {
  static unsigned char bytes[1 << 16];
  const size_t size = fread(bytes, 1, sizeof bytes, fopen(argv[1], "rb"));
  bytes[atoi(argv[2])] = atoi(argv[3]);
  const XXH64_hash_t checksum = XXH64(bytes + 16, size - 16, 0);
  memcpy(bytes + 8, &checksum, 8);
  return fwrite(bytes, 1, size, stdout) != size;
}
