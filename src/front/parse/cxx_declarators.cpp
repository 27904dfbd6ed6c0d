// What C++ adds to specifiers, declarators and parameter lists.
#include "diag/cxx_diags.h"
#include "front/parse/parser.h"
#include "front/parse/type_keywords.h"
#include "front/sema/cxx/state.h"
#include "front/sema/templates/constraints.h"
#include "front/sema/templates/templates.h"

namespace quern {

namespace {

// From C++20 its parameters then need no `typename`.
bool redeclares_function(Sema& s, const Declarator& declarator) {
  Lookup lookup;
  if (declarator.entered && declarator.parts.empty()) lookup_qualified(s, *declarator.entered, declarator.name, lookup);
  return lookup.has_functions();
}

// At a parameter's declarator.
bool has_trailing_result(const Token* at) {
  while (at->is(TokenKind::LParen) || at->is_word()) at = after_group(at);
  return at->is(TokenKind::Arrow);
}

bool is_class_template(TemplateArg templ) {
  const Template* known = named_template(templ);
  return templ && (!known || known->pattern->is<Record>());
}

}  // namespace

bool Parser::names_cxx_type(const Token& token) {
  if (token.is(TokenKind::ColonColon) && !(&token)[1].is(TokenKind::Identifier)) return false;
  const ParsedName& parsed = name_at(&token);
  if (parsed.name.kind != FunctionKind::Ordinary || parsed.is_member_pointer) return false;
  const Template* templ = named_template(parsed.templ);
  const bool is_alias = s.language.year >= 2020 && templ && templ->pattern->is<Typedef>();
  return parsed.type || is_class_template(parsed.templ) || is_alias || starts_constrained_placeholder(token) ||
         (parsed.name.qualifier.is_error() && parsed.end->is(TokenKind::Identifier));
}

// Whether a name among a declaration's specifiers is really its declarator: a constructor, destructor, conversion or
// guide.
bool Parser::is_declarator_name(const ParsedName& parsed) {
  const QualifiedName& name = parsed.name;
  if (name.kind != FunctionKind::Ordinary) return true;
  if (!parsed.end->is(TokenKind::LParen) || !name.name) return false;
  if (name.qualifier.type) return names_constructors(s, name.qualifier.type, name.name);
  const Scope& scope = declaration_scope(s);
  if (scope.is_local()) return false;
  if (scope.kind == ScopeKind::Namespace && parsed.lookup.empty() && name.name->text() == "main") return true;
  const Token* open = parsed.end;
  if (is_class_template(parsed.templ))
    return would_parse([&] { return at_ = open, skip_group(), is(TokenKind::Arrow); });
  if (scope.kind != ScopeKind::Class || name.name != scope.context->name || name.qualifier) return false;
  // In `S (*member)()` and `S (member)(int)` the class is the type.
  const bool is_grouped =
      open[1].is(TokenKind::Star) || open[1].is(TokenKind::Amp) || open[1].is(TokenKind::LParen) ||
      (open[1].is(TokenKind::Identifier) && open[2].is(TokenKind::RParen) && open[3].is(TokenKind::LParen));
  return !is_grouped;
}

bool Parser::parse_cxx_named_type(DeclSpec& spec, TypeKeywords& keywords, Specifiers allowed) {
  if (!keywords.is_empty() || (is(TokenKind::ColonColon) && !peek().is(TokenKind::Identifier))) return false;
  if (starts_constrained_placeholder(*at_)) {
    const QualType constraint = parse_type_constraint();
    const bool is_decltype = !accept(TokenKind::KwAuto);
    if (is_decltype && parse_decltype() != s.types.auto_type(true)) report_expected("'auto'");
    keywords.add(s.types.auto_type(is_decltype, {}, constraint));
    return true;
  }
  if (allowed == Specifiers::Declaration) {
    const Token* start = at_;
    if (is_declarator_name(name_at(start))) return false;
    if (name_at(start).is_member_pointer) return false;
  }
  ParsedName& parsed = take_name();
  const QualifiedName& name = parsed.name;
  // From C++20 `typename` may be left out where only a type can stand.
  const bool must_be_type =
      s.language.year >= 2020 && (allowed != Specifiers::Declaration || !declaration_scope(s).is_local());
  if (!parsed.type && name.qualifier.is_dependent() && parsed.lookup.empty() && name.name && !must_be_type)
    s.report(name.loc, Diag::NeedsTypename, name.qualifier.type, name.name);
  const Decl* decl = parsed.lookup.single();
  if (decl && decl->is<Template>()) decl = decl->as<Template>().pattern;
  if (decl && decl->is<Typedef>()) spec.typedef_decl = decl;
  keywords.add(require_type(parsed));
  return true;
}

bool Parser::parse_cxx_specifier(DeclSpec& spec, TypeKeywords& keywords, Specifiers allowed) {
  switch (kind()) {
  case TokenKind::Identifier:
  case TokenKind::ColonColon:
  case TokenKind::KwDecltype: return parse_cxx_named_type(spec, keywords, allowed);
  case TokenKind::KwTypename:
    advance();
    if (!name_at(at_).name.qualifier && !name_at(at_).is_invalid) s.report(loc(), Diag::TypenameNeedsQualifier);
    keywords.add(require_type(take_name()));
    return true;
  case TokenKind::KwAuto:
    if (s.language.year < 2011) return false;
    keywords.add(s.types.auto_type());
    advance();
    return true;
  case TokenKind::KwClass:
  case TokenKind::KwStruct:
  case TokenKind::KwUnion:
  case TokenKind::KwEnum: parse_cxx_tag(spec, keywords, allowed); return true;
  case TokenKind::KwExplicit:
    if (allowed >= Specifiers::Member) return false;
    parse_explicit(spec);
    return true;
  default: return false;
  }
}

void Parser::parse_explicit(DeclSpec& spec) {
  advance();
  spec.is_explicit = true;
  if (!accept(TokenKind::LParen)) return;
  const ScopedValue nested(greater_is_operator_, true);
  spec.explicit_condition = constant_argument(s, parse_conditional(), s.types.bool_type());
  expect_closing(TokenKind::RParen);
}

void Parser::parse_type_and_pointers(DeclSpec& spec, Declarator& declarator) {
  parse_specifiers(spec, Specifiers::TypeName);
  if (!spec.has_type) {
    report_expected("a type");
    spec.type = s.types.error();
  }
  for (DeclaratorPart part{}; parse_pointer_operator(declarator, part); part = {}) declarator.parts.insert(0, part);
}

void Parser::parse_declarator_id(Declarator& declarator) {
  const Scope& scope = declaration_scope(s);
  const bool is_typeless = declarator.spec && !declarator.spec->has_type;
  if (is_plain_name() && !is_typeless) {
    declarator.name = at_->name;
    advance();
    return;
  }
  const ParsedName& parsed = take_name();
  if ((declarator.is_invalid = parsed.is_invalid || !parsed.name.name || parsed.name.qualifier.is_error())) return;
  QualifiedName& id = *s.nodes.make<QualifiedName>(parsed.name);
  if (is_typeless && id.kind == FunctionKind::Ordinary) {
    if (id.qualifier.type ? names_constructors(s, id.qualifier.type, id.name)
                          : scope.kind == ScopeKind::Class && id.name == scope.context->name) {
      id.kind = FunctionKind::Constructor;
      id.name = s.cxx_state->constructor_name;
      if (!id.qualifier) id.args = nullptr;
    } else if (named_template(parsed.templ)) {
      id.kind = FunctionKind::DeductionGuide;
      id.name = s.cxx_state->deduction_guide_name;
      id.type = parsed.templ;
    }
  }
  if (is(TokenKind::Less)) id.args = parse_template_arguments();
  declarator.loc = id.loc;
  declarator.name = id.name;
  declarator.id = &id;
  if (!id.qualifier || !declarator.spec || declarator.spec->is_friend) return;
  declarator.entered = resolve_declared_qualifier(s, id.qualifier);
  if (!declarator.entered || declarator.entered->is<Enum>() || scope.kind != ScopeKind::Namespace) {
    s.report(id.loc, declarator.entered ? Diag::QualifierNotAllowed : Diag::QualifierNamesNoPattern,
             id.qualifier.type ? id.qualifier.type : s.types.void_type());
    declarator.is_invalid = true;
    return;
  }
  id.qualifier.context = declarator.entered;
  enter_declared_context(s, *declarator.entered, declarator.spec->heads);
}

void Parser::parse_cxx_direct_declarator(Declarator& declarator) {
  const bool needs_name = declarator.use < DeclaratorUse::Parameter;
  declarator.loc = loc();
  if (declarator.use == DeclaratorUse::Parameter && is(TokenKind::Ellipsis)) {
    // Before `)` it may be that of a variadic function, with its comma left out.
    const bool has_pack = declarator.spec && (declarator.spec->type->traits & kUnexpandedPack);
    if ((declarator.is_pack = has_pack || !peek().is(TokenKind::RParen))) advance();
  }
  const auto starts_group = [&] {
    const Token& next = peek();
    if (needs_name || next.is(TokenKind::Star) || next.is(TokenKind::Amp) || next.is(TokenKind::AmpAmp) ||
        next.is(TokenKind::LParen))
      return true;
    if (!next.is(TokenKind::Identifier) && !next.is(TokenKind::ColonColon) && !next.is(TokenKind::KwDecltype))
      return false;
    if (next.is(TokenKind::ColonColon) && !peek(2).is(TokenKind::Identifier)) return false;
    return name_at(&next).is_member_pointer || (declarator.use == DeclaratorUse::Parameter && !names_cxx_type(next));
  };
  if (is(TokenKind::Identifier)
          ? declarator.use != DeclaratorUse::TypeName
          : needs_name && (is(TokenKind::ColonColon) || is(TokenKind::KwOperator) || is(TokenKind::Tilde))) {
    parse_declarator_id(declarator);
  } else if (is(TokenKind::LParen) && starts_group()) {
    advance();
    parse_attributes(declarator.attributes);
    parse_declarator(declarator);
    expect_closing(TokenKind::RParen);
  } else if (needs_name) {
    report_expected("a name to declare");
    declarator.is_invalid = true;
  }
  while (!declarator.is_invalid) {
    if (is(TokenKind::LParen)) {
      const bool is_special = declarator.id && declarator.id->kind != FunctionKind::Ordinary;
      if (declarator.use == DeclaratorUse::Ordinary && !is_special &&
          !(s.language.year >= 2020 && redeclares_function(s, declarator)) && !starts_parameters())
        return;
      advance();
      parse_cxx_function_part(declarator);
    } else if (!parse_bracket_suffix(declarator)) {
      return;
    }
  }
}

Record* Parser::class_of_this(const Declarator& declarator) {
  const DeclSpec& spec = *declarator.spec;
  return spec.is_friend || spec.storage == StorageClass::Static ? nullptr
                                                                : declaration_scope(s).context->try_as<Record>();
}

// After the `(`. A lambda's specifiers follow its parameters, and go to `lambda_spec`.
void Parser::parse_cxx_function_part(Declarator& declarator, DeclSpec* lambda_spec) {
  DeclaratorPart part{.kind = DeclaratorPart::Kind::Function, .loc = at_[-1].loc};
  const DeclSpec* spec = declarator.spec;
  const bool declares_function = declarator.use < DeclaratorUse::Parameter && declarator.parts.empty() && spec &&
                                 spec->storage != StorageClass::Typedef;
  const Record* owner = declares_function ? class_of_this(declarator) : nullptr;
  const bool may_be_abbreviated =
      declares_function && s.language.year >= 2020 && !s.trap && !declaration_scope(s).is_local();
  if (const TemplateHead* head = may_be_abbreviated ? own_head(spec->heads, declarator.entered) : nullptr)
    invented_params_.append(head->params);
  const OpenScope scope(s, ScopeKind::Prototype);
  part.scope = scope.get();
  SmallVector<Variable*, 8> params;
  {
    const ScopedValue nested(greater_is_operator_, true);
    if (!is(TokenKind::RParen))
      parse_cxx_parameters(part, params, may_be_abbreviated || (lambda_spec && s.language.year >= 2014));
    expect_closing(TokenKind::RParen);
  }
  part.params = s.nodes.copy(params);
  part.flags.this_qualifiers = parse_qualifiers(declarator.attributes);
  if (lambda_spec) {
    while (is(TokenKind::KwMutable) || is(TokenKind::KwConstexpr) || is(TokenKind::KwConsteval))
      parse_declaration_specifier(*lambda_spec);
  } else if (is(TokenKind::Amp) || is(TokenKind::AmpAmp)) {
    part.flags.ref_qualifier = is(TokenKind::Amp) ? RefQualifier::LValue : RefQualifier::RValue;
    advance();
  }
  const ScopedValue with_this(s.this_type,
                              owner ? owner->type.with(part.flags.this_qualifiers & ~kRestrict) : s.this_type);
  parse_exception_specification(part, declares_function || lambda_spec);
  while (starts_attribute() && (is(TokenKind::LBracket) || lambda_spec)) parse_attribute_list(declarator.attributes);
  // `T()->member` is an expression.
  const bool may_be_call = spec && spec->has_type && !(spec->type && (spec->type->traits & kHasAuto)) && s.trap;
  if (!may_be_call && accept(TokenKind::Arrow)) part.type = parse_type_or_placeholder().type;
  declarator.parts.push_back(part);
}

// Replaces the `auto` that a parameter's specifiers end with.
void Parser::invent_parameter(DeclSpec& spec, std::span<Variable*> earlier) {
  const Token* end = at_;
  while (end->is(TokenKind::Amp) || end->is(TokenKind::AmpAmp) || end->is(TokenKind::Star) ||
         end->is(TokenKind::KwConst) || end->is(TokenKind::LParen))
    ++end;
  if (invented_params_.empty()) ++s.template_depth;
  for (const Variable* param : earlier) {
    if (param->deferred) param->deferred->template_depth = s.template_depth;
  }
  TemplateParam& invented = declare_template_param(s, ParameterKind::Type, nullptr, {}, end->is(TokenKind::Ellipsis),
                                                   invented_params_.size(), spec.loc);
  invented.is_implicit = true;
  if (const QualType constraint = spec.type->as<AutoType>().constraint) constrain_parameter(s, invented, constraint);
  spec.type = invented_params_.push_back(&invented)->arg.with(spec.type.qualifiers());
}

void Parser::parse_cxx_parameters(DeclaratorPart& part, SmallVector<Variable*, 8>& params, bool allows_auto) {
  do {
    if (is(TokenKind::Ellipsis)) break;
    if (!starts_specifiers(*at_) && !starts_attribute() && (s.trap || !starts_name()))
      return report_expected("a parameter declaration");
    DeclSpec spec;
    parse_specifiers(spec, Specifiers::Parameter);
    if (!spec.has_type) return report_expected("a parameter's type");
    const auto* placeholder = allows_auto ? spec.type->try_as<AutoType>() : nullptr;
    if (placeholder && !placeholder->is_decltype && !placeholder->deduced_template && !has_trailing_result(at_))
      invent_parameter(spec, params);
    Declarator declarator(DeclaratorUse::Parameter);
    declarator.spec = &spec;
    parse_declarator(declarator);
    parse_attributes(declarator.attributes);
    if (spec.type == s.types.void_type() && declarator.parts.empty() && !declarator.name && params.empty() &&
        is(TokenKind::RParen))
      return;
    declare_cxx_parameter(s, spec, declarator, params);
    if (is(TokenKind::Equal)) {
      const Token* begin = at_;
      skip_initializer();
      if (!params.empty()) params.back()->deferred = defer(begin);
    }
  } while (accept(TokenKind::Comma));
  part.flags.is_variadic = accept(TokenKind::Ellipsis);
}

std::span<const QualType> Parser::parse_exception_list() {
  advance();
  ArgList types;
  do {
    const QualType type = s.types.decay(parse_type_name().type.non_reference()).unqualified();
    is(TokenKind::Ellipsis) ? expand_pack(s, type, types, advance()) : void(types.push_back(type));
  } while (accept(TokenKind::Comma));
  expect_closing(TokenKind::RParen);
  return s.arena.copy(types);
}

void Parser::parse_exception_specification(DeclaratorPart& part, bool may_defer) {
  part.has_noexcept = is(TokenKind::KwThrow) || is(TokenKind::KwNoexcept);
  if (is(TokenKind::KwThrow)) {
    const SourceLoc where = advance();
    if (!is(TokenKind::LParen)) return void(report_missing(TokenKind::LParen));
    part.flags.is_noexcept = peek().is(TokenKind::RParen);
    if (part.flags.is_noexcept) return skip_group();
    if (s.language.year >= 2017) s.report(where, Diag::DynamicExceptionSpec);
    part.exception_list = at_;
    parse_exception_list();
    return;
  }
  if (!accept(TokenKind::KwNoexcept)) return;
  if (!is(TokenKind::LParen)) return void(part.flags.is_noexcept = true);
  if ((peek().is(TokenKind::KwTrue) || peek().is(TokenKind::KwFalse)) && peek(2).is(TokenKind::RParen)) {
    part.flags.is_noexcept = peek().is(TokenKind::KwTrue);
    return skip_group();
  }
  if (may_defer) {
    const Token* begin = at_;
    skip_group();
    part.noexcept_condition = defer(begin, part.params);
    return;
  }
  const ScopedValue nested(greater_is_operator_, true);
  advance();
  part.noexcept_argument = constant_argument(s, parse_conditional(), s.types.bool_type());
  expect_closing(TokenKind::RParen);
}

}  // namespace quern
