// Builtins, of which some have a syntax of their own, and _Generic.
#include "front/sema/builtins.h"

#include "diag/front_diags.h"
#include "front/parse/parser.h"
#include "front/sema/conversions.h"
#include "front/sema/expressions.h"
#include "front/sema/library.h"
#include "front/sema/overload/overloads.h"
#include "front/sema/templates/templates.h"
#include "front/sema/types.h"
#include "front/warn/extensions.h"

namespace quern {

Expr* Parser::parse_builtin(Builtin builtin) {
  const Name* name = at_->name;
  const SourceLoc where = advance();
  const BuiltinKind builtin_kind = builtin_info(builtin).kind;
  if (builtin_kind == BuiltinKind::Library) return refer_to_function(s, library_function(s, builtin), where);
  if (builtin == Builtin::VaList) return s.error(where, Diag::TypeUsedAsValue, name);
  if (!is(TokenKind::LParen)) return s.error(where, Diag::BuiltinMustBeCalled, name);
  if (builtin_kind == BuiltinKind::Intrinsic) {
    ExprList args;
    parse_arguments(args);
    if (is_recovering_) return s.make_error(where);
    return any_dependent(args) ? build_dependent_builtin(s, builtin, {}, args, where)
                               : check_builtin_call(s, builtin, where, args);
  }
  if (builtin_kind == BuiltinKind::Trait || builtin == Builtin::BitCast || builtin == Builtin::IntegerPack)
    return parse_trait(builtin, where);

  s.check_stack(where);
  const ScopedValue nested(greater_is_operator_, true);
  advance();
  const u32 first_bound = s.pending_bounds.size();
  const auto next_type = [&] { return expect(TokenKind::Comma) ? parse_type_name().type : s.types.error(); };
  Expr* result = nullptr;
  switch (builtin) {
  case Builtin::VaArgSyntax:
  case Builtin::ConvertVector: {
    Expr* operand = parse_assignment();
    const QualType type = next_type();
    result = build_dependent_builtin(s, builtin, {&type, 1}, {&operand, 1}, where);
    break;
  }
  case Builtin::TypesCompatibleP: {
    const QualType first = parse_type_name().type.unqualified();
    result = s.make_integer(s.types.int_type(), are_compatible(s, first, next_type().unqualified()), where);
    break;
  }
  case Builtin::Offsetof: result = parse_offsetof(where); break;
  case Builtin::ChooseExpr: result = parse_choose_expr(); break;
  default: result = s.error(where, Diag::NotImplemented, name); is_recovering_ = true;
  }
  expect_closing(TokenKind::RParen);
  return evaluate_bounds_before(s, first_bound, result);
}

// Takes the member's address in an object at address 0.
Expr* Parser::parse_offsetof(SourceLoc where) {
  const QualType type = parse_type_name().type;
  if (!expect(TokenKind::Comma)) return s.make_error(where);
  if (type->is_reference()) return s.error(where, Diag::InvalidOperand, "offsetof", type);
  const QualType pointer = s.types.pointer_to(type);
  Expr* member = type->is_dependent()
                     ? build_cxx_cast(s, Form::StaticCast, pointer,
                                      s.make_integer(s.types.basic(TypeKind::NullPtr), 0, where), where)
                     : s.make_integer(pointer, 0, where);
  member = build_unary(s, Operator::Deref, member, where);
  do {
    const SourceLoc member_loc = loc();
    Name* name = expect_identifier();
    if (!name) return s.make_error(where);
    member = s.cxx ? build_member_access(s, member, false, {.name = name, .loc = member_loc}, NameUse::Value)
                   : build_c_member(s, member, false, name, member_loc);
    while (accept(TokenKind::LBracket)) {
      Expr* index = parse_expression();
      const bool is_dependent = member->is_dependent() || index->is_dependent();
      member = (is_dependent ? build_binary : build_builtin_binary)(s, Operator::Subscript, member, index, member_loc);
      expect_closing(TokenKind::RBracket);
    }
  } while (accept(TokenKind::Period));
  return build_dependent_builtin(s, Builtin::Offsetof, {}, {&member, 1}, where);
}

Expr* Parser::parse_choose_expr() {
  const std::optional<i128> choice =
      require_integer_constant(s, parse_assignment(), "the condition of __builtin_choose_expr");
  Expr* first = expect(TokenKind::Comma) ? parse_assignment() : s.make_error(loc());
  Expr* second = expect(TokenKind::Comma) ? parse_assignment() : s.make_error(loc());
  return !choice ? s.make_error(first->loc) : *choice != 0 ? first : second;
}

Expr* Parser::parse_generic_selection() {
  note_keyword(s, *at_);
  const SourceLoc where = advance();
  if (!expect(TokenKind::LParen)) return s.make_error(where);
  QualType selector;
  {
    const ScopedValue unevaluated(s.is_unevaluated, true);
    selector = s.types.decay(parse_assignment()->type).unqualified();
  }
  Expr *chosen = nullptr, *fallback = nullptr;
  SmallVector<QualType, 8> seen;
  expect(TokenKind::Comma);
  do {
    const SourceLoc association = loc();
    const QualType type = accept(TokenKind::KwDefault) ? QualType() : parse_type_name().type;
    if (!expect(TokenKind::Colon)) break;
    Expr* value = parse_assignment();
    if (!type) {
      if (std::exchange(fallback, value)) s.report(association, Diag::DuplicateDefault);
    } else if (type->is_function() || (type->traits & kVariablyModified) || !is_complete(s, type)) {
      s.report(association, Diag::BadGenericAssociation, type);
    } else {
      const auto is_same = [&](QualType other) { return are_compatible(s, type, other); };
      if (std::any_of(seen.begin(), seen.end(), is_same))
        s.report(association, Diag::DuplicateGenericAssociation, type);
      if (!type->is_error()) seen.push_back(type);
      if (is_same(selector)) chosen = value;
    }
  } while (accept(TokenKind::Comma));
  if (!expect_closing(TokenKind::RParen) || is_recovering_ || selector->is_error()) return s.make_error(where);
  return chosen ? chosen : fallback ? fallback : s.error(where, Diag::NoGenericAssociation, selector);
}

}  // namespace quern
