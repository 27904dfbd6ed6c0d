// What starts with `template`: its heads and their parameters.
#include "front/sema/templates/templates.h"
#include "diag/cxx_diags.h"
#include "front/parse/parser.h"
#include "front/sema/cxx/immediate.h"
#include "front/sema/cxx/state.h"
#include "front/sema/templates/constraints.h"
#include "front/sema/types.h"

namespace quern {

void Parser::parse_template_declaration() {
  TemplateHeads heads;
  Scope* outer = s.scope;
  const ScopedValue depth(s.template_depth, s.template_depth);
  if (outer->is_local()) return refuse_declaration(Diag::TemplateNotHere);
  if (accept(TokenKind::KwExtern) || !peek().is(TokenKind::Less)) {
    if (outer->kind != ScopeKind::Namespace) return refuse_declaration(Diag::Expected, "'<'", "a declaration");
    heads.instantiation =
        at_[-1].is(TokenKind::KwExtern) ? InstanceKind::ExternTemplate : InstanceKind::ExplicitInstantiation;
    advance();
  }
  while (!heads.instantiation && is(TokenKind::KwTemplate)) heads.list.push_back(parse_template_head());
  while (accept(TokenKind::KwExtension)) continue;
  const ScopedValue open(s.cxx_state->open_heads, &heads);
  const auto specializes = [](const TemplateHead& head) { return head.params.empty() && head.depth != 0; };
  if (std::any_of(heads.list.begin(), heads.list.end(), specializes)) {
    refuse_declaration(Diag::NotImplemented, "an explicit specialization inside a template");
  } else if (is(TokenKind::KwConcept)) {
    parse_concept(heads);
  } else {
    is(TokenKind::KwUsing) ? parse_using(&heads) : parse_simple_declaration(&heads);
  }
  // A qualified declarator has put class scopes between these.
  while (!heads.list.empty()) {
    s.scope = heads.list.pop_back().scope;
    close_scope(s);
  }
  s.scope = outer;
}

// Leaves the scope of the parameters open, and the template depth raised.
TemplateHead Parser::parse_template_head() {
  s.check_stack(loc());
  TemplateHead head{.depth = s.template_depth, .loc = advance()};
  head.scope = &open_scope(s, ScopeKind::TemplateParams);
  if (!expect(TokenKind::Less) || accept(TokenKind::Greater)) return head;
  ++s.template_depth;
  const ScopedValue closes(greater_is_operator_, false);
  SmallVector<TemplateParam*, 8> params;
  do params.push_back(parse_template_parameter(params.size()));
  while (!is_recovering_ && accept(TokenKind::Comma));
  expect(TokenKind::Greater);
  head.params = s.arena.copy(params);
  head.requires_clause = parse_requires_clause();
  return head;
}

TemplateParam* Parser::parse_template_parameter(u32 index) {
  const SourceLoc where = loc();
  std::span<TemplateParam*> own_params;
  ParameterKind parameter_kind = ParameterKind::Value;
  if (is(TokenKind::KwTemplate)) {
    const ScopedValue depth(s.template_depth, s.template_depth);
    own_params = parse_template_head().params;
    close_scope(s);
    parameter_kind = ParameterKind::Template;
    if (!is(TokenKind::KwClass) && !is(TokenKind::KwTypename)) report_missing(TokenKind::KwClass);
  } else if (is(TokenKind::KwClass) || is(TokenKind::KwTypename)) {
    const Token& next = peek(peek().is(TokenKind::Identifier) ? 2 : 1);
    if (next.is(TokenKind::Comma) || next.is(TokenKind::Greater) || next.is(TokenKind::Equal) ||
        peek().is(TokenKind::Ellipsis))
      parameter_kind = ParameterKind::Type;
  }

  const QualType constraint =
      starts_name() && !starts_constrained_placeholder(*at_) ? parse_type_constraint() : QualType();
  if (constraint) parameter_kind = ParameterKind::Type;

  Declarator declarator(DeclaratorUse::Parameter);
  QualType value_type;
  if (parameter_kind == ParameterKind::Value) {
    DeclSpec spec;
    parse_specifiers(spec, Specifiers::TypeName);
    if (!spec.has_type) report_expected("a template parameter");
    parse_declarator(declarator);
    value_type = type_of_declarator(s, spec, declarator).unqualified();
    const bool is_new_kind = value_type->is_floating() || (value_type->is_record() && !value_type->is_dependent());
    if (value_type->is_void() || (is_new_kind && (s.language.year < 2020 || !is_structural(s, value_type)))) {
      value_type = s.type_error(where, Diag::BadTemplateParameterType, value_type);
    }
  } else {
    if (!constraint) advance();
    declarator.is_pack = accept(TokenKind::Ellipsis);
    if (is(TokenKind::Identifier)) declarator.name = expect_identifier();
  }
  TemplateArg default_arg;
  if (accept(TokenKind::Equal)) {
    default_arg = parameter_kind == ParameterKind::Type ? parse_type_name().type
                  : parameter_kind == ParameterKind::Value
                      ? argument_from_expression(s, is(TokenKind::LBrace) ? parse_braces() : parse_conditional())
                      : parse_template_argument();
  }
  TemplateParam& param =
      declare_template_param(s, parameter_kind, declarator.name, value_type, declarator.is_pack, index, where);
  param.params = own_params;
  param.default_arg = default_arg;
  if (constraint) constrain_parameter(s, param, constraint);
  return &param;
}

}  // namespace quern
