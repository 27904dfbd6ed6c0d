// Compresses a text with bzip2, and expands it again.
#include "bzlib.h"
#include "text.h"

int main(int count, char** arguments) {
  Text original = read_text(arguments[count > 0], 3 << 20);
  Text packed = allocate_text(2 * original.size), unpacked = allocate_text(original.size);
  unsigned packed_size = packed.size, unpacked_size = unpacked.size;
  require(BZ2_bzBuffToBuffCompress(packed.bytes, &packed_size, original.bytes, original.size, 9, 0, 0) == BZ_OK,
          "pack");
  require(BZ2_bzBuffToBuffDecompress(unpacked.bytes, &unpacked_size, packed.bytes, packed_size, 0, 0) == BZ_OK,
          "unpack");
  packed.size = packed_size;
  unpacked.size = unpacked_size;
  report_round_trip(9, original, packed, unpacked);
}
