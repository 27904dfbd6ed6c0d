// A hash index over a fixed list of short words, built at compile time.
#pragma once

#include "base/common.h"

namespace quern::mc {

// `word_at(i)` gives the i-th of the `Count` words.
template <std::size_t Count>
class KeywordTable {
 public:
  template <class WordAt>
  constexpr explicit KeywordTable(WordAt word_at) {
    for (u32 i = 0; i < Count; ++i) {
      u32 slot = first_slot(word_at(i));
      while (slots_[slot] != 0) slot = (slot + 1) % kSlotCount;
      slots_[slot] = i + 1;
    }
  }

  // The word's position in the list, or -1.
  template <class WordAt>
  int find(std::string_view word, WordAt word_at) const {
    for (u32 slot = first_slot(word); slots_[slot] != 0; slot = (slot + 1) % kSlotCount) {
      if (equal(word_at(slots_[slot] - 1), word)) return slots_[slot] - 1;
    }
    return -1;
  }

 private:
  static constexpr u32 kSlotCount = std::bit_ceil(Count * 3);

  static constexpr u32 first_slot(std::string_view word) {
    const char* text = word.data();
    u32 hash = 0;
    for (std::size_t i = 0, size = word.size(); i < size; ++i) hash = hash * 33 + static_cast<u8>(text[i]);
    return hash * 0x9e3779b1u >> (32 - std::countr_zero(kSlotCount));
  }

  // For words this short a loop beats a call of memcmp.
  static bool equal(std::string_view left, std::string_view right) {
    if (left.size() != right.size()) return false;
    for (std::size_t i = 0; i < left.size(); ++i) {
      if (left[i] != right[i]) return false;
    }
    return true;
  }

  u16 slots_[kSlotCount] = {};
};

// The same for a constant array whose entries have a `name`.
template <const auto& Entries>
const auto* find_keyword(std::string_view word) {
  constexpr auto word_at = [](u32 i) -> std::string_view { return Entries[i].name; };
  static constexpr KeywordTable<std::size(Entries)> kIndex(word_at);
  const int index = kIndex.find(word, word_at);
  return index < 0 ? nullptr : &Entries[index];
}

}  // namespace quern::mc
