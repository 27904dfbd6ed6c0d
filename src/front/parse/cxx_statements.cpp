// What C++ adds to statements.
#include "diag/cxx_diags.h"
#include "front/parse/parser.h"
#include "front/sema/cxx/statements.h"
#include "front/sema/statements.h"

namespace quern {

// An expression, or a declaration, which is added to the open block.
Expr* Parser::parse_cxx_condition() {
  if (!starts_attribute() && !starts_cxx_declaration(true)) return parse_expression();
  DeclSpec spec;
  parse_specifiers(spec, Specifiers::Declaration);
  Declarator declarator(DeclaratorUse::Ordinary);
  declarator.spec = &spec;
  const ScopedValue restored(s.scope, s.scope);
  parse_declarator(declarator);
  parse_attributes(declarator.attributes);
  if (!is(TokenKind::Equal) && !is(TokenKind::LBrace)) report_expected("an initializer");
  if (declarator.is_invalid || is_recovering_) return s.make_error(spec.loc);
  Declaration declaration = describe_declaration(spec, declarator, *s.scope);
  declaration.has_initializer = true;
  Decl* decl = declare_cxx(s, declaration);
  parse_variable_initializer(decl);
  if (!decl || !decl->is<Variable>()) return s.make_error(spec.loc);
  return refer_to_local(s, decl->as<Variable>(), declarator.loc);
}

Variable* Parser::take_condition_variable(u32 first) {
  if (s.statements.size() == first) return nullptr;
  Stmt* declaration = s.statements.back();
  s.statements.truncate(first);
  return declaration->kind == StmtKind::Declare ? declaration->as<DeclareStmt>().variable : nullptr;
}

// At `if`: whether it has anything that C's lacks.
bool Parser::starts_cxx_selection() {
  if (!peek().is(TokenKind::LParen)) return peek().is(TokenKind::KwConstexpr);
  const ScopedValue inside(at_, at_ + 2);
  return find_clause_end()->is(TokenKind::Semicolon) || starts_attribute() || starts_declaration();
}

void Parser::parse_init_statement() {
  if (!find_clause_end()->is(TokenKind::Semicolon)) return;
  starts_attribute() || starts_declaration() ? parse_declaration() : void(s.statements.push_back(parse_statement()));
}

Stmt* Parser::parse_cxx_if() {
  const OpenScope scope(s, ScopeKind::Block);
  const u32 first = s.statements.size();
  const SourceLoc where = advance();
  const bool is_constexpr = accept(TokenKind::KwConstexpr);
  expect(TokenKind::LParen);
  parse_init_statement();
  Expr* condition = parse_cxx_condition();
  expect_closing(TokenKind::RParen);
  const std::optional<bool> known = is_constexpr ? constexpr_condition(s, condition) : std::nullopt;
  if (!is_constexpr) condition = finish_condition(s, condition);
  // Without a value, an instance keeps neither branch.
  const bool drops_both = is_constexpr && !known && !s.in_template();
  Stmt* then = parse_discardable(known == false || drops_both);
  Stmt* otherwise = accept(TokenKind::KwElse) ? parse_discardable(known == true || drops_both) : nullptr;
  Stmt* statement = !is_constexpr   ? s.make_stmt<IfStmt>(StmtKind::If, where, condition, then, otherwise)
                    : known == true ? then
                                    : otherwise;
  if (statement) s.statements.push_back(statement);
  return gather(first, where);
}

Stmt* Parser::parse_discardable(bool is_discarded) {
  if (!is_discarded) return parse_substatement();
  if (is_instantiating_) {
    skip_statement();
  } else {
    const ScopedValue discarded(s.is_discarded, true);
    parse_substatement();
  }
  return nullptr;
}

// After the `(`.
bool Parser::starts_range_for() {
  const Token* end = find_clause_end();
  const ScopedValue second_clause(at_, end + 1);
  return end->is(TokenKind::Colon) || (end->is(TokenKind::Semicolon) && find_clause_end()->is(TokenKind::Colon));
}

// After the `(`, in the loop's scope.
Stmt* Parser::parse_range_for(u32 first, SourceLoc where) {
  parse_init_statement();
  DeclSpec spec;
  parse_specifiers(spec, Specifiers::Declaration);
  Declarator declarator(DeclaratorUse::Ordinary);
  declarator.spec = &spec;
  const ScopedValue restored(s.scope, s.scope);
  const std::span<NamedExpr*> names = starts_binding_names() ? parse_binding_names(declarator)
                                                             : (parse_declarator(declarator), std::span<NamedExpr*>());
  parse_attributes(declarator.attributes);
  Expr* range = !expect(TokenKind::Colon) ? s.make_error(where)
                : is(TokenKind::LBrace)   ? parse_braces()
                                          : parse_expression();
  expect_closing(TokenKind::RParen);
  const RangeLoop loop = begin_range_for(s, range, where);

  {
    const OpenScope scope(s, ScopeKind::Block);
    const u32 first_in_body = s.statements.size();
    const Initializer init{InitStyle::Copy, s.nodes.copy(std::array{loop.element}), declarator.loc};
    if (!declarator.is_invalid) {
      Declaration declaration = describe_declaration(spec, declarator, *scope.get());
      declaration.has_initializer = true;
      if (!names.empty()) {
        finish_structured_binding(s, declare_structured_binding(s, declaration, names), names, init);
      } else if (Decl* decl = declare_cxx(s, declaration); decl && decl->is<Variable>()) {
        finish_cxx_variable(s, decl->as<Variable>(), init);
      }
    }
    s.statements.push_back(parse_loop_body());
    BlockStmt* body = finish_block(s, first_in_body, where, at_[-1].loc);
    if (loop.loop) loop.loop->body = body;
  }
  if (loop.loop) s.statements.push_back(loop.loop);
  return gather(first, where);
}

Stmt* Parser::parse_try() {
  TryStmt& statement = *s.make_stmt<TryStmt>(StmtKind::Try, advance());
  if (!is(TokenKind::LBrace))
    return report_missing(TokenKind::LBrace), s.make_stmt<Stmt>(StmtKind::Empty, statement.loc);
  statement.region = open_region(s, Region::Kind::Try, nullptr, statement.loc);
  statement.body = parse_block();
  s.function->region = statement.region->outer;
  parse_handlers(statement);
  return &statement;
}

void Parser::parse_handlers(TryStmt& statement) {
  if (!s.language.exceptions) s.report(statement.loc, Diag::TryWithoutExceptions);
  SmallVector<TryStmt::Handler, 2> handlers;
  do {
    const SourceLoc where = loc();
    if (!expect(TokenKind::KwCatch) || !expect(TokenKind::LParen)) break;
    if (!handlers.empty() && !handlers.back().caught && !handlers.back().variable && !s.in_template())
      s.report(where, Diag::HandlerAfterCatchAll);
    const OpenScope scope(s, ScopeKind::Block);
    Variable* declared = nullptr;
    if (!accept(TokenKind::Ellipsis)) {
      DeclSpec spec;
      parse_specifiers(spec, Specifiers::TypeName);
      if (!spec.has_type) report_expected("a type");
      Declarator declarator(DeclaratorUse::Parameter);
      parse_declarator(declarator);
      parse_attributes(declarator.attributes);
      declared = &declare_parameter(s, spec, declarator);
      declared->storage = Storage::Automatic;
    }
    expect_closing(TokenKind::RParen);
    if (!is(TokenKind::LBrace)) {
      report_missing(TokenKind::LBrace);
      break;
    }
    TryStmt::Handler handler = begin_handler(s, declared, where);
    handler.body = parse_block(true);
    handlers.push_back(handler);
  } while (is(TokenKind::KwCatch));
  statement.handlers = s.nodes.copy(handlers);
}

}  // namespace quern
