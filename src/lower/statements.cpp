// Statements, and the storage of the variables that they declare.
#include "lower/debug_info.h"
#include "lower/function_lowering.h"
#include "lower/observer.h"

namespace quern::lower {
namespace {

// The psABI (3.1.2) aligns an array variable of at least this size to it.
constexpr u32 kArrayAlignment = 16;

// Whether a jump from outside could lead into the statement.
bool holds_label(const Stmt* stmt, bool counts_cases) {
  while (stmt) {
    switch (stmt->kind) {
    case StmtKind::Label: return counts_cases || stmt->as<LabelStmt>().label->name;
    case StmtKind::Block: {
      const auto statements = stmt->as<BlockStmt>().statements;
      return std::any_of(statements.begin(), statements.end(),
                         [&](const Stmt* inner) { return holds_label(inner, counts_cases); });
    }
    case StmtKind::If:
      if (holds_label(stmt->as<IfStmt>().then, counts_cases)) return true;
      stmt = stmt->as<IfStmt>().otherwise;
      break;
    case StmtKind::Loop: stmt = stmt->as<LoopStmt>().body; break;
    case StmtKind::Switch:
      stmt = stmt->as<SwitchStmt>().body;
      counts_cases = false;
      break;
    default: return false;
    }
  }
  return false;
}

bool is_literal_zero(const Expr* expr) {
  if (expr && expr->kind == ExprKind::Convert) expr = expr->as<ConvertExpr>().operand;
  return expr && expr->kind == ExprKind::Integer && expr->as<IntegerExpr>().value() == 0;
}

// A jump is not reported, since the branch before it may have gone straight to its target.
void report_left_out(const Options& options, const Stmt& stmt) {
  const bool has_code = stmt.kind != StmtKind::Empty && stmt.kind != StmtKind::Goto && stmt.kind != StmtKind::Break &&
                        stmt.kind != StmtKind::Continue;
  if (options.observer && has_code) options.observer->left_out(stmt.loc);
}

// Records for the stack protector whether the object holds arrays.
void find_arrays(QualType type, ir::Slot& slot) {
  const Record* record = type.base_element().record();
  slot.has_array = type->is_array() || (record && record->has_array);
  slot.has_char_array = is_buffer(type) || (type->is_record() && record->has_buffer);
}

}  // namespace

u32 variable_alignment(const Variable& variable, u64 size) {
  const u32 alignment = std::max(align_of(variable, variable.type), 1u);
  const bool is_raised = variable.type->is_array() && size >= kArrayAlignment && variable.attr_values->alignment == 0;
  return is_raised ? std::max(alignment, kArrayAlignment) : alignment;
}

void FunctionLowering::plain_statement(const Stmt& stmt) {
  check_nesting();
  if (lines_ && reachable_ && stmt.kind != StmtKind::Block && stmt.kind != StmtKind::Label) record_location(stmt.loc);
  switch (stmt.kind) {
  case StmtKind::Declare: return declare(*stmt.as<DeclareStmt>().variable);
  case StmtKind::Block: return block_statement(stmt.as<BlockStmt>());
  case StmtKind::If: return if_statement(stmt.as<IfStmt>());
  case StmtKind::Loop: return loop_statement(stmt.as<LoopStmt>());
  case StmtKind::Switch: return switch_statement(stmt.as<SwitchStmt>());
  case StmtKind::Label: return label_statement(*stmt.as<LabelStmt>().label);
  default: break;
  }
  if (!reachable_) return report_left_out(unit_.options, stmt);
  switch (stmt.kind) {
  case StmtKind::Expr: {
    const Scope scope = open_scope();
    discard(*stmt.as<ExprStmt>().expr);
    return close_scope(scope);
  }
  case StmtKind::Goto: return jump_through_cleanups(labels_[stmt.as<LabelStmt>().label->index]);
  case StmtKind::Break: return jump_through_cleanups(*break_target_);
  case StmtKind::Continue: return jump_through_cleanups(*continue_target_);
  case StmtKind::Return: return return_statement(stmt.as<ExprStmt>().expr);
  case StmtKind::ComputedGoto:
    b_.indirect_jump(scalar(*stmt.as<ExprStmt>().expr));
    reachable_ = false;
    return;
  case StmtKind::Asm: return asm_statement(stmt.as<AsmStmt>());
  case StmtKind::Try: return try_statement(stmt.as<TryStmt>(), false);
  default: return;
  }
}

void FunctionLowering::block_statement(const BlockStmt& block) {
  const auto declares = [](const Stmt* stmt) {
    return stmt->kind == StmtKind::Declare || (stmt->kind == StmtKind::Loop && stmt->as<LoopStmt>().condition_variable);
  };
  const bool is_described = debug_ && std::any_of(block.statements.begin(), block.statements.end(), declares);
  if (is_described) debug_->scopes.open_block();
  const Scope scope = open_scope();
  const ScopedValue labels(labels_before_block_, labels_passed_);
  statements(block);
  if (cleanups_.size() > scope.cleanups) set_location(block.end);
  close_scope(scope);
  if (is_described) debug_->scopes.close_block();
}

void FunctionLowering::scoped_statement(const Stmt& stmt) {
  const Scope scope = open_scope();
  statement(stmt);
  close_scope(scope);
}

// Where a statement leads that is nothing but a jump with no cleanup on its way.
JumpTarget* FunctionLowering::direct_jump_target(const Stmt& stmt) {
  if (!cleanups_.empty() || (debug_ && !is_optimizing_)) return nullptr;
  switch (stmt.kind) {
  case StmtKind::Break: return break_target_;
  case StmtKind::Continue: return continue_target_;
  case StmtKind::Goto: return &labels_[stmt.as<LabelStmt>().label->index];
  default: return nullptr;
  }
}

void FunctionLowering::if_statement(const IfStmt& first) {
  BlockId done;
  const Stmt* rest = &first;
  do {
    const auto& stmt = rest->as<IfStmt>();
    rest = stmt.otherwise;
    BlockId then, otherwise;
    JumpTarget* const direct = direct_jump_target(*stmt.then);
    branch_on(*stmt.condition, direct ? direct->block : then, rest ? otherwise : done);
    enter(then);
    scoped_statement(*stmt.then);
    if (!rest) break;
    jump(done);
    enter(otherwise);
    if (reachable_) set_location(rest->loc);
  } while (rest->kind == StmtKind::If);
  if (rest) scoped_statement(*rest);
  enter(done);
}

void FunctionLowering::loop_statement(const LoopStmt& loop) {
  if (!reachable_ && !holds_label(loop.body, true)) return report_left_out(unit_.options, loop);
  const bool repeats = loop.tests_first || !is_literal_zero(loop.condition);
  JumpTarget exit{{}, cleanups_.size()};
  FlatVector<BlockId>& layout = b_.function().layout;
  const u32 head_position = layout.size();
  BlockId head = repeats ? enter_new_block() : BlockId();
  const Scope scope = open_scope();
  if (loop.condition_variable) declare(*loop.condition_variable);
  u32 body_position = head_position;
  if (loop.condition && loop.tests_first) {
    JumpTarget body, failed;
    const bool has_cleanup = cleanups_.size() > exit.depth;
    branch_on(*loop.condition, body.block, has_cleanup ? failed.block : exit.block);
    enter(failed.block);
    jump_through_cleanups(exit);
    body_position = layout.size();
    enter(body.block);
  }

  JumpTarget next{{}, cleanups_.size()};
  {
    const ScopedValue breaks(break_target_, &exit), continues(continue_target_, &next);
    scoped_statement(*loop.body);
  }
  enter(next.block);
  if (reachable_ && loop.step) {
    set_location(loop.step->loc);
    discard(*loop.step);
  }
  close_scope(scope);
  if (repeats && loop.condition && !loop.tests_first) {
    set_location(loop.condition->loc);
    branch_on(*loop.condition, head, exit.block);
  } else if (repeats) {
    jump(head);
  }
  // With the test after the body, an iteration takes one jump instead of two. The optimizer has its own way.
  if (!is_optimizing_ && !debug_ && !loop.condition_variable) {
    std::rotate(layout.begin() + head_position, layout.begin() + body_position, layout.end());
  }
  enter(exit.block);
}

void FunctionLowering::switch_statement(const SwitchStmt& stmt) {
  JumpTarget exit{{}, cleanups_.size()};
  if (reachable_) {
    const Value selector = scalar(*stmt.condition);
    if (reachable_)
      dispatch_cases(stmt, selector, stmt.default_label ? labels_[stmt.default_label->index].block : exit.block);
  }
  {
    const ScopedValue breaks(break_target_, &exit);
    const ScopedValue lifetimes(switch_lifetimes_, lifetimes_.size());
    scoped_statement(*stmt.body);
  }
  enter(exit.block);
}

void FunctionLowering::dispatch_cases(const SwitchStmt& stmt, Value selector, BlockId& otherwise) {
  const IrType type = b_.type_of(selector);
  if (selector.is_constant() || !ir::is_word(type)) {
    for (const SwitchStmt::Case& entry : stmt.cases) {
      if (!reachable_) return;
      const Value distance = b_.binary(Op::Sub, selector, constant(type, entry.low));
      const Value span = constant(type, static_cast<u128>(entry.high) - entry.low);
      BlockId next;
      branch(b_.compare(Cond::ULe, distance, span), labels_[entry.label->index].block, next);
      enter(next);
    }
    return jump(otherwise);
  }
  SmallVector<ir::CaseRange, 32> ranges;
  for (const SwitchStmt::Case& entry : stmt.cases) {
    const BlockId target = block_for(labels_[entry.label->index].block);
    ranges.push_back({static_cast<i64>(entry.low), static_cast<i64>(entry.high), target});
  }
  b_.switch_on(selector, stmt.condition->type->is_signed, block_for(otherwise), ranges);
  reachable_ = false;
}

void FunctionLowering::label_statement(const Label& label) {
  JumpTarget& target = labels_[label.index];
  target.depth = cleanups_.size();
  labels_passed_ += label.name != nullptr;
  // Only a named label can be the target of a jump that has not been seen yet.
  enter(label.name ? block_for(target.block) : target.block);
  // A jump to here passes over the starts of lifetimes, so those slots stay alive throughout the function.
  const u32 passed = label.name ? 0 : switch_lifetimes_;
  for (u32 index = lifetimes_.size(); index > passed; --index) {
    Lifetime& lifetime = lifetimes_[index - 1];
    if (lifetime.start) b_.function().unlink(std::exchange(lifetime.start, {}));
    if (lifetime.cancelled_from <= passed) break;
    lifetime.cancelled_from = passed;
  }
}

void FunctionLowering::end_lifetimes(u32 kept) {
  while (lifetimes_.size() > kept) {
    const Lifetime lifetime = lifetimes_.pop_back();
    if (lifetime.start && reachable_) b_.emit(Op::SlotEnd, IrType::Void, lifetime.slot);
  }
}

Place FunctionLowering::allocate_local(const Variable& variable) {
  const u64 size = size_of(variable.type);
  const Place place = temporary(size, variable_alignment(variable, size));
  if (unit_.language.stack_protector != 0) find_arrays(variable.type, b_.function()[place.base.slot()]);
  variable.lowered = place.base.bits();
  return place;
}

Place FunctionLowering::allocate_variable_length(const Variable& variable) {
  const u32 alignment = variable_alignment(variable, kArrayAlignment);
  Cleanup restore{Cleanup::Kind::RestoreStack, Cleanup::kOnExit};
  restore.address = b_.emit(Op::StackSave, kPointer);
  restore.extra = word(alloca_count_);
  push_cleanup(restore);
  const Value storage = b_.allocate(size_value(variable.type), alignment);
  variable.lowered = storage.bits();
  return {storage, alignment};
}

void FunctionLowering::declare(const Variable& variable) {
  if (!variable.is_automatic()) {
    if (!reachable_ && !variable.has(Attr::Used)) return;
    unit_.global_of(variable);
    if (debug_) record_variable(variable);
    if (reachable_ && is_cxx_ && needs_dynamic_initialization(variable)) initialize_guarded(variable);
    return;
  }
  const QualType type = variable.type;
  const bool is_result = variable.is_named_result && b_.module()[b_.function().signature].has_result_pointer() &&
                         variable.attr_values->alignment <= align_of(type);
  Place place;
  if (is_result) {
    place = {b_.result_address(), align_of(type)};
    variable.lowered = place.base.bits();
    has_named_result_ = true;
  } else if (is_variable_length(type)) {
    place = allocate_variable_length(variable);
  } else {
    place = allocate_local(variable);
    // In C a jump back within the block does not end the object's life, and the initializer may read its old value.
    const bool may_live_on = !is_cxx_ && variable.initializer && labels_passed_ != labels_before_block_;
    if ((variable.is_address_taken || !type->is_scalar()) && !may_live_on) start_lifetime(place.base);
  }
  if (debug_) record_variable(variable);
  if (reachable_ && variable.initializer) initialize_variable(place, variable);

  if (is_cxx_ && destructible_class(type)) {
    push_destructor(place.base, type);
    if (is_result) {
      named_result_flag_ = cleanups_.back().flag = spill(b_.integer(IrType::I8, 1));
      cleanups_.back().flag_only_on_exit = true;
    }
  }
  if (variable.attr_values->cleanup) {
    push_cleanup({.kind = Cleanup::Kind::CallAttribute, .address = place.base, .node = &variable});
  }
}

}  // namespace quern::lower
