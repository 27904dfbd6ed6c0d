#include "codegen/scope_tree.h"

#include "base/hash.h"

namespace quern::codegen {

void ScopeTree::build(debug::EntryId function, const debug::CodeMap& code) {
  code_ = &code;
  own_scopes_.resize(unit_.size());
  call_scopes_.assign(code.calls.size(), kRoot);
  if (!inlined_blocks_.empty()) inlined_blocks_ = {};
  scopes_.assign(1, {.call = 0, .entry = function, .parent = kNone, .open_since = 0});
  filed_.clear();
  for (const debug::Stretch& stretch : code.stretches) move_to(find(stretch.call, stretch.scope), stretch.start);
  move_to(kRoot, code.end());
  filed_.push_back({kRoot, {0, code.end()}});
  ranges_.build(scopes_.size(), [&](auto add) {
    for (const FiledRange& filed : filed_) add(filed.scope, filed.range);
  });
}

u32 ScopeTree::find(u32 call, debug::EntryId entry) {
  const u64 key = hash_combine(0, u64{call} << 32 | entry.index);
  const u64 spread = key ^ key >> 32;
  const bool is_block = unit_[entry].tag == debug::Tag::Block;
  if (call == 0) {
    const u32 guess = own_scopes_[entry.index];
    if (guess < scopes_.size() && scopes_[guess].entry == entry && scopes_[guess].call == 0) return guess;
  } else if (!is_block) {
    if (call_scopes_[call] != kRoot) return call_scopes_[call];
  } else if (const auto known = inlined_blocks_.find(spread); known != inlined_blocks_.end()) {
    return known->second;
  }
  QUERN_CHECK(is_block || call != 0);
  const u32 parent =
      is_block ? find(call, unit_[entry].parent) : find(code_->calls[call].caller, code_->calls[call].scope);
  const u32 scope = scopes_.size();
  scopes_.push_back({call, entry, parent});
  const u32 previous = std::exchange(scopes_[parent].last_child, scope);
  (previous == kNone ? scopes_[parent].first_child : scopes_[previous].next) = scope;
  return (call == 0 ? own_scopes_[entry.index] : is_block ? inlined_blocks_[spread] : call_scopes_[call]) = scope;
}

void ScopeTree::move_to(u32 scope, debug::Point point) {
  u32 shared = scope;
  for (; scopes_[shared].open_since == kNone; shared = scopes_[shared].parent) scopes_[shared].open_since = point;
  for (u32 left = std::exchange(innermost_, scope); left != shared; left = scopes_[left].parent)
    filed_.push_back({left, {std::exchange(scopes_[left].open_since, kNone), point}});
}

}  // namespace quern::codegen
