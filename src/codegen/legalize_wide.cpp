// Splits every I128 into two I64 halves.
#include "base/integer.h"
#include "codegen/compile_error.h"
#include "codegen/legalizer.h"
#include "ir/fold.h"

namespace quern::codegen {

using namespace ir;

Value Legalizer::resolve(Value value) const {
  while (value.is_inst()) {
    const Inst& inst = function_[value.inst()];
    if (inst.op != Op::Copy || inst.block || !inst.args[0]) break;
    value = inst.args[0];
  }
  return value;
}

Legalizer::Halves Legalizer::halves_of(Value value) {
  if (value.is_constant()) {
    const u128 bits = function_.constant_bits(value);
    const Value low = builder_.constant(Type::I64, bits);
    return {low, builder_.constant(Type::I64, high_half(bits))};
  }
  if (value.index() >= halves_.size()) halves_.resize(function_.insts.size());
  if (!halves_[value.index()].low) {
    const Inst placeholder{.op = Op::Copy, .type = Type::I64};
    halves_[value.index()] = {function_.create(placeholder), function_.create(placeholder)};
  }
  const Halves halves = halves_[value.index()];
  return {resolve(halves.low), resolve(halves.high)};
}

void Legalizer::set_halves(InstId id, Halves halves) {
  if (id.index >= halves_.size()) halves_.resize(function_.insts.size());
  const Halves placeholders = std::exchange(halves_[id.index], halves);
  if (!placeholders.low) return;
  // In unreachable code a value may be defined as itself.
  const auto fill = [this](Value placeholder, Value value) {
    function_[placeholder.inst()].args[0] = resolve(value) == placeholder ? integer(Type::I64, 0) : value;
  };
  fill(placeholders.low, halves.low);
  fill(placeholders.high, halves.high);
}

// An I128 that stands for known halves, and is in no block.
Value Legalizer::join(Halves halves) {
  const InstId id = function_.create({.op = Op::Undef, .type = Type::I128});
  set_halves(id, halves);
  return id;
}

Legalizer::Halves Legalizer::wide_shift(Op op, Halves value, Value count) {
  // Bits leave the `source` half and enter the `target` half.
  const bool is_left = op == Op::Shl;
  const Value source = is_left ? value.low : value.high;
  const Value target = is_left ? value.high : value.low;
  const Op along = is_left ? Op::Shl : Op::LShr;
  const Op against = is_left ? Op::LShr : Op::Shl;
  const auto result = [&](Value new_source, Value new_target) {
    return is_left ? Halves{new_source, new_target} : Halves{new_target, new_source};
  };
  const auto emptied = [&] { return op == Op::AShr ? binary(op, source, 63) : integer(Type::I64, 0); };

  const Value small = binary(Op::And, count, 63);
  const Value is_far = binary(Op::And, count, 64);
  const Value shifted = binary(op, source, small);
  if (is_far.is_constant() && function_.integer_value(is_far) != 0) return result(emptied(), shifted);
  Value carried;
  if (count.is_constant() && function_.integer_value(small) != 0) {
    carried = binary(against, source, 64 - function_.integer_value(small));
  } else {
    // In two steps, since the count may be 0.
    const Value first_step = binary(against, source, 1);
    carried = binary(against, first_step, binary(Op::Xor, small, 63));
  }
  const Value merged = binary(Op::Or, binary(along, target, small), carried);
  if (is_far.is_constant()) return result(shifted, merged);
  const Value new_source = builder_.select(is_far, emptied(), shifted);
  return result(new_source, builder_.select(is_far, shifted, merged));
}

Legalizer::Halves Legalizer::wide_phi(const Inst& inst) {
  const SmallVector<BlockId> from(function_.phi_blocks(inst));
  SmallVector<Value> lows;
  SmallVector<Value> highs;
  for (const Value input : function_.list(inst)) {
    const Halves halves = halves_of(input);
    lows.push_back(halves.low);
    highs.push_back(halves.high);
  }
  return {builder_.phi(Type::I64, from, lows), builder_.phi(Type::I64, from, highs)};
}

Legalizer::Halves Legalizer::wide_compare_exchange(const Inst& inst) {
  const Halves expected = halves_of(inst.args[1]);
  const Halves desired = halves_of(inst.args[2]);
  std::array values{expected.low, expected.high, desired.low, desired.high, inst.args[0]};
  builder_.inline_asm(machine_.wide_compare_exchange, values);
  return {values[0], values[1]};
}

Legalizer::Halves Legalizer::wide_result(const Inst& inst) {
  const auto operand = [&](u32 index) {
    return index < operand_count(inst.op) && type_of(inst.args[index]) == Type::I128 ? halves_of(inst.args[index])
                                                                                     : Halves();
  };
  const Halves a = operand(0);
  const Halves b = operand(1);
  const Value zero = integer(Type::I64, 0);
  const auto unary = [&](Value half) { return builder_.unary(inst.op, half); };
  const auto call_on_both = [&](RuntimeFunction callee) {
    return halves_of(call(callee, Type::I128, {inst.args[0], inst.args[1]}));
  };
  switch (inst.op) {
  case Op::Undef: return {zero, zero};
  case Op::Copy: return a;
  case Op::Phi: return wide_phi(inst);
  case Op::Add:
  case Op::Sub: {
    const Value low = binary(inst.op, a.low, b.low);
    const Value high = binary(inst.op, a.high, b.high);
    const Value carry =
        inst.op == Op::Add ? compare(Cond::ULt, low, a.low, Type::I64) : compare(Cond::ULt, a.low, b.low, Type::I64);
    return {low, binary(inst.op, high, carry)};
  }
  case Op::Mul: {
    const Value first = binary(Op::Mul, a.low, b.high);
    const Value cross = binary(Op::Add, first, binary(Op::Mul, a.high, b.low));
    // Side by side, since one instruction may give both.
    const Value high = binary(Op::UMulHigh, a.low, b.low);
    const Value low = binary(Op::Mul, a.low, b.low);
    return {low, binary(Op::Add, high, cross)};
  }
  case Op::And:
  case Op::Or:
  case Op::Xor: return {binary(inst.op, a.low, b.low), binary(inst.op, a.high, b.high)};
  case Op::Shl:
  case Op::LShr:
  case Op::AShr: return wide_shift(inst.op, a, inst.args[1]);
  case Op::RotL:
  case Op::RotR: {
    const Value along = builder_.binary(inst.op == Op::RotL ? Op::Shl : Op::LShr, inst.args[0], inst.args[1]);
    const Value rest = builder_.unary(Op::Neg, inst.args[1]);
    return halves_of(
        binary(Op::Or, along, builder_.binary(inst.op == Op::RotL ? Op::LShr : Op::Shl, inst.args[0], rest)));
  }
  case Op::SDiv: return call_on_both(RuntimeFunction::SDivI128);
  case Op::UDiv: return call_on_both(RuntimeFunction::UDivI128);
  case Op::SRem: return call_on_both(RuntimeFunction::SRemI128);
  case Op::URem: return call_on_both(RuntimeFunction::URemI128);
  case Op::Neg: return halves_of(builder_.binary(Op::Sub, builder_.zero(Type::I128), inst.args[0]));
  case Op::Not: return {unary(a.low), unary(a.high)};
  case Op::ByteSwap: return {unary(a.high), unary(a.low)};
  case Op::Popcount: {
    const Value low_count = unary(a.low);
    return {binary(Op::Add, low_count, unary(a.high)), zero};
  }
  case Op::Clz:
  case Op::Ctz: {
    const auto [near, far] = inst.op == Op::Clz ? Halves{a.high, a.low} : a;
    const Value near_count = unary(near);
    return {builder_.select(near, near_count, binary(Op::Add, unary(far), 64)), zero};
  }
  case Op::Select: {
    const Halves c = operand(2);
    return {builder_.select(inst.args[0], b.low, c.low), builder_.select(inst.args[0], b.high, c.high)};
  }
  case Op::ZExt: return {builder_.resize(Type::I64, inst.args[0], false), zero};
  case Op::SExt: {
    const Value low = builder_.resize(Type::I64, inst.args[0], true);
    return {low, binary(Op::AShr, low, 63)};
  }
  case Op::Bitcast: return halves_of(through_memory(Type::I128, inst.args[0]));
  case Op::Load: {
    const Access access{std::min(inst.alignment(), 8u), inst.alias_class(), inst.has(kVolatile)};
    return {builder_.load(Type::I64, inst.args[0], inst.imm, access),
            builder_.load(Type::I64, inst.args[0], i64{inst.imm} + 8, access)};
  }
  case Op::AtomicCas: return wide_compare_exchange(inst);
  default: QUERN_UNREACHABLE("an operation on I128 has no expansion");
  }
}

Value Legalizer::wide_compare(const Inst& inst) {
  const Halves a = halves_of(inst.args[0]);
  const Halves b = halves_of(inst.args[1]);
  const Cond cond = inst.cond();
  if (cond == Cond::Eq || cond == Cond::Ne) {
    const Value low = binary(Op::Xor, a.low, b.low);
    return compare(cond, binary(Op::Or, low, binary(Op::Xor, a.high, b.high)), integer(Type::I64, 0), inst.type);
  }
  const Value by_low = compare(without_sign(cond), a.low, b.low, inst.type);
  const Value by_high = compare(cond, a.high, b.high, inst.type);
  return builder_.select(compare(Cond::Eq, a.high, b.high), by_low, by_high);
}

// Gives an I32.
Value Legalizer::wide_overflow(const Inst& inst) {
  const auto [a, b, unused] = inst.args;
  const auto is_negative = [this](Value value) { return compare(Cond::SLt, value, 0); };
  const auto differing_bits = [this](Value x, Value y) { return binary(Op::Xor, x, y); };
  switch (inst.op) {
  case Op::UAddOverflow: return compare(Cond::ULt, binary(Op::Add, a, b), a);
  case Op::USubOverflow: return compare(Cond::ULt, a, b);
  case Op::SAddOverflow:
  case Op::SSubOverflow: {
    const Value result = binary(inst.op == Op::SAddOverflow ? Op::Add : Op::Sub, a, b);
    const Value changed = differing_bits(a, result);
    return is_negative(binary(Op::And, changed, differing_bits(b, inst.op == Op::SAddOverflow ? result : a)));
  }
  case Op::SMulOverflow: {
    const auto magnitude = [&](Value value) {
      const Value negated = builder_.unary(Op::Neg, value);
      return builder_.select(is_negative(value), negated, value);
    };
    const Value x = magnitude(a);
    const Value y = magnitude(b);
    const Value one_more = builder_.resize(Type::I128, is_negative(differing_bits(a, b)), false);
    const Value limit = binary(Op::Add, one_more, builder_.constant(Type::I128, ~u128{0} >> 1));
    const Value too_large = compare(Cond::UGt, binary(Op::Mul, x, y), limit);
    return binary(Op::Or, too_large, overflows(Op::UMulOverflow, x, y));
  }
  default: {
    // Unless both upper halves are set, there is only one cross product.
    const Halves x = halves_of(a);
    const Halves y = halves_of(b);
    const Value upper = builder_.select(x.high, x.high, y.high);
    const Value lower = builder_.select(x.high, y.low, x.low);
    const Value cross = binary(Op::Mul, upper, lower);
    Value result = builder_.select(x.high, compare(Cond::Ne, y.high, 0), integer(Type::I32, 0));
    result = binary(Op::Or, result, overflows(Op::UMulOverflow, upper, lower));
    return binary(Op::Or, result, overflows(Op::UAddOverflow, cross, binary(Op::UMulHigh, x.low, y.low)));
  }
  }
}

Legalizer::Outcome Legalizer::expand_wide(const Inst& inst) {
  if (inst.op == Op::Asm || inst.op == Op::Result) {
    const Inst& statement = inst.op == Op::Asm ? inst : function_[inst.args[0].inst()];
    throw CompileError{function_.asms[statement.imm]->source,
                       "a 128-bit integer in a register operand is not supported"};
  }
  if (inst.type == Type::I128) return join(wide_result(inst));
  switch (inst.op) {
  case Op::Trunc: return builder_.resize(inst.type, halves_of(inst.args[0]).low, false);
  case Op::Bitcast: return through_memory(inst.type, inst.args[0]);
  case Op::ICmp: return wide_compare(inst);
  case Op::Store: {
    const Halves value = halves_of(inst.args[1]);
    const Access access{std::min(inst.alignment(), 8u), inst.alias_class(), inst.has(kVolatile)};
    builder_.store(value.low, inst.args[0], inst.imm, access);
    builder_.store(value.high, inst.args[0], i64{inst.imm} + 8, access);
    return kRemoved;
  }
  default: return builder_.resize(inst.type, wide_overflow(inst), false);
  }
}

}  // namespace quern::codegen
