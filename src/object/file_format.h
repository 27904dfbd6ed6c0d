// What the readers of binary files share: telling formats apart, and refusing damaged input.
#pragma once

#include "base/bytes.h"

namespace quern::object {

// Thrown by a reader. The reason reads well after "FILE: ".
struct FormatError {
  std::string reason;
};

[[noreturn, gnu::cold]] void throw_format_error(std::string_view reason);
[[noreturn, gnu::cold]] void throw_out_of_bounds(const char* what);

enum class FileFormat : u8 { Empty, Elf, Archive, LlvmBitcode, Text, Unknown };

FileFormat detect_format(std::span<const u8> bytes);

// The `size` bytes at `offset`. `what` names them in the error when they are not all there.
inline std::span<const u8> slice(std::span<const u8> bytes, u64 offset, u64 size, const char* what) {
  if (offset > bytes.size() || size > bytes.size() - offset) [[unlikely]] {
    throw_out_of_bounds(what);
  }
  return bytes.subspan(offset, size);
}

template <class T>
T load_checked(std::span<const u8> bytes, u64 offset, const char* what) {
  return load<T>(slice(bytes, offset, sizeof(T), what).data());
}

}  // namespace quern::object
