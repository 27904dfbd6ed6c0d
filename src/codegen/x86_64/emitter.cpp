#include "codegen/x86_64/emitter.h"

#include "codegen/legalize.h"

namespace quern::codegen::x86_64 {

using enum Mnemonic;
using ir::Op;
using ir::Type;
using mc::Modifier;

namespace {

constexpr u32 kVectorSize = 16;

Mnemonic vector_move(Type type) { return size_of(type) <= 4 ? Movss : size_of(type) == 8 ? Movsd : Movups; }

}  // namespace

void Emitter::load_address(Register to, ir::GlobalId global) {
  if (module.relocation_model == ir::RelocationModel::Static) {
    code.emit(Mov, Size::B32, Reg(to), Operand::address_of(symbol(global)));
  } else if (is_direct(global)) {
    code.emit(Lea, Size::B64, to, global_memory(global));
  } else {
    code.emit(Mov, Size::B64, to, got_entry(global));
  }
}

void Emitter::transfer(Transfer how, ir::GlobalId callee) {
  if (!calls_directly(callee)) return code.emit(mnemonic_of(how), Size::B64, got_entry(callee));
  how == Transfer::Call ? code.call(symbol(callee)) : code.tail_call(symbol(callee));
}

void Emitter::thread_address(Register to, const ir::Inst& inst) {
  const mc::SymbolId variable = symbol(inst.args[0].global());
  const ir::TlsModel model = tls_model(inst);
  if (model < ir::TlsModel::InitialExec) {
    const bool is_local = model == ir::TlsModel::LocalDynamic;
    code.call_tls_get_addr(variable, is_local ? Modifier::TlsLd : Modifier::TlsGd,
                           symbol(runtime_function(ir::RuntimeFunction::TlsGetAddr)));
    if (is_local)
      code.emit(Lea, Size::B64, Reg::Rax, Mem{.target = variable, .base = Reg::Rax, .modifier = Modifier::DtpOff});
    return move(ir::kPointer, to, Reg::Rax);
  }
  code.emit(Mov, Size::B64, to, thread_memory());
  if (model == ir::TlsModel::InitialExec) return code.emit(Add, Size::B64, to, rip(variable, 0, Modifier::GotTpOff));
  code.emit(Lea, Size::B64, to, Mem{.target = variable, .base = to, .modifier = Modifier::TpOff});
}

void Emitter::move(Type type, Register to, Register from) {
  if (to == from) return;
  const bool is_wide = size_of(type) > 4;
  const Mnemonic mnemonic = is_gpr(to) != is_gpr(from) ? (is_wide ? Movq : Movd) : is_gpr(to) ? Mov : Movaps;
  code.emit(mnemonic, mnemonic != Mov ? Size::None : is_wide ? Size::B64 : Size::B32, to, from);
}

void Emitter::load(Type type, Register to, const Memory& from) {
  const u32 size = size_of(type);
  if (!is_gpr(to)) {
    if (size == 2) return code.emit(Pinsrw, Size::None, Reg(to), Mem(from), Imm{0});
    return code.emit(vector_move(type), Size::None, to, from);
  }
  if (size < 4) return code.extend(Movzx, Size::B32, size_of_bytes(size), to, from);
  code.emit(Mov, size_of_bytes(size), to, from);
}

void Emitter::store(Type type, const Memory& to, Register from) {
  if (!is_gpr(from)) {
    if (size_of(type) >= 4) return code.emit(vector_move(type), Size::None, to, from);
    move(type, kScratch, from);
    from = kScratch;
  }
  code.emit(Mov, size_of_bytes(size_of(type)), to, from);
}

void Emitter::copy_value(Type type, const Memory& to, const Memory& from) {
  if (type != Type::F80) return codegen::Emitter::copy_value(type, to, from);
  code.emit(Fld, Size::B80, Mem(from));
  code.emit(Fstp, Size::B80, Mem(to));
}

bool Emitter::store_integer(Type type, const Memory& to, i64 value) {
  if (fits_i32(value)) code.emit(Mov, exact_size(type), to, Imm{value});
  return fits_i32(value);
}

void Emitter::load_constant(Register to, ir::Value constant) {
  const Type type = function->type_of(constant);
  if (is_gpr(to))
    return code.emit(Mov, size_of(type) > 4 ? Size::B64 : Size::B32, to, Imm{function->integer_value(constant)});
  if (function->constant_bits(constant) == 0) return code.emit(Xorps, Size::None, to, to);
  load(type, to, constant_memory(constant));
}

void Emitter::widen(Type type, bool is_signed, Register reg) {
  code.extend(is_signed ? Movsx : Movzx, Size::B32, exact_size(type), reg, reg);
}

bool Emitter::exchange(Register a, Register b) {
  if (!a.is_general() || !b.is_general()) return false;
  code.emit(Xchg, Size::B64, a, b);
  return true;
}

void Emitter::copy_bytes(const Memory& to, const Memory& from, u64 size, Register scratch) {
  const auto copy_piece = [&](const Memory& target, const Memory& source, u32 piece) {
    const Register reg = piece == kVectorSize ? Register(kVectorScratch) : scratch;
    load(ir::integer_type(piece), reg, source);
    store(ir::integer_type(piece), target, reg);
  };
  if (size <= kMaxInlineBytes) {
    return for_each_piece(size, options.general_registers_only ? 8 : kVectorSize,
                          [&](i32 offset, u32 piece) { copy_piece(to + offset, from + offset, piece); });
  }
  // From the end down, with the index in `scratch`, and then the first piece, which may overlap the second.
  code.emit(Mov, Size::B32, scratch, Imm{static_cast<i64>(size - kVectorSize)});
  const Label loop = bind_new_label();
  copy_piece(memory_at(to.base, scratch, 1, to.displacement), memory_at(from.base, scratch, 1, from.displacement),
             kVectorSize);
  code.emit(Sub, Size::B32, scratch, Imm{kVectorSize});
  code.jump_if(Condition::A, loop);
  copy_piece(to, from, kVectorSize);
}

void Emitter::fill_bytes(const Memory& to, u8 byte, u32 size, Register scratch) {
  const i64 pattern = static_cast<i64>(byte * u64{0x0101010101010101});
  const bool uses_vector = byte == 0 && size >= kVectorSize && !options.general_registers_only;
  if (uses_vector) code.emit(Xorps, Size::None, kVectorScratch, kVectorScratch);
  if (size >= 8 && !fits_i32(pattern)) code.emit(Mov, Size::B64, scratch, Imm{pattern});
  for_each_piece(size, uses_vector ? kVectorSize : 8, [&](i32 offset, u32 piece) {
    if (piece == kVectorSize) return code.emit(Movups, Size::None, to + offset, kVectorScratch);
    if (piece == 8 && !fits_i32(pattern)) return code.emit(Mov, Size::B64, to + offset, scratch);
    code.emit(Mov, size_of_bytes(piece), to + offset, Imm{sign_extend(ir::integer_type(piece), pattern)});
  });
}

void Emitter::set_if(FloatCondition condition, Reg to, Reg scratch) {
  code.emit(setcc(condition.condition), Size::None, to);
  if (condition.parity != FloatCondition::Parity::Ignored) {
    const bool suffices = condition.parity == FloatCondition::Parity::Suffices;
    code.emit(suffices ? Setp : Setnp, Size::None, scratch);
    code.emit(suffices ? Or : And, Size::B8, to, scratch);
  }
  code.extend(Movzx, Size::B32, Size::B8, to, to);
}

void Emitter::jump_if(FloatCondition condition, bool when, Label target) {
  const Condition taken = when ? condition.condition : negate(condition.condition);
  if (condition.parity == FloatCondition::Parity::Ignored) return code.jump_if(taken, target);
  const bool parity_jumps = (condition.parity == FloatCondition::Parity::Suffices) == when;
  const Label on_parity = parity_jumps ? target : code.new_label();
  code.jump_if(Condition::P, on_parity);
  code.jump_if(taken, target);
  if (!parity_jumps) code.bind(on_parity);
}

void Emitter::change_sign(Op op, Type type, Reg value) {
  const u128 signs = sign_bits(type);
  code.emit(op == Op::FNeg ? Xorps : Andps, Size::None, value,
            constant_memory(op == Op::FNeg ? signs : ~signs, kVectorSize));
}

void Emitter::splat(Type type, Reg to, Reg from) {
  const u32 lane_size = size_of(lane_type(type));
  move(lane_type(type), to, from);
  if (lane_size == 1) code.emit(Punpcklbw, Size::None, to, to);
  if (lane_size <= 2) code.emit(Punpcklwd, Size::None, to, to);
  code.emit(Pshufd, Size::None, to, to, Imm{lane_size == 8 ? 0b01'00'01'00 : 0});
}

void Emitter::extract_lane(Type type, u32 lane, Reg to, Reg from, Reg vector_scratch) {
  if (lane != 0) {
    const Reg shuffled = is_gpr(to) ? vector_scratch : to;
    code.emit(Pshufd, Size::None, shuffled, from, Imm{size_of(type) == 8 ? 0b11'10 : lane});
    from = shuffled;
  }
  move(type, to, from);
}

void Emitter::wide_arithmetic(Op op, Type type, const Operand& right) {
  if (op == Op::SDiv || op == Op::SRem) {
    code.emit(type == Type::I64 ? Cqo : Cdq);
    code.emit(Idiv, exact_size(type), right);
  } else if (op == Op::UDiv || op == Op::URem) {
    code.emit(Xor, Size::B32, Reg::Rdx, Reg::Rdx);
    code.emit(Div, exact_size(type), right);
  } else {
    code.emit(op == Op::SMulHigh ? Imul : Mul, exact_size(type), right);
  }
}

void Emitter::x87_arithmetic(Op op) {
  constexpr Mnemonic kMnemonics[] = {Faddp, Fsubp, Fmulp, Fdivp, Fchs, Fabs, Fsqrt};
  const Mnemonic mnemonic = kMnemonics[static_cast<u8>(op) - static_cast<u8>(Op::FAdd)];
  operand_count(op) == 1 ? code.emit(mnemonic) : code.emit(mnemonic, Size::None, Reg::St1, Reg::St0);
}

void Emitter::x87_compare(ir::Cond cond) {
  code.emit(signals_on_nan(cond) ? Fcomip : Fucomip, Size::None, Reg::St0, Reg::St1);
  code.emit(Fstp, Size::None, Reg::St0);
}

void Emitter::x87_to_integer(Type type, const Memory& bytes) {
  const Mem scratch_bytes = bytes;
  if (function->target_features & ir::kSse3) return code.emit(Fisttp, exact_size(type), scratch_bytes);
  constexpr i64 kRoundTowardsZero = 0xc00;
  const Mem saved_control = bytes + 8;
  code.emit(Fnstcw, Size::None, saved_control);
  code.emit(Fnstcw, Size::None, scratch_bytes);
  code.emit(Or, Size::B16, scratch_bytes, Imm{kRoundTowardsZero});
  code.emit(Fldcw, Size::None, scratch_bytes);
  code.emit(Fistp, exact_size(type), scratch_bytes);
  code.emit(Fldcw, Size::None, saved_control);
}

void Emitter::prefetch(const ir::Inst& inst, const Memory& address) {
  constexpr Mnemonic kByLocality[] = {Prefetchnta, Prefetcht2, Prefetcht1, Prefetcht0};
  code.emit(kByLocality[inst.imm % 4], Size::None, Mem(address));
}

// The processor keeps every order but that of a store and a later load.
void Emitter::fence(const ir::Inst& inst) {
  if (inst.order() != ir::MemoryOrder::Sequential || inst.imm != 0) return;
  code.prefix(Prefix::Lock);
  code.emit(Or, Size::B64, mem(Reg::Rsp), Imm{0});
}

}  // namespace quern::codegen::x86_64
