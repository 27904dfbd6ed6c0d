// Statements.
#include "front/sema/statements.h"

#include "diag/front_diags.h"
#include "diag/warn_diags.h"
#include "front/parse/parser.h"
#include "front/sema/conversions.h"
#include "front/sema/cxx/coroutines.h"
#include "front/sema/expressions.h"
#include "front/warn/extensions.h"

namespace quern {

namespace {

// The scope of a selection or iteration statement, which C89 does not have.
class [[nodiscard]] StatementScope {
 public:
  explicit StatementScope(Sema& s) {
    if (s.cxx || s.language.year >= 1999) scope_.emplace(s, ScopeKind::Block);
  }

 private:
  std::optional<OpenScope> scope_;
};

}  // namespace

// The statements from `first` on, as one.
Stmt* Parser::gather(u32 first, SourceLoc where) {
  const bool is_single = s.statements.size() == first + 1 && s.statements.back()->kind != StmtKind::Declare;
  return is_single ? s.statements.pop_back() : finish_block(s, first, where, where);
}

BlockStmt* Parser::parse_block(bool shares_names) {
  const OpenScope scope(s, ScopeKind::Block);
  scope->shares_names_with_parent = shares_names;
  const u32 first = s.statements.size();
  const SourceLoc start = advance();
  parse_block_items();
  BlockStmt* block = finish_block(s, first, start, loc());
  expect(TokenKind::RBrace);
  return block;
}

void Parser::parse_block_items(Expr** last_expression) {
  is_recovering_ = false;
  const u32 first_label = s.function->block_labels.size();
  while (is(TokenKind::KwLabel)) {
    note_keyword(s, *at_);
    advance();
    do {
      const SourceLoc where = loc();
      if (Name* name = expect_identifier()) declare_block_label(s, name, where);
    } while (accept(TokenKind::Comma));
    end_statement();
  }
  bool has_statement = false;
  while (!is(TokenKind::RBrace) && !is(TokenKind::Eof)) {
    if (const u32 count = s.statements.size(); parse_labels()) {
      if (s.is_pedantic && s.statements.size() != count) {
        if (is(TokenKind::RBrace)) note_feature(s, loc(), "a label at the end of a block", 2023, 2023);
        if (!s.cxx && !is(TokenKind::KwAttribute) && starts_declaration())
          note_feature(s, loc(), "a label on a declaration", 2023);
      }
      continue;
    }
    const ScopedValue extension(s.is_extension, s.is_extension);
    while (is(TokenKind::KwExtension) &&
           (peek().is(TokenKind::KwExtension) || peek().is(TokenKind::KwUsing) || starts_specifiers(peek()))) {
      s.is_extension = true;
      advance();
    }
    const bool is_declaration = starts_declaration();
    if (s.is_pedantic && std::exchange(has_statement, !is_declaration) && is_declaration && !s.cxx &&
        s.language.year < 1999 && !is(TokenKind::KwAttribute)) {
      s.report(loc(), Diag::LateDeclarationInC90);
    }
    if (is_declaration) {
      parse_declaration();
      if (last_expression) *last_expression = nullptr;
    } else if (last_expression && !starts_keyword_statement()) {
      // The last one is the value of a statement expression, so it is not discarded.
      Expr* expr = parse_expression();
      end_statement();
      // Empty statements after it do not count: a macro may bring a semicolon of its own.
      while (is(TokenKind::Semicolon)) advance();
      *last_expression = is(TokenKind::RBrace) ? expr : nullptr;
      if (!*last_expression) s.statements.push_back(build_expression_statement(s, expr));
    } else {
      s.statements.push_back(parse_statement());
    }
  }
  if (s.function->block_labels.size() != first_label) forget_block_labels(s, first_label);
}

// Adds any labels to the open block, and passes standard attributes. Returns whether there were any.
bool Parser::parse_labels() {
  for (bool found = false;; found = true) {
    if (is(TokenKind::Identifier) && peek().is(TokenKind::Colon)) {
      Name* name = at_->name;
      s.statements.push_back(build_label(s, name, advance()));
      advance();
      Attributes attributes = leading_attributes_end_ + 2 == stream_.position(at_) ? leading_attributes_ : Attributes();
      while (is(TokenKind::KwAttribute)) parse_attribute_list(attributes);
      // A jump from the label to itself counts as a use.
      if (attributes.has(Attr::Unused)) s.function->jumps.push_back({name->label, s.function->region, loc()});
    } else if (is(TokenKind::KwCase) || is(TokenKind::KwDefault)) {
      const bool is_case = is(TokenKind::KwCase);
      const SourceLoc where = advance();
      Expr* low = is_case ? parse_conditional() : nullptr;
      Expr* high = is_case && accept(TokenKind::Ellipsis) ? parse_conditional() : nullptr;
      s.statements.push_back(build_case(s, low, high, where));
      expect(TokenKind::Colon);
    } else if (is(TokenKind::LBracket) && starts_attribute()) {
      if (leading_attributes_end_ != stream_.position(at_)) leading_attributes_ = {};
      parse_attribute_list(leading_attributes_);
      leading_attributes_end_ = stream_.position(at_);
    } else {
      return found;
    }
  }
}

bool Parser::starts_keyword_statement() const {
  switch (kind()) {
  case TokenKind::LBrace:
  case TokenKind::Semicolon:
  case TokenKind::KwIf:
  case TokenKind::KwSwitch:
  case TokenKind::KwWhile:
  case TokenKind::KwDo:
  case TokenKind::KwFor:
  case TokenKind::KwGoto:
  case TokenKind::KwBreak:
  case TokenKind::KwContinue:
  case TokenKind::KwReturn:
  case TokenKind::KwCoReturn:
  case TokenKind::KwAsm:
  case TokenKind::KwTry: return true;
  default: return false;
  }
}

Stmt* Parser::parse_statement() {
  s.check_stack(loc());
  Stmt* statement = nullptr;
  switch (kind()) {
  case TokenKind::LBrace: return parse_block();
  case TokenKind::KwIf: return parse_if();
  case TokenKind::KwSwitch: return parse_switch();
  case TokenKind::KwWhile: return parse_while();
  case TokenKind::KwFor: return parse_for();
  case TokenKind::KwTry: return parse_try();
  case TokenKind::KwDo: statement = parse_do(); break;
  case TokenKind::KwGoto: statement = parse_goto(); break;
  case TokenKind::KwCoReturn:
  case TokenKind::KwReturn: statement = parse_return(); break;
  case TokenKind::KwAsm: statement = parse_asm_statement(); break;
  case TokenKind::KwBreak: statement = build_break(s, StmtKind::Break, advance()); break;
  case TokenKind::KwContinue: statement = build_break(s, StmtKind::Continue, advance()); break;
  case TokenKind::KwAttribute: {
    Attributes ignored;
    parse_attributes(ignored);
    [[fallthrough]];
  }
  case TokenKind::Semicolon: statement = s.make_stmt<Stmt>(StmtKind::Empty, loc()); break;
  default: statement = build_expression_statement(s, parse_expression());
  }
  end_statement();
  return statement;
}

// The body of a selection or iteration statement, which is a block of its own.
Stmt* Parser::parse_substatement() {
  if (is(TokenKind::LBrace)) return parse_block(s.cxx);
  const OpenScope scope(s, ScopeKind::Block);
  scope->shares_names_with_parent = s.cxx;
  const u32 first = s.statements.size();
  const SourceLoc where = loc();
  parse_labels();
  s.cxx&& starts_declaration() ? parse_declaration() : void(s.statements.push_back(parse_statement()));
  return gather(first, where);
}

Stmt* Parser::parse_loop_body() {
  const ScopedValue can_break(s.function->can_break, true);
  const ScopedValue can_continue(s.function->can_continue, true);
  return parse_substatement();
}

Expr* Parser::parse_parenthesized_condition() {
  if (!expect(TokenKind::LParen)) return s.make_error(loc());
  Expr* condition = s.cxx ? parse_cxx_condition() : parse_expression();
  expect_closing(TokenKind::RParen);
  return condition;
}

// A chain of `else if` is read in a loop, however long it is.
Stmt* Parser::parse_if() {
  const StatementScope scope(s);
  Stmt* whole = nullptr;
  for (Stmt** link = &whole;;) {
    if (s.cxx && starts_cxx_selection()) {
      *link = parse_cxx_if();
      return whole;
    }
    const SourceLoc where = advance();
    Expr* condition = finish_condition(s, parse_parenthesized_condition());
    auto* statement = s.make_stmt<IfStmt>(StmtKind::If, where, condition, parse_substatement(), nullptr);
    *link = statement;
    link = &statement->otherwise;
    if (!accept(TokenKind::KwElse)) return whole;
    if (is(TokenKind::KwIf)) continue;
    *link = parse_substatement();
    return whole;
  }
}

Stmt* Parser::parse_switch() {
  const StatementScope scope(s);
  const SourceLoc where = advance();
  const u32 first = s.statements.size();
  SwitchState state;
  expect(TokenKind::LParen);
  if (s.cxx) parse_init_statement();
  begin_switch(s, state, s.cxx ? parse_cxx_condition() : parse_expression());
  expect_closing(TokenKind::RParen);
  const ScopedValue current(s.function->current_switch, &state);
  const ScopedValue can_break(s.function->can_break, true);
  s.statements.push_back(finish_switch(s, state, parse_substatement(), where));
  return gather(first, where);
}

Stmt* Parser::parse_while() {
  const StatementScope scope(s);
  const SourceLoc where = advance();
  const u32 first = s.statements.size();
  Expr* condition = finish_condition(s, parse_parenthesized_condition());
  Variable* declared = take_condition_variable(first);
  return s.make_stmt<LoopStmt>(StmtKind::Loop, where, declared, condition, nullptr, parse_loop_body(), true);
}

Stmt* Parser::parse_do() {
  const StatementScope scope(s);
  const SourceLoc where = advance();
  Stmt* body = parse_loop_body();
  Expr* condition =
      expect(TokenKind::KwWhile) ? finish_condition(s, parse_parenthesized_condition()) : s.make_error(where);
  return s.make_stmt<LoopStmt>(StmtKind::Loop, where, nullptr, condition, nullptr, body, false);
}

Stmt* Parser::parse_for() {
  const OpenScope scope(s, ScopeKind::Block);
  const u32 first = s.statements.size();
  const SourceLoc where = advance();
  expect(TokenKind::LParen);
  while (is(TokenKind::KwExtension) && starts_specifiers(peek())) advance();
  if (s.cxx && starts_range_for()) return parse_range_for(first, where);
  if (starts_declaration() || starts_attribute()) {
    parse_declaration();
    if (!s.cxx) check_for_declaration(s, *scope.get(), where);
  } else {
    if (!is(TokenKind::Semicolon)) s.statements.push_back(build_expression_statement(s, parse_expression()));
    expect(TokenKind::Semicolon);
  }
  const u32 after_init = s.statements.size();
  Expr* condition =
      is(TokenKind::Semicolon) ? nullptr : finish_condition(s, s.cxx ? parse_cxx_condition() : parse_expression());
  Variable* declared = take_condition_variable(after_init);
  expect(TokenKind::Semicolon);
  Expr* step = is(TokenKind::RParen) ? nullptr : finish_full_expression(s, discard(s, parse_expression()));
  expect_closing(TokenKind::RParen);
  s.statements.push_back(
      s.make_stmt<LoopStmt>(StmtKind::Loop, where, declared, condition, step, parse_loop_body(), true));
  return gather(first, where);
}

Stmt* Parser::parse_goto() {
  const SourceLoc where = advance();
  if (accept(TokenKind::Star)) return build_computed_goto(s, parse_expression(), where);
  const SourceLoc label_loc = loc();
  Name* name = expect_identifier();
  return name ? build_goto(s, name, label_loc) : s.make_stmt<Stmt>(StmtKind::Empty, where);
}

Stmt* Parser::parse_return() {
  const auto build = is(TokenKind::KwCoReturn) ? build_co_return : build_return;
  const SourceLoc where = advance();
  if (is(TokenKind::Semicolon)) return build(s, nullptr, where);
  return build(s, s.cxx && is(TokenKind::LBrace) ? parse_braces() : parse_expression(), where);
}

// At the `{` after `(`.
Expr* Parser::parse_statement_expression(SourceLoc where) {
  if (!s.function) {
    skip_group();
    return s.error(where, Diag::StatementExpressionOutsideFunction);
  }
  s.report(where, Diag::StatementExpressionExtension);
  const OpenScope scope(s, ScopeKind::Block);
  const ScopedValue outer_cleanups(s.needs_cleanups, false);
  open_region(s, Region::Kind::StatementExpr, nullptr, where);
  const u32 first = s.statements.size();
  const SourceLoc start = advance();
  Expr* last = nullptr;
  parse_block_items(&last);
  Expr* result = s.in_template() ? (s.statements.truncate(first), make_opaque(where))
                                 : build_statement_expression(s, first, last, start, loc());
  expect(TokenKind::RBrace);
  return result;
}

}  // namespace quern
