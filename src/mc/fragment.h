// Code is a run of fixed bytes, and between them a list of fragments whose sizes depend on addresses: branches,
// alignment padding and a few directives. Relaxation finds those sizes.
#pragma once

#include "base/small_vector.h"

namespace quern::mc {

// A place that keeps its meaning while fragments grow.
struct Position {
  u32 offset = 0;    // the fixed bytes before it
  u32 fragment = 0;  // the last fragment before it

  constexpr bool operator==(const Position&) const = default;
};

struct Fragment {
  enum class Kind : u8 {
    Sized,   // as large as `amount`, which the owner sets
    Origin,  // reaches up to the address `amount`
    Align,   // pads to a multiple of `amount`
    Branch,  // to `target` + `amount`; short so far
    LongBranch,
  };

  u32 offset = 0;  // the fixed bytes before it
  Kind kind = Kind::Sized;
  u8 short_size = 0;  // of a branch
  u8 long_size = 0;
  u32 detail = 0;  // for the owner
  u32 limit = 0;   // the most padding of an alignment, or how far a short branch reaches from its end
  i64 amount = 0;
  Position target = {};
  u32 opcode = 0;  // which branch it is; see Machine::write_branch

  // Set by relaxation.
  u32 region = 0;  // the alignments up to and including this fragment
  u64 growth = 0;  // the sizes of the fragments up to and including this one

  bool is_in_reach(i64 distance) const { return static_cast<u64>(distance) + limit < 2 * u64{limit}; }
};

// Fragments are numbered from 1.
class FragmentList {
 public:
  FragmentList() { fragments_.push_back({}); }

  void clear() { fragments_.truncate(1); }
  void add(const Fragment& fragment) { fragments_.push_back(fragment); }
  u32 count() const { return fragments_.size() - 1; }
  std::span<Fragment> all() { return {fragments_.data() + 1, count()}; }

  // Gives every fragment its size. Branches only ever grow, so it may be called again after changing amounts.
  void relax();

  // After relax(): whether the branches could have ended up with other lengths, had they been looked at in another
  // order. Only padding makes that possible.
  bool has_other_layouts() const;

  u64 address(Position position) const { return position.offset + fragments_[position.fragment].growth; }
  u64 address(const Fragment& fragment) const { return fragment.offset + (&fragment)[-1].growth; }
  u64 size(const Fragment& fragment) const { return fragment.growth - (&fragment)[-1].growth; }
  u64 growth() const { return fragments_.back().growth; }

  // Copies the fixed bytes to their addresses in `out`, and has `write(fragment, place, size)` fill the gaps.
  template <class Write>
  void flatten(std::span<const u8> fixed, u8* out, Write write) const {
    u32 copied = 0;
    for (const Fragment& fragment : std::span(fragments_.data() + 1, count())) {
      out = std::copy(fixed.data() + copied, fixed.data() + fragment.offset, out);
      copied = fragment.offset;
      write(fragment, out, size(fragment));
      out += size(fragment);
    }
    std::copy(fixed.begin() + copied, fixed.end(), out);
  }

 private:
  // What `growth` would be with each fragment at the size that `size_of` gives it.
  template <class SizeOf>
  std::vector<u64> growths(SizeOf size_of) const;
  void settle();
  FragmentList sift() const;
  u32 resize_from(u32 first, bool may_lengthen);
  bool is_in_short_reach(const Fragment& branch, u64 address, i64 stretch) const;

  SmallVector<Fragment, 1> fragments_;
};

}  // namespace quern::mc
