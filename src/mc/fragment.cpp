// Branch relaxation: every branch starts short, and passes in address order lengthen those that cannot reach. With
// alignment padding there can be several stable layouts; the estimate for forward branches below arrives at the one
// that GNU as does.
#include "mc/fragment.h"

namespace quern::mc {

namespace {

// Beyond the reach of x86-64's short branches, which are the ones that often grow.
constexpr u64 kFar = 256;

u64 greatest_padding(const Fragment& alignment) { return std::min<u64>(alignment.amount - 1, alignment.limit); }

bool reaches_if_short(const Fragment& branch, u32 number, std::span<const u64> growths) {
  const u64 end = branch.offset + growths[number - 1] + branch.short_size;
  return branch.is_in_reach(branch.target.offset + growths[branch.target.fragment] - end);
}

}  // namespace

template <class SizeOf>
std::vector<u64> FragmentList::growths(SizeOf size_of) const {
  std::vector<u64> sums(fragments_.size());
  for (u32 i = 1; i < fragments_.size(); ++i) sums[i] = sums[i - 1] + size_of(fragments_[i]);
  return sums;
}

bool FragmentList::has_other_layouts() const {
  using Kind = Fragment::Kind;
  if (fragments_.back().region == 0) return false;
  const auto least = growths([](const Fragment& fragment) { return fragment.short_size; });
  const auto greatest = growths([this](const Fragment& fragment) {
    return fragment.kind == Kind::Align ? greatest_padding(fragment) : size(fragment);
  });
  for (u32 i = 1; i < fragments_.size(); ++i) {
    const Fragment& fragment = fragments_[i];
    if (fragment.kind == Kind::LongBranch && reaches_if_short(fragment, i, least)) return true;
    if (fragment.kind == Kind::Branch && !reaches_if_short(fragment, i, greatest)) return true;
  }
  return false;
}

void FragmentList::relax() {
  // A function settles within a few passes. A large file takes dozens, which are spent on what can still change.
  constexpr u32 kFullPasses = 3, kLeastWorthSifting = 1024;
  resize_from(1, false);
  if (count() < kLeastWorthSifting) return settle();
  for (u32 pass = 0; pass < kFullPasses; ++pass) {
    if (resize_from(1, true) == 0) return;
  }
  FragmentList unsettled = sift();
  unsettled.settle();
  for (const Fragment& fragment : unsettled.all()) fragments_[fragment.detail].kind = fragment.kind;
  resize_from(1, false);
}

void FragmentList::settle() {
  // A chain of branches built to need one pass each gives up its short forms.
  constexpr u32 kMaxPasses = 500;
  for (u32 pass = 1, first = 1;; ++pass) {
    const u32 changed = resize_from(first, true);
    if (changed == 0 && first == 1) return;
    // Only a branch that spans a change is affected by it. The last pass looks at everything all the same.
    for (first = std::max(changed, 1u); first > 1 && fragments_[changed].offset - fragments_[first - 1].offset < kFar;)
      --first;
    if (pass != kMaxPasses) continue;
    first = 1;
    for (Fragment& fragment : all()) {
      if (fragment.kind == Fragment::Kind::Branch) fragment.kind = Fragment::Kind::LongBranch;
    }
  }
}

// The same layout, with the fragments whose sizes are final counted as fixed bytes. Each `detail` is a number here.
FragmentList FragmentList::sift() const {
  using Kind = Fragment::Kind;

  const std::vector<u64> greatest = growths([](const Fragment& fragment) -> u64 {
    if (fragment.kind == Kind::Align) return greatest_padding(fragment);
    if (fragment.kind == Kind::Origin) return kFar;
    return fragment.kind == Kind::Sized ? fragment.amount : fragment.long_size;
  });

  FragmentList kept;
  std::vector<Position> shifts(fragments_.size());  // the bytes that became fixed, and the last fragment that was kept
  for (u32 i = 1; i < fragments_.size(); ++i) {
    Fragment fragment = fragments_[i];
    shifts[i] = shifts[i - 1];
    if (fragment.kind == Kind::LongBranch ||
        (fragment.kind == Kind::Branch && fragment.amount == 0 && reaches_if_short(fragment, i, greatest))) {
      shifts[i].offset += size(fragments_[i]);
      continue;
    }
    fragment.offset += shifts[i].offset;
    fragment.growth -= shifts[i].offset;
    fragment.detail = i;
    kept.add(fragment);
    ++shifts[i].fragment;
  }
  for (Fragment& fragment : kept.all()) {
    const Position shift = shifts[fragment.target.fragment];
    fragment.target = {fragment.target.offset + shift.offset, shift.fragment};
  }
  return kept;
}

// Returns the first fragment whose end moved, or 0.
u32 FragmentList::resize_from(u32 first, bool may_lengthen) {
  u64 growth = fragments_[first - 1].growth;
  i64 stretch = 0;  // how far this pass has moved the current fragment
  u32 region = fragments_[first - 1].region;
  u32 changed = 0;
  for (Fragment& fragment : all().subspan(first - 1)) {
    const u64 address = fragment.offset + growth;
    switch (fragment.kind) {
    case Fragment::Kind::Sized: growth += fragment.amount; break;
    case Fragment::Kind::Origin: growth += std::max<i64>(fragment.amount - address, 0); break;
    case Fragment::Kind::Align: {
      const u64 padding = align_up(address, fragment.amount) - address;
      if (padding <= fragment.limit) growth += padding;
      ++region;
      break;
    }
    case Fragment::Kind::Branch:
      if (!may_lengthen || is_in_short_reach(fragment, address, stretch)) {
        growth += fragment.short_size;
        break;
      }
      fragment.kind = Fragment::Kind::LongBranch;
      [[fallthrough]];
    case Fragment::Kind::LongBranch: growth += fragment.long_size; break;
    }
    stretch = growth - fragment.growth;
    if (changed == 0 && stretch != 0) changed = &fragment - fragments_.data();
    fragment.growth = growth;
    fragment.region = region;
  }
  return changed;
}

inline bool FragmentList::is_in_short_reach(const Fragment& branch, u64 address, i64 stretch) const {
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
  return branch.is_in_reach(target - (address + branch.short_size));
}

}  // namespace quern::mc
