// Scalar arithmetic, comparisons, selects and atomics.
#include "codegen/aarch64/operations.h"

namespace quern::codegen::aarch64 {

using enum Mnemonic;
using ir::Cond;
using ir::Op;
using ir::Type;

namespace {

// The entry for `op` in a table that starts at `first`.
Mnemonic pick(std::initializer_list<Mnemonic> table, Op first, Op op) {
  return table.begin()[static_cast<u8>(op) - static_cast<u8>(first)];
}

bool is_immediate(const Operand& operand) { return operand.kind == Operand::Kind::Immediate; }

std::optional<Operand> when(bool fits, i64 number) { return fits ? std::optional<Operand>(Imm{number}) : std::nullopt; }

}  // namespace

std::optional<Operand> immediate_operand(const ir::Function& function, Op op, Type type, ir::Value value) {
  if (!value.is_constant()) return {};
  if (is_vector(type)) {
    const u128 counts = function.constant_bits(value);
    const u32 width = bits_of(lane_type(type));
    const bool is_uniform = (counts << width | counts >> (128 - width)) == counts;
    return when(op >= Op::Shl && op <= Op::AShr && is_uniform, static_cast<i64>(counts & (width - 1)));
  }
  if (!is_word(type)) return {};
  const i64 number = sign_extend(type, function.integer_value(value));
  if (op >= Op::Shl && op <= Op::RotR) return Imm{number & (bits_of(type) - 1)};
  if (op == Op::Add || op == Op::Sub) return when(is_add_immediate(number), number);
  // A shift, or an addition of the shifted operand to itself.
  if (op == Op::Mul)
    return when(number > 0 && (std::has_single_bit<u64>(number) || std::has_single_bit<u64>(number - 1)), number);
  if (op < Op::And || op > Op::Xor) return {};
  for (const i64 mask : {static_cast<i64>(zero_extend(type, number)), number}) {
    if (logical_immediate(mask, register_size(type))) return Imm{mask};
  }
  return {};
}

std::optional<Operand> immediate_operand(const ir::Function& function, const Comparison& comparison, ir::Value value) {
  if (!value.is_constant()) return {};
  const Type type = comparison.type;
  if (comparison.op == Op::FCmp) return function.constant_bits(value) == 0 ? std::optional(floating(0)) : std::nullopt;
  const i64 number = sign_extend(type, function.integer_value(value));
  const i64 bits = static_cast<i64>(zero_extend(type, number));
  if (comparison.op == Op::And) return when(logical_immediate(bits, register_size(type)).has_value(), bits);
  if (comparison.op != Op::ICmp)
    return when(comparison.op <= Op::USubOverflow && type >= Type::I32 && number > 0 && is_add_immediate(number),
                number);
  const i64 widened = type < Type::I32 && !is_signed(comparison.cond) ? bits : number;
  return when(is_add_immediate(widened), widened);
}

void Operations::shift(Op op, Type type, Reg to, Reg a, const Operand& count) {
  if (op != Op::Shl && type < Type::I32) {
    if (is_immediate(count))
      return code_.emit(op == Op::AShr ? Sbfx : Ubfx, Size::B32, Operand(to), Operand(a), count,
                        Operand(Imm{bits_of(type) - count.number}));
    emitter_.extend(Type::I32, type, op == Op::AShr, kWork, std::exchange(a, kWork));
  }
  code_.emit(pick({Lsl, Lsr, Asr}, Op::Shl, op), register_size(type), to, a, count);
}

// A narrow value is repeated through the register, where it turns like a wide one.
void Operations::rotate(Op op, Type type, Reg to, Reg a, const Operand& count) {
  const Size size = register_size(type);
  if (type < Type::I32) emitter_.extend(Type::I32, type, false, kWork, std::exchange(a, kWork));
  for (u32 width = bits_of(type); width < 32; width *= 2) code_.emit(Orr, size, a, a, shifted(a, Shift::Lsl, width));
  if (op == Op::RotR) return code_.emit(Ror, size, to, a, count);
  if (is_immediate(count)) return code_.emit(Ror, size, to, a, Imm{-count.number & (register_bits(type) - 1)});
  const Reg negated = a == kWork ? to : kWork;
  code_.emit(Neg, Size::B32, negated, count.reg);
  code_.emit(Ror, size, to, a, negated);
}

void Operations::compute_integer(Op op, Type type, Reg to, Reg a, const Operand& b) {
  const Size size = register_size(type);
  switch (op) {
  case Op::Mul:
    if (!is_immediate(b)) return code_.emit(Mul, size, to, a, b.reg);
    if (std::has_single_bit<u64>(b.number)) return code_.emit(Lsl, size, to, a, Imm{std::countr_zero<u64>(b.number)});
    return code_.emit(Add, size, to, a, shifted(a, Shift::Lsl, std::countr_zero<u64>(b.number - 1)));
  case Op::Shl:
  case Op::LShr:
  case Op::AShr: return shift(op, type, to, a, b);
  case Op::RotL:
  case Op::RotR: return rotate(op, type, to, a, b);
  case Op::SDiv:
  case Op::UDiv: return code_.emit(op == Op::SDiv ? Sdiv : Udiv, size, to, a, b.reg);
  case Op::SRem:
  case Op::URem:
    code_.emit(op == Op::SRem ? Sdiv : Udiv, size, kWork, a, b.reg);
    return code_.emit(Msub, size, to, kWork, b.reg, a);
  case Op::SMulHigh:
  case Op::UMulHigh:
    if (type == Type::I64) return code_.emit(op == Op::SMulHigh ? Smulh : Umulh, size, to, a, b.reg);
    code_.emit(op == Op::SMulHigh ? Smull : Umull, Size::B64, to, a, b.reg);
    return code_.emit(Lsr, Size::B64, to, to, Imm{32});
  case Op::Neg:
  case Op::Not:
  case Op::Clz: return code_.emit(pick({Neg, Mvn, Clz}, Op::Neg, op), size, to, a);
  case Op::Ctz: code_.emit(Rbit, size, to, a); return code_.emit(Clz, size, to, to);
  case Op::Popcount:
    emitter_.move(type, kVectorWork, a);
    code_.emit(Cnt, Size::V8B, kVectorWork, kVectorWork);
    code_.emit(Addv, Size::V8B, kVectorWork, kVectorWork);
    return emitter_.move(Type::I32, to, kVectorWork);
  case Op::ByteSwap: return code_.emit(Rev, size, to, a);
  default: return code_.emit(pick({Add, Sub, Mul, And, Orr, Eor}, Op::Add, op), size, to, a, b);
  }
}

void Operations::compute_float(Op op, Type type, Reg to, Reg a, Reg b) {
  if (type == Type::F128) {
    emitter_.load(type, kVectorWork, emitter_.constant_memory(sign_bits(type), size_of(type)));
    return code_.emit(op == Op::FNeg ? Eor : Bic, Size::V16B, to, a, kVectorWork);
  }
  const Mnemonic mnemonic = pick({Fadd, Fsub, Fmul, Fdiv, Fneg, Fabs, Fsqrt}, Op::FAdd, op);
  operand_count(op) == 1 ? code_.emit(mnemonic, data_size(type), to, a)
                         : code_.emit(mnemonic, data_size(type), to, a, b);
}

void Operations::convert(Op op, Type to_type, Type from_type, Reg to, Reg from) {
  if (op == Op::ZExt || op == Op::SExt) return emitter_.extend(to_type, from_type, op == Op::SExt, to, from);
  if (op == Op::Bitcast) return emitter_.move(to_type, to, from);
  const Mnemonic mnemonic = pick({Fcvt, Scvtf, Ucvtf, Fcvtzs, Fcvtzu}, Op::FConvert, op);
  if (is_vector(to_type)) return code_.emit(mnemonic, data_size(to_type), to, from);
  code_.convert(mnemonic, exact_size(to_type), exact_size(from_type), to, from);
}

void Operations::compute(const ir::Inst& inst, Type from, Reg to, Reg a, const Operand& b) {
  const Op op = inst.op;
  if (op <= Op::ByteSwap && is_word(from)) return compute_integer(op, from, to, a, b);
  if (op >= Op::FAdd && op <= Op::FSqrt) return compute_float(op, from, to, a, b.reg);
  if (op >= Op::ZExt && op <= Op::Bitcast) return convert(op, inst.type, from, to, a);
  compute_vector(inst, from, to, a, b);
}

Condition Operations::test_overflow(Op op, Type type, Reg a, const Operand& b, Reg spare) {
  if (op <= Op::USubOverflow) {
    // Narrow operands move to the top of the register, where the flags see them.
    const u32 unused = register_bits(type) - bits_of(type);
    if (unused != 0) code_.emit(Lsl, Size::B32, kWork, std::exchange(a, kWork), Imm{unused});
    code_.emit(op <= Op::UAddOverflow ? Cmn : Cmp, register_size(type), a,
               unused != 0 ? shifted(b, Shift::Lsl, unused) : b);
    return op == Op::UAddOverflow ? Condition::Hs : op == Op::USubOverflow ? Condition::Lo : Condition::Vs;
  }
  const bool is_signed = op == Op::SMulOverflow;
  if (type == Type::I32) {
    code_.emit(is_signed ? Smull : Umull, Size::B64, kWork, a, b.reg);
    code_.emit(Cmp, Size::B64, kWork, shifted(Operand(kWork, Size::B32), extension_from(type, is_signed)));
    return Condition::Ne;
  }
  code_.emit(is_signed ? Smulh : Umulh, Size::B64, kWork, a, b.reg);
  if (is_signed) code_.emit(Mul, Size::B64, spare, a, b.reg);
  code_.emit(Cmp, Size::B64, kWork, is_signed ? shifted(spare, Shift::Asr, 63) : Operand(Imm{0}));
  return Condition::Ne;
}

Condition Operations::compare(const Comparison& comparison, Reg a, const Operand& b, Reg spare) {
  const auto [op, cond, type, is_widened] = comparison;
  if (op == Op::FCmp) {
    code_.emit(signals_on_nan(cond) ? Fcmpe : Fcmp, exact_size(type), a, b);
  } else if (op == Op::And) {
    code_.emit(Tst, register_size(type), a, b);
  } else if (op != Op::ICmp) {
    return test_overflow(op, type, a, b, spare);
  } else if (type >= Type::I32) {
    code_.emit(Cmp, register_size(type), a, b);
  } else if (!is_widened[0] && cond <= Cond::Ne && is_immediate(b) && b.number == 0) {
    code_.emit(Tst, Size::B32, a, Imm{static_cast<i64>(zero_extend(type, -1))});
  } else {
    if (!is_widened[0]) emitter_.extend(Type::I32, type, is_signed(cond), kWork, std::exchange(a, kWork));
    code_.emit(Cmp, Size::B32, a,
               is_immediate(b) || is_widened[1] ? b : shifted(b, extension_from(type, is_signed(cond))));
  }
  return condition_of(cond);
}

void Operations::jump_if(const Test& test, bool when, Label target) {
  const Condition taken = when ? test.condition : negate(test.condition);
  switch (test.kind) {
  case Test::Kind::Flags: return code_.jump_if(taken, target);
  case Test::Kind::Zero:
    return code_.jump_if_zero(taken == Condition::Eq, size_of_bytes(test.bit / 8), test.reg, target);
  case Test::Kind::Bit: return code_.jump_if_bit(taken == Condition::Ne, test.reg, test.bit, target);
  }
}

void Operations::select(Type type, Condition condition, Reg to, Reg if_true, Reg if_false) {
  if (size_of(type) <= 8)
    return code_.emit(is_word(type) ? Csel : Fcsel, register_size(type), to, if_true, if_false, Operand(condition));
  if (to == if_true) {
    std::swap(if_true, if_false);
    condition = negate(condition);
  }
  const Label done = code_.new_label();
  emitter_.move(type, to, if_false);
  code_.jump_if(negate(condition), done);
  emitter_.move(type, to, if_true);
  code_.bind(done);
}

// An update is a loop of exclusive accesses, which every processor has.
void Operations::atomic(const ir::Inst& inst, Type type, const AtomicOperands& operands) {
  using enum ir::MemoryOrder;
  using ir::AtomicOp;
  const auto [result, address, b, c, spare] = operands;
  const Size size = register_size(type);
  const bool acquires = inst.order() != Relaxed && inst.order() != Release;
  const bool releases = inst.order() >= Release;
  const auto sized = [&](Mnemonic mnemonic) { return narrowed(mnemonic, exact_size(type)); };
  if (inst.op == Op::AtomicLoad) return code_.emit(sized(acquires ? Ldar : Ldr), size, result, mem(address));
  if (inst.op == Op::AtomicStore) return code_.emit(sized(releases ? Stlr : Str), size, b, mem(address));

  const Label retry = emitter_.bind_new_label();
  const Label done = code_.new_label();
  code_.emit(sized(acquires ? Ldaxr : Ldxr), size, result, mem(address));
  const auto op = static_cast<AtomicOp>(inst.imm);
  Reg stored = b;
  if (inst.op == Op::AtomicCas) {
    code_.jump_if(compare({Op::ICmp, Cond::Ne, type, {true, false}}, result, b), done);
    stored = c;
  } else if (op != AtomicOp::Exchange) {
    constexpr Mnemonic kMnemonics[] = {Mov, Add, Sub, And, Orr, Eor, And};
    code_.emit(kMnemonics[inst.imm], size, stored = spare, result, b);
    if (op == AtomicOp::Nand) code_.emit(Mvn, size, stored, stored);
  }
  code_.emit(sized(releases ? Stlxr : Stxr), size, kWork, stored, Operand(mem(address)));
  code_.jump_if_zero(false, Size::B32, kWork, retry);
  code_.bind(done);
  // The __sync builtins, which have this order, keep even plain accesses from passing the store.
  if (inst.order() == Sequential) code_.emit(Dmb, Size::None, kInnerShareable);
}

}  // namespace quern::codegen::aarch64
