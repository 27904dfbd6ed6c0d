// Finds globals by a string: a symbol's name, or the contents of a literal.
#pragma once

#include "base/small_vector.h"
#include "ir/value.h"

namespace quern::lower {

class GlobalTable {
 public:
  struct Entry {
    std::string_view key;
    u32 hash = 0;
    ir::GlobalId global;
  };

  // The entry for `key`, valid until the next call. If it has no global, the caller may give it one, together with a
  // copy of the key that outlives the table.
  Entry& find(std::string_view key) {
    if (lookups_missed_ * 2 >= entries_.size()) grow();
    const u32 hash = std::hash<std::string_view>()(key);
    Entry& entry = probe(key, hash);
    if (!entry.global) {
      entry = {key, hash};
      ++lookups_missed_;
    }
    return entry;
  }

 private:
  Entry& probe(std::string_view key, u32 hash) {
    for (u32 index = hash;; ++index) {
      Entry& entry = entries_[index & (entries_.size() - 1)];
      if (!entry.global || (entry.hash == hash && entry.key == key)) return entry;
    }
  }

  void grow() {
    const FlatVector<Entry> old = std::move(entries_);
    entries_.assign(std::max(32u, old.size() * 2), {});
    for (const Entry& entry : old) {
      if (entry.global) probe(entry.key, entry.hash) = entry;
    }
  }

  FlatVector<Entry> entries_;
  u32 lookups_missed_ = 0;  // at least the number of entries in use
};

}  // namespace quern::lower
