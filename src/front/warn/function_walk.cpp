// One pass over a function's statements, in order, that keeps track of whether each can be reached. It errs towards
// "cannot": a backward jump counts for nothing, and no check that needs a value is applied where control cannot be.
#include "ast/builtins.h"
#include "ast/operands.h"
#include "ast/template_decl.h"
#include "base/limits.h"
#include "front/eval/evaluator.h"
#include "front/warn/checks.h"

namespace quern::warn {
namespace {

// Of operators that are looked through.
constexpr u32 kMaxDepth = 32;
// Of variables that are watched for a read before any write.
constexpr u32 kMaxWatched = 64;

bool has_fatal_destructor(QualType type) {
  const Record* record = type.base_element().record();
  return record && record->destructor && record->destructor->has(Attr::NoReturn);
}

bool is_choice(const Expr& expr) { return expr.kind == ExprKind::Conditional || expr.kind == ExprKind::Logical; }

// Whether folding is worth a try. It never is for a call, whose body that might have to instantiate.
bool looks_constant(const Expr& root) {
  return !any_subexpression(root, [](const Expr& expr) {
    return expr.kind == ExprKind::Call || expr.kind == ExprKind::Construct ||
           (is_conversion(expr, Conversion::Load) && !operand_of(expr).type.is_const());
  });
}

const Variable* named_variable(const Expr& expr) {
  return expr.kind == ExprKind::Variable ? expr.as<VariableExpr>().variable : nullptr;
}

class Walk {
 public:
  enum class Mode : u8 {
    Statements,   // only what costs little
    Expressions,  // every check
    // Reports nothing, and takes whatever might not return not to: a second opinion on reaching the end.
    Doubtful,
  };

  Walk(Sema& s, const Function& function, Mode mode) : s_(s), function_(function), mode_(mode) {}

  // Returns whether the end can be reached.
  bool run() {
    for (const MemberInit& init : function_.member_inits) evaluate(init.value);
    walk(*function_.body);
    return is_reachable_;
  }

 private:
  // Where `break` or `continue` goes.
  struct Target {
    bool is_reached = false;
  };

  bool reports() const { return mode_ != Mode::Doubtful; }
  void walk(const Stmt& stmt);
  void walk_block(const BlockStmt& block);
  void walk_declaration(const Variable& variable);
  void walk_if(const IfStmt& stmt);
  void walk_loop(const LoopStmt& stmt);
  void walk_switch(const SwitchStmt& stmt);
  void walk_label(const Label& label);
  void jump_to(Target* target);
  void evaluate(const Expr* expr);
  std::optional<bool> test(const Expr& condition);
  std::optional<bool> known_truth(const Expr& expr, u32 depth = 0);
  void follow(const Expr& expr, u32 depth);
  void inspect(const Expr& root);
  void unwatch(const Variable* variable);
  void enter_choice();

  Sema& s_;
  const Function& function_;
  const Mode mode_;
  bool is_reachable_ = true;
  Target* break_target_ = nullptr;
  Target* continue_target_ = nullptr;
  bool cases_are_reachable_ = false;
  const Stmt* switch_body_ = nullptr;
  const Stmt* last_action_ = nullptr;  // since the last label
  SourceLoc loop_start_;               // of the innermost loop's body
  std::vector<bool> is_jumped_to_ = std::vector<bool>(function_.label_count);
  // Scalars that no path to here has written.
  SmallVector<const Variable*> unwritten_;
};

std::optional<bool> Walk::known_truth(const Expr& expr, u32 depth) {
  if (expr.kind == ExprKind::Integer) return expr.as<IntegerExpr>().value() != 0;
  if (depth == kMaxDepth) return std::nullopt;
  if (expr.kind == ExprKind::Logical) {
    const bool decisive = expr.op == Operator::LogicalOr;
    const std::optional<bool> left = known_truth(*expr.as<BinaryExpr>().left, depth + 1);
    if (left == decisive) return left;
    const std::optional<bool> right = known_truth(*expr.as<BinaryExpr>().right, depth + 1);
    return left || right == decisive ? right : std::nullopt;
  }
  if (expr.kind == ExprKind::Unary && expr.op == Operator::LogicalNot) {
    const std::optional<bool> inner = known_truth(operand_of(expr), depth + 1);
    return inner ? std::optional(!*inner) : std::nullopt;
  }
  if (expr.kind == ExprKind::Comma) return known_truth(*expr.as<BinaryExpr>().right, depth + 1);
  if (expr.kind == ExprKind::FullExpression || is_conversion(expr, Conversion::ToBool) ||
      (is_conversion(expr, Conversion::Arithmetic) && operand_of(expr).type->is_integer() &&
       expr.type->size >= operand_of(expr).type->size)) {
    return known_truth(operand_of(expr), depth + 1);
  }
  if (expr.kind == ExprKind::Builtin && expr.as<BuiltinExpr>().builtin == Builtin::Expect) {
    return known_truth(*expr.as<BuiltinExpr>().args[0], depth + 1);
  }
  if (is_conversion(expr, Conversion::Decay)) return true;
  const std::optional<i128> value = looks_constant(expr) ? s_.evaluator->fold_integer(expr) : std::nullopt;
  return value ? std::optional(*value != 0) : std::nullopt;
}

// Follows control through the operators that macros like assert() are made of.
void Walk::follow(const Expr& expr, u32 depth) {
  if (never_returns(expr)) is_reachable_ = false;
  if (depth == kMaxDepth) return;
  switch (expr.kind) {
  case ExprKind::Call:
    // Types do not record GNU C's `noreturn` on a pointer to function.
    if (mode_ == Mode::Doubtful && !s_.cxx && expr.type->is_void() &&
        expr.as<CallExpr>().callee->kind != ExprKind::Function) {
      is_reachable_ = false;
    }
    // As in `condition ? void() : Log(fatal).stream() << x`.
    if (mode_ == Mode::Doubtful && any_subexpression(expr, never_returns)) is_reachable_ = false;
    return;
  case ExprKind::Convert:
  case ExprKind::FullExpression: return follow(operand_of(expr), depth + 1);
  case ExprKind::Comma:
    follow(*expr.as<BinaryExpr>().left, depth + 1);
    return follow(*expr.as<BinaryExpr>().right, depth + 1);
  case ExprKind::Logical:
    if (known_truth(*expr.as<BinaryExpr>().left) == (expr.op == Operator::LogicalAnd))
      follow(*expr.as<BinaryExpr>().right, depth + 1);
    return;
  case ExprKind::Conditional: {
    const auto& choice = expr.as<ConditionalExpr>();
    const std::optional<bool> truth = known_truth(*choice.condition);
    const bool before = std::exchange(is_reachable_, is_reachable_ && truth != false);
    follow(*choice.if_true, depth + 1);
    const bool after_true = std::exchange(is_reachable_, before && truth != true);
    follow(*choice.if_false, depth + 1);
    is_reachable_ |= after_true;
    return;
  }
  case ExprKind::Statements:
    walk_block(*expr.as<StatementsExpr>().block);
    return evaluate(expr.as<StatementsExpr>().result);
  default: return;
  }
}

void Walk::unwatch(const Variable* variable) {
  const auto* found = std::find(unwritten_.begin(), unwritten_.end(), variable);
  if (found != unwritten_.end()) unwritten_.erase(found - unwritten_.begin());
}

// Past a choice in a loop, this may be a later iteration, and a later statement may have written what is read.
void Walk::enter_choice() {
  while (loop_start_ && !unwritten_.empty() && !s_.sources.is_before(loop_start_, unwritten_[0]->loc))
    unwritten_.erase(0);
}

// The order within one expression is not followed: any mention of a variable that is not a read counts as coming first.
void Walk::inspect(const Expr& root) {
  SmallVector<const Expr*> reads;
  // Default arguments can make a tree of any size, which lowering then refuses.
  u32 budget = limits::kFunctionInstructions;
  for (ExprStack stack{&root}; !stack.empty() && --budget != 0;) {
    const Expr& expr = *stack.pop_back();
    check_node(s_, expr);
    if (is_choice(expr)) enter_choice();
    switch (expr.kind) {
    case ExprKind::Variable: unwatch(named_variable(expr)); continue;
    case ExprKind::Statements: unwritten_.clear(); continue;
    case ExprKind::Convert:
      if (is_conversion(expr, Conversion::ToVoid) && named_variable(as_written(operand_of(expr)))) continue;
      if (!is_conversion(expr, Conversion::Load) || !named_variable(operand_of(expr))) break;
      if (!unwritten_.empty()) reads.push_back(&operand_of(expr));
      continue;
    case ExprKind::Update:
      if (!named_variable(*expr.as<BinaryExpr>().left)) break;
      reads.push_back(expr.as<BinaryExpr>().left);
      stack.push_back(expr.as<BinaryExpr>().right);
      continue;
    case ExprKind::Logical:
      if (known_truth(*expr.as<BinaryExpr>().left, kMaxDepth - 4) != (expr.op == Operator::LogicalOr)) break;
      stack.push_back(expr.as<BinaryExpr>().left);
      continue;
    case ExprKind::Conditional: {
      const auto& choice = expr.as<ConditionalExpr>();
      const std::optional<bool> truth = known_truth(*choice.condition);
      if (!truth) break;
      stack.push_back(choice.condition);
      stack.push_back(*truth ? choice.if_true : choice.if_false);
      continue;
    }
    default: break;
    }
    push_operands(expr, stack);
  }
  for (const Expr* read : reads) {
    const Variable* variable = named_variable(*read);
    if (!contains(unwritten_, variable)) continue;
    s_.report(read->loc, Diag::WarnUninitialized, variable->name);
    unwatch(variable);
  }
}

void Walk::evaluate(const Expr* expr) {
  if (!expr) return;
  if (mode_ == Mode::Expressions && is_reachable_) inspect(*expr);
  if (mode_ == Mode::Doubtful && any_subexpression(*expr, never_returns) && !any_subexpression(*expr, is_choice))
    is_reachable_ = false;
  follow(*expr, 0);
}

std::optional<bool> Walk::test(const Expr& condition) {
  if (mode_ == Mode::Expressions) check_condition(s_, condition);
  evaluate(&condition);
  return known_truth(condition);
}

void Walk::jump_to(Target* target) {
  if (target) target->is_reached |= is_reachable_;
  is_reachable_ = false;
}

void Walk::walk(const Stmt& stmt) {
  s_.check_stack(stmt.loc);
  if (stmt.kind == StmtKind::Expr) last_action_ = &stmt;
  switch (stmt.kind) {
  case StmtKind::Empty: return;
  case StmtKind::Expr:
    if (mode_ == Mode::Expressions && is_reachable_) check_discarded(s_, *stmt.as<ExprStmt>().expr);
    return evaluate(stmt.as<ExprStmt>().expr);
  case StmtKind::Declare: return walk_declaration(*stmt.as<DeclareStmt>().variable);
  case StmtKind::Block: return walk_block(stmt.as<BlockStmt>());
  case StmtKind::If: return walk_if(stmt.as<IfStmt>());
  case StmtKind::Loop: return walk_loop(stmt.as<LoopStmt>());
  case StmtKind::Switch: return walk_switch(stmt.as<SwitchStmt>());
  case StmtKind::Label: return walk_label(*stmt.as<LabelStmt>().label);
  case StmtKind::Goto:
    if (is_reachable_) is_jumped_to_[stmt.as<LabelStmt>().label->index] = true;
    return jump_to(nullptr);
  case StmtKind::Break: return jump_to(break_target_);
  case StmtKind::Continue: return jump_to(continue_target_);
  case StmtKind::Return:
    if (reports() && is_reachable_ && stmt.as<ExprStmt>().expr) check_result(s_, function_, *stmt.as<ExprStmt>().expr);
    [[fallthrough]];
  case StmtKind::ComputedGoto: evaluate(stmt.as<ExprStmt>().expr); return jump_to(nullptr);
  case StmtKind::Asm: return unwritten_.clear();
  case StmtKind::Try: {
    // Whether the body can throw is not worked out, so a handler is checked but leads nowhere.
    const bool before = is_reachable_;
    walk(*stmt.as<TryStmt>().body);
    for (const TryStmt::Handler& handler : stmt.as<TryStmt>().handlers) {
      const ScopedValue reachable(is_reachable_, before && reports());
      walk(*handler.body);
    }
    return;
  }
  }
}

void Walk::walk_block(const BlockStmt& block) {
  bool ends_fatally = false;
  for (Stmt* const& stmt : block.statements) {
    // As with gcc, cases in an inner block may share code as they like.
    if (&block == switch_body_ && stmt->kind == StmtKind::Label && !stmt->as<LabelStmt>().label->name) {
      if (reports() && is_reachable_ && last_action_)
        check_fallthrough(s_, *last_action_, block.statements.subspan(&stmt - block.statements.data()));
    }
    ends_fatally |= stmt->kind == StmtKind::Declare && has_fatal_destructor(stmt->as<DeclareStmt>().variable->type);
    walk(*stmt);
  }
  if (ends_fatally) is_reachable_ = false;
}

void Walk::walk_declaration(const Variable& variable) {
  if (reports()) check_unused(s_, variable);
  if (!variable.is_automatic()) return;
  const QualType type = variable.type;
  // `int x = x` is the usual way to say that it needs no value.
  const bool is_excused = variable.initializer && named_variable(as_written(*variable.initializer)) == &variable;
  if (mode_ == Mode::Expressions && variable.name && !is_excused && !type.qualifiers() &&
      (type->is_real() || type->is_pointer()) && variable.attr_values->asm_label.empty()) {
    if (unwritten_.size() == kMaxWatched) unwritten_.erase(0);
    unwritten_.push_back(&variable);
  }
  if (!variable.initializer) return;
  evaluate(variable.initializer);
  unwatch(&variable);
}

void Walk::walk_if(const IfStmt& stmt) {
  bool falls_out = false;
  const Stmt* next = &stmt;
  for (; next && next->kind == StmtKind::If; next = next->as<IfStmt>().otherwise) {
    const std::optional<bool> truth = test(*next->as<IfStmt>().condition);
    const bool before = std::exchange(is_reachable_, is_reachable_ && truth != false);
    enter_choice();
    walk(*next->as<IfStmt>().then);
    falls_out |= std::exchange(is_reachable_, before && truth != true);
  }
  if (next) walk(*next);
  last_action_ = &stmt;
  is_reachable_ |= falls_out;
}

void Walk::walk_loop(const LoopStmt& stmt) {
  Target exit;
  Target again;
  const ScopedValue breaks(break_target_, &exit);
  const ScopedValue continues(continue_target_, &again);
  const auto apply_condition = [&] {
    if (stmt.condition_variable) evaluate(stmt.condition_variable->initializer);
    const std::optional<bool> truth = stmt.condition ? test(*stmt.condition) : true;
    exit.is_reached |= is_reachable_ && truth != true;
    is_reachable_ &= truth != false;
  };
  enter_choice();
  const ScopedValue start(loop_start_, stmt.body->loc);
  if (stmt.tests_first) apply_condition();
  walk(*stmt.body);
  is_reachable_ |= again.is_reached;
  evaluate(stmt.step);
  if (!stmt.tests_first) apply_condition();
  is_reachable_ = exit.is_reached;
}

void Walk::walk_switch(const SwitchStmt& stmt) {
  evaluate(stmt.condition);
  enter_choice();
  if (reports()) check_before_first_case(s_, stmt);
  const Enumerator* missing = stmt.default_label ? nullptr : first_missing_case(stmt);
  const bool is_constant = looks_constant(*stmt.condition);
  if (missing && reports() && !is_constant) s_.report(stmt.loc, Diag::WarnEnumeratorMissed, missing->name);
  const bool is_complete =
      stmt.default_label || (switched_enumeration(stmt) && !missing) || as_written(*stmt.condition).type->is_bool();

  // Which case a constant chooses is not worked out.
  Target exit{is_reachable_ && !is_complete && !is_constant};
  const ScopedValue breaks(break_target_, &exit);
  const ScopedValue<const Stmt*> body(switch_body_, stmt.body);
  const ScopedValue cases(cases_are_reachable_, is_reachable_ && !is_constant);
  is_reachable_ = false;
  walk(*stmt.body);
  is_reachable_ |= exit.is_reached;
}

void Walk::walk_label(const Label& label) {
  is_reachable_ |= label.name ? is_jumped_to_[label.index] : cases_are_reachable_;
  if (label.name || loop_start_) unwritten_.clear();
  last_action_ = nullptr;
}

// What is right for one instance of a template may look wrong in another.
bool is_instantiated(const Function& function) {
  for (const Decl* decl = &function; !decl->is<Namespace>(); decl = decl->parent) {
    const Instance* instance = template_instance(*decl);
    if (instance && instance->kind != InstanceKind::ExplicitSpecialization) return true;
  }
  return false;
}

void check_function(Sema& s, const Function& function) {
  const auto is_on = [&](const DiagInfo& diag) { return s.diags.is_enabled(diag, function.loc); };
  const QualType result = function.signature().result;
  const DiagInfo& no_return = s.cxx ? Diag::WarnNoReturnCxx : Diag::WarnNoReturn;
  const bool must_return = !result->is_void() && function.name->text() != "main" && is_on(no_return);
  const bool checks_expressions = is_on(Diag::WarnUninitialized) || is_on(Diag::WarnFormatType) ||
                                  is_on(Diag::WarnFormatNotLiteral) || is_on(sign_compare_warning(s)) ||
                                  is_on(Diag::WarnAssignmentTested) || is_on(Diag::WarnIndexOutOfBounds) ||
                                  is_on(Diag::WarnUnusedValue) || s.has_overflow;
  for (const Variable* param : function.params) check_unused(s, *param);
  const bool may_dangle = (result->is_pointer() || result->is_reference()) && is_on(Diag::WarnReturnsLocal);
  const bool needs_walk = must_return || checks_expressions || may_dangle || is_on(Diag::WarnUnusedVariable) ||
                          is_on(Diag::WarnEnumeratorMissed) || is_on(Diag::WarnVariableOnlySet) ||
                          is_on(Diag::WarnFallsThrough);
  if (is_on(Diag::WarnUnreachable)) check_unreachable_code(s, *function.body);
  if (!needs_walk) return;
  const bool reaches_end =
      Walk(s, function, checks_expressions ? Walk::Mode::Expressions : Walk::Mode::Statements).run();
  if (must_return && reaches_end && Walk(s, function, Walk::Mode::Doubtful).run()) {
    const Stmt& body = *function.body;
    s.report(body.kind == StmtKind::Block ? body.as<BlockStmt>().end : function.loc, no_return, function);
  }
}

}  // namespace

bool never_returns(const Expr& expr) {
  switch (expr.kind) {
  case ExprKind::Throw: return true;
  case ExprKind::Temporary: return has_fatal_destructor(expr.type);
  case ExprKind::Construct: return expr.as<ConstructExpr>().constructor->has(Attr::NoReturn);
  case ExprKind::Builtin: {
    const Builtin builtin = expr.as<BuiltinExpr>().builtin;
    return builtin == Builtin::Unreachable || builtin == Builtin::Trap || builtin == Builtin::LongJump;
  }
  case ExprKind::Call: {
    const Expr& callee = *expr.as<CallExpr>().callee;
    return callee.kind == ExprKind::Function && callee.as<FunctionExpr>().function->has(Attr::NoReturn);
  }
  default: return false;
  }
}

bool is_examined(const Sema& s, const Function& function) {
  return !s.diags.options().no_warnings && !s.diags.has_true_errors() && !function.is_templated &&
         !function.is_implicit && !function.is_defaulted && !is_instantiated(function) &&
         !s.sources.is_system_header(function.loc);
}

}  // namespace quern::warn

void quern::warn_about_function(Sema& s, const Function& function) {
  if (warn::is_examined(s, function)) warn::check_function(s, function);
}
