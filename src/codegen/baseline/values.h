// The baseline compiler's bookkeeping of values and registers: the parts that nearly every instruction runs.
#pragma once

#include "codegen/baseline/compiler.h"

namespace quern::codegen::baseline {

inline void Compiler::release(Value value) {
  if (!value.is_inst()) return;
  ValueState& state = values_[value.index()];
  if (--state.uses != 0) return;
  if (state.place == Place::Temporary) {
    owned_ &= ~bit(state.reg);
  } else if (state.place == Place::Spilled) {
    --live_spills_;
    locked_ |= kSpillLock;
  }
}

// A memory source has the size of the value, and may be unaligned.
[[gnu::always_inline]] inline Source Compiler::use(Value value) {
  if (value.is_small()) return {Source::Kind::Immediate, Register(), {.displacement = value.small_value()}};
  if (value.is_inst()) {
    ValueState& state = values_[value.index()];
    if (state.place == Place::Temporary || state.place == Place::Borrowed) {
      locked_ |= bit(state.reg);
      if (--state.uses == 0) owned_ &= ~bit(state.reg);
      return {Source::Kind::Register, state.reg};
    }
    if (state.place != Place::Pending) {
      release(value);
      return {Source::Kind::Memory, Register(), frame_at(state.home)};
    }
    if (pending_kind_ == PendingKind::Load) return {Source::Kind::Memory, Register(), pending_memory_};
  }
  return use_uncommon(value);
}

// A free register, now locked.
inline Register Compiler::take(RegSet allowed) {
  const RegSet free = allowed & ~owned_ & ~locked_;
  if (free == 0) [[unlikely]] {
    return take_by_spilling(allowed);
  }
  const Register reg = first_reg(free);
  locked_ |= bit(reg);
  return reg;
}

inline void Compiler::put(Type type, Register to, const Source& source) {
  if (source.is_register()) {
    if (source.reg != to) emitter_.move(type, to, source.reg);
  } else if (source.is_memory()) {
    emitter_.load(type, to, source.memory);
  } else {
    emitter_.load_integer(type, to, source.immediate());
  }
}

inline Register Compiler::to_register(Type type, const Source& source) {
  if (source.is_register()) return source.reg;
  const Register reg = take(temporaries_for(type));
  put(type, reg, source);
  return reg;
}

inline Register Compiler::use_register(Value value) {
  const Source source = use(value);
  return source.is_register() ? source.reg : to_register(type_of(value), source);
}

// The register of the variable that the value is about to be stored to, or none.
inline Register Compiler::variable_target(InstId id) const {
  const Inst& next = insts_[insts_[id.index].next.index];
  if (next.op != Op::Store || next.args[1] != id || !next.args[0].is_slot() || values_[id.index].uses != 1)
    return Register();
  return survey_.slots[next.args[0].index()].reg;
}

// For a result that is written only after all operands, but those in `avoid`, have been read.
inline Register Compiler::result_register(InstId id, RegSet avoid) {
  const Register variable = variable_target(id);
  if (variable.exists() && !(avoid & bit(variable))) return variable;
  const RegSet allowed = temporaries_for(insts_[id.index].type);
  const RegSet free = allowed & ~owned_ & ~avoid;
  if (free == 0) [[unlikely]] {
    return take_by_spilling(allowed);
  }
  const Register preferred = values_[id.index].reg;
  const Register reg = free & bit(preferred) ? preferred : first_reg(free);
  locked_ |= bit(reg);
  return reg;
}

// For a two-address instruction, whose other operands have been used: the result's register, holding `first`.
inline Register Compiler::result_from(InstId id, Type type, Value first) {
  const RegSet others = locked_;
  const Source source = use(first);
  if (source.is_register()) {
    const Register variable = variable_target(id);
    if (source.reg == variable || (!variable.exists() && (bit(source.reg) & ~(machine_.callee_saved | owned_))))
      return source.reg;
  }
  const Register reg = result_register(id, others);
  put(type, reg, source);
  return reg;
}

inline void Compiler::define(InstId id, Register reg) {
  ValueState& state = values_[id.index];
  if (state.flags & ValueState::kCrossesBlocks) [[unlikely]] {
    return emitter_.store(insts_[id.index].type, frame_at(state.home), reg);
  }
  state.reg = reg;
  if (bit(reg) & machine_.callee_saved) {
    state.place = Place::Borrowed;
  } else if (state.uses != 0) {
    state.place = Place::Temporary;
    owners_[reg.code()] = id;
    owned_ |= bit(reg);
  }
}

inline void Compiler::defer(InstId id, PendingKind kind, const Memory& memory) {
  values_[id.index].place = Place::Pending;
  pending_kind_ = kind;
  pending_memory_ = memory;
  locked_for_next_ = memory.registers();
}

}  // namespace quern::codegen::baseline
