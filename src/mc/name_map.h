// A hash table from names to 32-bit numbers.
#pragma once

#include "base/arena.h"
#include "base/hash.h"
#include "mc/bytes.h"

namespace quern::mc {

class NameMap {
 public:
  static constexpr u32 kAbsent = ~0u;

  struct Entry {
    const char* text;
    u32 length;
    u32 value;

    std::string_view name() const { return {text, length}; }
  };

  u32 find(std::string_view name) const {
    if (entries_.empty()) return kAbsent;
    const Slot& slot = slots_[probe(name, hash_of(name))];
    return slot.entry == 0 ? kAbsent : entries_[slot.entry - 1].value;
  }

  void reserve(std::size_t count) { entries_.reserve(count); }

  // A new entry has the value kAbsent, and its name is copied to `arena` if there is one. The reference holds until the
  // next insertion.
  Entry& insert(std::string_view name, Arena* arena) {
    if (entries_.size() * 2 >= slots_.size()) grow();
    const u32 hash = hash_of(name);
    Slot& slot = slots_[probe(name, hash)];
    if (slot.entry == 0) {
      entries_.push_back(
          {arena ? arena->copy_string(name).data() : name.data(), static_cast<u32>(name.size()), kAbsent});
      slot = {hash, entries_.size()};
    }
    return entries_[slot.entry - 1];
  }

 private:
  struct Slot {
    u32 hash = 0;
    u32 entry = 0;  // from 1
  };

  static u32 hash_of(std::string_view name) {
    u64 hash = name.size(), word = 0;
    if (name.size() >= sizeof word) {
      // The last word may overlap the one before it.
      for (std::size_t i = 0; i + sizeof word < name.size(); i += sizeof word)
        hash = hash_combine(hash, load<u64>(&name[i]));
      word = load<u64>(&name[name.size() - 8]);
    } else if (name.size() >= 4) {
      word = u64{load<u32>(name.data())} << 32 | load<u32>(&name[name.size() - 4]);
    } else {
      for (const u8 c : name) word = word << 8 | c;
    }
    return hash_words(hash_combine(hash, word), u64{0});
  }

  u32 probe(std::string_view name, u32 hash) const {
    const u32 mask = slots_.size() - 1;
    for (u32 i = hash & mask;; i = (i + 1) & mask) {
      const Slot& slot = slots_[i];
      if (slot.entry == 0 || (slot.hash == hash && entries_[slot.entry - 1].name() == name)) return i;
    }
  }

  void grow() {
    const std::vector<Slot> old =
        std::exchange(slots_, std::vector<Slot>(std::max<std::size_t>(slots_.size() * 4, 64)));
    const u32 mask = slots_.size() - 1;
    for (const Slot& slot : old) {
      if (slot.entry == 0) continue;
      u32 i = slot.hash & mask;
      while (slots_[i].entry != 0) i = (i + 1) & mask;
      slots_[i] = slot;
    }
  }

  std::vector<Slot> slots_;
  FlatVector<Entry> entries_;
};

}  // namespace quern::mc
