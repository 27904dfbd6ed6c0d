// Seeing memory as bytes, as text or as a value. Hosts and targets are all little-endian.
#pragma once

#include "base/common.h"

namespace quern {

// Reads and writes a value at any alignment.
template <class T>
T load(const void* place) {
  T value;
  std::memcpy(&value, place, sizeof value);
  return value;
}

template <class T>
void store(void* place, std::type_identity_t<T> value) {
  std::memcpy(place, &value, sizeof value);
}

inline std::string_view as_text(std::span<const u8> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline std::span<const u8> as_bytes(std::string_view text) {
  return {reinterpret_cast<const u8*>(text.data()), text.size()};
}

// The bytes that represent a value.
template <class T>
std::string_view representation_of(const T& value) {
  static_assert(std::is_trivially_copyable_v<T>);
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

}  // namespace quern
