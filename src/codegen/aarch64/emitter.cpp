#include "codegen/aarch64/emitter.h"

namespace quern::codegen::aarch64 {

using enum Mnemonic;
using ir::Type;

namespace {

constexpr i64 kLowTwelveBits = 0xfff;
// What two additions of an immediate reach.
constexpr i64 kDoubleReach = i64{1} << 24;
// The numbers that gcc and clang give them.
constexpr Imm kTrapNumber{1000};
constexpr Imm kBreakpointNumber{0xf000};
constexpr Operand kJumpsAndCalls(Vocabulary::BranchTarget, 3);

Shift shift_of(IndexExtension extension, Shift otherwise) {
  return extension == IndexExtension::None ? otherwise : extension_from(Type::I32, extension == IndexExtension::Sign);
}

}  // namespace

void Emitter::add_offset(Reg to, Reg from, i64 offset) {
  if (offset == 0) return move(ir::kPointer, to, from);
  if (is_add_immediate(offset)) return code.emit(Add, Size::B64, to, from, Imm{offset});
  if (offset > -kDoubleReach && offset < kDoubleReach) {
    const i64 low = offset % (kLowTwelveBits + 1);
    code.emit(Add, Size::B64, to, from, Imm{offset - low});
    return code.emit(Add, Size::B64, to, to, Imm{low});
  }
  QUERN_ASSERT(from != kWork);
  code.move_immediate(Size::B64, kWork, offset);
  code.emit(Add, Size::B64, to, from, shifted(kWork, Shift::Uxtx));
}

void Emitter::load_address(Register to, const Memory& memory) {
  if (memory.target) {
    code.emit(Adrp, Size::B64, to, address_of(memory.target, memory.displacement));
    return code.emit(Add, Size::B64, to, to, address_of(memory.target, memory.displacement, Specifier::Lo12));
  }
  if (!memory.index.exists()) return add_offset(to, memory.base, memory.displacement);
  Reg base = memory.base;
  if (memory.displacement != 0) add_offset(kWork, std::exchange(base, kWork), memory.displacement);
  const Shift shift = shift_of(memory.extension, base == Reg::Sp ? Shift::Uxtx : Shift::Lsl);
  const Operand index(memory.index, memory.extension == IndexExtension::None ? Size::B64 : Size::B32);
  code.emit(Add, Size::B64, to, base, shifted(index, shift, std::countr_zero(memory.scale)));
}

void Emitter::load_from_got(Reg to, ir::GlobalId global) {
  code.emit(Adrp, Size::B64, to, address_of(symbol(global), 0, Specifier::Got));
  code.load(Size::B64, to, mem(to, Specifier::GotLo12, symbol(global)));
}

void Emitter::load_address(Register to, ir::GlobalId global) {
  is_direct(global) ? load_address(to, global_memory(global)) : load_from_got(to, global);
}

// The optimizer hands a module on only when its globals are final. A function's own constants are aligned to their
// size.
bool Emitter::is_known_aligned(const Memory& memory, u32 bytes) const {
  if (memory.displacement % bytes != 0) return false;
  if (bytes == 1 || memory.target.is_label()) return true;
  if (!options.optimize) return false;
  const ir::Global& global = module[ir::GlobalId(memory.target.symbol().index)];
  // Quern aligns large arrays to 16 bytes, and the definition that replaces this one may come from elsewhere.
  const bool may_be_replaced = global.linkage != ir::Linkage::External && !global.is_local();
  return global.alignment >= bytes && !(may_be_replaced && global.alignment == 16);
}

Memory Emitter::through_work_register(const Memory& memory) {
  load_address(kWork, memory);
  return memory_at(kWork);
}

Mem Emitter::make_reachable(const Memory& memory, u32 bytes) {
  if (memory.target && is_known_aligned(memory, bytes)) {
    code.emit(Adrp, Size::B64, kWork, address_of(memory.target, memory.displacement));
    return mem(kWork, Specifier::Lo12, memory.target, memory.displacement);
  }
  if (memory.index.exists() && (memory.scale == 1 || memory.scale == bytes)) {
    Reg base = memory.base;
    if (memory.displacement != 0) add_offset(kWork, std::exchange(base, kWork), memory.displacement);
    return mem(base, memory.index, shift_of(memory.extension, Shift::Lsl), std::countr_zero(memory.scale));
  }
  // The access still takes what it can of the displacement.
  const i32 low = memory.index.exists() ? memory.displacement : memory.displacement & kLowTwelveBits;
  const i32 kept = !memory.target && is_offset(low, bytes) ? low : 0;
  load_address(kWork, memory + -kept);
  return mem(kWork, kept);
}

void Emitter::move(Type type, Register to, Register from) {
  if (to == from) return;
  if (is_vector(Reg(to)) != is_vector(Reg(from)))
    return code.convert(Fmov, register_size(type), register_size(type), to, from);
  code.emit(Mov, is_vector(Reg(to)) ? Size::V16B : register_size(type), to, from);
}

void Emitter::load(Type type, Register to, const Memory& from) {
  code.load(exact_size(type), to == Reg::Sp ? kWork : Reg(to), reachable(from, size_of(type)));
  if (to == Reg::Sp) move(type, to, kWork);
}

void Emitter::store(Type type, const Memory& to, Register from) {
  code.store(exact_size(type), from, reachable(to, size_of(type)));
}

void Emitter::load_signed(Type to_type, Type from_type, Reg to, const Memory& from) {
  code.load_signed(register_size(to_type), exact_size(from_type), to, reachable(from, size_of(from_type)));
}

void Emitter::access(Direction direction, u32 bytes, Reg reg, const Memory& at) {
  const Mem address = reachable(at, bytes);
  direction == Direction::Load ? code.load(size_of_bytes(bytes), reg, address)
                               : code.store(size_of_bytes(bytes), reg, address);
}

void Emitter::access_pair(Direction direction, u32 bytes, Reg first, Reg second, const Memory& at) {
  const bool is_plain = !at.target && !at.index.exists();
  if (is_plain && is_pair_offset(at.displacement, bytes)) {
    return code.emit(direction == Direction::Load ? Ldp : Stp, size_of_bytes(bytes), first, second,
                     Operand(mem(at.base, at.displacement)));
  }
  const Memory next = at + static_cast<i32>(bytes);
  if (!is_plain || !is_offset(at.displacement, bytes) || !is_offset(next.displacement, bytes))
    return access_pair(direction, bytes, first, second, through_work_register(at));
  // A load may replace its own base.
  const bool goes_down = direction == Direction::Load && at.base == first;
  access(direction, bytes, goes_down ? second : first, goes_down ? next : at);
  access(direction, bytes, goes_down ? first : second, goes_down ? at : next);
}

void Emitter::extend(Type to_type, Type from_type, bool is_signed, Reg to, Reg from) {
  if (is_signed)
    return code.emit(from_type == Type::I8    ? Sxtb
                     : from_type == Type::I16 ? Sxth
                                              : Sxtw,
                     register_size(to_type), to, from);
  if (from_type == Type::I32) return code.emit(Mov, Size::B32, to, from);
  code.emit(And, Size::B32, to, from, Imm{static_cast<i64>(zero_extend(from_type, -1))});
}

void Emitter::load_integer(Type type, Register to, i64 value) {
  code.move_immediate(register_size(type), to == Reg::Sp ? kWork : Reg(to), value);
  if (to == Reg::Sp) move(ir::kPointer, to, kWork);
}

bool Emitter::store_integer(Type type, const Memory& to, i64 value) {
  if (value == 0) store(type, to, Reg::Zr);
  return value == 0;
}

void Emitter::load_constant(Register to, ir::Value constant) {
  const Type type = function->type_of(constant);
  const u128 bits = function->constant_bits(constant);
  if (to.is_general()) return load_integer(type, to, static_cast<i64>(bits));
  const u8 byte = static_cast<u8>(bits);
  if (bits == ~u128{0} / 0xff * byte) return code.emit(Movi, Size::V16B, to, Imm{byte});
  if (type == Type::F32 || type == Type::F64) {
    const double number = type == Type::F32 ? std::bit_cast<float>(static_cast<u32>(bits))
                                            : std::bit_cast<double>(static_cast<u64>(bits));
    if (float_immediate(number)) return code.emit(Fmov, exact_size(type), to, floating(number));
  }
  if (size_of(type) > 8 || CodeBuffer::move_immediate_length(register_size(type), bits) > 2)
    return load(type, to, constant_memory(constant));
  load_integer(type, kWork, static_cast<i64>(bits));
  move(type, to, kWork);
}

void Emitter::access_piece(Direction direction, u32 bytes, Reg first, Reg second, const Memory& at) {
  bytes == 32 ? access_pair(direction, 16, first, second, at) : access(direction, bytes, first, at);
}

// Whether a block operation can get at all of these bytes without the work register.
bool Emitter::reaches_all_pieces(const Memory& start, u32 size) const {
  bool reaches = !start.target && !start.index.exists();
  for_each_piece(size, widest_piece(), [&](i32 offset, u32 piece) {
    const u32 bytes = std::min(piece, 16u);
    const i64 first = i64{start.displacement} + offset;
    reaches &= is_offset(first, bytes) && is_offset(first + piece - bytes, bytes);
  });
  return reaches;
}

void Emitter::copy_bytes(const Memory& to, const Memory& from, u64 size, Register scratch) {
  const bool reaches_target = reaches_all_pieces(to, size);
  const bool reaches_source = reaches_all_pieces(from, size);
  const Memory target = !reaches_target && reaches_source ? through_work_register(to) : to;
  const Memory source = !reaches_source && reaches_target ? through_work_register(from) : from;
  const Reg carrier = options.general_registers_only ? Reg(scratch) : kVectorWork;
  for_each_piece(size, widest_piece(), [&](i32 offset, u32 piece) {
    access_piece(Direction::Load, piece, carrier, kNextVectorWork, source + offset);
    access_piece(Direction::Store, piece, carrier, kNextVectorWork, target + offset);
  });
}

void Emitter::fill_bytes(const Memory& to, u8 byte, u32 size, Register scratch) {
  Reg pattern = Reg::Zr;
  if (!options.general_registers_only && (byte != 0 || size > 32)) {
    code.emit(Movi, Size::V16B, pattern = kVectorWork, Imm{byte});
  } else if (byte != 0) {
    code.move_immediate(Size::B64, pattern = scratch, byte * u64{0x0101010101010101});
  }
  const Memory start = reaches_all_pieces(to, size) ? to : through_work_register(to);
  const u32 register_bytes = pattern == kVectorWork ? 16 : 8;
  for_each_piece(size, 2 * register_bytes, [&](i32 offset, u32 piece) {
    if (piece > register_bytes) return access_pair(Direction::Store, register_bytes, pattern, pattern, start + offset);
    access(Direction::Store, piece, pattern, start + offset);
  });
}

void Emitter::prefetch(const ir::Inst& inst, const Memory& address) {
  // By locality: streamed through the first level, or kept in the third, second or first.
  constexpr u8 kPolicies[] = {1, 4, 2, 0};
  constexpr u8 kForStore = 16;
  code.emit(Prfm, Size::None, Operand(Imm{kPolicies[inst.imm % 4] | (inst.imm >= 4 ? kForStore : 0)}),
            Operand(reachable(address, 8)));
}

void Emitter::fence(const ir::Inst& inst) {
  if (inst.imm != 0 || inst.order() == ir::MemoryOrder::Relaxed) return;
  code.emit(Dmb, Size::None, inst.order() <= ir::MemoryOrder::Acquire ? kInnerShareableLoads : kInnerShareable);
}

void Emitter::thread_address(Register to, const ir::Inst& inst) {
  const mc::SymbolId variable = symbol(inst.args[0].global());
  const ir::TlsModel model = tls_model(inst);
  if (model < ir::TlsModel::InitialExec) {
    code.call_tls_descriptor(variable);
    code.emit(Mrs, Size::B64, kWork, kThreadPointer);
    return code.emit(Add, Size::B64, to, Reg::X0, kWork);
  }
  code.emit(Mrs, Size::B64, to, kThreadPointer);
  if (model == ir::TlsModel::InitialExec) {
    code.emit(Adrp, Size::B64, kWork, address_of(variable, 0, Specifier::GotTpRel));
    code.load(Size::B64, kWork, mem(kWork, Specifier::GotTpRelLo12, variable));
    return code.emit(Add, Size::B64, to, to, kWork);
  }
  code.emit(Add, Size::B64, to, to, shifted(address_of(variable, 0, Specifier::TpRelHi12), Shift::Lsl, 12));
  code.emit(Add, Size::B64, to, to, address_of(variable, 0, Specifier::TpRelLo12Nc));
}

void Emitter::transfer(Transfer how, ir::GlobalId callee) {
  if (calls_directly(callee)) return how == Transfer::Call ? code.call(symbol(callee)) : code.tail_call(symbol(callee));
  load_from_got(kWork, callee);
  transfer(how, Register(kWork));
}

// A function that is marked only as a target of calls may be jumped to only through x16 and x17.
void Emitter::transfer(Transfer how, Register address) {
  if (how == Transfer::Jump && options.protect_branches) move(ir::kPointer, kWork, std::exchange(address, kWork));
  code.emit(how == Transfer::Call ? Blr : Br, Size::B64, address);
}

void Emitter::transfer(Transfer how, const Memory& pointer) {
  load(ir::kPointer, kWork, pointer);
  transfer(how, Register(kWork));
}

void Emitter::allow_indirect_entry() { code.emit(Bti, Size::None, kJumpsAndCalls); }

void Emitter::trap() { code.emit(Brk, Size::None, Operand(kTrapNumber)); }

void Emitter::debug_trap() { code.emit(Brk, Size::None, Operand(kBreakpointNumber)); }

}  // namespace quern::codegen::aarch64
