// Rules for logic, shifts and rotations. Together they see through the packing of bit-fields and small structs.
#include "opt/fold/folder.h"

namespace quern::opt {

// An existing value that agrees with `value` in the demanded bits: it may be `value` itself.
Value Folder::without_bits_outside(Value value, u64 demanded, u32 depth) {
  const Inst inst = definition(value);
  if (depth == 8) return value;
  if (const std::optional<i64> mask = constant_of(inst, Op::And); mask && !(demanded & ~static_cast<u64>(*mask))) {
    return without_bits_outside(inst.args[0], demanded, depth + 1);
  }
  if (inst.op != Op::Or && inst.op != Op::Xor) return value;
  for (const u32 side : {1, 0}) {
    if (!(bits(inst.args[side]) & demanded)) return without_bits_outside(inst.args[1 - side], demanded, depth + 1);
  }
  return value;
}

// What And, Or and Xor have in common.
Value Folder::fold_bitwise(const Inst& inst) {
  const auto [a, b, unused] = inst.args;
  const Inst left = definition(a);
  const Inst right = definition(b);
  if (b.is_constant() && constant_of(left, inst.op)) {
    return binary(inst.op, left.args[0], binary(inst.op, left.args[1], b));
  }
  if (a == b) return inst.op == Op::Xor ? integer(inst.type, 0) : a;
  for (const u32 side : {0, 1}) {
    if (left.op == inst.op && left.args[side] == b) return inst.op == Op::Xor ? left.args[1 - side] : a;
    if (right.op == inst.op && right.args[side] == a) return inst.op == Op::Xor ? right.args[1 - side] : b;
  }
  if (left.op == Op::And && right.op == Op::And && left.args[0] == right.args[0] && left.args[1].is_constant() &&
      right.args[1].is_constant()) {
    return binary(Op::And, left.args[0], binary(inst.op, left.args[1], right.args[1]));
  }
  if (inst.op != Op::Xor && left.op == Op::ICmp && right.op == Op::ICmp) return fold_two_compares(inst);
  const auto tests_for_nan = [](const Inst& test) {
    return test.op == Op::FCmp && test.cond() == Cond::FUnordered && test.args[0] == test.args[1];
  };
  if (inst.op == Op::Or && tests_for_nan(left) && tests_for_nan(right) &&
      type_of(left.args[0]) == type_of(right.args[0])) {
    return make({.op = Op::FCmp, .type = inst.type, .detail = left.detail, .args = {left.args[0], right.args[0]}});
  }
  return inst.op == Op::And ? Value() : fold_rotation(inst);
}

Value Folder::fold_and(const Inst& inst) {
  const auto [a, b, unused] = inst.args;
  if (const std::optional<i64> constant_mask = constant(b)) {
    const u64 mask = ir::zero_extend(inst.type, *constant_mask);
    const u64 possible = bits(a);
    if (!(possible & mask)) return integer(inst.type, 0);
    if (!(possible & ~mask)) return a;
    if (const Value inner = without_bits_outside(a, mask); inner != a) return binary(Op::And, inner, b);
    const Inst left = definition(a);
    if (const std::optional<i64> ones = constant_of(left, Op::Or); ones && !(mask & ~static_cast<u64>(*ones))) return b;
    // Masks gather on the old contents of a word whose fields are set one after another.
    if (left.op == Op::Or && has_one_use(a) && !(bits(left.args[1]) & ~mask) &&
        (constant_of(definition(left.args[0]), Op::And) || body_.op_of(left.args[0]) == Op::Or)) {
      return binary(Op::Or, binary(Op::And, left.args[0], b), left.args[1]);
    }
    if (left.op == Op::SExt && mask <= all_bits(type_of(left.args[0])) &&
        (has_one_use(a) || mask == all_bits(type_of(left.args[0])))) {
      return binary(Op::And, make(Op::ZExt, inst.type, left.args[0]), b);
    }
    if (const std::optional<u32> count = count_of(left, Op::AShr);
        count && mask <= all_bits(inst.type) >> *count && has_one_use(a)) {
      return binary(Op::And, binary(Op::LShr, left.args[0], left.args[1]), b);
    }
  }
  return fold_bitwise(inst);
}

Value Folder::fold_or(const Inst& inst) {
  const auto [a, b, unused] = inst.args;
  if (const std::optional<i64> ones = constant(b)) {
    const u64 others = ir::zero_extend(inst.type, ~*ones);
    if (*ones == 0) return a;
    if (!(bits(a) & others)) return b;
    if (const Value inner = without_bits_outside(a, others); inner != a) return binary(Op::Or, inner, b);
  }
  return fold_bitwise(inst);
}

Value Folder::fold_xor(const Inst& inst) {
  const Value a = inst.args[0];
  const std::optional<i64> flipped = constant(inst.args[1]);
  if (flipped == 0) return a;
  if (flipped == -1) return make(Op::Not, inst.type, a);
  if (flipped == 1 && is_compare(body_.op_of(a))) return invert(a, inst.type);
  return fold_bitwise(inst);
}

// x << n | x >> (width - n), in the ways that people write it.
Value Folder::fold_rotation(const Inst& inst) {
  Inst left = definition(inst.args[0]);
  Inst right = definition(inst.args[1]);
  if (left.op == Op::LShr) std::swap(left, right);
  if (left.op != Op::Shl || right.op != Op::LShr || left.args[0] != right.args[0]) return {};
  const Value value = left.args[0];
  const i64 width = bits_of(inst.type);
  const std::optional<u32> up = count_of(left, Op::Shl);
  const std::optional<u32> down = count_of(right, Op::LShr);
  if (up && down) return *up + *down == width ? binary(Op::RotL, value, left.args[1]) : Value();
  // With a count of zero the two halves are the same, and only Or gives the value back.
  if (inst.op != Op::Or) return {};
  const auto modulo_width = [&](Value count) {
    while (true) {
      const Inst step = definition(count);
      if (!is_extension(step.op) && step.op != Op::Trunc && constant_of(step, Op::And) != width - 1) return count;
      count = step.args[0];
    }
  };
  const auto is_complement = [&](Value count, Value other) {
    const Inst step = definition(modulo_width(count));
    if (step.op == Op::Neg) return modulo_width(step.args[0]) == modulo_width(other);
    return step.op == Op::Sub && constant(step.args[0]) == width && modulo_width(step.args[1]) == modulo_width(other);
  };
  if (is_complement(right.args[1], left.args[1])) return binary(Op::RotL, value, modulo_width(left.args[1]));
  if (is_complement(left.args[1], right.args[1])) return binary(Op::RotR, value, modulo_width(right.args[1]));
  return {};
}

Value Folder::fold_shift(const Inst& inst) {
  const auto [a, b, unused] = inst.args;
  if (constant(a) == 0 || constant(b) == 0 || (constant(a) == -1 && inst.op >= Op::AShr)) return a;
  if (const Inst count = definition(b); is_extension(count.op)) return binary(inst.op, a, count.args[0], inst.flags);
  if (inst.op == Op::RotL || inst.op == Op::RotR) return {};
  if (inst.op == Op::AShr && !(bits(a) & sign_bit(inst.type))) return binary(Op::LShr, a, b, inst.flags);
  const std::optional<u32> count = count_of(inst, inst.op);
  if (!count) return {};
  if (type_of(b) != inst.type) return binary(inst.op, a, *count, inst.flags);
  return fold_constant_shift(inst, *count);
}

Value Folder::fold_constant_shift(const Inst& inst, u32 count) {
  const Value a = inst.args[0];
  const Type type = inst.type;
  const u32 width = bits_of(type);
  const u64 all = all_bits(type);
  const u64 demanded = inst.op == Op::Shl ? all >> count : all << count & all;
  if (!(bits(a) & demanded)) return integer(type, 0);
  if (const Value inner = without_bits_outside(a, demanded); inner != a) return binary(inst.op, inner, count);

  const Inst left = definition(a);
  const Value source = left.args[0];
  if (const std::optional<u32> first = count_of(left, inst.op)) {
    if (*first + count < width) return binary(inst.op, source, *first + count, inst.flags & left.flags);
    return inst.op == Op::AShr ? binary(Op::AShr, source, width - 1) : integer(type, 0);
  }
  if (inst.op == Op::Shl) {
    if (constant_of(left, Op::Mul) && has_one_use(a))
      return binary(Op::Mul, source, binary(Op::Shl, left.args[1], count));
    if (count_of(left, Op::LShr) != count && count_of(left, Op::AShr) != count) return {};
    return left.has(kExact) ? source : binary(Op::And, source, static_cast<i64>(all << count));
  }
  const std::optional<u32> up = count_of(left, Op::Shl);
  if (!up) return {};
  if (inst.op == Op::LShr) {
    if (*up != count && !has_one_use(a)) return {};
    const Value shifted = *up > count ? binary(Op::Shl, source, *up - count) : binary(Op::LShr, source, count - *up);
    const u64 mask = all >> count;
    return fits_i32(static_cast<i64>(mask)) || *up == count || !(bits(shifted) & ~mask)
               ? binary(Op::And, shifted, static_cast<i64>(mask))
               : Value();
  }
  if (*up != count) return {};
  // A shift may overflow on purpose, to extend the sign of a field. One of an index may not.
  if (left.has(kNoSignedWrap) && inst.has(kExact)) return source;
  const u32 kept = width - count;
  return kept >= 8 && std::has_single_bit(kept) ? make(Op::SExt, type, resize(integer_type(kept / 8), source))
                                                : Value();
}

}  // namespace quern::opt
