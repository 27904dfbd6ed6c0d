// Rules for addition, multiplication and division, of words and of floating-point numbers.
#include "base/integer.h"
#include "opt/analysis/alias.h"
#include "opt/fold/folder.h"

namespace quern::opt {
namespace {

bool fits(Type type, i128 value) { return value >= signed_min(type) && value <= signed_max(type); }

bool have_one_origin(Body& body, Value a, Value b) {
  const Value object = place_at(body, a, 0, 0).object;
  return object && object == place_at(body, b, 0, 0).object;
}

}  // namespace

// Rewrites an I64 index as the result plus `offset`, so that a[i] and a[i + 1] share an address.
Value Folder::split_index(Value index, i64& offset, u32 depth) {
  const Inst inst = definition(index);
  if (depth == 3) return index;
  if (const std::optional<i64> addend = constant_of(inst, Op::Add); addend && fits_i32(*addend)) {
    offset = *addend;
    return inst.args[0];
  }
  if (inst.op == Op::SExt) {
    const Inst narrow = definition(inst.args[0]);
    const std::optional<i64> addend = constant_of(narrow, Op::Add);
    // If the sum is wanted anyway, splitting it would only keep its operand alive.
    if (!addend || !narrow.has(kNoSignedWrap) || !has_one_use(inst.args[0])) return index;
    offset = *addend;
    return make(Op::SExt, inst.type, narrow.args[0]);
  }
  const std::optional<u32> count = count_of(inst, Op::Shl);
  const std::optional<i64> factor = count ? i64{1} << *count : constant_of(inst, Op::Mul);
  if (!factor) return index;
  const Value rest = split_index(inst.args[0], offset, depth + 1);
  if (rest == inst.args[0]) return index;
  offset = wrapping_multiply(offset, *factor);
  return binary(Op::Mul, rest, *factor);
}

Value Folder::fold_add(const Inst& inst) {
  const auto [a, b, unused] = inst.args;
  const Inst left = definition(a);
  const Inst right = definition(b);
  const std::optional<i64> inner = constant_of(left, Op::Add);
  if (const std::optional<i64> outer = constant(b)) {
    if (*outer == 0) return a;
    if (inner) {
      const u8 no_wrap = fits(inst.type, i128{*inner} + *outer) ? inst.flags & left.flags & kNoSignedWrap : 0;
      return binary(Op::Add, left.args[0], wrapping_add(*inner, *outer), no_wrap);
    }
    if (left.op == Op::Sub && left.args[0].is_constant()) {
      return binary(Op::Sub, binary(Op::Add, left.args[0], b), left.args[1]);
    }
    if (left.op == Op::Not && *outer == 1) return make(Op::Neg, inst.type, left.args[0]);
    // A constant offset tells where it points without the flag, and one form is easier to number.
    return inst.has(kInBounds) ? binary(Op::Add, a, b) : Value();
  }
  if (inst.has(kInBounds)) {
    // p + (q - p) has the value of q, but is still based on p, which may be restrict here or in a caller.
    if (right.op == Op::Sub && right.args[1] == a && have_one_origin(body_, a, right.args[0])) return right.args[0];
    i64 offset = 0;
    const Value index = split_index(b, offset, 0);
    if (index == b && !inner) return {};
    const Value sum = binary(Op::Add, inner ? left.args[0] : a, index, kInBounds);
    return binary(Op::Add, sum, wrapping_add(offset, inner.value_or(0)));
  }
  if (a == b) return binary(Op::Shl, a, 1, inst.flags);
  if (right.op == Op::Neg) return binary(Op::Sub, a, right.args[0]);
  if (left.op == Op::Neg) return binary(Op::Sub, b, left.args[0]);
  if (left.op == Op::Sub && left.args[1] == b) return left.args[0];
  if (right.op == Op::Sub && right.args[1] == a) return right.args[0];
  return fold_rotation(inst);
}

Value Folder::fold_sub(const Inst& inst) {
  const auto [a, b, unused] = inst.args;
  const Type type = inst.type;
  if (const std::optional<i64> subtrahend = constant(b)) {
    return binary(Op::Add, a, wrapping_negate(*subtrahend),
                  *subtrahend == signed_min(type) ? 0 : inst.flags & kNoSignedWrap);
  }
  if (a == b) return integer(type, 0);
  if (constant(a) == 0) return make(Op::Neg, type, b, {}, inst.flags & kNoSignedWrap);
  if (constant(a) == -1) return make(Op::Not, type, b);
  const Inst left = definition(a);
  const Inst right = definition(b);
  for (const u32 side : {0, 1}) {
    if (left.op == Op::Add && left.args[side] == b) return left.args[1 - side];
    if (right.op == Op::Add && right.args[side] == a) return make(Op::Neg, type, right.args[1 - side]);
  }
  if (left.op == Op::Add && right.op == Op::Add && left.args[0] == right.args[0]) {
    return binary(Op::Sub, left.args[1], right.args[1]);
  }
  if (left.op == Op::Sub && left.args[0] == b) return make(Op::Neg, type, left.args[1]);
  if (right.op == Op::Sub && right.args[0] == a) return right.args[1];
  if (right.op == Op::Neg) return binary(Op::Add, a, right.args[0]);
  if (a.is_constant() && constant_of(right, Op::Add)) {
    return binary(Op::Sub, binary(Op::Sub, a, right.args[1]), right.args[0]);
  }
  if (constant_of(left, Op::Add)) {
    const Inst sum = definition(left.args[0]);
    if (sum.op == Op::Add && sum.args[0] == b) return binary(Op::Add, sum.args[1], left.args[1]);
  }
  return {};
}

Value Folder::fold_mul(const Inst& inst) {
  const Value a = inst.args[0];
  const std::optional<i64> factor = constant(inst.args[1]);
  if (!factor) return {};
  if (*factor == 0) return inst.args[1];
  if (*factor == -1) return make(Op::Neg, inst.type, a, {}, inst.flags);
  const Inst left = definition(a);
  if (left.has(kExact) && (constant_of(left, Op::SDiv) == factor || constant_of(left, Op::UDiv) == factor)) {
    return left.args[0];
  }
  if (const u64 bits = ir::zero_extend(inst.type, *factor); std::has_single_bit(bits)) {
    return binary(Op::Shl, a, std::countr_zero(bits), *factor > 0 ? inst.flags : 0);
  }
  const std::optional<u32> count = count_of(left, Op::Shl);
  const std::optional<i64> inner = count ? i64{1} << *count : constant_of(left, Op::Mul);
  if (!inner) return {};
  const bool keeps_flags = *inner > 0 && fits(inst.type, i128{*inner} * *factor);
  return binary(Op::Mul, left.args[0], wrapping_multiply(*inner, *factor), keeps_flags ? inst.flags & left.flags : 0);
}

Value Folder::fold_division(const Inst& inst) {
  const auto [a, b, unused] = inst.args;
  const bool is_signed = inst.op == Op::SDiv || inst.op == Op::SRem;
  const bool is_quotient = inst.op == Op::SDiv || inst.op == Op::UDiv;
  const std::optional<i64> divisor = constant(b);
  if (divisor == 1 || (divisor == -1 && is_signed)) return is_quotient ? binary(Op::Mul, a, b) : integer(inst.type, 0);
  const Inst left = definition(a);
  if (is_signed) {
    if (is_quotient && divisor > 0) {
      if (constant_of(left, Op::Mul) == divisor && left.has(kNoSignedWrap)) return left.args[0];
      if (inst.has(kExact) && std::has_single_bit(static_cast<u64>(*divisor))) {
        return binary(Op::AShr, a, std::countr_zero(static_cast<u64>(*divisor)), kExact);
      }
    }
    // Only what holds everywhere: the result is numbered, and may be hoisted.
    if ((bits(a) | bits(b)) & sign_bit(inst.type)) return {};
    return binary(is_quotient ? Op::UDiv : Op::URem, a, b, inst.flags);
  }
  if (!divisor) {
    const Inst right = definition(b);
    if (right.op != Op::Shl || constant(right.args[0]) != 1) return {};
    return is_quotient ? binary(Op::LShr, a, right.args[1]) : binary(Op::And, a, binary(Op::Add, b, -1));
  }
  const u64 size = ir::zero_extend(inst.type, *divisor);
  if (bits(a) < size) return is_quotient ? integer(inst.type, 0) : a;
  if (!std::has_single_bit(size)) return {};
  return is_quotient ? binary(Op::LShr, a, std::countr_zero(size), inst.flags)
                     : binary(Op::And, a, static_cast<i64>(size - 1));
}

Value Folder::fold_unary(const Inst& inst) {
  const Inst operand = definition(inst.args[0]);
  if (operand.op == inst.op) return operand.args[0];
  if (inst.op == Op::Neg && operand.op == Op::Sub && has_one_use(inst.args[0])) {
    return binary(Op::Sub, operand.args[1], operand.args[0]);
  }
  return {};
}

Value Folder::fold_overflow(const Inst& inst) {
  const bool multiplies = inst.op == Op::SMulOverflow || inst.op == Op::UMulOverflow;
  const std::optional<i64> right = constant(inst.args[1]);
  return right == 0 || (right == 1 && multiplies) ? integer(inst.type, 0) : Value();
}

// Only rules that give the same bits for every input, apart from the signs and payloads of NaNs.
Value Folder::fold_real(const Inst& inst) {
  const auto [a, b, unused] = inst.args;
  const Inst left = definition(a);
  if (inst.op == Op::FNeg) return left.op == Op::FNeg ? left.args[0] : Value();
  if (inst.op == Op::FAbs)
    return left.op == Op::FNeg || left.op == Op::FAbs ? make(Op::FAbs, inst.type, left.args[0]) : Value();
  if (inst.op < Op::FAdd || inst.op > Op::FDiv || body_.options.rounding_math) return {};
  if (const Inst right = definition(b); right.op == Op::FNeg && inst.op <= Op::FSub) {
    return binary(inst.op == Op::FAdd ? Op::FSub : Op::FAdd, a, right.args[0]);
  }
  if (!b.is_constant() || a.is_constant()) return {};
  const Real value = real_value(body_, b);
  if (inst.op <= Op::FSub) return value.is_zero() && value.is_negative() == (inst.op == Op::FAdd) ? a : Value();
  const Real one = Real::from_integer(value.format(), 1, false);
  if (value.is_identical(one)) return a;
  if (value.is_identical(-one)) return make(Op::FNeg, inst.type, a);
  if (inst.op == Op::FMul) return value.is_identical(one + one) ? binary(Op::FAdd, a, a) : Value();
  const Real reciprocal = one / value;
  const bool is_power_of_two = quern::zero_extend(value.bits(), precision(value.format()) - 1) == 0;
  if (!is_power_of_two || value.classify() != RealClass::Normal || reciprocal.classify() != RealClass::Normal)
    return {};
  return binary(Op::FMul, a, body_.function.constant(inst.type, reciprocal.bits()));
}

}  // namespace quern::opt
