// Declarators and parameter lists.
#include "diag/cxx_diags.h"
#include "front/parse/parser.h"
#include "front/sema/expressions.h"

namespace quern {

bool Parser::parse_pointer_operator(Declarator& declarator, DeclaratorPart& part) {
  using Kind = DeclaratorPart::Kind;
  part.kind = Kind::Pointer;
  if (!is(TokenKind::Star)) {
    if (!s.cxx) return false;
    if (is(TokenKind::Amp) || is(TokenKind::AmpAmp)) {
      part.kind = is(TokenKind::Amp) ? Kind::LValueRef : Kind::RValueRef;
    } else {
      if (!starts_name() || is_plain_name() || !name_at(at_).is_member_pointer) return false;
      const QualType owner = take_name().name.qualifier.type;
      part.kind = Kind::MemberPointer;
      part.type = owner ? owner : s.type_error(loc(), Diag::Expected, "a class", "'::*'");
    }
  }
  part.loc = advance();
  Attributes& attributes = declarator.attributes;
  const u32 alignment = attributes.values ? attributes.values->alignment : 0;
  const bool was_packed = attributes.has(Attr::Packed);
  part.qualifiers = parse_qualifiers(attributes);
  // Here these two are about the pointer type, which cannot be packed, and which another `*` only points to.
  if (!was_packed) attributes.flags &= ~attr_bit(Attr::Packed);
  if (attributes.values && is(TokenKind::Star)) attributes.values->alignment = alignment;
  const bool is_reference = part.kind == Kind::LValueRef || part.kind == Kind::RValueRef;
  if (is_reference && (part.qualifiers & ~kRestrict)) s.report(part.loc, Diag::QualifiedReference);
  return true;
}

void Parser::parse_declarator(Declarator& declarator) {
  s.check_stack(loc());
  if (is(TokenKind::Star) || s.cxx) {
    DeclaratorPart pointer;
    if (parse_pointer_operator(declarator, pointer)) {
      parse_declarator(declarator);
      declarator.parts.push_back(pointer);
      return;
    }
  }
  s.cxx ? parse_cxx_direct_declarator(declarator) : parse_direct_declarator(declarator);
}

// At a `(` before the name: whether it groups, rather than opening the parameters of an abstract declarator.
bool Parser::starts_nested_declarator(const Declarator& declarator) {
  if (declarator.use < DeclaratorUse::Parameter || peek().is(TokenKind::KwAttribute)) return true;
  return !peek().is(TokenKind::RParen) && !peek().is(TokenKind::Ellipsis) && !starts_specifiers(peek());
}

void Parser::parse_direct_declarator(Declarator& declarator) {
  declarator.loc = loc();
  if (is(TokenKind::Identifier) && declarator.use != DeclaratorUse::TypeName) {
    declarator.name = at_->name;
    advance();
  } else if (is(TokenKind::LParen) && starts_nested_declarator(declarator)) {
    advance();
    parse_attributes(declarator.attributes);
    if (declarator.use >= DeclaratorUse::Parameter && starts_specifiers(*at_)) {
      parse_function_part(declarator);
    } else {
      parse_declarator(declarator);
      expect_closing(TokenKind::RParen);
    }
  } else if (declarator.use < DeclaratorUse::Parameter) {
    report_expected("an identifier or '('");
    declarator.is_invalid = true;
    return;
  }
  for (;;) {
    if (accept(TokenKind::LParen)) {
      parse_function_part(declarator);
    } else if (!parse_bracket_suffix(declarator)) {
      return;
    }
  }
}

// A bound or a list of attributes. False if neither is there.
bool Parser::parse_bracket_suffix(Declarator& declarator) {
  if (!is(TokenKind::LBracket)) return false;
  starts_attribute() ? parse_attribute_list(declarator.attributes) : parse_array_part(declarator);
  return true;
}

void Parser::parse_array_part(Declarator& declarator) {
  DeclaratorPart array{.kind = DeclaratorPart::Kind::Array, .loc = advance()};
  const ScopedValue nested(greater_is_operator_, true);
  Attributes ignored;
  array.qualifiers = parse_qualifiers(ignored);
  array.has_static = accept(TokenKind::KwStatic);
  array.qualifiers |= parse_qualifiers(ignored);
  if (is(TokenKind::Star) && peek().is(TokenKind::RBracket) && !array.has_static) {
    array.has_star = true;
    advance();
  } else if (!is(TokenKind::RBracket) || array.has_static) {
    array.size = parse_assignment();
  }
  expect_closing(TokenKind::RBracket);
  declarator.parts.push_back(array);
}

// After the `(`.
void Parser::parse_function_part(Declarator& declarator) {
  DeclaratorPart function{.kind = DeclaratorPart::Kind::Function, .loc = at_[-1].loc};
  const OpenScope scope(s, ScopeKind::Prototype);
  function.scope = scope.get();
  const u32 first_bound = s.pending_bounds.size();
  SmallVector<Variable*, 8> params;
  const bool may_list_names = declarator.name && declarator.use != DeclaratorUse::TypeName;
  if (is(TokenKind::RParen)) {
    function.flags.has_prototype = s.language.c_at_least(2023);
  } else if (may_list_names && is(TokenKind::Identifier) &&
             (peek().is(TokenKind::Comma) || peek().is(TokenKind::RParen)) && !type_named(at_->name)) {
    function.flags.has_prototype = false;
    function.is_name_list = true;
    parse_parameter_names(params);
  } else {
    parse_parameters(function, params);
  }
  expect_closing(TokenKind::RParen);
  function.params = s.nodes.copy(params);
  if (s.pending_bounds.size() != first_bound) {
    function.bounds = s.nodes.copy(std::span(s.pending_bounds).subspan(first_bound));
    s.pending_bounds.truncate(first_bound);
  }
  declarator.parts.push_back(function);
}

void Parser::parse_parameters(DeclaratorPart& part, SmallVector<Variable*, 8>& params) {
  do {
    if (is(TokenKind::Ellipsis)) {
      if (params.empty() && !s.language.c_at_least(2023)) s.report(loc(), Diag::EllipsisFirst);
      part.flags.is_variadic = true;
      advance();
      return;
    }
    DeclSpec spec;
    parse_specifiers(spec, Specifiers::Parameter);
    if (spec.is_empty) {
      if (!is(TokenKind::Identifier)) return report_expected("a parameter declaration");
      spec.type = s.type_error(loc(), Diag::UnknownTypeName, at_->name);
      advance();
    }
    Declarator declarator(DeclaratorUse::Parameter);
    parse_declarator(declarator);
    parse_attributes(declarator.attributes);
    if (spec.type->is_void() && declarator.parts.empty() && !declarator.name) {
      const bool stands_alone =
          params.empty() && is(TokenKind::RParen) && !spec.type.qualifiers() && spec.storage == StorageClass::None;
      if (!stands_alone) s.report(spec.loc, Diag::VoidParameter);
      continue;
    }
    params.push_back(&declare_parameter(s, spec, declarator));
  } while (accept(TokenKind::Comma));
}

void Parser::parse_parameter_names(SmallVector<Variable*, 8>& params) {
  do {
    if (!is(TokenKind::Identifier) || type_named(at_->name)) return report_expected("a parameter's name");
    Variable& param = make_hidden_variable(s, s.types.int_type(), nullptr, loc());
    param.name = expect_identifier();
    param.storage = Storage::Parameter;
    params.push_back(&param);
  } while (accept(TokenKind::Comma));
}

}  // namespace quern
