// The numbers and byte strings that bytecode is made of.
#pragma once

#include "ir/bytecode/bytecode.h"

namespace quern::ir::bytecode {

// Of one module, before compression.
inline constexpr u64 kMaxModuleSize = u64{1} << 31;

[[noreturn]] inline void malformed(std::string_view what) {
  throw BytecodeError{"it is malformed: " + std::string(what)};
}

inline void require(bool condition, std::string_view otherwise) {
  if (!condition) malformed(otherwise);
}

// Small magnitudes of either sign become small numbers.
constexpr u64 zigzag(i64 value) { return static_cast<u64>(value) << 1 ^ static_cast<u64>(value >> 63); }
constexpr i64 unzigzag(u64 number) { return static_cast<i64>(number >> 1 ^ -(number & 1)); }

struct Output {
  std::string bytes;

  // Unsigned LEB128.
  void number(u64 value) {
    for (; value > 0x7f; value >>= 7) bytes += static_cast<char>(value | 0x80);
    bytes += static_cast<char>(value);
  }
  void string(std::string_view text) {
    number(text.size());
    bytes += text;
  }
};

class Input {
 public:
  explicit Input(std::string_view bytes) : rest_(bytes) {}

  bool at_end() const { return rest_.empty(); }

  u64 number(u64 most = ~u64{0}) {
    u64 value = 0;
    for (u32 shift = 0;; shift += 7) {
      require(shift < 64, "a number is too long");
      const auto byte = static_cast<u8>(take(1)[0]);
      value |= u64{byte & 0x7fu} << shift;
      if (byte < 0x80) break;
    }
    require(value <= most, "a number is out of range");
    return value;
  }
  // Below `count`.
  u32 index(u64 count) {
    require(count != 0, "an index is out of range");
    return number(count - 1);
  }
  // Of items that take at least a byte each, so that no count asks for more memory than the data justifies.
  u32 count() { return number(std::min<u64>(rest_.size(), Value::kMaxIndex / 2)); }
  std::string_view string() { return take(number()); }

 private:
  std::string_view take(u64 size) {
    require(size <= rest_.size(), "it ends too soon");
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  std::string_view rest_;
};

std::string compress(std::string_view bytes);
std::string decompress(std::string_view frame);

}  // namespace quern::ir::bytecode
