// The baseline compiler's parameters, calls, returns, landing pads and inline assembly.
#include "codegen/baseline/values.h"
#include "codegen/inline_asm.h"
#include "codegen/legalize.h"

namespace quern::codegen::baseline {

using ir::AbiValue;

// Only the scratch registers may be touched here, since later parameters are still in theirs.
void Compiler::emit_param(InstId id, const Inst& inst) {
  const AbiValue& operand = emitter_.module[function_->signature].operands[inst.imm];
  if (operand.is_in_register()) return define(id, machine_.argument_reg(operand));
  ValueState& state = state_of(id);
  if (operand.place == AbiValue::Place::Stack) {
    state.place = Place::Home;
    state.home = frame_->incoming_offset(operand);
  } else if (state.uses != 0) {
    emitter_.load_address(machine_.scratch, frame_at(frame_->incoming_offset(operand)));
    emitter_.store(ir::kPointer, define_in_memory(id), machine_.scratch);
  }
}

// Fills the registers all at once, and saves every value that is needed afterwards.
void Compiler::load_registers(std::span<const RegisterLoad> loads) {
  SmallVector<RegisterMove, 16> moves;
  u32 moved = 0;
  for (u32 index = 0; index < loads.size(); ++index) {
    const Value value = loads[index].value;
    if (!value.is_inst() || values_[value.index()].place != Place::Temporary) continue;
    const Register from = values_[value.index()].reg;
    if (from != loads[index].to) moves.push_back({loads[index].to, from});
    release(value);
    moved |= 1u << index;
  }
  spill_all();
  if (!moves.empty()) emitter_.parallel_move(moves);
  for (const auto [to, value, abi] : loads) {
    const bool is_narrow = abi && abi->extension != ir::Extension::None;
    if (std::exchange(moved, moved >> 1) & 1) {
      // It is there already.
    } else if (value.is_small() && value.small_value() == 0) {
      emitter_.clear(to);
      continue;
    } else {
      use_into(to, value);
    }
    if (is_narrow) emitter_.extend_for_call(*abi, to);
  }
}

void Compiler::pass_on_stack(const AbiValue& operand, Value value) {
  const Memory to = frame_->outgoing(operand);
  if (operand.place == AbiValue::Place::StackCopy) {
    const Memory from = operand.size <= kMaxInlineBytes ? use_address(value) : memory_at(use_register(value));
    emitter_.copy_bytes(to, from, operand.size, machine_.scratch);
  } else if (operand.extension != ir::Extension::None && operand.type <= Type::I16) {
    use_into(machine_.scratch, value);
    emitter_.extend_for_call(operand, machine_.scratch);
    emitter_.store(Type::I32, to, machine_.scratch);
  } else {
    use_into(to, value);
  }
  locked_ = 0;
}

// `next` is the instruction after the call or pad, which may be its Result.
void Compiler::define_results(InstId id, InstId next, std::span<const AbiValue> results) {
  const auto define_result = [this](InstId value, const AbiValue& result) {
    if (!result.is_in_register()) return pop_result(value);
    if (value) define(value, machine_.result_reg(result));
  };
  if (results.empty()) return;
  define_result(id, results[0]);
  for (u32 index = 1; index < results.size(); ++index)
    define_result(results_of(*function_, id, next)[index], results[index]);
}

void Compiler::emit_call(InstId id, const Inst& inst) {
  const ir::Signature& signature = emitter_.module[inst.signature()];
  const Value callee = inst.args[0];
  SmallVector<RegisterLoad, 16> loads;
  const AbiValue* operand = signature.operands.data();
  for (const Value value : function_->list(inst)) {
    if (operand->is_in_register()) {
      loads.push_back({machine_.argument_reg(*operand), value, operand});
    } else {
      pass_on_stack(*operand, value);
    }
    ++operand;
  }
  // The epilogue may change the scratch register.
  const bool is_tail = inst.flags != 0 && is_tail_call(emitter_.module, inst);
  const Register target = is_tail ? machine_.variadic_call_target : machine_.scratch;
  if (!callee.is_global()) loads.push_back({target, callee, nullptr});
  if (signature.is_variadic && machine_.vector_count.exists()) {
    loads.push_back(
        {machine_.vector_count, Value::small(Type::I32, static_cast<i32>(signature.used.vector_registers)), nullptr});
  }
  load_registers(loads);

  const bool is_invoke = inst.op == Op::Invoke;
  if (signature.staging_offset) frame_->load_staged(signature);
  if (is_invoke) emitter_.begin_invoke();
  if (is_tail) frame_->emit_epilogue(false);
  const Transfer how = is_tail ? Transfer::Jump : Transfer::Call;
  if (callee.is_global()) {
    emitter_.transfer(how, callee.global());
  } else {
    emitter_.transfer(how, target);
  }
  if (is_tail) frame_->after_exit();
  if (inst.has(ir::kReturnsTwice) && emitter_.options.protect_branches) emitter_.allow_indirect_entry();
  if (signature.staging_offset) frame_->store_staged(signature);
  if (!is_invoke) return define_results(id, inst.next, signature.results);
  const std::span<const ir::BlockId> targets = function_->successors(inst.block);
  emitter_.end_invoke(targets[1], Emitter::label_of(targets[1]));
  define_results(id, (*function_)[targets[0]].first, signature.results);
  emit_jump(targets[0]);
}

void Compiler::emit_return(const Inst& inst) {
  const std::span<const AbiValue> results = emitter_.module[function_->signature].results;
  const std::span<const Value> values = function_->list(inst);
  SmallVector<RegisterLoad, ir::AbiType::kMaxParts> loads;
  // A stack of registers must have the depth that the caller expects, even if the values are undefined.
  for (u32 index = results.size(); index-- > 0;) {
    if (results[index].place != AbiValue::Place::X87Register) {
      if (!values.empty()) loads.push_back({machine_.result_reg(results[index]), values[index], &results[index]});
    } else {
      push_result(values.empty() ? Value() : values[index]);
    }
  }
  load_registers(loads);
  if (!epilogue_) epilogue_ = emitter_.buffer.new_label();
  if (next_block_) emitter_.jump(epilogue_);
}

// The block's phis came first, and were kept out of the registers that the unwinder fills.
void Compiler::emit_landing_pad(InstId id, const Inst& inst) { define_results(id, inst.next, kLandingValues); }

// Every value goes through memory, so that all registers are at the statement's disposal.
void Compiler::emit_asm(InstId id, const Inst& inst) {
  using Kind = AsmPlace::Kind;
  const ir::InlineAsm& statement = *function_->asms[inst.imm];
  const std::span<const Value> values = function_->list(inst);
  AsmPlan plan = plan_inline_asm(emitter_, inst, reserved_);
  SmallVector<InstId> results;
  results.resize(values.size());
  for (InstId next = inst.next; insts_[next.index].op == Op::Result; next = insts_[next.index].next) {
    results[insts_[next.index].imm] = next;
  }
  const auto output_memory = [&](u32 index) {
    return results[index] ? define_in_memory(results[index]) : scratch_memory();
  };

  spill_all();
  // The general registers come last, because filling the others needs one of them.
  for (const bool is_general_pass : {false, true}) {
    for (u32 index = 0; index < values.size(); ++index) {
      AsmPlace& place = plan.places[index];
      const ir::AsmOperand& operand = statement.operands[index];
      if (place.reg.is_general() != is_general_pass) continue;
      if (place.kind == Kind::Stacked && operand.is_output()) place.output = output_memory(index);
      const bool is_loaded = place.kind == Kind::Indirect || (operand.is_input() && place.kind == Kind::Register);
      if (is_loaded && is_general_pass) {
        if (place.reg != machine_.stack_pointer) use_into(place.reg, values[index]);
      } else if (is_loaded || (place.kind == Kind::Stacked && operand.is_input())) {
        use_into(place.input = scratch_memory(), values[index]);
        if (is_loaded) emitter_.load(operand.type, place.reg, place.input);
      } else {
        release(values[index]);
      }
    }
  }
  emitter_.inline_asm(*frame_, inst, plan);
  if (plan.exit_reg.exists()) emitter_.store(Type::I32, define_in_memory(id), plan.exit_reg);
  for (const bool is_general_pass : {true, false}) {
    for (u32 index = 0; index < values.size(); ++index) {
      const Register reg = plan.places[index].reg;
      if (!results[index] || !reg.exists() || reg.is_general() != is_general_pass) continue;
      emitter_.store(statement.operands[index].type, output_memory(index), reg);
    }
  }
}

}  // namespace quern::codegen::baseline
