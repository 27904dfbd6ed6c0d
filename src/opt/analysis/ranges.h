// What is known of integer values: their possible bits, and what the branches on the way to a block have established.
#pragma once

#include "opt/body.h"

namespace quern::opt {

constexpr u64 all_bits(Type type) { return zero_extend(type, -1); }
constexpr u64 sign_bit(Type type) { return u64{1} << (bits_of(type) - 1); }
constexpr i64 signed_max(Type type) { return static_cast<i64>(sign_bit(type) - 1); }
constexpr i64 signed_min(Type type) { return -signed_max(type) - 1; }

// The bits of a word that may be set, zero-extended.
u64 possible_bits(const Body& body, Value value);
inline bool is_boolean(const Body& body, Value value) { return possible_bits(body, value) <= 1; }

// The values from `first` up to `first + span`, wrapping around. A comparison with a constant describes one.
struct Interval {
  u64 first;
  u64 span;
};
// Gives nothing if no value of the word type satisfies `value cond constant`.
std::optional<Interval> satisfying(Cond cond, Type type, i64 constant);

// The conditions that hold at a point of a walk in Body::dominator_order.
class Conditions {
 public:
  explicit Conditions(Body& body);

  void enter(BlockId block);
  // Adds what taking the edge proves, until release() is given the returned mark.
  u32 assume_edge(BlockId from, BlockId to);
  void release(u32 mark);

  // Of scalars.
  std::optional<bool> compare(Cond cond, Value a, Value b) const;
  std::optional<bool> is_nonzero(Value value) const {
    return compare(Cond::Ne, value, Value::small(body_.type_of(value), 0));
  }
  bool is_nonnegative(Value value) const { return bounds(value).low >= 0; }
  // A constant, if a condition says that the value equals it, and otherwise the value.
  Value refine(Value value) const {
    const Fact* fact = latest(value);
    return fact && fact->cond == Cond::Eq && fact->other.is_constant() ? fact->other : value;
  }

  struct Bounds {
    i64 low;
    i64 high;
    u64 unsigned_low;
    u64 unsigned_high;
  };
  // Of a word.
  Bounds bounds(Value value, u32 depth = 0) const;

 private:
  // subject cond other
  struct Fact {
    InstId subject;
    Value other;
    Cond cond;
    u32 earlier;  // the previous fact about the subject, or 0
  };

  const Fact* latest(Value value) const {
    const u32 index = value.is_inst() && value.index() < latest_.size() ? latest_[value.index()] : 0;
    return index ? &facts_[index] : nullptr;
  }
  template <class Visit>
  void for_each_fact(Value value, const Visit& visit) const;
  void assume(Value condition, bool holds, u32 depth);
  void add(Cond cond, Value a, Value b);
  void assume_case(BlockId from, BlockId to);
  std::optional<bool> compare_reals(Cond cond, Value a, Value b) const;
  std::optional<bool> compare_addresses(Cond cond, Value a, Value b) const;

  Body& body_;
  const Cfg& cfg_;
  const Dominators& dominators_;
  Table<Fact> facts_;
  Table<u32> latest_;
  Table<u32> marks_;  // by dominator depth
  struct Case {
    i64 low = 0;
    i64 high = 0;
    BlockId from = {};
  };
  Table<Case> cases_;  // by block: the hull of the values for which the Switch in `from` goes there
  Table<bool> has_cases_;
};

}  // namespace quern::opt
