// Hashing of a few words, for interning.
#pragma once

#include "base/common.h"

namespace quern {

// The high half of the result is the well-mixed one.
constexpr u64 hash_combine(u64 hash, u64 word) { return (std::rotl(hash, 23) ^ word) * 0x9e3779b97f4a7c15; }
inline u64 hash_combine(u64 hash, const void* pointer) {
  return hash_combine(hash, reinterpret_cast<std::uintptr_t>(pointer));
}

template <class... Words>
u32 hash_words(Words... words) {
  u64 hash = 0;
  ((hash = hash_combine(hash, words)), ...);
  return hash >> 32;
}

}  // namespace quern
