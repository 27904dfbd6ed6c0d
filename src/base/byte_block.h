// Sixteen bytes of text at a time, for scanning with vector instructions. Comparing a block with a byte gives a block
// of truth values, and bits_of() turns that into one bit per byte.
#pragma once

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "base/common.h"

namespace quern {

inline constexpr u32 kByteBlockSize = 16;

using ByteBlock = signed char __attribute__((vector_size(kByteBlockSize)));

[[gnu::always_inline]] inline ByteBlock load_block(const char* bytes) {
  ByteBlock block;
  std::memcpy(&block, bytes, sizeof block);
  return block;
}

// The top bit of each byte.
[[gnu::always_inline]] inline u32 bits_of(ByteBlock block) {
#ifdef __SSE2__
  return _mm_movemask_epi8(reinterpret_cast<__m128i>(block));
#else
  u32 bits = 0;
  for (u32 i = 0; i < kByteBlockSize; ++i) bits |= u32{block[i] < 0} << i;
  return bits;
#endif
}

// Which bytes are from `First` to `Last`.
template <char First, char Last>
[[gnu::always_inline]] inline ByteBlock bytes_in_range(ByteBlock block) {
  using Unsigned = u8 __attribute__((vector_size(kByteBlockSize)));
  // Moves the range to the bottom of the signed bytes, where one comparison finds it.
  const auto shifted = reinterpret_cast<ByteBlock>(reinterpret_cast<Unsigned>(block) + static_cast<u8>(128 - First));
  return shifted < static_cast<signed char>(-128 + (Last - First + 1));
}

// The first of `Bytes` at or after `text`. One must come, and the block that holds it must be readable.
template <char... Bytes>
[[gnu::always_inline]] inline const char* find_first_of(const char* text) {
  for (;; text += kByteBlockSize) {
    const ByteBlock block = load_block(text);
    if (const u32 bits = bits_of(((block == static_cast<signed char>(Bytes)) | ...))) return text + __builtin_ctz(bits);
  }
}

}  // namespace quern
