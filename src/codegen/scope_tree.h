// The scopes that one function's code has: itself, the calls inlined into it and the blocks of both, with their ranges.
#pragma once

#include <tsl/robin_map.h>

#include "codegen/dwarf_lists.h"
#include "ir/cfg.h"

namespace quern::codegen {

class ScopeTree {
 public:
  static constexpr u32 kRoot = 0, kNone = ~u32{0};

  struct Scope {
    u32 call;
    debug::EntryId entry;  // a block or a function
    u32 parent;
    u32 first_child = kNone;
    u32 last_child = kNone;
    u32 next = kNone;
    debug::Point open_since = kNone;
  };

  explicit ScopeTree(const debug::Unit& unit) : unit_(unit) {}

  void build(debug::EntryId function, const debug::CodeMap& code);
  const Scope& operator[](u32 scope) const { return scopes_[scope]; }
  std::span<const PointRange> ranges(u32 scope) const { return ranges_[scope]; }

 private:
  struct FiledRange {
    u32 scope;
    PointRange range;
  };

  u32 find(u32 call, debug::EntryId entry);
  void move_to(u32 scope, debug::Point point);

  const debug::Unit& unit_;
  const debug::CodeMap* code_ = nullptr;
  FlatVector<Scope> scopes_;
  FlatVector<u32> own_scopes_;   // by entry; each is only a guess, which is checked
  FlatVector<u32> call_scopes_;  // by call, or kRoot if there is none yet
  tsl::robin_map<u64, u32> inlined_blocks_;
  u32 innermost_ = kRoot;
  FlatVector<FiledRange> filed_;
  ir::Groups<PointRange> ranges_;
};

}  // namespace quern::codegen
