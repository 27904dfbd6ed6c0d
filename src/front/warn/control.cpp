// Code that cannot run, and cases that are entered from above.
#include "ast/operands.h"
#include "front/warn/checks.h"

namespace quern::warn {
namespace {

// How far before a case its comment may start.
constexpr u32 kCommentReach = 400;

// Unlike the walk that the other warnings use, this errs towards "can be reached".
class DeadCodeFinder {
 public:
  explicit DeadCodeFinder(Sema& s) : s_(s) {}

  // Returns whether control may come out at the end. Constant conditions are taken to be configuration.
  bool completes(const Stmt& stmt) {
    s_.check_stack(stmt.loc);
    switch (stmt.kind) {
    case StmtKind::Expr: return stmt.loc.in_macro() || !never_returns(as_written(*stmt.as<ExprStmt>().expr));
    case StmtKind::Block: return block_completes(stmt.as<BlockStmt>());
    case StmtKind::If: {
      bool any = false;
      const Stmt* next = &stmt;
      for (; next && next->kind == StmtKind::If; next = next->as<IfStmt>().otherwise)
        any |= completes(*next->as<IfStmt>().then);
      return !next || completes(*next) || any;
    }
    case StmtKind::Loop: {
      const ScopedValue outer(has_break_, false);
      const Expr* condition = stmt.as<LoopStmt>().condition;
      completes(*stmt.as<LoopStmt>().body);
      const Expr* written = condition ? &as_written(*condition) : nullptr;
      const bool is_endless = !written || (written->kind == ExprKind::Integer && !written->loc.in_macro() &&
                                           written->as<IntegerExpr>().value() != 0);
      return !is_endless || has_break_ || has_statement_expression_;
    }
    case StmtKind::Switch: {
      const ScopedValue outer(has_break_, false);
      completes(*stmt.as<SwitchStmt>().body);
      return true;
    }
    case StmtKind::Try:
      completes(*stmt.as<TryStmt>().body);
      for (const TryStmt::Handler& handler : stmt.as<TryStmt>().handlers) completes(*handler.body);
      return true;
    case StmtKind::Break: has_break_ = true; [[fallthrough]];
    case StmtKind::Continue:
    case StmtKind::Goto:
    case StmtKind::ComputedGoto:
    case StmtKind::Return: return stmt.loc.in_macro();
    default: return true;
    }
  }

 private:
  bool block_completes(const BlockStmt& block) {
    bool is_live = true;
    for (const Stmt* stmt : block.statements) {
      const Expr* expr = stmt->kind == StmtKind::Expr      ? stmt->as<ExprStmt>().expr
                         : stmt->kind == StmtKind::Declare ? stmt->as<DeclareStmt>().variable->initializer
                                                           : nullptr;
      has_statement_expression_ |=
          expr && any_subexpression(*expr, [](const Expr& part) { return part.kind == ExprKind::Statements; });
      const u32 labels_before = label_count_;
      label_count_ += stmt->kind == StmtKind::Label;
      const bool goes_on = completes(*stmt);
      const bool is_entered = label_count_ != labels_before;
      // A jump after another, or after a fatal call, is there to reassure the reader.
      const bool is_work =
          stmt->kind >= StmtKind::Expr && stmt->kind <= StmtKind::Switch && stmt->kind != StmtKind::Declare;
      if (!is_live && !is_entered && is_work && goes_on && !stmt->loc.in_macro()) {
        s_.report(stmt->loc, Diag::WarnUnreachable);
        is_live = true;
      }
      is_live = (is_live || is_entered) && goes_on;
    }
    return is_live;
  }

  Sema& s_;
  u32 label_count_ = 0;
  bool has_break_ = false;
  bool has_statement_expression_ = false;  // it may hide a `break`
};

bool says_falls_through(std::string_view text) {
  std::string letters;
  for (const char c : text) {
    if (c != ' ' && c != '\t' && c != '-' && c != '_' && (c | 0x20) != 's') letters += static_cast<char>(c | 0x20);
  }
  return letters.find("fallthr") != std::string::npos;
}

// The text before the label, back to the start of the statement that falls into it, is searched for the words.
bool has_excusing_comment(const Sema& s, SourceLoc previous, SourceLoc label) {
  const u8 level = s.diags.options().fallthrough_level;
  if (level >= 5) return false;
  const SourceSegment& segment = s.sources.segment(label);
  const u32 end = segment.offset_of(label);
  const u32 distance = label.raw - s.sources.expansion_loc(previous).raw;
  const u32 size = std::min(end, distance <= label.raw - segment.start.raw ? distance : kCommentReach);
  const std::string_view text = segment.file->text.substr(end - size, size);
  return level == 1 ? text.find("/*") != text.npos || text.find("//") != text.npos : says_falls_through(text);
}

}  // namespace

void check_unreachable_code(Sema& s, const Stmt& body) { DeadCodeFinder(s).completes(body); }

void check_before_first_case(Sema& s, const SwitchStmt& stmt) {
  if (stmt.body->kind != StmtKind::Block) return;
  for (const Stmt* first : stmt.body->as<BlockStmt>().statements) {
    if (first->kind == StmtKind::Declare || first->kind == StmtKind::Empty) continue;
    const ExprKind kind =
        first->kind == StmtKind::Expr ? as_written(*first->as<ExprStmt>().expr).kind : ExprKind::Error;
    if (!first->loc.in_macro() && (kind == ExprKind::Call || kind == ExprKind::Assign || kind == ExprKind::Update))
      s.report(first->loc, Diag::WarnBeforeFirstCase);
    return;
  }
}

void check_fallthrough(Sema& s, const Stmt& previous, std::span<Stmt* const> rest) {
  const Stmt& label = *rest[0];
  if (label.as<LabelStmt>().label->may_be_fallen_into || label.loc.in_macro() ||
      !s.diags.is_enabled(Diag::WarnFallsThrough, label.loc) ||
      !s.diags.is_enabled(Diag::WarnFallsThrough, previous.loc))
    return;
  if (previous.kind == StmtKind::Expr) {
    const Expr& expr = *previous.as<ExprStmt>().expr;
    if (is_conversion(expr, Conversion::ToVoid) || any_subexpression(expr, never_returns)) return;
  }
  // Nothing is lost by falling into a case that only leaves.
  for (auto next = rest.begin();; ++next) {
    if (next == rest.end()) return;
    if ((*next)->kind == StmtKind::Block) {
      rest = (*next)->as<BlockStmt>().statements;
      if (rest.empty()) return;
      next = rest.begin();
    }
    const Stmt& stmt = **next;
    if (stmt.kind == StmtKind::Return && stmt.as<ExprStmt>().expr &&
        as_written(*stmt.as<ExprStmt>().expr).kind == ExprKind::Call)
      break;
    if (stmt.kind >= StmtKind::Goto && stmt.kind <= StmtKind::Return) return;
    if (stmt.kind != StmtKind::Label && stmt.kind != StmtKind::Empty) break;
  }
  if (!has_excusing_comment(s, previous.loc, label.loc)) s.report(label.loc, Diag::WarnFallsThrough);
}

}  // namespace quern::warn
