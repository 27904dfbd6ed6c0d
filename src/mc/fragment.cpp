// Branch relaxation: every branch starts short, and passes in address order lengthen those that cannot reach. With
// alignment padding there can be several stable layouts; the estimate for forward branches below arrives at the one
// that GNU as does.
#include "mc/fragment.h"

#include "mc/x86_64/machine.h"

namespace quern::mc {

void FragmentList::relax() {
  // Real code settles in a handful of passes. A chain of branches built to need one pass each gives up its short forms.
  constexpr u32 kMaxPasses = 100;
  resize_all(false);
  for (u32 pass = 1; resize_all(true); ++pass) {
    if (pass < kMaxPasses) continue;
    for (Fragment& fragment : all()) {
      if (fragment.kind == Fragment::Kind::Branch) fragment.kind = Fragment::Kind::LongBranch;
    }
  }
}

// Returns whether any address changed.
bool FragmentList::resize_all(bool may_lengthen) {
  u64 growth = 0;
  i64 stretch = 0;  // how far this pass has moved the current fragment
  u32 region = 0;
  bool changed = false;
  for (Fragment& fragment : all()) {
    const u64 address = fragment.offset + growth;
    switch (fragment.kind) {
    case Fragment::Kind::Sized: growth += fragment.amount; break;
    case Fragment::Kind::Origin: growth += std::max<i64>(fragment.amount - address, 0); break;
    case Fragment::Kind::Align: {
      const u64 padding = align_up(address, fragment.amount) - address;
      if (padding <= fragment.max_skip) growth += padding;
      ++region;
      break;
    }
    case Fragment::Kind::Branch:
      if (!may_lengthen || is_in_short_reach(fragment, address, stretch)) {
        growth += x86_64::kShortBranchSize;
        break;
      }
      fragment.kind = Fragment::Kind::LongBranch;
      [[fallthrough]];
    case Fragment::Kind::LongBranch: growth += x86_64::long_branch_size(fragment.condition); break;
    }
    stretch = growth - fragment.growth;
    changed |= stretch != 0;
    fragment.growth = growth;
    fragment.region = region;
  }
  return changed;
}

bool FragmentList::is_in_short_reach(const Fragment& branch, u64 address, i64 stretch) const {
  const Fragment& before_target = fragments_[branch.target.fragment];
  u64 target = this->address(branch.target) + branch.amount;
  if (&before_target >= &branch && stretch != 0) {
    // The target has not been moved yet. Padding on the way may absorb the stretch, so then hope that it does.
    if (stretch < 0 || before_target.region == branch.region) {
      target += stretch;
    } else if (target <= address) {
      return true;
    }
  }
  return fits_i8(target - (address + x86_64::kShortBranchSize));
}

}  // namespace quern::mc
