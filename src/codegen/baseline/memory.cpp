// The baseline compiler's addresses, loads, stores and operations on the stack.
#include "codegen/baseline/values.h"

namespace quern::codegen::baseline {

void Compiler::define_loaded(InstId id, Type type, const Memory& from) {
  if (type == Type::F80) return put(type, define_in_memory(id), {Source::Kind::Memory, Register(), from});
  const Register result = result_register(id);
  emitter_.load(type, result, from);
  define(id, result);
}

void Compiler::emit_load(InstId id, const Inst& inst) {
  if (inst.args[0].is_slot() && survey_.slots[inst.args[0].index()].reg.exists()) {
    const Register result = result_register(id);
    emitter_.move(inst.type, result, survey_.slots[inst.args[0].index()].reg);
    return define(id, result);
  }
  const Memory address = use_address(inst.args[0], inst.imm);
  const Inst* user = next_user(id, inst);
  if (user && takes_memory_[static_cast<u8>(user->op)] && inst.flags == 0) return defer(id, PendingKind::Load, address);
  define_loaded(id, inst.type, address);
}

void Compiler::emit_store(const Inst& inst) {
  const auto [address, value, unused] = inst.args;
  if (address.is_slot()) {
    const Register variable = survey_.slots[address.index()].reg;
    if (variable.exists()) return use_into(variable, value);
  }
  use_into(use_address(address, inst.imm), value);
}

// A 64-bit sum is an address, which the next instruction may be able to take as it is. Returns false for a plain
// addition.
bool Compiler::fold_address(InstId id, const Inst& inst) {
  const auto [a, b, unused] = inst.args;
  const Inst* user = next_user(id, inst);
  const bool is_wanted =
      user && user->args[0] == id &&
      (user->op == Op::Load || user->op == Op::Store || (user->op == Op::Add && user->args[1].is_small()));
  const bool has_pending_address = (is_pending(a) || is_pending(b)) && pending_kind_ == PendingKind::Address;
  const bool is_constant_address = a.is_slot() || a.is_global();
  if (!is_wanted && !has_pending_address && !is_constant_address) return false;

  Memory address;
  if (b.is_small()) {
    address = use_address(a, b.small_value());
  } else {
    const bool swaps = is_pending(a) && has_pending_address;
    const Value base = swaps ? b : a;
    const Value index = swaps ? a : b;
    const bool is_scaled = has_pending_address && !pending_memory_.base.exists();
    address = base.is_slot() ? frame_->slot(base.slot()) : memory_at(use_register(base));
    address.index = is_scaled ? pending_memory_.index : use_register(index);
    address.scale = is_scaled ? pending_memory_.scale : 1;
  }
  if (is_wanted) {
    defer(id, PendingKind::Address, address);
  } else {
    const Register result = result_register(id);
    emitter_.load_address(result, address);
    define(id, result);
  }
  return true;
}

// An index that is about to be added to a base becomes part of the address.
bool Compiler::defer_scaled(InstId id, const Inst& inst, i64 scale) {
  if (inst.type != Type::I64 || (scale != 2 && scale != 4 && scale != 8)) return false;
  const Inst* user = next_user(id, inst);
  if (!user || user->op != Op::Add || user->args[1].is_small()) return false;
  defer(id, PendingKind::Address, memory_at(Register(), use_register(inst.args[0]), scale));
  return true;
}

void Compiler::emit_block_operation(const Inst& inst) {
  const u32 size = function_->integer_value(inst.args[2]);
  const Memory to = use_address(inst.args[0]);
  if (inst.op == Op::MemCopy) return emitter_.copy_bytes(to, use_address(inst.args[1]), size, machine_.scratch);
  emitter_.fill_bytes(to, function_->integer_value(inst.args[1]), size, machine_.scratch);
}

void Compiler::emit_frame_operation(InstId id, const Inst& inst) {
  if (inst.op == Op::StackRestore) return use_into(machine_.stack_pointer, inst.args[0]);
  if (inst.op == Op::VaStart) return frame_->emit_va_start(use_address(inst.args[0]), machine_.scratch);
  if (inst.op == Op::ThreadAddress && emitter_.thread_address_is_call(inst)) spill_all();
  const Register result = inst.op == Op::Alloca ? use_writable(inst.args[0]) : result_register(id);
  switch (inst.op) {
  case Op::Alloca: frame_->emit_alloca(result, inst.alignment()); break;
  case Op::StackSave: emitter_.move(ir::kPointer, result, machine_.stack_pointer); break;
  case Op::ThreadAddress: emitter_.thread_address(result, inst); break;
  default: frame_->emit_frame_query(result, inst);
  }
  define(id, result);
}

}  // namespace quern::codegen::baseline
