// Code for parameters, calls, returns, landing pads, inline assembly and operations on the frame.
#include "codegen/inline_asm.h"
#include "codegen/optimizing/compiler.h"

namespace quern::codegen::optimizing {

using ir::AbiValue;

void Compiler::receive_parameters() {
  const std::span<const AbiValue> operands = emitter_.module[function_->signature].operands;
  SmallVector<InstId> params;
  for (InstId id = (*function_)[block_].first; (*function_)[id].op == Op::Param; id = (*function_)[id].next) {
    if (selection_[id].is_needed) params.push_back(id);
  }
  Moves moves;
  for (const InstId id : params) {
    const AbiValue& operand = operands[(*function_)[id].imm];
    if (!operand.is_in_register()) continue;
    note_definition(id, machine_.argument_reg(operand));
    moves.push_back({result_place(id), machine_.argument_reg(operand), whole_type(id)});
  }
  move_all(moves);
  for (const InstId id : params) {
    const AbiValue& operand = operands[(*function_)[id].imm];
    if (operand.is_in_register()) continue;
    const Memory incoming = frame_->at(frame_->incoming_offset(operand));
    if (operand.place == AbiValue::Place::StackCopy) emitter_.load_address(machine_.scratch, incoming);
    const Place from = operand.place == AbiValue::Place::StackCopy ? Place(machine_.scratch) : Place(incoming);
    // Read no more than the caller wrote, or the processor cannot forward its store.
    move({result_place(id), from, is_word(operand.type) ? operand.type : whole_type(id)});
    note_definition(id, result_place(id));
  }
}

// `next` is the instruction that follows the producer, which may be its Result.
void Compiler::add_results(Moves& moves, InstId id, InstId next, std::span<const AbiValue> results) {
  const auto values = results_of(*function_, id, next);
  for (u32 index = 0; index < results.size(); ++index) {
    const InstId value = values[index];
    if (!results[index].is_in_register()) {
      pop_result(value);
    } else if (value && selection_[value].is_needed) {
      note_definition(value, machine_.result_reg(results[index]));
      moves.push_back({result_place(value), machine_.result_reg(results[index]), whole_type(value)});
    }
  }
}

void Compiler::store_results(InstId id, InstId next) {
  store_definition(id);
  for (; (*function_)[next].op == Op::Result; next = (*function_)[next].next) store_definition(next);
}

void Compiler::add_landing(Moves& moves, BlockId pad) {
  const InstId id = function_->after_phis(pad);
  add_results(moves, id, (*function_)[id].next, kLandingValues);
}

void Compiler::pass_on_stack(const AbiValue& operand, Value value) {
  const ScopedValue none_taken(temporaries_, 0);
  const Memory to = frame_->outgoing(operand);
  if (operand.place == AbiValue::Place::StackCopy) {
    const Memory from =
        value.is_slot() ? frame_->slot(value.slot()) : memory_at(in_register(place(value), ir::kPointer));
    emitter_.copy_bytes(to, from, operand.size, temporary());
  } else if (operand.extension != ir::Extension::None && operand.type <= Type::I16) {
    load(machine_.scratch, place(value), Type::I32);
    emitter_.extend_for_call(operand, machine_.scratch);
    emitter_.store(Type::I32, to, machine_.scratch);
  } else {
    store(to, place(value), operand.type);
  }
}

// Makes these moves together with those for the instruction's list.
void Compiler::pass_arguments(const Inst& inst, std::span<const AbiValue> operands, std::span<const Register> integers,
                              Moves& moves) {
  const auto reg_of = [&](const AbiValue& operand) { return Machine::reg_among(integers, operand); };
  const std::span<const Value> values = function_->list(inst);
  for (u32 index = 0; index < values.size(); ++index) {
    const AbiValue& operand = operands[index];
    const Value value = selection_.root(values[index]);
    if (!value || operand.place == AbiValue::Place::X87Register) continue;
    if (!operand.is_in_register()) {
      pass_on_stack(operand, value);
    } else {
      moves.push_back(
          {reg_of(operand), place(value), is_word(operand.type) ? std::max(operand.type, Type::I32) : operand.type});
    }
  }
  move_all(moves);
  for (u32 index = 0; index < values.size(); ++index) {
    const Value value = values[index];
    if (checker_ && operands[index].is_in_register())
      checker_->use(selection_.root(value), Location::of(reg_of(operands[index])), operands[index].type);
    const bool is_extended_already =
        value.is_small() && (value.small_value() >= 0 || operands[index].extension == ir::Extension::Sign);
    if (operands[index].is_in_register() && !is_extended_already)
      emitter_.extend_for_call(operands[index], reg_of(operands[index]));
  }
}

void Compiler::save_across_call() {
  for (const u32 index : allocator_.held_across(position_)) {
    const Bundle& bundle = allocator_.bundle(index);
    if (!bundle.stores_definitions) move({home(bundle), bundle.reg, whole_type(bundle.first)});
  }
}

void Compiler::restore_after_call() {
  for (const u32 index : allocator_.held_across(position_)) reload(allocator_.bundle(index));
}

void Compiler::transfer(Transfer how, const Place& target) {
  if (target.is_constant()) return emitter_.transfer(how, target.constant.global());
  target.is_register() ? emitter_.transfer(how, target.reg) : emitter_.transfer(how, target.memory);
}

void Compiler::emit_call(InstId id, const Inst& inst, const Node& node) {
  const ir::Signature& signature = emitter_.module[inst.signature()];
  const bool is_invoke = inst.op == Op::Invoke;
  const bool is_tail = is_tail_call(emitter_.module, inst);
  const Value callee = node.operands[0];
  if (!is_invoke && !is_tail) save_across_call();
  if (!is_tail) note_values(inst, Moment::Calling);
  Moves moves;
  Place target = callee;
  if (!callee.is_global()) {
    target = signature.is_variadic ? machine_.variadic_call_target : machine_.call_target;
    const Place current = place(callee);
    const bool survives = current.is_memory() || (current.is_register() && (bit(current.reg) & machine_.callee_saved));
    if (survives && !is_tail) target = current;
    moves.push_back({target, current, ir::kPointer});
  }
  if (signature.is_variadic && machine_.vector_count.exists())
    moves.push_back(
        {machine_.vector_count, Value::small(Type::I32, static_cast<i32>(signature.used.vector_registers)), Type::I32});
  pass_arguments(inst, signature.operands, machine_.integer_arguments, moves);
  if (checker_ && !callee.is_global()) checker_->use(callee, location_of(target), ir::kPointer);

  if (signature.staging_offset) frame_->load_staged(signature);
  if (is_invoke) emitter_.begin_invoke();
  if (is_tail && has_frame_) frame_->emit_epilogue(false);
  transfer(is_tail ? Transfer::Jump : Transfer::Call, target);
  if (signature.staging_offset) frame_->store_staged(signature);
  if (checker_) checker_->call();
  if (is_tail) {
    if (has_frame_) frame_->after_exit();
    has_left_ = true;
    return;
  }

  note_values(inst, Moment::Returned);
  const std::span<const BlockId> successors = function_->successors(block_);
  if (is_invoke) {
    const Label landing = edge_label(successors[1], edge_moves(successors[1]), true);
    emitter_.end_invoke(successors[1], landing);
    note_edge(successors[1], landing);
  }
  const InstId next = is_invoke ? (*function_)[successors[0]].first : inst.next;
  add_results(moves, id, next, signature.results);
  move_all(moves);
  store_results(id, next);
  if (!is_invoke) return restore_after_call();
  leave_for(successors[0], moves);
}

void Compiler::emit_return(const Inst& inst) {
  const std::span<const AbiValue> results = emitter_.module[function_->signature].results;
  for (u32 index = results.size(); index-- > 0;) {
    if (results[index].is_in_register()) continue;
    const Value value = inst.list_size() != 0 ? selection_.root(function_->list(inst)[index]) : Value();
    // The caller pops a value even if it is undefined.
    push_result(place(value ? value : function_->constant(results[index].type, 0)));
  }
  Moves moves;
  pass_arguments(inst, results, machine_.integer_results, moves);
  if (!has_frame_) return emitter_.return_to_caller();
  // A long epilogue is written once.
  if (epilogue_ && std::popcount(allocator_.used_registers() & machine_.callee_saved) > 1)
    return emitter_.jump(epilogue_);
  epilogue_ = emitter_.bind_new_label();
  frame_->emit_epilogue(!next_block_ && stubs_.empty());
  emitter_.return_to_caller();
  frame_->after_exit();
}

void Compiler::emit_asm(InstId id, const Inst& inst) {
  const ir::InlineAsm& statement = *function_->asms[inst.imm];
  const AsmPlan plan = plan_inline_asm(emitter_, inst, frame_regs_);
  Moves moves;
  Moves inputs;  // for the checker
  for (u32 index = 0; index < inst.list_size(); ++index) {
    const AsmPlace& wanted = plan.places[index];
    const ir::AsmOperand& operand = statement.operands[index];
    const Value value = selection_.root(function_->list(inst)[index]);
    const bool is_address = wanted.kind == AsmPlace::Kind::Indirect;
    if (!value || !(is_address || (wanted.kind == AsmPlace::Kind::Register && operand.is_input()))) continue;
    moves.push_back({wanted.reg, place(value), is_address ? ir::kPointer : operand.type});
    if (checker_) inputs.push_back({wanted.reg, value, moves.back().type});
  }
  move_all(moves);
  for (const Move& input : inputs) checker_->use(input.from.constant, location_of(input.to), input.type);
  emitter_.inline_asm(*frame_, inst, plan);
  if (checker_) checker_->clobber(plan.clobbered);
  SmallVector<InstId> outputs = {id};
  for (InstId next = inst.next; (*function_)[next].op == Op::Result; next = (*function_)[next].next)
    outputs.push_back(next);
  for (const InstId output : outputs) {
    if (!selection_[output].is_needed) continue;
    const Register reg = output == id ? plan.exit_reg : plan.places[(*function_)[output].imm].reg;
    note_definition(output, reg);
    moves.push_back({result_place(output), reg, whole_type(output)});
  }
  move_all(moves);
  store_results(id, inst.next);
}

void Compiler::emit_frame_operation(InstId id, const Inst& inst, const Node& node) {
  if (inst.op == Op::StackRestore) return load(machine_.stack_pointer, operand(node, 0), ir::kPointer);
  if (inst.op == Op::VaStart) {
    const Memory list = address(node.address);
    return frame_->emit_va_start(list, temporary());
  }
  if (is_returning_call(emitter_, inst)) {
    save_across_call();
    emitter_.thread_address(machine_.integer_results[0], inst);
    if (checker_) checker_->call();
    define(id, machine_.integer_results[0]);
    return restore_after_call();
  }
  if (inst.op == Op::Alloca) temporaries_ |= bit(machine_.scratch);
  const Register result = result_register(id);
  switch (inst.op) {
  case Op::Alloca:
    load(result, operand(node, 0), Type::I64);
    frame_->emit_alloca(result, inst.alignment());
    break;
  case Op::StackSave: emitter_.move(ir::kPointer, result, machine_.stack_pointer); break;
  case Op::ThreadAddress: emitter_.thread_address(result, inst); break;
  case Op::TypeSelector: emitter_.load_integer(Type::I32, result, emitter_.type_selector(inst)); break;
  case Op::FrameAddress:
  case Op::ReturnAddress: frame_->emit_frame_query(result, inst); break;
  default: QUERN_UNREACHABLE("an operation was not legalized");
  }
  define(id, result);
}

}  // namespace quern::codegen::optimizing
