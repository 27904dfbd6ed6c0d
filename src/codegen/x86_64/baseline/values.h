// The baseline compiler's bookkeeping of values and registers: the parts that nearly every instruction runs.
#pragma once

#include "codegen/x86_64/baseline/compiler.h"

namespace quern::codegen::x86_64::baseline {

// Its general registers.
inline RegSet registers_of(const Mem& memory) {
  return (is_gpr(memory.base) ? bit(memory.base) : 0) | (is_gpr(memory.index) ? bit(memory.index) : 0);
}

inline void Compiler::release(Value value) {
  if (!value.is_inst()) return;
  ValueState& state = values_[value.index()];
  if (--state.uses != 0) return;
  if (state.place == Place::Register) {
    owned_ &= ~bit(state.reg);
  } else if (state.place == Place::Spilled) {
    --live_spills_;
    locked_ |= kSpillLock;
  }
}

// A memory source has the size of the value, and may be unaligned.
[[gnu::always_inline]] inline Source Compiler::use(Value value) {
  if (value.is_small()) return {Source::Kind::Immediate, Reg::None, {.displacement = value.small_value()}};
  if (value.is_inst()) {
    ValueState& state = values_[value.index()];
    if (state.place == Place::Register || state.place == Place::Borrowed) {
      locked_ |= bit(state.reg);
      if (--state.uses == 0) owned_ &= ~bit(state.reg);
      return {Source::Kind::Register, state.reg};
    }
    if (state.place != Place::Pending) {
      release(value);
      return {Source::Kind::Memory, Reg::None, frame_.at(state.home)};
    }
    if (pending_kind_ == PendingKind::Load) return {Source::Kind::Memory, Reg::None, pending_memory_};
  }
  return use_uncommon(value);
}

// A free register, now locked.
inline Reg Compiler::take(RegSet allowed, Reg preferred) {
  const RegSet free = allowed & ~owned_ & ~locked_;
  if (free == 0) [[unlikely]] {
    return take_by_spilling(allowed);
  }
  const Reg reg = free & bit(preferred) ? preferred : first_reg(free);
  locked_ |= bit(reg);
  return reg;
}

inline void Compiler::put(Type type, Reg to, const Source& source) {
  if (source.is_register()) {
    if (source.reg != to) emitter_.move(type, to, source.reg);
  } else if (source.is_memory()) {
    emitter_.load(type, to, source.memory);
  } else {
    code_.emit(Mnemonic::Mov, register_size(type), to, Imm{source.immediate()});
  }
}

inline Reg Compiler::to_register(Type type, const Source& source) {
  if (source.is_register()) return source.reg;
  const Reg reg = take(temporaries_for(type));
  put(type, reg, source);
  return reg;
}

inline Reg Compiler::use_register(Value value) {
  const Source source = use(value);
  return source.is_register() ? source.reg : to_register(type_of(value), source);
}

inline void Compiler::emit_with(Mnemonic mnemonic, Size size, Reg to, const Source& source) {
  if (source.is_immediate()) return code_.emit(mnemonic, size, to, Imm{source.immediate()});
  if (source.is_register()) return code_.emit(mnemonic, size, to, source.reg);
  code_.emit(mnemonic, size, to, source.memory);
}

// The register of the variable that the value is about to be stored to, or none.
inline Reg Compiler::variable_target(InstId id) const {
  const Inst& next = insts_[insts_[id.index].next.index];
  if (next.op != Op::Store || next.args[1] != id || !next.args[0].is_slot() || values_[id.index].uses != 1)
    return Reg::None;
  return survey_.slots[next.args[0].index()].reg;
}

// For a result that is written only after all operands, but those in `avoid`, have been read.
inline Reg Compiler::result_register(InstId id, RegSet avoid) {
  const Reg variable = variable_target(id);
  if (variable != Reg::None && !(avoid & bit(variable))) return variable;
  const RegSet allowed = temporaries_for(insts_[id.index].type);
  const RegSet free = allowed & ~owned_ & ~avoid;
  if (free == 0) [[unlikely]] {
    return take_by_spilling(allowed);
  }
  const Reg preferred = values_[id.index].reg;
  const Reg reg = free & bit(preferred) ? preferred : first_reg(free);
  locked_ |= bit(reg);
  return reg;
}

// For a two-address instruction, whose other operands have been used: the result's register, holding `first`.
inline Reg Compiler::result_from(InstId id, Type type, Value first) {
  const RegSet others = locked_;
  const Source source = use(first);
  if (source.is_register()) {
    const Reg variable = variable_target(id);
    if (source.reg == variable || (variable == Reg::None && (bit(source.reg) & kCallerSavedRegs & ~owned_)))
      return source.reg;
  }
  const Reg reg = result_register(id, others);
  put(type, reg, source);
  return reg;
}

inline void Compiler::define(InstId id, Reg reg) {
  ValueState& state = values_[id.index];
  if (state.flags & ValueState::kCrossesBlocks) [[unlikely]] {
    return emitter_.store(insts_[id.index].type, frame_.at(state.home), reg);
  }
  state.reg = reg;
  if (bit(reg) & kCalleeSavedRegs) {
    state.place = Place::Borrowed;
  } else if (state.uses != 0) {
    state.place = Place::Register;
    owners_[static_cast<u8>(reg)] = id;
    owned_ |= bit(reg);
  }
}

inline void Compiler::defer(InstId id, PendingKind kind, const Mem& memory) {
  values_[id.index].place = Place::Pending;
  pending_kind_ = kind;
  pending_memory_ = memory;
  locked_for_next_ = registers_of(memory);
}

}  // namespace quern::codegen::x86_64::baseline
