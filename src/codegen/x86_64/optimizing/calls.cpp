// Code for parameters, calls, returns, landing pads, inline assembly and operations on the frame.
#include "codegen/x86_64/optimizing/compiler.h"

namespace quern::codegen::x86_64::optimizing {

using enum Mnemonic;
using ir::AbiValue;

namespace {

constexpr AbiValue kLandingValues[] = {{.type = ir::kPointer}, {.type = Type::I32, .index = 1}};

bool is_in_register(const AbiValue& value) { return value.place <= AbiValue::Place::VectorRegister; }

}  // namespace

void Compiler::receive_parameters() {
  const std::span<const AbiValue> operands = emitter_.module[function_->signature].operands;
  SmallVector<InstId> params;
  for (InstId id = (*function_)[block_].first; (*function_)[id].op == Op::Param; id = (*function_)[id].next) {
    if (selection_[id].is_needed) params.push_back(id);
  }
  Moves moves;
  for (const InstId id : params) {
    const AbiValue& operand = operands[(*function_)[id].imm];
    if (is_in_register(operand)) moves.push_back({result_place(id), argument_reg(operand), whole_type(id)});
  }
  move_all(moves);
  for (const InstId id : params) {
    const AbiValue& operand = operands[(*function_)[id].imm];
    if (is_in_register(operand)) continue;
    const Mem incoming = frame_.at(Frame::incoming_offset(operand));
    if (operand.place == AbiValue::Place::StackCopy) code_.emit(Lea, Size::B64, kScratch, incoming);
    const Place from = operand.place == AbiValue::Place::StackCopy ? Place(kScratch) : Place(incoming);
    // Read no more than the caller wrote, or the processor cannot forward its store.
    move({result_place(id), from, is_word(operand.type) ? operand.type : whole_type(id)});
  }
}

// `second` is the instruction that follows the producer, which may be its Result.
void Compiler::add_results(Moves& moves, InstId id, InstId second, std::span<const AbiValue> results) {
  for (u32 index = 0; index < results.size(); ++index) {
    const InstId value = index == 0 ? id : (*function_)[second].op == Op::Result ? second : InstId();
    if (results[index].place == AbiValue::Place::X87Register) {
      define_from_x87(value);
    } else if (value && selection_[value].is_needed) {
      moves.push_back({result_place(value), result_reg(results[index]), whole_type(value)});
    }
  }
}

void Compiler::add_landing(Moves& moves, BlockId pad) {
  InstId id = (*function_)[pad].first;
  while ((*function_)[id].op != Op::LandingPad) id = (*function_)[id].next;
  add_results(moves, id, (*function_)[id].next, kLandingValues);
}

void Compiler::pass_on_stack(const AbiValue& operand, Value value) {
  const ScopedValue none_taken(temporaries_, 0);
  const Mem to = Frame::outgoing(operand);
  if (operand.place == AbiValue::Place::StackCopy) {
    const Mem from = value.is_slot() ? frame_.slot(value.slot()) : mem(in_register(place(value), ir::kPointer));
    emitter_.copy_bytes(to, from, operand.size, temporary(), kVectorScratch);
  } else if (operand.extension != ir::Extension::None && operand.type <= Type::I16) {
    load(kScratch, place(value), Type::I32);
    emitter_.extend_for_call(operand, kScratch);
    code_.emit(Mov, Size::B32, to, kScratch);
  } else {
    store(to, place(value), operand.type);
  }
}

// Makes these moves together with those for the instruction's list.
void Compiler::pass_arguments(const Inst& inst, std::span<const AbiValue> operands, bool are_results, Moves& moves) {
  const auto reg_of = are_results ? result_reg : argument_reg;
  const std::span<const Value> values = function_->list(inst);
  for (u32 index = 0; index < values.size(); ++index) {
    const AbiValue& operand = operands[index];
    const Value value = selection_.root(values[index]);
    if (!value || operand.place == AbiValue::Place::X87Register) continue;
    if (!is_in_register(operand)) {
      pass_on_stack(operand, value);
    } else {
      moves.push_back(
          {reg_of(operand), place(value), is_word(operand.type) ? std::max(operand.type, Type::I32) : operand.type});
    }
  }
  move_all(moves);
  for (u32 index = 0; index < values.size(); ++index) {
    const Value value = values[index];
    const bool is_extended_already =
        value.is_small() && (value.small_value() >= 0 || operands[index].extension == ir::Extension::Sign);
    if (is_in_register(operands[index]) && !is_extended_already)
      emitter_.extend_for_call(operands[index], reg_of(operands[index]));
  }
}

void Compiler::save_across_call() {
  for (const u32 index : allocator_.held_across(position_)) {
    const Bundle& bundle = allocator_.bundle(index);
    if (!bundle.stores_definitions) emitter_.store(whole_type(bundle.first), home(bundle), bundle.reg);
  }
}

void Compiler::restore_after_call() {
  for (const u32 index : allocator_.held_across(position_)) {
    const Bundle& bundle = allocator_.bundle(index);
    emitter_.load(whole_type(bundle.first), bundle.reg, home(bundle));
  }
}

void Compiler::emit_call(InstId id, const Inst& inst, const Node& node) {
  const ir::Signature& signature = emitter_.module[inst.signature()];
  const bool is_invoke = inst.op == Op::Invoke;
  const bool is_tail = is_tail_call(emitter_.module, inst);
  const Value callee = node.operands[0];
  if (!is_invoke && !is_tail) save_across_call();
  Moves moves;
  Place target = signature.is_variadic ? Reg::R10 : Reg::Rax;
  if (!callee.is_global()) {
    const Place current = place(callee);
    const bool survives = current.is_memory() || (current.is_register() && (bit(current.reg) & kCalleeSavedRegs));
    if (survives && !is_tail) target = current;
    moves.push_back({target, current, ir::kPointer});
  }
  if (signature.is_variadic)
    moves.push_back({Reg::Rax, Value::small(Type::I32, static_cast<i32>(signature.used.vector_registers)), Type::I32});
  pass_arguments(inst, signature.operands, false, moves);

  if (is_invoke) emitter_.begin_invoke();
  if (is_tail && has_frame_) frame_.emit_epilogue(false);
  if (!callee.is_global()) {
    code_.emit(is_tail ? Jmp : Call, Size::B64, target.is_register() ? Operand(target.reg) : Operand(target.memory));
  } else if (is_tail) {
    emitter_.tail_call(callee.global());
  } else {
    emitter_.call(callee.global());
  }
  if (is_tail) {
    if (has_frame_) frame_.after_exit();
    has_left_ = true;
    return;
  }

  const std::span<const BlockId> successors = function_->successors(block_);
  if (is_invoke) {
    Moves unwinding = edge_moves(successors[1]);
    if (starts_with_phi(successors[1])) add_landing(unwinding, successors[1]);
    emitter_.end_invoke(successors[1], edge_label(successors[1], unwinding, true));
  }
  const InstId second = is_invoke ? (*function_)[successors[0]].first : inst.next;
  add_results(moves, id, second, signature.results);
  move_all(moves);
  store_definition(id);
  if ((*function_)[second].op == Op::Result) store_definition(second);
  if (!is_invoke) return restore_after_call();
  leave_for(successors[0], moves);
}

void Compiler::emit_return(const Inst& inst) {
  const std::span<const AbiValue> results = emitter_.module[function_->signature].results;
  for (u32 index = results.size(); index-- > 0;) {
    if (results[index].place != AbiValue::Place::X87Register) continue;
    const Value value = inst.list_size() != 0 ? selection_.root(function_->list(inst)[index]) : Value();
    // The caller pops a value even if it is undefined.
    push_x87(place(value ? value : function_->constant(Type::F80, 0)), Type::F80);
  }
  Moves moves;
  pass_arguments(inst, results, true, moves);
  if (!has_frame_) return code_.emit(Ret);
  // A long epilogue is written once.
  if (epilogue_ && std::popcount(allocator_.used_registers() & kCalleeSavedRegs) > 1) return code_.jump(epilogue_);
  code_.bind(epilogue_ = code_.new_label());
  frame_.emit_epilogue(!next_block_ && stubs_.empty());
  code_.emit(Ret);
  frame_.after_exit();
}

void Compiler::emit_asm(InstId id, const Inst& inst) {
  const ir::InlineAsm& statement = *function_->asms[inst.imm];
  const AsmPlan plan = plan_inline_asm(emitter_, inst, frame_regs_);
  Moves moves;
  for (u32 index = 0; index < inst.list_size(); ++index) {
    const AsmPlace& wanted = plan.places[index];
    const ir::AsmOperand& operand = statement.operands[index];
    const Value value = selection_.root(function_->list(inst)[index]);
    const bool is_address = wanted.kind == AsmPlace::Kind::Indirect;
    if (!value || !(is_address || (wanted.kind == AsmPlace::Kind::Register && operand.is_input()))) continue;
    moves.push_back({wanted.reg, place(value), is_address ? ir::kPointer : operand.type});
  }
  move_all(moves);
  emit_inline_asm(emitter_, frame_, inst, plan);
  SmallVector<InstId> outputs = {id};
  for (InstId next = inst.next; (*function_)[next].op == Op::Result; next = (*function_)[next].next)
    outputs.push_back(next);
  for (const InstId output : outputs) {
    if (!selection_[output].is_needed) continue;
    moves.push_back({result_place(output), output == id ? plan.exit_reg : plan.places[(*function_)[output].imm].reg,
                     whole_type(output)});
  }
  move_all(moves);
  for (const InstId output : outputs) store_definition(output);
}

void Compiler::emit_frame_operation(InstId id, const Inst& inst, const Node& node) {
  if (inst.op == Op::StackRestore) return load(Reg::Rsp, operand(node, 0), ir::kPointer);
  if (inst.op == Op::VaStart) {
    const Mem list = address(node.address);
    return frame_.emit_va_start(list, temporary());
  }
  if (is_returning_call(emitter_, inst)) {
    save_across_call();
    emitter_.thread_address(Reg::Rax, inst);
    define(id, Reg::Rax);
    return restore_after_call();
  }
  if (inst.op == Op::Alloca) temporaries_ |= bit(kScratch);
  const Reg result = result_register(id);
  switch (inst.op) {
  case Op::Alloca:
    load(result, operand(node, 0), Type::I64);
    frame_.emit_alloca(result, inst.alignment());
    break;
  case Op::StackSave: emitter_.move(ir::kPointer, result, Reg::Rsp); break;
  case Op::ThreadAddress: emitter_.thread_address(result, inst); break;
  case Op::TypeSelector: code_.emit(Mov, Size::B32, result, Imm{emitter_.type_selector(inst)}); break;
  default: frame_.emit_frame_query(result, inst);
  }
  define(id, result);
}

}  // namespace quern::codegen::x86_64::optimizing
