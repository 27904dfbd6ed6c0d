// Concepts, requires-clauses and requires-expressions.
#include "front/sema/templates/constraints.h"

#include "diag/templates_diags.h"
#include "front/parse/operator_tokens.h"
#include "front/parse/parser.h"
#include "front/sema/expressions.h"

namespace quern {

// After the template head.
void Parser::parse_concept(const TemplateHeads& heads) {
  advance();
  const SourceLoc where = loc();
  Name* name = expect_identifier();
  Attributes ignored;
  parse_attributes(ignored);
  Variable* pattern = name && expect(TokenKind::Equal) ? declare_concept(s, heads, name, where) : nullptr;
  const Token* begin = at_;
  while (!is(TokenKind::Semicolon) && !is(TokenKind::RBrace) && !is(TokenKind::Eof)) at_ = after_group(at_);
  if (pattern) {
    pattern->deferred = defer_in_place(begin);
    // It cannot name itself.
    --pattern->deferred->horizon;
    if (is_checked_at_once(*pattern)) parse_deferred_concept(s, *pattern);
  }
  end_statement();
}

Expr* Parser::parse_constraint_expression() {
  const ScopedValue nested(greater_is_operator_, true);
  const ScopedValue unevaluated(s.is_unevaluated, true);
  const ScopedValue cleanups(s.needs_cleanups, false);
  return parse_operators(parse_cast(), precedence::kLogicalOr);
}

// Null if there is none. Only primary expressions may stand in it, since a declaration follows.
Expr* Parser::parse_requires_clause() {
  if (!accept(TokenKind::KwRequires)) return nullptr;
  const ScopedValue nested(greater_is_operator_, true);
  const ScopedValue unevaluated(s.is_unevaluated, true);
  const ScopedValue cleanups(s.needs_cleanups, false);
  const auto parse_operand = [&] {
    const Token* start = at_;
    const bool is_primary = !is(TokenKind::KwSizeof) && operator_token(kind()).prefix == Operator::None;
    Expr* operand = is_primary ? parse_cxx_primary() : nullptr;
    if (operand && operator_token(kind()).precedence <= precedence::kLogicalAnd) return operand;
    s.report(start->loc, Diag::ConstraintNeedsParentheses);
    at_ = start;
    return parse_operators(parse_cast(), precedence::kBitOr);
  };
  const auto parse_chain = [&](TokenKind separator, Operator op, auto parse_part) {
    Expr* whole = parse_part();
    while (is(separator)) {
      const SourceLoc where = advance();
      whole = build_binary(s, op, whole, parse_part(), where);
    }
    return whole;
  };
  return parse_chain(TokenKind::PipePipe, Operator::LogicalOr,
                     [&] { return parse_chain(TokenKind::AmpAmp, Operator::LogicalAnd, parse_operand); });
}

// It sees the function's parameters.
void Parser::parse_trailing_requires_clause(Declarator& declarator) {
  DeclaratorPart* part = declarator.function_part();
  if (!part || !s.in_template()) {
    // An instance's own lambdas and local classes were templated when they were written.
    if (!part || !is_instantiating_) s.report(loc(), Diag::ConstraintOnNonTemplate);
  }
  if (!part) return void(parse_requires_clause());
  const Record* owner = declarator.spec ? class_of_this(declarator) : nullptr;
  const ScopedValue with_this(s.this_type,
                              owner ? owner->type.with(part->flags.this_qualifiers & ~kRestrict) : s.this_type);
  reopen_scope(s, *part->scope);
  declarator.requires_clause = parse_requires_clause();
  close_scope(s);
}

// Null, with nothing read, unless a concept is named here.
QualType Parser::parse_type_constraint() {
  Template* templ = starts_name() ? as_concept(name_at(at_).lookup.single()) : nullptr;
  return templ ? make_type_constraint(s, *templ, take_name().name.args) : QualType();
}

bool Parser::starts_constrained_placeholder(const Token& token) {
  const ParsedName& parsed = name_at(&token);
  return (parsed.end->is(TokenKind::KwAuto) || parsed.end->is(TokenKind::KwDecltype)) &&
         as_concept(parsed.lookup.single());
}

// As check_requirement() gives it.
Expr* Parser::parse_requirement() {
  DependentExpr node = dependent_node(Form::ExpressionRequirement, loc());
  Expr* operand = nullptr;
  const bool is_type = is(TokenKind::KwTypename) && name_at(at_ + 1).end->is(TokenKind::Semicolon);
  if (is_type) {
    advance();
    node.form = Form::TypeRequirement;
    node.operand_type = require_type(take_name());
  } else if (accept(TokenKind::KwRequires)) {
    node.form = Form::NestedRequirement;
    operand = parse_constraint_expression();
  } else if (accept(TokenKind::LBrace)) {
    operand = parse_expression();
    expect_closing(TokenKind::RBrace);
    node.has_parens = accept(TokenKind::KwNoexcept);
    if (accept(TokenKind::Arrow) && !(node.operand_type = parse_type_constraint())) report_expected("a concept");
  } else {
    operand = parse_expression();
  }
  if (is_recovering_ || !expect(TokenKind::Semicolon)) return s.make_error(node.loc);
  return check_requirement(s, node, operand);
}

// Where arguments have been substituted, an error only makes it false.
Expr* Parser::parse_requires_expression() {
  const SourceLoc where = advance();
  const Token* body = is(TokenKind::LParen) ? after_group(at_) : at_;
  if (!body->is(TokenKind::LBrace)) return at_ = body, report_missing(TokenKind::LBrace), s.make_error(where);

  ErrorTrap trap;
  const ScopedValue trapping(s.trap, is_instantiating_ ? &trap : s.trap);
  const ScopedValue nested(greater_is_operator_, true);
  const ScopedValue unevaluated(s.is_unevaluated, true);
  const ScopedValue cleanups(s.needs_cleanups, false);
  const ScopedValue recovering(is_recovering_, is_recovering_);
  const ScopedValue bounds(s.pending_bounds, {});  // nothing evaluates those
  const OpenScope scope(s, ScopeKind::Prototype);
  DeclaratorPart part{};
  SmallVector<Variable*, 8> params;
  if (accept(TokenKind::LParen) && !is(TokenKind::RParen)) parse_cxx_parameters(part, params, false);
  ArgList types;
  for (const Variable* param : params) {
    if (param->type->is_void()) s.report(param->loc, Diag::RequirementHasVoidParameter);
    types.push_back(param->type);
  }

  at_ = body + 1;
  if (is(TokenKind::RBrace)) report_expected("a requirement");
  ExprList open;
  bool is_met = !trap.failed;
  while (is_met && !is(TokenKind::RBrace) && !is(TokenKind::Eof)) {
    Expr* rest = parse_requirement();
    is_met = !trap.failed && !(rest && rest->is_error());
    if (rest) open.push_back(rest);
  }
  at_ = after_group(body);
  return is_met ? build_requires(s, s.types.pack(types), open, where) : s.make_bool(false, where);
}

}  // namespace quern
