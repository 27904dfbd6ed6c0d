// Legalizes the vector operations that have no instruction: as others that have, or lane by lane through memory.
#include "codegen/legalizer.h"

namespace quern::codegen {

using namespace ir;

Value Legalizer::splat_constant(Type type, u64 lane) {
  const Type word = integer_type(size_of(lane_type(type)));
  u128 bits = 0;
  for (u32 shift = 0; shift < 128; shift += bits_of(word))
    bits |= u128{zero_extend(word, static_cast<i64>(lane))} << shift;
  return builder_.constant(type, bits);
}

Value Legalizer::lane_by_lane(const Inst& inst) {
  const Type lane = lane_type(type_of(inst.args[0]));
  const bool is_binary = operand_count(inst.op) == 2;
  builder_.store(inst.args[0], scratch(0));
  if (is_binary) builder_.store(inst.args[1], scratch(1));
  for (u32 offset = 0; offset < 16; offset += size_of(lane)) {
    const Value a = builder_.load(lane, scratch(0), offset);
    const Value b = is_binary ? builder_.load(lane, scratch(1), offset) : Value();
    const Value result = redo(inst, lane_type(inst.type), a, b);
    builder_.store(has_trait(inst.op, kHasCond) ? builder_.unary(Op::Neg, result) : result, scratch(2), offset);
  }
  return builder_.load(inst.type, scratch(2));
}

Value Legalizer::shuffle_in_memory(const Inst& inst) {
  const Type lane = lane_type(inst.type);
  const u32 count = lane_count(inst.type);
  const u128 selectors = function_.constant_bits(inst.args[2]);
  builder_.store(inst.args[0], scratch(0));
  builder_.store(inst.args[1], scratch(1));
  for (u32 index = 0; index < count; ++index) {
    const u32 source = static_cast<u8>(selectors >> index * 8) % (count * 2);
    const Value chosen = builder_.load(lane, scratch(source / count), i64{source % count} * size_of(lane));
    builder_.store(chosen, scratch(2), i64{index} * size_of(lane));
  }
  return builder_.load(inst.type, scratch(2));
}

// Every machine has "equal" and signed "greater".
Legalizer::Outcome Legalizer::compare_vectors(const Inst& inst) {
  const auto [a, b, unused] = inst.args;
  const Cond cond = inst.cond();
  if (inst.type == Type::I64x2) return lane_by_lane(inst);
  if (cond != Cond::ULt && cond != Cond::UGt) return builder_.unary(Op::Not, compare(inverse(cond), a, b, inst.type));
  const Value sign = splat_constant(inst.type, u64{1} << (bits_of(lane_type(inst.type)) - 1));
  const Value left = binary(Op::Xor, a, sign);
  return compare(cond == Cond::ULt ? Cond::SLt : Cond::SGt, left, binary(Op::Xor, b, sign), inst.type);
}

Legalizer::Outcome Legalizer::expand_vector(const Inst& inst) {
  const auto [a, b, unused] = inst.args;
  const i64 lane_offset = i64{inst.imm} * size_of(lane_type(type_of(a)));
  if (is_supported(inst)) return {};
  switch (inst.op) {
  case Op::Neg: return builder_.binary(Op::Sub, builder_.zero(inst.type), a);
  case Op::Not: return builder_.binary(Op::Xor, a, splat_constant(inst.type, ~u64{0}));
  case Op::ICmp: return compare_vectors(inst);
  case Op::Shuffle: return shuffle_in_memory(inst);
  case Op::ExtractLane: builder_.store(a, scratch(0)); return builder_.load(inst.type, scratch(0), lane_offset);
  case Op::InsertLane:
    builder_.store(a, scratch(0));
    builder_.store(b, scratch(0), lane_offset);
    return builder_.load(inst.type, scratch(0));
  case Op::Shl:
  case Op::LShr:
  case Op::AShr:
    if (b.is_inst() && function_[b.inst()].op == Op::Splat && function_[b.inst()].args[0].is_constant()) {
      return redo(inst, inst.type, a, splat_constant(inst.type, function_.integer_value(function_[b.inst()].args[0])));
    }
    return lane_by_lane(inst);
  default: return lane_by_lane(inst);
  }
}

}  // namespace quern::codegen
