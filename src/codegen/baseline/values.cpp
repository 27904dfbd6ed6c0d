#include "codegen/baseline/values.h"

namespace quern::codegen::baseline {

// Addresses, and constants that are not small.
Source Compiler::use_uncommon(Value value) {
  if (value.is_constant()) {
    const Type type = type_of(value);
    if (!is_word(type)) return {Source::Kind::Memory, Register(), emitter_.constant_memory(value)};
    const i64 number = function_->integer_value(value);
    if (fits_i32(number)) return {Source::Kind::Immediate, Register(), {.displacement = static_cast<i32>(number)}};
  }
  const Register reg = take(general_temporaries_);
  use_into(reg, value);
  return {Source::Kind::Register, reg};
}

// A register that the instruction may change.
Register Compiler::use_writable(Value value) {
  const RegSet others = locked_;
  const Source source = use(value);
  if (source.is_register() && (bit(source.reg) & ~(machine_.callee_saved | owned_ | others))) return source.reg;
  const Register reg = take(temporaries_for(type_of(value)));
  put(type_of(value), reg, source);
  return reg;
}

// The memory at the pointer `value` plus `offset`.
Memory Compiler::use_address(Value value, i32 offset) {
  if (value.is_inst() && !is_pending(value)) return memory_at(use_register(value), offset);
  const bool is_near = Emitter::fits_relocation(offset);
  if (value.is_slot() && is_near) return frame_->slot(value.slot()) + offset;
  if (value.is_global() && is_near && emitter_.is_direct(value.global()))
    return emitter_.global_memory(value.global(), offset);
  if (is_pending(value) && pending_kind_ == PendingKind::Address) {
    const i64 sum = i64{pending_memory_.displacement} + offset;
    if (pending_memory_.target ? Emitter::fits_relocation(sum) : fits_i32(sum)) return pending_memory_ + offset;
  }
  return memory_at(use_register(value), offset);
}

// Memory that holds the value.
Memory Compiler::use_memory(Value value) {
  const Source source = use(value);
  if (source.is_memory()) return source.memory;
  const Memory memory = scratch_memory();
  put(type_of(value), memory, source);
  return memory;
}

// These two keep the flags and take no register.
void Compiler::use_into(Register to, Value value) {
  if (value.is_constant()) return emitter_.load_constant(to, value);
  if (value.is_global()) return emitter_.load_address(to, value.global());
  if (value.is_slot()) return emitter_.load_address(to, frame_->slot(value.slot()));
  if (is_pending(value) && pending_kind_ == PendingKind::Address) return emitter_.load_address(to, pending_memory_);
  put(type_of(value), to, use(value));
}

void Compiler::use_into(const Memory& to, Value value) {
  const Type type = type_of(value);
  const bool has_bits = value.is_constant() && size_of(type) <= 8;
  const Type word = has_bits ? ir::integer_type(size_of(type)) : ir::kPointer;
  if (has_bits && emitter_.store_integer(word, to, sign_extend(word, function_->integer_value(value)))) return;
  if (has_bits || value.is_global() || value.is_slot() ||
      (is_pending(value) && pending_kind_ == PendingKind::Address)) {
    use_into(machine_.scratch, value);
    return emitter_.store(word, to, machine_.scratch);
  }
  put(type, to, use(value));
}

void Compiler::put(Type type, const Memory& to, const Source& source) {
  if (source.is_register()) return emitter_.store(type, to, source.reg);
  if (source.is_memory()) return emitter_.copy_value(type, to, source.memory);
  if (emitter_.store_integer(type, to, source.immediate())) return;
  emitter_.load_integer(type, machine_.scratch, source.immediate());
  emitter_.store(type, to, machine_.scratch);
}

// The oldest value is the one that an expression needs last.
Register Compiler::take_by_spilling(RegSet allowed) {
  RegSet candidates = allowed & owned_ & ~locked_;
  QUERN_CHECK(candidates != 0);
  Register oldest = first_reg(candidates);
  for (; candidates != 0; candidates &= candidates - 1) {
    if (owners_[first_reg(candidates).code()] < owners_[oldest.code()]) oldest = first_reg(candidates);
  }
  spill(oldest);
  locked_ |= bit(oldest);
  return oldest;
}

// Empties and locks particular registers, before any operand is used.
void Compiler::claim(RegSet regs) {
  QUERN_ASSERT((locked_ & regs) == 0);
  locked_ |= regs;
  for (RegSet busy = regs & owned_; busy != 0; busy &= busy - 1) {
    const Register reg = first_reg(busy);
    const RegSet free = general_temporaries_ & ~owned_ & ~locked_;
    if (free == 0) {
      spill(reg);
      continue;
    }
    const InstId owner = owners_[reg.code()];
    emitter_.move(insts_[owner.index].type, first_reg(free), reg);
    owned_ &= ~bit(reg);
    define(owner, first_reg(free));
  }
}

// After longjmp, a value may be read again that was thought dead.
i32 Compiler::allocate_spill(u32 size) {
  if (live_spills_ == 0 && !(locked_ & kSpillLock) && !survey_.needs.returns_twice) spill_top_ = 0;
  const u32 offset = spill_top_;
  spill_top_ += std::max(size, 8u);
  spill_peak_ = std::max(spill_peak_, spill_top_);
  return spill_area_ + static_cast<i32>(offset);
}

// Sixteen bytes, for this instruction only.
Memory Compiler::scratch_memory() {
  const i32 offset = allocate_spill(16);
  locked_ |= kSpillLock;
  return frame_at(offset);
}

// Where the value must be stored.
Memory Compiler::define_in_memory(InstId id) {
  ValueState& state = state_of(id);
  if (state.flags & ValueState::kCrossesBlocks) return frame_at(state.home);
  if (state.uses == 0) return scratch_memory();
  state.home = allocate_spill(size_of(insts_[id.index].type));
  state.place = Place::Spilled;
  ++live_spills_;
  return frame_at(state.home);
}

void Compiler::spill(Register reg) {
  const InstId owner = owners_[reg.code()];
  // The slot is wide enough for an F16 to be stored like an F32, which needs no other register.
  const Type type = insts_[owner.index].type;
  emitter_.store(type == Type::F16 ? Type::F32 : type, define_in_memory(owner), reg);
  owned_ &= ~bit(reg);
}

void Compiler::spill_all() {
  while (owned_ != 0) spill(first_reg(owned_));
}

}  // namespace quern::codegen::baseline
