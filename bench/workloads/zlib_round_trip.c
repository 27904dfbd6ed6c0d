// Compresses a text with zlib at three levels, and expands it again.
#include "text.h"
#include "zlib.h"

int main(int count, char** arguments) {
  Text original = read_text(arguments[count > 0], 3 << 20);
  Text packed = allocate_text(2 * original.size), unpacked = allocate_text(original.size);
  for (int level = 1; level <= 7; level += 3) {
    packed.size = 2 * original.size;
    require(compress2((Bytef*)packed.bytes, &packed.size, (Bytef*)original.bytes, original.size, level) == Z_OK,
            "pack");
    for (int i = 0; i < 3; i++) {
      require(uncompress((Bytef*)unpacked.bytes, &unpacked.size, (Bytef*)packed.bytes, packed.size) == Z_OK, "unpack");
    }
    report_round_trip(level, original, packed, unpacked);
  }
  printf("crc %08lx\n", crc32(0, (Bytef*)original.bytes, original.size));
}
