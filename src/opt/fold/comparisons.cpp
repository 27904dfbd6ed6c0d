// Rules for comparisons, and for the conditions of Select and Branch.
#include "opt/fold/folder.h"

namespace quern::opt {
namespace {

Cond as_unsigned(Cond cond) {
  constexpr u8 kDistance = static_cast<u8>(Cond::ULt) - static_cast<u8>(Cond::SLt);
  return is_signed(cond) ? static_cast<Cond>(static_cast<u8>(cond) + kDistance) : cond;
}

// Gives nothing unless the two overlap or touch, and leave something out.
std::optional<Interval> unite(Interval a, Interval b, u64 all) {
  for (u32 turn = 0; turn < 2; ++turn, std::swap(a, b)) {
    const u128 start = (b.first - a.first) & all;
    const u128 span = std::max<u128>(a.span, start + b.span);
    if (start <= u128{a.span} + 1)
      return span < all ? std::optional(Interval{a.first, static_cast<u64>(span)}) : std::nullopt;
  }
  return std::nullopt;
}

}  // namespace

Value Folder::invert(Value condition, Type type) {
  Inst inst = definition(condition);
  inst.type = type;
  inst.detail = static_cast<u8>(inverse(inst.cond()));
  return make(inst);
}

Value Folder::fold_compare(const Inst& inst) {
  const auto [a, b, unused] = inst.args;
  const Cond cond = inst.cond();
  if (const std::optional<bool> known = conditions_.compare(cond, a, b)) return integer(inst.type, *known);
  if (const std::optional<i64> right = constant(b)) {
    if (const Value simpler = fold_compare_with_constant(inst, *right)) return simpler;
  }
  if (const Inst left = definition(a); is_extension(left.op) && has_one_use(a) && (b.is_constant() || has_one_use(b))) {
    if (const Value narrow = extended_from(b, left.op, type_of(left.args[0]))) {
      return compare(left.op == Op::ZExt ? as_unsigned(cond) : cond, left.args[0], narrow, inst.type);
    }
  }
  return cond <= Cond::Ne ? fold_equality(inst) : Value();
}

Value Folder::fold_compare_with_constant(const Inst& inst, i64 right) {
  const Value a = inst.args[0];
  const Cond cond = inst.cond();
  const Value zero = integer(type_of(a), 0);
  if (right == 0 ? cond == Cond::ULe : right == 1 && cond == Cond::ULt) return compare(Cond::Eq, a, zero, inst.type);
  if (right == 0 ? cond == Cond::UGt : right == 1 && cond == Cond::UGe) return compare(Cond::Ne, a, zero, inst.type);

  const Inst left = definition(a);
  const bool is_choice = left.op == Op::Select && left.args[1].is_constant() && left.args[2].is_constant();
  if (is_choice || is_compare(left.op)) {
    const Value if_true = compare(cond, is_choice ? left.args[1] : integer(left.type, 1), inst.args[1], inst.type);
    const Value if_false = compare(cond, is_choice ? left.args[2] : zero, inst.args[1], inst.type);
    if (if_true == if_false) return if_true;
    const bool inverts = constant(if_true) == 0;
    if (!is_choice) return inverts ? invert(a, inst.type) : resize(inst.type, a);
    return compare(inverts ? Cond::Eq : Cond::Ne, left.args[0], integer(type_of(left.args[0]), 0), inst.type);
  }
  if (cond <= Cond::Ne && right != 0 && bits(a) == ir::zero_extend(type_of(a), right) && std::has_single_bit(bits(a))) {
    return compare(inverse(cond), a, zero, inst.type);
  }
  if (cond == Cond::Ne && right == 0 && is_boolean(body_, a) && left.op != Op::Phi) return resize(inst.type, a);
  return {};
}

Value Folder::fold_real_compare(const Inst& inst) {
  if (const std::optional<bool> known = conditions_.compare(inst.cond(), inst.args[0], inst.args[1])) {
    return integer(inst.type, *known);
  }
  // `x != x` asks only whether it is a NaN, which one flag tells.
  if (inst.args[0] == inst.args[1] && inst.cond() <= Cond::FNe) {
    Inst test = inst;
    test.detail = static_cast<u8>(inst.cond() == Cond::FEq ? Cond::FOrdered : Cond::FUnordered);
    return make(test);
  }
  if (!inst.args[1].is_constant()) return {};
  const Real limit = real_value(body_, inst.args[1]);
  const bool is_magnitude = body_.op_of(inst.args[0]) == Op::FAbs;
  const bool is_lowest =
      limit.is_infinite() ? limit.is_negative() : is_magnitude && (limit.is_zero() || limit.is_negative());
  const bool is_highest = limit.is_infinite() && !limit.is_negative();
  // The operand may always be a NaN, so the other possible orders must agree with that case.
  const bool answer = holds(inst.cond(), RealOrder::Unordered);
  const auto agrees = [&](RealOrder order) { return holds(inst.cond(), order) == answer; };
  const bool is_decided = limit.is_nan() || ((is_lowest || agrees(RealOrder::Less)) && agrees(RealOrder::Equal) &&
                                             (is_highest || agrees(RealOrder::Greater)));
  return is_decided ? integer(inst.type, answer) : Value();
}

Value Folder::fold_equality(const Inst& inst) {
  const auto [a, b, unused] = inst.args;
  const Inst left = definition(a);
  const Inst right = definition(b);
  const Value zero = integer(type_of(a), 0);
  const auto equal = [&](Value x, Value y) { return compare(inst.cond(), x, y, inst.type); };
  if (left.op == Op::Add && left.args[0] == b) return equal(left.args[1], zero);
  if (right.op == Op::Add && right.args[0] == a) return equal(right.args[1], zero);
  if (!has_one_use(a)) return {};
  if (b == zero) {
    if (left.op == Op::Sub || left.op == Op::Xor) return equal(left.args[0], left.args[1]);
    const bool is_exact = (left.op == Op::AShr || left.op == Op::LShr || left.op == Op::SDiv) && left.has(kExact);
    if (left.op == Op::Neg || left.op == Op::ByteSwap || is_exact) return equal(left.args[0], zero);
    if (const std::optional<i64> divisor = constant_of(left, Op::SRem);
        divisor > 0 && std::has_single_bit(static_cast<u64>(*divisor))) {
      return equal(binary(Op::And, left.args[0], *divisor - 1), zero);
    }
    if (left.op == Op::Call) return fold_memcmp_equality(inst);
  }
  if (b.is_constant() && constant_of(left, Op::Add)) return equal(left.args[0], binary(Op::Sub, b, left.args[1]));
  if (b.is_constant() && constant_of(left, Op::Xor)) return equal(left.args[0], binary(Op::Xor, b, left.args[1]));
  return {};
}

// Two tests of one value against constants become one test of a range.
Value Folder::fold_two_compares(const Inst& inst) {
  const Inst left = definition(inst.args[0]);
  const Inst right = definition(inst.args[1]);
  const Value subject = left.args[0];
  if (subject != right.args[0] || !constant(left.args[1]) || !constant(right.args[1])) return {};
  const Type type = type_of(subject);
  // For And, unite the values that fail.
  const auto interval = [&](const Inst& test) {
    return satisfying(inst.op == Op::And ? inverse(test.cond()) : test.cond(), type, *constant(test.args[1]));
  };
  if (!interval(left) || !interval(right)) return {};
  const std::optional<Interval> both = unite(*interval(left), *interval(right), all_bits(type));
  if (!both) return {};
  return compare(inst.op == Op::And ? Cond::UGt : Cond::ULe, binary(Op::Add, subject, static_cast<i64>(-both->first)),
                 integer(type, static_cast<i64>(both->span)), inst.type);
}

Folder::Test Folder::simplify_test(Value condition) {
  Test test{condition, false};
  while (true) {
    if (const std::optional<bool> known = conditions_.is_nonzero(test.value)) {
      return {integer(Type::I32, *known), test.inverted};
    }
    const Inst inst = definition(test.value);
    if (is_compare(inst.op)) {
      // It was simplified where it stands, which may be above conditions that decide it here.
      if (const std::optional<bool> known = conditions_.compare(inst.cond(), inst.args[0], inst.args[1])) {
        return {integer(Type::I32, *known), test.inverted};
      }
    }
    if (inst.op == Op::ICmp && inst.cond() <= Cond::Ne && constant(inst.args[1]) == 0) {
      test.inverted ^= inst.cond() == Cond::Eq;
    } else if (constant_of(inst, Op::Xor) == 1 && is_boolean(body_, inst.args[0])) {
      test.inverted ^= true;
    } else if (!(is_extension(inst.op) && (has_one_use(test.value) || is_boolean(body_, inst.args[0])))) {
      return test;
    }
    test.value = inst.args[0];
  }
}

Value Folder::fold_select(const Inst& inst) {
  const auto [condition, a, b] = inst.args;
  if (a == b || body_.op_of(b) == Op::Undef) return a;
  if (body_.op_of(a) == Op::Undef) return b;
  const Test test = simplify_test(condition);
  if (test.value.is_constant()) return (constant(test.value) != 0) != test.inverted ? a : b;
  if (test.value != condition) return test.inverted ? select(test.value, b, a) : select(test.value, a, b);
  if (const Inst inner = definition(a); inner.op == Op::Select && inner.args[0] == condition) {
    return select(condition, inner.args[1], b);
  }
  if (const Inst inner = definition(b); inner.op == Op::Select && inner.args[0] == condition) {
    return select(condition, a, inner.args[2]);
  }
  if (!is_word(inst.type)) return {};
  if (a == condition && constant(b) == 0) return a;

  const auto truth = [&](Cond cond) {
    return compare(cond, inst.args[0], integer(type_of(inst.args[0]), 0), inst.type);
  };
  if (a.is_constant() && b.is_constant()) {
    const i64 difference = *constant(binary(Op::Sub, a, b));
    if (difference == 1) return binary(Op::Add, truth(Cond::Ne), b);
    if (difference == -1 && constant(b) == 0) return make(Op::Neg, inst.type, truth(Cond::Ne));
    return difference == -1 ? binary(Op::Add, truth(Cond::Eq), a) : Value();
  }
  if (constant(b) == 0 && is_compare(body_.op_of(a))) return binary(Op::And, truth(Cond::Ne), a);
  if (constant(a) == 0 && is_compare(body_.op_of(b))) return binary(Op::And, truth(Cond::Eq), b);
  if (constant(a) == 1 && is_compare(body_.op_of(b))) return binary(Op::Or, truth(Cond::Ne), b);
  if (constant(b) == 1 && is_compare(body_.op_of(a))) return binary(Op::Or, truth(Cond::Eq), a);
  // A conditional increment.
  if (const Inst sum = definition(a); constant_of(sum, Op::Add) == 1 && sum.args[0] == b && has_one_use(a)) {
    return binary(Op::Add, b, truth(Cond::Ne));
  }
  return {};
}

}  // namespace quern::opt
