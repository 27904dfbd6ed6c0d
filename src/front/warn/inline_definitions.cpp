// An inline definition may not define a static variable that can change, or name anything of internal linkage
// (C17 6.7.4): each unit would have its own.
#include "ast/operands.h"
#include "front/warn/checks.h"

namespace quern {
namespace {

class StaticFinder {
 public:
  StaticFinder(Sema& s, const Function& function) : s_(s), function_(function) {}

  void visit(const Stmt* stmt) {
    for (; stmt && stmt->kind == StmtKind::If; stmt = stmt->as<IfStmt>().otherwise) {
      visit(stmt->as<IfStmt>().condition);
      visit(stmt->as<IfStmt>().then);
    }
    if (!stmt) return;
    s_.check_stack(stmt->loc);
    switch (stmt->kind) {
    case StmtKind::Expr:
    case StmtKind::ComputedGoto:
    case StmtKind::Return: return visit(stmt->as<ExprStmt>().expr);
    case StmtKind::Declare: {
      const Variable& variable = *stmt->as<DeclareStmt>().variable;
      if (variable.is_automatic()) return visit(variable.initializer);
      if (variable.linkage != Linkage::External && !variable.type.base_element().is_const())
        s_.report(variable.loc, Diag::WarnInlineDefinesStatic, variable, function_);
      return;
    }
    case StmtKind::Block:
      for (const Stmt* inner : stmt->as<BlockStmt>().statements) visit(inner);
      return;
    case StmtKind::Loop:
      visit(stmt->as<LoopStmt>().condition);
      visit(stmt->as<LoopStmt>().step);
      return visit(stmt->as<LoopStmt>().body);
    case StmtKind::Switch: visit(stmt->as<SwitchStmt>().condition); return visit(stmt->as<SwitchStmt>().body);
    default: return;
    }
  }

 private:
  void visit(const Expr* root) {
    if (!root) return;
    any_subexpression(*root, [&](const Expr& expr) {
      if (expr.kind == ExprKind::Variable) check(*expr.as<VariableExpr>().variable, expr.loc);
      if (expr.kind == ExprKind::Function) check(*expr.as<FunctionExpr>().function, expr.loc);
      if (expr.kind == ExprKind::Statements) visit(expr.as<StatementsExpr>().block);
      return false;
    });
  }

  template <class Entity>
  void check(const Entity& entity, SourceLoc loc) {
    if (entity.linkage == Linkage::Internal && entity.name && entity.parent == s_.global)
      s_.report(loc, Diag::WarnInlineUsesStatic, entity, function_);
  }

  Sema& s_;
  const Function& function_;
};

}  // namespace

void warn_about_inline_definition(Sema& s, const Function& function) {
  if (function.linkage != Linkage::Internal && warn::is_examined(s, function))
    StaticFinder(s, function).visit(function.body);
}

}  // namespace quern
