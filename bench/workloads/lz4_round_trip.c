// Compresses a text with LZ4's quick and thorough methods, and expands it again.
#include "lz4.h"
#include "lz4hc.h"
#include "text.h"
#include "xxhash.h"

int main(int count, char** arguments) {
  Text original = read_text(arguments[count > 0], 6 << 20);
  int capacity = LZ4_compressBound(original.size);
  Text packed = allocate_text(capacity), unpacked = allocate_text(original.size);
  for (int level = 1; level <= 6; level++) {
    packed.size = level < 6 ? LZ4_compress_fast(original.bytes, packed.bytes, original.size, capacity, level)
                            : LZ4_compress_HC(original.bytes, packed.bytes, original.size, capacity, level);
    for (int i = 0; i < 4; i++) {
      unpacked.size = LZ4_decompress_safe(packed.bytes, unpacked.bytes, packed.size, original.size);
    }
    report_round_trip(level, original, packed, unpacked);
    printf("hash %08x\n", XXH32(unpacked.bytes, unpacked.size, level));
  }
}
