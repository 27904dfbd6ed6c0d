// The expressions that C++ adds.
#include "diag/cxx_diags.h"
#include "front/parse/operator_tokens.h"
#include "front/parse/parser.h"
#include "front/parse/type_keywords.h"
#include "front/sema/cxx/coroutines.h"
#include "front/sema/expressions.h"
#include "front/sema/library.h"
#include "front/sema/templates/templates.h"
#include "front/sema/types.h"

namespace quern {

namespace {

bool starts_postfix(TokenKind kind) {
  return kind == TokenKind::LParen || kind == TokenKind::LBracket || kind == TokenKind::Period ||
         kind == TokenKind::Arrow || kind == TokenKind::PlusPlus || kind == TokenKind::MinusMinus;
}

}  // namespace

Expr* Parser::make_opaque(SourceLoc where) {
  DependentExpr node{};
  node.loc = where;
  node.form = Form::Opaque;
  node.index = where.raw;
  return make_dependent(s, node);
}

void Parser::parse_list_item(ExprList& items) {
  if (expand_lambda_item([&] { items.push_back(parse_initializer()); })) return;
  Expr* item = parse_initializer();
  is(TokenKind::Ellipsis) ? expand_pack(s, item, items, advance()) : void(items.push_back(item));
}

Expr* Parser::parse_cxx_unary() {
  const bool is_global = is(TokenKind::ColonColon);
  switch (peek(is_global).kind) {
  case TokenKind::KwNew: return parse_new();
  case TokenKind::KwThrow: return is_global ? nullptr : parse_throw();
  case TokenKind::KwCoAwait:
  case TokenKind::KwCoYield: {
    if (is_global) return nullptr;
    const bool is_yield = is(TokenKind::KwCoYield);
    const SourceLoc where = advance();
    return is_yield ? build_co_yield(s, parse_initializer(), where) : build_co_await(s, parse_cast(), where);
  }
  case TokenKind::KwDelete: {
    at_ += is_global;
    const SourceLoc where = advance();
    const bool is_array = is(TokenKind::LBracket) && peek().is(TokenKind::RBracket);
    at_ += is_array ? 2 : 0;
    return build_delete(s, parse_cast(), is_array, is_global, where);
  }
  case TokenKind::KwNoexcept: {
    if (is_global || !peek().is(TokenKind::LParen)) return nullptr;
    const SourceLoc where = advance();
    const ScopedValue unevaluated(s.is_unevaluated, true);
    const ScopedValue cleanups(s.needs_cleanups, false);
    return build_noexcept(s, parse_cxx_parentheses(), where);
  }
  case TokenKind::KwSizeof: {
    if (!peek().is(TokenKind::Ellipsis)) return nullptr;
    const SourceLoc where = advance();
    advance();
    Name* name = expect(TokenKind::LParen) ? expect_identifier() : nullptr;
    if (!expect_closing(TokenKind::RParen) || !name) return s.make_error(where);
    Lookup lookup;
    lookup_unqualified(s, name, lookup);
    see_whole_pack(at_ - 2, lookup);
    return lookup.single() ? build_sizeof_pack(s, *lookup.single(), where) : report_undeclared(s, name, where);
  }
  case TokenKind::Amp: {
    // Only with a qualified name does `&` make a pointer to a member.
    if (is_global || !(peek().is(TokenKind::Identifier) || peek().is(TokenKind::KwDecltype) ||
                       (peek().is(TokenKind::ColonColon) && peek(2).is_word() && !peek(2).is(TokenKind::KwNew))))
      return nullptr;
    const ParsedName& parsed = name_at(at_ + 1);
    if (!parsed.name.qualifier || parsed.type || starts_postfix(parsed.end->kind)) return nullptr;
    advance();
    return parse_id_expression(NameUse::Address);
  }
  default: return nullptr;
  }
}

Expr* Parser::parse_cxx_primary() {
  switch (kind()) {
  case TokenKind::Identifier:
  case TokenKind::ColonColon:
  case TokenKind::KwDecltype:
  case TokenKind::KwOperator: return parse_id_expression(NameUse::Value);
  case TokenKind::LParen: return parse_cxx_parentheses();
  case TokenKind::LBracket: return s.in_template() ? parse_lambda_in_template() : parse_lambda();
  case TokenKind::KwRequires: return parse_requires_expression();
  case TokenKind::KwThis: return build_this(s, advance());
  case TokenKind::KwTypeid: return parse_typeid();
  case TokenKind::KwStaticCast:
  case TokenKind::KwDynamicCast:
  case TokenKind::KwConstCast:
  case TokenKind::KwReinterpretCast: return parse_named_cast();
  case TokenKind::KwNull: {
    Expr* null = s.make_integer(s.types.ptrdiff_type(), 0, advance());
    null->is_folded = false;
    return null;
  }
  case TokenKind::KwTypename: {
    const SourceLoc where = advance();
    return parse_construction(require_type(take_name()), where);
  }
  default: {
    TypeKeywords keywords;
    DeclSpec spec;
    const SourceLoc where = loc();
    if (is(TokenKind::KwTypeof)) {
      parse_typeof(spec, keywords);
    } else if (keywords.add(kind())) {
      advance();
    } else {
      return parse_primary();
    }
    return parse_construction(keywords.resolve(s, where), where);
  }
  }
}

Expr* Parser::parse_id_expression(NameUse use) {
  const SourceLoc where = loc();
  ParsedName& parsed = name_at(at_);
  const QualifiedName& name = parsed.name;
  // A declaration of a builtin does not hide it.
  if ((parsed.lookup.empty() || (parsed.lookup.has_functions() && name.name->text().starts_with("__builtin_"))) &&
      name.name && !name.args && !parsed.type && !name.qualifier.type && name.kind == FunctionKind::Ordinary) {
    if (const Builtin builtin = builtin_named(s, name.name); builtin != Builtin::None) {
      at_ = parsed.end - 1;
      return parse_builtin(builtin);
    }
  }
  take_name();
  if (parsed.is_invalid || name.qualifier.is_error()) return s.make_error(where);
  if (parsed.is_member_pointer) return report_expected("a name"), s.make_error(where);
  const bool is_deduced = parsed.templ && !(parsed.lookup.single()->is<Template>() &&
                                            parsed.lookup.single()->as<Template>().pattern->is<Variable>());
  if (parsed.type || is_deduced) return parse_construction(require_type(parsed), where);
  if (const Decl* decl = parsed.lookup.single(); decl && decl->is<Enumerator>() && decl->is_templated &&
                                                 !name.qualifier && !parsed.lookup.found_in &&
                                                 !parsed.lookup.is_local) {
    // Substitution finds it again through its enumeration.
    parsed.name.qualifier = {decl->parent, decl->parent->as<Enum>().type};
  }
  if (use == NameUse::Value && is(TokenKind::LParen)) use = NameUse::Call;
  return build_id_expression(s, name, parsed.lookup, use);
}

Expr* Parser::parse_construction(QualType type, SourceLoc where) {
  if (!is(TokenKind::LParen) && !is(TokenKind::LBrace)) {
    if (!type->is_error()) report_expected("'(' or '{' after the type");
    return s.make_error(where);
  }
  const Initializer init = parse_cxx_initializer();
  return is_recovering_ || type->is_error() ? s.make_error(where) : build_construction(s, type, init, where);
}

Operator Parser::parse_fold_operator() {
  const bool is_shift = starts_shift(*at_);
  const Operator op = is_shift ? Operator::Shr : operator_token(kind()).binary;
  op == Operator::None ? report_expected("an operator") : void(at_ += 1 + is_shift);
  return op;
}

// An expression in parentheses, a fold or a statement expression.
Expr* Parser::parse_cxx_parentheses() {
  const ScopedValue nested(greater_is_operator_, true);
  const SourceLoc where = advance();
  if (Expr* folded = may_expand_lambdas() ? expand_lambda_fold(where) : nullptr) return advance(), folded;
  Expr* expr = is(TokenKind::LBrace)     ? parse_statement_expression(where)
               : is(TokenKind::Ellipsis) ? nullptr
                                         : parse_expression();
  if (!expr || (operator_token(kind()).binary != Operator::None && !is_recovering_)) {
    Operator op = expr ? parse_fold_operator() : Operator::None;
    expect(TokenKind::Ellipsis);
    Expr* right = nullptr;
    if (!expr || !is(TokenKind::RParen)) {
      const Operator second = parse_fold_operator();
      if (expr && second != op) s.report(where, Diag::FoldOperatorsDiffer);
      op = second;
      right = parse_cast();
    }
    expr = is_recovering_ ? s.make_error(where) : build_fold(s, op, expr, right, where);
  }
  expect_closing(TokenKind::RParen);
  // These nodes may be shared, and only for a name or member do the parentheses matter.
  if (expr->kind != ExprKind::Integer) expr->is_parenthesized = true;
  return expr;
}

// At `.` or `->`.
Expr* Parser::parse_cxx_member(Expr* operand) {
  bool is_arrow = is(TokenKind::Arrow);
  const SourceLoc where = advance();
  Expr* object = operand->is_error() ? operand : begin_member_access(s, operand, is_arrow, where);
  ParsedName parsed;
  parse_name(parsed, object);
  if (object->is_error() && is(TokenKind::Less)) is_recovering_ = true;
  if (parsed.is_invalid || object->is_error() || parsed.name.qualifier.is_error()) return s.make_error(where);
  if (!parsed.name.name) return report_expected("a member's name"), s.make_error(where);
  if (parsed.name.kind != FunctionKind::Destructor) {
    return build_member_access(s, object, is_arrow, parsed.name,
                               is(TokenKind::LParen) ? NameUse::Call : NameUse::Value);
  }
  if (!expect(TokenKind::LParen) || !expect_closing(TokenKind::RParen) || parsed.name.type->is_error())
    return s.make_error(where);
  return build_destructor_call(s, object, is_arrow, parsed.name);
}

Expr* Parser::parse_named_cast() {
  const Form form = is(TokenKind::KwStaticCast)    ? Form::StaticCast
                    : is(TokenKind::KwDynamicCast) ? Form::DynamicCast
                    : is(TokenKind::KwConstCast)   ? Form::ConstCast
                                                   : Form::ReinterpretCast;
  const SourceLoc where = advance();
  if (!expect(TokenKind::Less)) return s.make_error(where);
  const QualType type = parse_type_name().type;
  if (!expect(TokenKind::Greater) || !expect(TokenKind::LParen)) return s.make_error(where);
  const ScopedValue nested(greater_is_operator_, true);
  Expr* operand = parse_expression();
  expect_closing(TokenKind::RParen);
  return build_cxx_cast(s, form, type, operand, where);
}

Expr* Parser::parse_typeid() {
  const SourceLoc where = advance();
  if (!expect(TokenKind::LParen)) return s.make_error(where);
  const ScopedValue nested(greater_is_operator_, true);
  const QualType type = starts_type_id(*at_) ? parse_type_name().type : QualType();
  Expr* operand = type ? nullptr : parse_expression();
  return expect_closing(TokenKind::RParen) ? build_typeid(s, type, operand, where) : s.make_error(where);
}

Expr* Parser::parse_new() {
  NewSyntax syntax{.is_global = accept(TokenKind::ColonColon)};
  const SourceLoc where = advance();
  ExprList placement;
  if (is(TokenKind::LParen) && !starts_type_id(peek())) parse_arguments(placement);
  syntax.placement = s.nodes.copy(placement);

  DeclSpec spec;
  Declarator declarator(DeclaratorUse::TypeName);
  if (accept(TokenKind::LParen)) {
    parse_specifiers(spec, Specifiers::TypeName);
    parse_declarator(declarator);
    expect_closing(TokenKind::RParen);
  } else {
    parse_type_and_pointers(spec, declarator);
    Declarator bounds(DeclaratorUse::TypeName);
    while (is(TokenKind::LBracket)) parse_array_part(bounds);
    bounds.parts.append(declarator.parts);
    declarator.parts = std::move(bounds.parts);
  }
  if (!declarator.parts.empty() && declarator.parts[0].kind == DeclaratorPart::Kind::Array) {
    syntax.count = declarator.parts[0].size;
    syntax.has_empty_bound = !syntax.count;
    declarator.parts.erase(0);
  }
  syntax.type = type_of_declarator(s, spec, declarator);
  if (is(TokenKind::LParen) || is(TokenKind::LBrace)) syntax.initializer = parse_cxx_initializer();
  return is_recovering_ || syntax.type->is_error() ? s.make_error(where) : build_new(s, syntax, where);
}

Expr* Parser::parse_throw() {
  const SourceLoc where = advance();
  const bool rethrows = is(TokenKind::Semicolon) || is(TokenKind::RParen) || is(TokenKind::Colon) ||
                        is(TokenKind::Comma) || is(TokenKind::RBracket) || is(TokenKind::RBrace);
  return build_throw(s, rethrows ? nullptr : parse_assignment(), where);
}

// At the `(` of a type trait, __builtin_bit_cast or __integer_pack.
Expr* Parser::parse_trait(Builtin builtin, SourceLoc where) {
  const ScopedValue nested(greater_is_operator_, true);
  advance();
  ArgList types;
  ExprList operands;
  do {
    if (builtin == Builtin::IntegerPack || (builtin == Builtin::BitCast && !types.empty())) {
      operands.push_back(parse_assignment());
      continue;
    }
    const QualType type = parse_type_name().type;
    is(TokenKind::Ellipsis) ? expand_pack(s, type, types, advance()) : void(types.push_back(type));
  } while (accept(TokenKind::Comma));
  return expect_closing(TokenKind::RParen) ? build_dependent_builtin(s, builtin, types, operands, where)
                                           : s.make_error(where);
}

}  // namespace quern
