// Running the statements of constexpr functions. A `switch` enters its body by skipping statements until the label.
#include "front/eval/interpreter.h"

namespace quern::eval {

bool Interpreter::end_lifetimes(FlatVector<Lifetime>& owner, u32 kept) {
  while (owner.size() > kept) {
    const Lifetime lifetime = owner.pop_back();
    const QualType type = memory_.find(lifetime.object)->type;
    if (type && !type->is_scalar() && !destroy({0, lifetime.object}, type, lifetime.loc)) return false;
    memory_.end(lifetime.object);
  }
  return true;
}

bool Interpreter::close_scope(ScopeMark mark) {
  bindings_.truncate(mark.bindings);
  return end_lifetimes(locals_, mark.locals);
}

// Binds the variable, and initializes it unless it is being jumped over.
bool Interpreter::declare(const Variable& variable, FlatVector<Lifetime>& owner) {
  const Expr* initializer = sought_ ? nullptr : variable.initializer;
  if (variable.is_invalid) return fail(variable.loc, Diag::EvalUnsupported, &variable);
  if (is_variable_length(variable.type)) return fail(variable.loc, Diag::EvalVariableLength);
  Value address;
  if (variable.type->is_reference()) {
    if (initializer && !evaluate(*initializer, address)) return false;
    bindings_.push_back({&variable, address});
    return true;
  }
  address = create(variable.type, variable.loc, owner);
  bindings_.push_back({&variable, address});
  return !initializer || initialize(*initializer, address);
}

Interpreter::Flow Interpreter::stop(SourceLoc loc, const DiagInfo& reason) {
  fail(loc, reason);
  return Flow::Failed;
}

Interpreter::Flow Interpreter::execute(const Stmt& stmt) {
  const auto proceed = [](bool succeeded) { return succeeded ? Flow::Next : Flow::Failed; };
  if (!charge(stmt.loc)) return Flow::Failed;
  switch (stmt.kind) {
  case StmtKind::Block: {
    const ScopeMark mark = open_scope();
    const Flow flow = execute_all(stmt.as<BlockStmt>().statements);
    return flow == Flow::Failed || !close_scope(mark) ? Flow::Failed : flow;
  }
  case StmtKind::Declare: {
    const Variable& variable = *stmt.as<DeclareStmt>().variable;
    if (!variable.is_automatic()) {
      return proceed(sought_ || variable.value || fail(stmt.loc, Diag::EvalNoConstantValue, &variable));
    }
    return proceed(full_expression([&] { return declare(variable, locals_); }));
  }
  case StmtKind::If: return execute_if(stmt.as<IfStmt>());
  case StmtKind::Loop: return execute_loop(stmt.as<LoopStmt>());
  case StmtKind::Try: return execute(*stmt.as<TryStmt>().body);
  case StmtKind::Label:
    if (sought_ == stmt.as<LabelStmt>().label) sought_ = nullptr;
    return Flow::Next;
  default: break;
  }
  if (sought_) return Flow::Next;
  switch (stmt.kind) {
  case StmtKind::Empty: return Flow::Next;
  case StmtKind::Expr: return proceed(full_expression([&] { return discard(*stmt.as<ExprStmt>().expr); }));
  case StmtKind::Switch: return execute_switch(stmt.as<SwitchStmt>());
  case StmtKind::Break: return Flow::Break;
  case StmtKind::Continue: return Flow::Continue;
  case StmtKind::Return: {
    const Expr* result = stmt.as<ExprStmt>().expr;
    if (!frame_.result) break;
    return !result || full_expression([&] { return evaluate(*result, *frame_.result); }) ? Flow::Return : Flow::Failed;
  }
  default: break;
  }
  return stop(stmt.loc, Diag::EvalStatement);
}

Interpreter::Flow Interpreter::execute_all(std::span<Stmt* const> statements) {
  for (const Stmt* stmt : statements) {
    if (const Flow flow = execute(*stmt); flow != Flow::Next) return flow;
  }
  return Flow::Next;
}

Interpreter::Flow Interpreter::execute_if(const IfStmt& stmt) {
  const Stmt* next = &stmt;
  for (; next && next->kind == StmtKind::If; next = next->as<IfStmt>().otherwise) {
    const auto& branch = next->as<IfStmt>();
    bool is_taken = true;
    if (!sought_ && !full_expression([&] { return test(*branch.condition, is_taken); })) return Flow::Failed;
    if (!is_taken) continue;
    const Flow flow = execute(*branch.then);
    if (!sought_ || flow == Flow::Failed) return flow;
  }
  return next ? execute(*next) : Flow::Next;
}

Interpreter::Flow Interpreter::execute_loop(const LoopStmt& stmt) {
  // Outside a call no steps are counted, so nothing would stop a loop in a statement expression.
  if (call_depth_ == 0) return stop(stmt.loc, Diag::EvalStatement);
  for (bool tests = stmt.tests_first && !sought_;; tests = true) {
    const ScopeMark mark = open_scope();
    const Flow flow = execute_iteration(stmt, tests);
    if (flow == Flow::Failed || !close_scope(mark)) return Flow::Failed;
    if (flow != Flow::Next) return flow == Flow::Break ? Flow::Next : flow;
  }
}

Interpreter::Flow Interpreter::execute_iteration(const LoopStmt& stmt, bool tests) {
  bool continues = true;
  if (tests && !full_expression([&] {
        return (!stmt.condition_variable || declare(*stmt.condition_variable, locals_)) &&
               (!stmt.condition || test(*stmt.condition, continues));
      })) {
    return Flow::Failed;
  }
  if (!continues) return Flow::Break;
  const Flow flow = execute(*stmt.body);
  if (flow != Flow::Next && flow != Flow::Continue) return flow;
  if (sought_) return Flow::Break;
  return !stmt.step || full_expression([&] { return discard(*stmt.step); }) ? Flow::Next : Flow::Failed;
}

Interpreter::Flow Interpreter::execute_switch(const SwitchStmt& stmt) {
  Value value;
  if (!full_expression([&] { return evaluate(*stmt.condition, value); })) return Flow::Failed;
  if (value.object) return stop(stmt.loc, Diag::EvalAddressAsNumber);
  const IntegerFormat format = integer_format(stmt.condition->type);
  const auto found = std::partition_point(stmt.cases.begin(), stmt.cases.end(), [&](const SwitchStmt::Case& range) {
    return format.less(range.high, value.bits);
  });
  sought_ = found != stmt.cases.end() && !format.less(value.bits, found->low) ? found->label : stmt.default_label;
  if (!sought_) return Flow::Next;
  const Flow flow = execute(*stmt.body);
  sought_ = nullptr;
  return flow == Flow::Break ? Flow::Next : flow;
}

bool Interpreter::statement_expression(const StatementsExpr& expr, Value& value) {
  const ScopeMark mark = open_scope();
  const Flow flow = execute_all(expr.block->statements);
  if (flow != Flow::Next) return flow != Flow::Failed && fail(expr.loc, Diag::EvalStatement);
  return (!expr.result || full_expression([&] { return evaluate(*expr.result, value); })) && close_scope(mark);
}

}  // namespace quern::eval
