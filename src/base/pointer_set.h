// What a walk through a graph has reached. Most walks reach only a few nodes, and then nothing is allocated.
#pragma once

#include <tsl/robin_set.h>

#include "base/small_vector.h"

namespace quern {

class PointerSet {
 public:
  // False if it was there already.
  bool add(const void* node) {
    if (contains(first_, node)) return false;
    if (first_.size() < kFew) return first_.push_back(node), true;
    if (!others_) others_.emplace();
    return others_->insert(node).second;
  }

 private:
  static constexpr u32 kFew = 16;

  SmallVector<const void*, kFew> first_;
  std::optional<tsl::robin_pg_set<const void*>> others_;
};

}  // namespace quern
