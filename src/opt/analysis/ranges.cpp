// Both analyses look a fixed distance through definitions and facts, so every question takes constant time.
#include "opt/analysis/ranges.h"

#include "base/integer.h"
#include "opt/fold/constants.h"

namespace quern::opt {
namespace {

constexpr u32 kMaxBitsDepth = 5;
constexpr u32 kMaxFactsRead = 8;
constexpr u32 kMaxPhiInputs = 4;
constexpr u32 kMaxExcludedCases = 4;

// Every bit up to the highest one that is set.
u64 fill_down(u64 bits) { return bits ? low_mask64(std::bit_width(bits)) : 0; }
u64 clear_below(u64 bits, u32 count) { return count < 64 ? bits >> count << count : 0; }

u64 bits_of_value(const Body& body, Value value, u32 depth);

u64 bits_of_phi(const Body& body, InstId id, u32 depth) {
  const Inst& phi = body[id];
  const u64 all = all_bits(phi.type);
  if (phi.list_size() > kMaxPhiInputs) return all;
  u64 bits = 0;
  bool counts_up = false;
  for (const Value input : body.function.list(phi)) {
    const Inst step = body.definition(input);
    if (step.op == Op::Add && step.has(kNoSignedWrap) && step.args[0] == Value(id) &&
        body.word_constant(step.args[1]) > 0) {
      counts_up = true;
    } else if (input != Value(id)) {
      bits |= bits_of_value(body, input, std::max(depth + 1, kMaxBitsDepth - 1));
    }
  }
  return counts_up ? bits | all >> 1 : bits;
}

u64 bits_of_inst(const Body& body, InstId id, u32 depth) {
  const Inst& inst = body[id];
  const u64 all = all_bits(inst.type);
  const u64 sign = sign_bit(inst.type);
  const auto operand = [&](u32 index) { return bits_of_value(body, inst.args[index], depth + 1); };
  const auto shift_count = [&]() -> std::optional<u32> {
    const std::optional<i64> count = body.word_constant(inst.args[1]);
    return count && static_cast<u64>(*count) < bits_of(inst.type) ? std::optional<u32>(*count) : std::nullopt;
  };
  using enum Op;
  if (is_compare(inst.op) || (inst.op >= SAddOverflow && inst.op <= UMulOverflow)) return 1;
  if (depth > kMaxBitsDepth) return all;
  switch (inst.op) {
  case Copy:
  case ZExt: return operand(0);
  case Trunc: return is_word(body.type_of(inst.args[0])) ? operand(0) : all;
  case SExt: return static_cast<u64>(ir::sign_extend(body.type_of(inst.args[0]), static_cast<i64>(operand(0))));
  case And: return operand(0) & operand(1);
  case Or:
  case Xor: return operand(0) | operand(1);
  case Select: return operand(1) | operand(2);
  case Phi: return depth < kMaxBitsDepth ? bits_of_phi(body, id, depth) : all;
  case Shl: return shift_count() ? operand(0) << *shift_count() : all;
  case LShr: return shift_count() ? operand(0) >> *shift_count() : fill_down(operand(0));
  case AShr:
    if (!shift_count()) return fill_down(operand(0));
    return static_cast<u64>(ir::sign_extend(inst.type, static_cast<i64>(operand(0))) >> *shift_count());
  case Add:
  case Mul: {
    const u64 a = operand(0);
    if (a == all && inst.op == Add) return all;
    const u64 b = operand(1);
    const u128 most = inst.op == Add ? u128{a} + b : u128{a} * b;
    const u32 zeros = inst.op == Add ? std::countr_zero(a | b) : std::countr_zero(a) + std::countr_zero(b);
    const u64 limit = inst.has(kNoSignedWrap) && !((a | b) & sign) ? all >> 1 : all;
    return clear_below(most < limit ? fill_down(static_cast<u64>(most)) : limit, zeros);
  }
  case UDiv: {
    const u64 divisor = ir::zero_extend(inst.type, body.word_constant(inst.args[1]).value_or(1));
    return fill_down(operand(0) / std::max<u64>(divisor, 1));
  }
  case URem: return fill_down(operand(0)) & fill_down(operand(1));
  case Popcount: return 2 * bits_of(inst.type) - 1;
  default: return all;
  }
}

u64 bits_of_value(const Body& body, Value value, u32 depth) {
  const Type type = body.type_of(value);
  if (value.is_constant()) return ir::zero_extend(type, body.function.integer_value(value));
  return (value.is_inst() ? bits_of_inst(body, value.inst(), depth) : ~u64{0}) & all_bits(type);
}

// The ways in which two words can be ordered, as signed and as unsigned numbers.
enum Outcome : u8 {
  kEqual = 1,
  kLessBelow = 2,
  kLessAbove = 4,
  kGreaterBelow = 8,
  kGreaterAbove = 16,
  kAnyOutcome = 31
};
constexpr u8 kLess = kLessBelow | kLessAbove;
constexpr u8 kGreater = kGreaterBelow | kGreaterAbove;
constexpr u8 kBelow = kLessBelow | kGreaterBelow;
constexpr u8 kAbove = kLessAbove | kGreaterAbove;

u8 outcomes_of(Cond cond) {
  constexpr u8 kOfEvenConds[] = {kEqual, kLess, kGreater, kBelow, kAbove};
  const u8 outcomes = kOfEvenConds[static_cast<u8>(cond) / 2];
  return static_cast<u8>(cond) % 2 ? outcomes ^ kAnyOutcome : outcomes;
}

u8 outcomes_between(const Conditions::Bounds& a, const Conditions::Bounds& b) {
  u8 outcomes = kAnyOutcome;
  if (a.low >= b.high) outcomes &= ~kLess;
  if (a.high <= b.low) outcomes &= ~kGreater;
  if (a.unsigned_low >= b.unsigned_high) outcomes &= ~kBelow;
  if (a.unsigned_high <= b.unsigned_low) outcomes &= ~kAbove;
  if (a.low > b.high || a.high < b.low || a.unsigned_low > b.unsigned_high || a.unsigned_high < b.unsigned_low) {
    outcomes &= ~kEqual;
  }
  if (a.low >= 0 && b.low >= 0) outcomes &= ~(kLessAbove | kGreaterBelow);
  return outcomes;
}

// Narrows `bounds` by "the value cond other". Bounds may end up empty in code that cannot run.
void narrow(Conditions::Bounds& bounds, Cond cond, const Conditions::Bounds& other, Type type) {
  const u8 outcomes = outcomes_of(cond);
  const bool strict = !(outcomes & kEqual);
  if (!(outcomes & kGreater))
    bounds.high = std::min(bounds.high, other.high - (strict && other.high > signed_min(type)));
  if (!(outcomes & kLess)) bounds.low = std::max(bounds.low, other.low + (strict && other.low < signed_max(type)));
  if (!(outcomes & kAbove)) {
    bounds.unsigned_high = std::min(bounds.unsigned_high, other.unsigned_high - (strict && other.unsigned_high > 0));
  }
  if (!(outcomes & kBelow)) {
    bounds.unsigned_low =
        std::max(bounds.unsigned_low, other.unsigned_low + (strict && other.unsigned_low < all_bits(type)));
  }
  if (cond != Cond::Ne || other.low != other.high || bounds.low >= bounds.high) return;
  bounds.low += bounds.low == other.low;
  bounds.high -= bounds.high == other.low;
  if (bounds.unsigned_low == 0 && other.low == 0) bounds.unsigned_low = 1;
}

// Carries each kind of bound over to the other, where it does not straddle the sign change.
void reconcile(Conditions::Bounds& bounds, Type type) {
  if ((bounds.low < 0) == (bounds.high < 0)) {
    bounds.unsigned_low = std::max(bounds.unsigned_low, ir::zero_extend(type, bounds.low));
    bounds.unsigned_high = std::min(bounds.unsigned_high, ir::zero_extend(type, bounds.high));
  }
  if (!((bounds.unsigned_low ^ bounds.unsigned_high) & sign_bit(type))) {
    bounds.low = std::max(bounds.low, ir::sign_extend(type, static_cast<i64>(bounds.unsigned_low)));
    bounds.high = std::min(bounds.high, ir::sign_extend(type, static_cast<i64>(bounds.unsigned_high)));
  }
}

}  // namespace

u64 possible_bits(const Body& body, Value value) { return bits_of_value(body, value, 0); }

std::optional<Interval> satisfying(Cond cond, Type type, i64 constant) {
  const u64 all = all_bits(type);
  const u64 value = ir::zero_extend(type, constant);
  if (cond == Cond::Eq) return Interval{value, 0};
  if (cond == Cond::Ne) return Interval{(value + 1) & all, all - 1};
  const u64 least = is_signed(cond) ? sign_bit(type) : 0;
  const u64 smaller_count = (value - least) & all;
  const u8 outcomes = outcomes_of(cond);
  const bool strict = !(outcomes & kEqual);
  const u64 span = outcomes & kLessBelow ? smaller_count : all - smaller_count;
  if (strict && span == 0) return std::nullopt;
  return Interval{outcomes & kLessBelow ? least : (value + strict) & all, span - strict};
}

Conditions::Conditions(Body& body) : body_(body), cfg_(body.cfg()), dominators_(body.dominators()) {
  facts_.push_back({});
  latest_.resize(body.function.insts.size());
}

void Conditions::enter(BlockId block) {
  const u32 depth = dominators_.depth(block);
  if (depth < marks_.size()) release(marks_[depth]);
  marks_.resize(depth);
  const BlockId from = cfg_.only_predecessor(block);
  marks_.push_back(from ? assume_edge(from, block) : facts_.size());
}

void Conditions::release(u32 mark) {
  while (facts_.size() > mark) {
    const Fact fact = facts_.pop_back();
    latest_[fact.subject.index] = fact.earlier;
  }
}

u32 Conditions::assume_edge(BlockId from, BlockId to) {
  const u32 mark = facts_.size();
  const Inst& terminator = body_.function.terminator(from);
  const std::span<const BlockId> successors = body_.function.successors(from);
  if (terminator.op == Op::Branch && successors[0] != successors[1]) assume(terminator.args[0], successors[0] == to, 0);
  if (terminator.op == Op::Switch) assume_case(from, to);
  return mark;
}

void Conditions::assume_case(BlockId from, BlockId to) {
  const Function& function = body_.function;
  const Value subject = function.terminator(from).args[0];
  const std::span<const SwitchCase> cases = function.switch_cases(function.terminator(from));
  const std::span<const BlockId> successors = function.successors(from);
  const auto constant = [&](i64 value) { return body_.integer(body_.type_of(subject), value); };
  if (successors[0] == to) {
    for (const SwitchCase& other : cases.first(std::min<u32>(cases.size(), kMaxExcludedCases))) {
      if (successors[other.successor] != to) add(Cond::Ne, subject, constant(other.low));
    }
    return;
  }
  // All of a switch's hulls are made at once, and only once, so that a large one takes linear time.
  cases_.resize(function.blocks.size());
  has_cases_.resize(function.blocks.size());
  if (!std::exchange(has_cases_[from.index], true)) {
    for (const SwitchCase& each : cases) {
      Case& hull = cases_[successors[each.successor].index];
      hull = {hull.from == from ? hull.low : each.low, each.high, from};
    }
  }
  const Case hull = cases_[to.index];
  if (hull.from != from) return;
  if (hull.low == hull.high) return add(Cond::Eq, subject, constant(hull.low));
  add(Cond::SGe, subject, constant(hull.low));
  add(Cond::SLe, subject, constant(hull.high));
}

void Conditions::assume(Value condition, bool holds, u32 depth) {
  const Inst inst = body_.definition(condition);
  const Type type = body_.type_of(condition);
  if (is_compare(inst.op)) {
    add(Cond::Eq, condition, Value::small(type, holds));
    if (inst.op == Op::ICmp && !is_word(body_.type_of(inst.args[0]))) return;
    add(holds ? inst.cond() : inverse(inst.cond()), inst.args[0], inst.args[1]);
    add(swapped(holds ? inst.cond() : inverse(inst.cond())), inst.args[1], inst.args[0]);
    return;
  }
  add(holds ? Cond::Ne : Cond::Eq, condition, Value::small(type, 0));
  if (depth < 3 && inst.op == (holds ? Op::And : Op::Or) && !inst.args[1].is_constant()) {
    assume(inst.args[0], holds, depth + 1);
    assume(inst.args[1], holds, depth + 1);
  }
}

void Conditions::add(Cond cond, Value a, Value b) {
  if (!a.is_inst()) return;
  if (a.index() >= latest_.size()) latest_.resize(body_.function.insts.size());
  facts_.push_back({a.inst(), b, cond, latest_[a.index()]});
  latest_[a.index()] = facts_.size() - 1;
}

template <class Visit>
void Conditions::for_each_fact(Value value, const Visit& visit) const {
  const Fact* fact = latest(value);
  for (u32 count = 0; fact && count < kMaxFactsRead; ++count) {
    visit(*fact);
    fact = fact->earlier ? &facts_[fact->earlier] : nullptr;
  }
}

Conditions::Bounds Conditions::bounds(Value value, u32 depth) const {
  const Type type = body_.type_of(value);
  if (const std::optional<i64> constant = body_.word_constant(value)) {
    return {*constant, *constant, ir::zero_extend(type, *constant), ir::zero_extend(type, *constant)};
  }
  const Bounds everything{signed_min(type), signed_max(type), 0, all_bits(type)};
  Bounds result = everything;
  result.unsigned_high = possible_bits(body_, value);
  const Inst inst = body_.definition(value);
  if (depth < 2 && is_extension(inst.op)) {
    const Bounds inner = bounds(inst.args[0], depth + 1);
    result.low = inst.op == Op::SExt ? inner.low : static_cast<i64>(inner.unsigned_low);
    result.high = inst.op == Op::SExt ? inner.high : static_cast<i64>(inner.unsigned_high);
  } else if (depth < 2 && inst.op == Op::Add && inst.args[1].is_small()) {
    const Bounds inner = bounds(inst.args[0], depth + 1);
    const i128 low = i128{inner.low} + inst.args[1].small_value();
    const i128 high = i128{inner.high} + inst.args[1].small_value();
    if (inst.has(kNoSignedWrap) || (low >= result.low && high <= result.high)) {
      result.low = static_cast<i64>(std::clamp<i128>(low, everything.low, everything.high));
      result.high = static_cast<i64>(std::clamp<i128>(high, everything.low, everything.high));
    }
  }
  reconcile(result, type);
  for_each_fact(value, [&](const Fact& fact) {
    narrow(result, fact.cond, depth == 0 || fact.other.is_constant() ? bounds(fact.other, 2) : everything, type);
  });
  reconcile(result, type);
  return result;
}

std::optional<bool> Conditions::compare_addresses(Cond cond, Value a, Value b) const {
  const Place left = place_at(body_, a, 0, 0);
  const Place right = place_at(body_, b, 0, 0);
  const auto is_object = [&](Value base) {
    if (!base.is_global()) return base.is_slot();
    const Global& global = body_.module[base.global()];
    return global.linkage != Linkage::Weak && !global.has(kAttrWeakRef);
  };
  if (left.base == right.base) {
    const u8 outcome = left.offset == right.offset ? kEqual : left.offset < right.offset ? kLessBelow : kGreaterAbove;
    if (cond <= Cond::Ne || (is_object(left.base) && left.offset >= 0 && right.offset >= 0)) {
      return (outcomes_of(cond) & outcome) != 0;
    }
  }
  if (cond > Cond::Ne || !is_object(left.base) || left.offset < 0) return std::nullopt;
  if (b == Value::small(kPointer, 0)) return cond == Cond::Ne;
  // The end of one object may be the start of another, and the linker merges constants.
  const auto is_inside = [&](Place place) {
    place.size = 1;
    if (!is_always_readable(body_, place)) return false;
    return place.base.is_slot() || (!body_.facts[place.base.global()].shares_address &&
                                    body_.module[place.base.global()].linkage != Linkage::Private);
  };
  // Two names that are both defined elsewhere may be aliases.
  const auto is_here = [&](Value base) { return base.is_slot() || body_.module[base.global()].is_defined; };
  if (is_inside(left) && is_inside(right) && (is_here(left.base) || is_here(right.base))) return cond == Cond::Ne;
  return std::nullopt;
}

std::optional<bool> Conditions::compare_reals(Cond cond, Value a, Value b) const {
  const auto may_be_nan = [&](Value value) {
    bool may = !value.is_constant() || real_value(body_, value).is_nan();
    for_each_fact(value, [&](const Fact& fact) { may &= holds(fact.cond, RealOrder::Unordered); });
    return may;
  };
  bool may_hold = false;
  bool may_fail = false;
  for (const RealOrder order : {RealOrder::Less, RealOrder::Equal, RealOrder::Greater, RealOrder::Unordered}) {
    bool is_possible = order != RealOrder::Unordered || may_be_nan(a) || may_be_nan(b);
    for_each_fact(a, [&](const Fact& fact) { is_possible &= fact.other != b || holds(fact.cond, order); });
    (holds(cond, order) ? may_hold : may_fail) |= is_possible;
  }
  return may_hold && may_fail ? std::nullopt : std::optional(may_hold);
}

std::optional<bool> Conditions::compare(Cond cond, Value a, Value b) const {
  if (is_float(cond)) return compare_reals(cond, a, b);
  const Type type = body_.type_of(a);
  if (a == b) return (outcomes_of(cond) & kEqual) != 0;
  if (!is_word(type)) return std::nullopt;
  if (type == kPointer) {
    if (const std::optional<bool> known = compare_addresses(cond, a, b)) return known;
  }
  u8 outcomes = outcomes_between(bounds(a), bounds(b));
  for_each_fact(a, [&](const Fact& fact) {
    if (fact.other == b) outcomes &= outcomes_of(fact.cond);
  });
  if (!(outcomes & outcomes_of(cond))) return false;
  if (!(outcomes & ~outcomes_of(cond))) return true;
  return std::nullopt;
}

}  // namespace quern::opt
