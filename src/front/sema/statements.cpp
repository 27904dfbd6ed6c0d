#include "front/sema/statements.h"

#include "diag/front_diags.h"
#include "front/sema/conversions.h"
#include "front/sema/cxx/expressions.h"
#include "front/sema/cxx/statements.h"
#include "front/sema/expressions.h"
#include "front/sema/templates/templates.h"
#include "front/sema/wide_bit_fields.h"
#include "front/warn/extensions.h"
#include "front/warn/warnings.h"

namespace quern {

namespace {

std::optional<i128> case_value(Sema& s, Expr* expr, QualType condition) {
  if (s.cxx) {
    if (expr->is_dependent() || !condition->is_integer()) return std::nullopt;
    expr = convert_constant(s, expr, condition);
  }
  const std::optional<i128> value = require_integer_constant(s, expr, "a case label");
  if (!value || condition->is_error()) return std::nullopt;
  return integer_format(condition).wrap(*value);
}

void check_cases_are_disjoint(Sema& s, SwitchState& state) {
  const IntegerFormat format = integer_format(state.condition->type);
  const auto is_before = [&](const SwitchStmt::Case& a, const SwitchStmt::Case& b) {
    return a.low != b.low ? format.less(a.low, b.low) : a.label->index < b.label->index;
  };
  if (!std::is_sorted(state.cases.begin(), state.cases.end(), is_before)) {
    std::sort(state.cases.begin(), state.cases.end(), is_before);
  }
  for (u32 i = 1; i < state.cases.size(); ++i) {
    const SwitchStmt::Case &earlier = state.cases[i - 1], &later = state.cases[i];
    if (format.less(earlier.high, later.low)) continue;
    if (s.report(later.label->loc, Diag::DuplicateCase, to_decimal(later.low, format.is_signed))) {
      s.report(earlier.label->loc, Diag::NotePreviousDefinition);
    }
  }
}

bool allows_only_memory(std::string_view constraint) {
  return constraint.find_first_of("moV<>") != std::string_view::npos &&
         constraint.find_first_not_of("moV<>=+&%,") == std::string_view::npos;
}

void check_asm_output(Sema& s, AsmStmt::Operand& operand) {
  if (!operand.constraint.starts_with('=') && !operand.constraint.starts_with('+')) {
    s.report(operand.expr->loc, Diag::AsmOutputLacksEquals, operand.constraint);
  }
  // gcc looks through a cast that changes nothing but the signedness.
  while (operand.expr->kind == ExprKind::Convert && !operand.expr->is_glvalue() &&
         operand.expr->as<ConvertExpr>().operand->type->size == operand.expr->type->size) {
    operand.expr = operand.expr->as<ConvertExpr>().operand;
  }
  if (operand.expr->is_error()) return;
  if (!operand.expr->is_lvalue() || !operand.expr->type->is_array()) {
    require_modifiable(s, operand.expr, "write an asm output to", operand.expr->loc);
  }
  if (allows_only_memory(operand.constraint)) take_address(s, operand.expr, operand.expr->loc);
}

void check_asm_input(Sema& s, AsmStmt::Operand& operand) {
  Expr*& expr = operand.expr;
  if (operand.constraint.find_first_of("=+") != std::string_view::npos) {
    s.report(expr->loc, Diag::AsmInputHasEquals, operand.constraint);
  }
  if (allows_only_memory(operand.constraint)) {
    expr = materialize(s, expr);
    take_address(s, expr, expr->loc);
    return;
  }
  expr = rvalue(s, expr);
  if (expr->type->is_void()) s.report(expr->loc, Diag::VoidValueUsed);
  if (!expr->type->is_integer()) return;
  if (const std::optional<i128> value = fold_integer(s, expr)) expr = s.make_integer(expr->type, *value, expr->loc);
}

}  // namespace

BlockStmt* finish_block(Sema& s, u32 first, SourceLoc loc, SourceLoc end) {
  const std::span<Stmt*> statements = s.nodes.copy(std::span(s.statements).subspan(first));
  s.statements.truncate(first);
  return s.make_stmt<BlockStmt>(StmtKind::Block, loc, statements, end);
}

void declare_pending_bounds(Sema& s, u32 first) {
  if (s.function) {
    for (Variable* bound : std::span(s.pending_bounds).subspan(first)) {
      s.statements.push_back(s.make_stmt<DeclareStmt>(StmtKind::Declare, bound->loc, bound));
    }
  }
  s.pending_bounds.truncate(first);
}

Stmt* build_expression_statement(Sema& s, Expr* expr) {
  if (expr->kind == ExprKind::Assign) note_assignment_statement(expr->as<BinaryExpr>());
  if (expr->kind == ExprKind::Call && expr->as<CallExpr>().callee->kind == ExprKind::Function) {
    const Function& callee = *expr->as<CallExpr>().callee->as<FunctionExpr>().function;
    const Record* record = expr->is_glvalue() ? nullptr : expr->type.record();
    const bool is_wanted = callee.has(Attr::NoDiscard) || (record && record->has(Attr::NoDiscard));
    if (is_wanted && !expr->type->is_void()) s.report(expr->loc, Diag::ResultIgnored, callee);
  }
  return s.make_stmt<ExprStmt>(StmtKind::Expr, expr->loc, finish_full_expression(s, discard(s, expr)));
}

Expr* finish_condition(Sema& s, Expr* expr) { return finish_full_expression(s, convert_to_condition(s, expr)); }

Stmt* build_return(Sema& s, Expr* value, SourceLoc loc) {
  if (s.cxx) return s.make_stmt<ExprStmt>(StmtKind::Return, loc, check_returned_value(s, value, loc));
  const Function& function = *s.function->function;
  const QualType result = function.signature().result;
  s.function->has_return = true;
  if (!value) {
    if (!result->is_void() && s.language.c_at_least(1999)) s.report(loc, Diag::ReturnWithoutValue, function, result);
  } else if (result->is_void()) {
    if (!value->type->is_void())
      s.report(loc, Diag::ReturnWithValue, function, value->type);
    else
      note_extension(s, loc, "returning a void expression");
    value = s.make_convert(Conversion::ToVoid, discard(s, value), result);
  } else {
    value = convert_implicitly(s, value, result, {Purpose::Kind::Return});
  }
  return s.make_stmt<ExprStmt>(StmtKind::Return, loc, value);
}

Stmt* build_break(Sema& s, StmtKind kind, SourceLoc loc) {
  if (kind == StmtKind::Break && !s.function->can_break) s.report(loc, Diag::BreakOutsideLoop);
  if (kind == StmtKind::Continue && !s.function->can_continue) s.report(loc, Diag::ContinueOutsideLoop);
  return s.make_stmt<Stmt>(kind, loc);
}

Expr* build_statement_expression(Sema& s, u32 first, Expr* last, SourceLoc loc, SourceLoc end) {
  if (last && last->is_dependent()) {
    s.statements.truncate(first);
    return make_dependent(s, dependent_node(Form::Opaque, loc));
  }
  Expr* result = nullptr;
  if (last && !last->type->is_void()) {
    result = s.cxx && last->type->is_record() ? convert_implicitly(s, last, last->type.unqualified()) : rvalue(s, last);
    result = finish_full_expression(s, result);
  }
  if (last && !result) s.statements.push_back(build_expression_statement(s, last));
  BlockStmt* block = finish_block(s, first, loc, end);
  if (result && result->is_error()) return result;
  const QualType type = result ? result->type : s.types.void_type();
  Expr* whole = s.make_expr<StatementsExpr>(ExprKind::Statements, Category::PRValue, type, loc, block, result);
  return result ? keep_narrow(s, whole, result) : whole;
}

void check_for_declaration(Sema& s, const Scope& scope, SourceLoc loc) {
  if (!s.language.c_at_least(1999)) s.report(loc, Diag::ForDeclarationInC89);
  if (s.language.c_at_least(2023)) return;
  for (const Binding* binding = scope.newest; binding; binding = binding->previous_in_scope) {
    const Decl& decl = *binding->decl;
    if (decl.is_implicit || (decl.is<Variable>() && decl.as<Variable>().is_automatic())) continue;
    s.report(decl.loc, Diag::ForDeclarationNotAutomatic, decl);
  }
}

void begin_switch(Sema& s, SwitchState& state, Expr* condition) {
  if (!condition->is_dependent()) {
    condition = promote(s, s.cxx ? convert_to_integer(s, condition) : condition);
    if (!condition->type->is_integer()) condition = s.error(condition->loc, Diag::SwitchNotInteger, condition->type);
  }
  state.condition = finish_full_expression(s, condition);
  state.region = s.function->region;
}

Stmt* build_case(Sema& s, Expr* low, Expr* high, SourceLoc loc) {
  Label& label = make_label(s, nullptr, loc);
  label.is_defined = true;
  label.may_be_fallen_into = std::exchange(s.function->expects_fallthrough, false);
  if (high) note_extension(s, loc, "a range of cases");
  Stmt* statement = s.make_stmt<LabelStmt>(StmtKind::Label, loc, &label);
  SwitchState* state = s.function->current_switch;
  if (!state) {
    s.report(loc, Diag::CaseOutsideSwitch, low ? "case" : "default");
    return statement;
  }
  check_jump(s, state->region, label.region, loc);
  if (!low) {
    const Label* earlier = std::exchange(state->default_label, &label);
    if (earlier && s.report(loc, Diag::DuplicateDefault)) s.report(earlier->loc, Diag::NotePreviousDefinition);
    return statement;
  }
  const QualType type = state->condition->type;
  const std::optional<i128> first = case_value(s, low, type), last = high ? case_value(s, high, type) : first;
  if (!first || !last) return statement;
  if (integer_format(type).less(*last, *first)) {
    s.report(loc, Diag::EmptyCaseRange);
  } else {
    state->cases.push_back({*first, *last, &label});
  }
  return statement;
}

Stmt* finish_switch(Sema& s, SwitchState& state, Stmt* body, SourceLoc loc) {
  if (!state.cases.empty()) check_cases_are_disjoint(s, state);
  return s.make_stmt<SwitchStmt>(StmtKind::Switch, loc, state.condition, body, s.nodes.copy(state.cases),
                                 state.default_label);
}

void check_asm(Sema& s, AsmStmt& statement) {
  if (s.in_template()) return;
  for (AsmStmt::Operand& operand : statement.outputs) check_asm_output(s, operand);
  for (AsmStmt::Operand& operand : statement.inputs) check_asm_input(s, operand);
  for (Label* label : statement.labels) s.function->jumps.push_back({label, s.function->region, statement.loc});
}

}  // namespace quern
