// Appends little-endian and LEB128 numbers to a byte vector.
#pragma once

#include "base/bytes.h"
#include "base/small_vector.h"

namespace quern::mc {

using Bytes = FlatVector<u8>;

inline void put_integer(Bytes& out, u64 value, u32 size) { std::memcpy(out.extend(size), &value, size); }

// A record that starts with the four-byte length of its rest. The first returns what the second takes.
inline u32 begin_length(Bytes& out) {
  put_integer(out, 0, 4);
  return out.size();
}
inline void end_length(Bytes& out, u32 start) { store<u32>(&out[start - 4], out.size() - start); }

// With its terminating NUL.
inline void put_string(Bytes& out, std::string_view text) {
  out.append(as_bytes(text));
  out.push_back(0);
}

// Repeats the low `pattern_size` bytes of `pattern`.
inline void write_fill(u8* out, u64 size, u64 pattern, u32 pattern_size) {
  if (pattern == 0 || pattern_size == 1) {
    std::fill_n(out, size, static_cast<u8>(pattern));
    return;
  }
  for (u64 i = 0; i < size; ++i) out[i] = pattern >> 8 * (i % pattern_size);
}

constexpr u32 leb_size(u64 value, bool is_signed) {
  const u64 magnitude = is_signed && static_cast<i64>(value) < 0 ? ~value : value;
  return std::max<u32>((std::bit_width(magnitude) + is_signed + 6) / 7, 1);
}

// `size` may be more than the value needs.
inline void write_leb(u8* out, u64 value, bool is_signed, u32 size) {
  for (u32 i = 0; i < size; ++i) {
    out[i] = (value & 0x7f) | (i + 1 < size ? 0x80 : 0);
    value = is_signed ? static_cast<i64>(value) >> 7 : value >> 7;
  }
}

inline void put_leb(Bytes& out, u64 value, bool is_signed) {
  const u32 size = leb_size(value, is_signed);
  write_leb(out.extend(size), value, is_signed, size);
}
inline void put_uleb(Bytes& out, u64 value) { put_leb(out, value, false); }
inline void put_sleb(Bytes& out, i64 value) { put_leb(out, value, true); }

}  // namespace quern::mc
