// Rules for conversions, and for moving values into and out of vectors.
#include "opt/analysis/cost.h"
#include "opt/fold/folder.h"

namespace quern::opt {

// The value of `type` that `value` is the extension of, if it is plainly one.
Value Folder::extended_from(Value value, Op extension, Type type) {
  if (value.is_constant()) {
    const Value narrow = resize(type, value);
    return resize(type_of(value), narrow, extension) == value ? narrow : Value();
  }
  const Inst inst = definition(value);
  if (!is_extension(inst.op) || type_of(inst.args[0]) > type) return {};
  const bool has_room_for_sign = inst.op == Op::ZExt && type_of(inst.args[0]) < type;
  return inst.op == extension || has_room_for_sign ? resize(type, inst.args[0], inst.op) : Value();
}

Value Folder::extract(Value value, u32 offset, Type type) {
  const Type from = type_of(value);
  if (from == type) return value;
  if (from == Type::F80 || type == Type::F80) return {};
  if (size_of(from) == size_of(type)) return make(Op::Bitcast, type, value);
  if (!is_integer(from) && !value.is_constant() && size_of(from) > 8) return {};
  const Value whole = make(Op::Bitcast, integer_type(size_of(from)), value);
  const Value shifted = offset ? binary(Op::LShr, whole, integer(Type::I32, offset * 8)) : whole;
  return make(Op::Bitcast, type, resize(integer_type(size_of(type)), shifted));
}

// An I128 is mostly a product, or two halves on their way through a call.
Value Folder::fold_wide_truncation(const Inst& inst) {
  const Inst wide = definition(inst.args[0]);
  const auto low_half = [&](Value value) { return resize(inst.type, value); };
  if (constant_of(wide, Op::Shl) == 64) return integer(inst.type, 0);
  if (wide.op >= Op::Add && wide.op <= Op::Xor) {
    const Op extension = body_.op_of(wide.args[0]);
    const bool joins_halves = wide.op == Op::Or && (is_extension(extension) || extension == Op::Shl);
    // The machine gives both halves of a product at once.
    if (!joins_halves && !has_one_use(inst.args[0])) return {};
    return binary(wide.op, low_half(wide.args[0]), low_half(wide.args[1]));
  }
  if (constant_of(wide, Op::LShr) != 64 && constant_of(wide, Op::AShr) != 64) return {};
  const Inst source = definition(wide.args[0]);
  if (source.op == Op::ZExt) return integer(inst.type, 0);
  if (constant_of(source, Op::Shl) == 64) return low_half(source.args[0]);
  for (const u32 side : {0, 1}) {
    const Inst high = definition(source.op == Op::Or ? source.args[side] : Value());
    if (constant_of(high, Op::Shl) == 64 && body_.op_of(source.args[1 - side]) == Op::ZExt)
      return low_half(high.args[0]);
  }
  if (source.op != Op::Mul || !has_one_use(wide.args[0])) return {};
  for (const Op extension : {Op::ZExt, Op::SExt}) {
    const Value a = extended_from(source.args[0], extension, Type::I64);
    const Value b = a ? extended_from(source.args[1], extension, Type::I64) : Value();
    if (b) return low_half(binary(extension == Op::ZExt ? Op::UMulHigh : Op::SMulHigh, a, b));
  }
  return {};
}

// Reads just the wanted part of a word, such as one member of a small struct. It waits until loads have been forwarded.
Value Folder::narrow_load(const Inst& truncation) {
  Value whole = truncation.args[0];
  const u32 shift = count_of(definition(whole), Op::LShr).value_or(0);
  if (shift != 0) whole = definition(whole).args[0];
  const Inst load = definition(whole);
  if (!body_.is_final || load.op != Op::Load || load.has(kVolatile) || shift % bits_of(truncation.type) != 0 ||
      !fits_i32(i64{load.imm} + 8))
    return {};
  const i32 offset = static_cast<i32>(shift / 8);
  return body_.insert(whole.inst(), make_load(truncation.type, load.args[0], load.imm + offset,
                                              alignment_at(load.detail, offset), load.alias_class()));
}

Value Folder::fold_truncation(const Inst& inst) {
  const Value a = inst.args[0];
  Inst wide = definition(a);
  if (is_extension(wide.op) || wide.op == Op::Trunc) return resize(inst.type, wide.args[0], wide.op);
  if (wide.op == Op::Undef) return body_.undefined(inst.type);
  if (type_of(a) == Type::I128) return fold_wide_truncation(inst);
  if (is_compare(wide.op)) {
    wide.type = inst.type;
    return make(wide);
  }
  const u64 demanded = all_bits(inst.type);
  if (!(bits(a) & demanded)) return integer(inst.type, 0);
  if (const Value inner = without_bits_outside(a, demanded); inner != a) return resize(inst.type, inner);
  if (!has_one_use(a)) return {};
  if (const Value part = narrow_load(inst)) return part;

  // Do the arithmetic in the narrow type, if that saves a conversion.
  const auto is_free = [&](Value value) {
    const Inst operand = definition(value);
    return value.is_constant() || (is_extension(operand.op) && type_of(operand.args[0]) == inst.type);
  };
  const auto narrowed = [&](u32 index) { return resize(inst.type, wide.args[index]); };
  if (wide.op == Op::Select && is_free(wide.args[1]) && is_free(wide.args[2]) && inst.type >= Type::I32) {
    return select(wide.args[0], narrowed(1), narrowed(2));
  }
  if (wide.op == Op::Neg || wide.op == Op::Not)
    return is_free(wide.args[0]) ? make(wide.op, inst.type, narrowed(0)) : Value();
  if (wide.op < Op::Add || wide.op > Op::Xor || (wide.op == Op::Mul && inst.type < Type::I32)) return {};
  const bool drops_extension = is_free(wide.args[0]) || (is_free(wide.args[1]) && !wide.args[1].is_constant());
  return drops_extension ? binary(wide.op, narrowed(0), narrowed(1)) : Value();
}

Value Folder::fold_extension(const Inst& inst) {
  const Value a = inst.args[0];
  Inst narrow = definition(a);
  if (narrow.op == inst.op || narrow.op == Op::ZExt) return make(narrow.op, inst.type, narrow.args[0]);
  if (narrow.op == Op::Undef) return integer(inst.type, 0);
  if (!is_word(inst.type)) return {};
  if (is_compare(narrow.op)) {
    narrow.type = inst.type;
    return make(narrow);
  }
  if (narrow.op == Op::Trunc && is_word(type_of(narrow.args[0]))) {
    const Value source = narrow.args[0];
    const u64 kept = all_bits(narrow.type) >> (inst.op == Op::SExt);
    if (!(bits(source) & ~kept)) return resize(inst.type, source);
    if (inst.op == Op::ZExt && type_of(source) == inst.type) return binary(Op::And, source, static_cast<i64>(kept));
  }
  // Loop passes prefer the sign extension, which commutes with arithmetic that does not wrap.
  if (inst.op == Op::SExt && narrow.op != Op::Phi && !narrow.has(kNoSignedWrap) && !(bits(a) & sign_bit(narrow.type))) {
    return make(Op::ZExt, inst.type, a);
  }
  return {};
}

Value Folder::fold_real_conversion(const Inst& inst) {
  const Inst source = definition(inst.args[0]);
  if (inst.op != Op::FConvert) {
    const Type from = type_of(inst.args[0]);
    // The machine converts signed integers only.
    if (inst.op == Op::UIToF && is_word(from) && !(bits(inst.args[0]) & sign_bit(from))) {
      return make(Op::SIToF, inst.type, inst.args[0]);
    }
    return {};
  }
  if (source.op == Op::FConvert && type_of(source.args[0]) < source.type) {
    return type_of(source.args[0]) == inst.type ? source.args[0] : make(Op::FConvert, inst.type, source.args[0]);
  }
  // One operation on floats that is done in double and rounded back gives what it gives in float.
  if (follows_rounding_mode(body_, source)) return {};
  if (inst.type != Type::F32 || source.type != Type::F64 || source.op < Op::FAdd || source.op > Op::FSqrt) return {};
  std::array<Value, 2> operands = {};
  for (u32 index = 0; index < operand_count(source.op); ++index) {
    const Value operand = source.args[index];
    if (operand.is_constant()) {
      RealStatus status;
      const Real narrow = real_value(body_, operand).convert(FloatFormat::Single, &status);
      if (status.inexact || narrow.is_nan()) return {};
      operands[index] = body_.function.constant(Type::F32, narrow.bits());
    } else {
      const Inst widened = definition(operand);
      if (widened.op != Op::FConvert || type_of(widened.args[0]) != Type::F32) return {};
      operands[index] = widened.args[0];
    }
  }
  return make(source.op, Type::F32, operands[0], operands[1]);
}

Value Folder::fold_vector(const Inst& inst) {
  const Value a = inst.args[0];
  const Inst source = definition(a);
  if (inst.op == Op::Bitcast) {
    if (type_of(a) == inst.type) return a;
    if (source.op == Op::Undef) return body_.undefined(inst.type);
    return source.op == Op::Bitcast ? make(Op::Bitcast, inst.type, source.args[0]) : Value();
  }
  if (inst.op != Op::ExtractLane) return {};
  if (source.op == Op::Splat) return source.args[0];
  if (source.op != Op::InsertLane) return {};
  if (source.imm == inst.imm) return source.args[1];
  return make({.op = Op::ExtractLane, .type = inst.type, .args = {source.args[0]}, .imm = inst.imm});
}

}  // namespace quern::opt
