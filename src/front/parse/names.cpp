// C++ names: qualifiers, template arguments, operator and destructor names, and decltype.
#include "diag/cxx_diags.h"
#include "front/literals/literals.h"
#include "front/parse/operator_tokens.h"
#include "front/parse/parser.h"
#include "front/sema/classes/classes.h"
#include "front/sema/cxx/members.h"
#include "front/sema/cxx/state.h"
#include "front/sema/expressions.h"
#include "front/sema/library.h"
#include "front/sema/templates/templates.h"
#include "front/sema/types.h"

namespace quern {

namespace {

bool has_template(Sema& s, const Lookup& lookup) {
  return std::any_of(lookup.found.begin(), lookup.found.end(), [&](const Found& found) {
    return found.decl->is<Template>() || template_of_decl(s, *found.decl);
  });
}

// Members of the current instantiation count as dependent here even where the language knows their type, and then needs
// no `template` after them.
bool may_have_known_type(const Expr& object) {
  if (object.kind != ExprKind::Dependent) return false;
  const DependentExpr& node = object.as<DependentExpr>();
  if (node.form == Form::Local)
    return node.decl->is<Variable>() && (node.decl->as<Variable>().type->traits & kDependent) == 0;
  if (node.form >= Form::CStyleCast && node.form <= Form::Construct) return !node.operand_type->is_dependent();
  if (node.form == Form::Name || node.form == Form::This || node.form == Form::Call) return true;
  return node.operands.empty()
             ? !node.operand_type || !node.operand_type->is_dependent()
             : !node.operands[0] || !node.operands[0]->is_dependent() || may_have_known_type(*node.operands[0]);
}

bool is_variable_template(TemplateArg templ) {
  return templ->kind == TypeKind::TemplateName && templ->as<TemplateNameType>().decl->pattern->is<Variable>();
}

}  // namespace

ParsedName& Parser::name_at(const Token* token) {
  if (named_at_ == token) return named_;
  const ScopedValue start(at_, token);
  const bool is_plain = is_plain_name();
  if (is_plain) {
    // No other name is read on the way, so the result can be made in place.
    std::destroy_at(&named_);
    parse_name(*new (&named_) ParsedName);
  } else {
    ParsedName parsed;
    parse_name(parsed);
    named_ = std::move(parsed);
  }
  named_.end = at_;
  named_at_ = token;
  return named_;
}

ParsedName& Parser::take_name() {
  at_ = name_at(at_).end;
  return named_;
}

void Parser::look_up(ParsedName& out, LookupKind lookup_kind, const Expr* object) {
  const Qualifier& qualifier = out.name.qualifier;
  Name* name = out.name.name;
  if (qualifier) {
    if (qualifier.context) lookup_qualified(s, *qualifier.context, name, out.lookup, lookup_kind);
    // A declaration needs no `template` before the name of a member template.
    if (!qualifier.context && qualifier.is_dependent() && is(TokenKind::Less) && !s.function &&
        !out.name.has_template_keyword) {
      Lookup declared;
      if (Context* pattern = resolve_declared_qualifier(s, qualifier)) lookup_qualified(s, *pattern, name, declared);
      out.name.has_template_keyword = has_template(s, declared);
    }
    return;
  }
  if (object && object->type->is_record() &&
      (is_complete(s, object->type, out.name.loc) || object->type.record()->is_being_defined)) {
    lookup_qualified(s, *object->type.record(), name, out.lookup, lookup_kind);
    if (!out.lookup.empty()) return;
  }
  if (object && is(TokenKind::Less) && !out.name.has_template_keyword && may_have_known_type(*object)) {
    out.name.has_template_keyword = would_parse([&] { return parse_template_arguments(), is(TokenKind::LParen); });
  }
  lookup_unqualified(s, name, out.lookup, lookup_kind);
  if (out.lookup.is_local && name->local->is_using && at_[-1].is(TokenKind::Identifier))
    see_whole_pack(at_ - 1, out.lookup);
  if (!object || out.lookup.empty() || lookup_kind == LookupKind::Qualifier) return;
  // After `.`, only a class template counts outside the class; or a member, if the object may be the current
  // instantiation.
  const bool may_be_member = object->is_dependent() && out.lookup.found_in;
  const TemplateArg templ = template_of_decl(s, *out.lookup.found[0].decl);
  if (!may_be_member && (!templ || is_variable_template(templ) || !would_parse([&] {
        return !is(TokenKind::Less) || (parse_template_arguments(), is(TokenKind::ColonColon));
      }))) {
    out.lookup = {};
  }
}

// After the lookup: reads template arguments if there are any, and finds the type or template that is named.
void Parser::resolve(ParsedName& out, const Expr* object) {
  QualifiedName& name = out.name;
  Decl* decl = out.lookup.is_ambiguous ? nullptr : out.lookup.single();
  // An unknown template is reported once, and what it declares is still declared.
  const auto is_unknown_template = [&] {
    return out.lookup.empty() && !object && !name.qualifier.is_dependent() && name.kind == FunctionKind::Ordinary &&
           would_parse(
               [&] { return parse_template_arguments(), is(TokenKind::Identifier) || is(TokenKind::ColonColon); });
  };
  // From C++20 argument-dependent lookup may find the template.
  const auto is_called_template = [&] {
    return s.language.year >= 2020 && !object && !name.qualifier &&
           (out.lookup.empty() || out.lookup.has_functions()) &&
           would_parse([&] { return parse_template_arguments(), is(TokenKind::LParen); });
  };
  if (is(TokenKind::Less) &&
      (name.has_template_keyword || has_template(s, out.lookup) || is_called_template() || is_unknown_template())) {
    name.args = parse_template_arguments();
    const TemplateArg templ = decl ? template_of_decl(s, *decl) : TemplateArg();
    if (templ && !is_variable_template(templ))
      out.type = specialize_type(s, templ, add_parameter_defaults(s, *decl, name.args, name.loc), name.loc);
  } else if (decl) {
    out.type = type_of_decl(s, *decl);
    if (!out.type) out.templ = template_of_decl(s, *decl);
  } else if (out.lookup.empty() && !object && !name.qualifier.type && name.kind == FunctionKind::Ordinary) {
    out.type = builtin_type_named(s, name.name);
    if (is(TokenKind::LParen) && builtin_named(s, name.name) == Builtin::UnderlyingType) {
      advance();
      out.type = build_underlying_type(s, parse_type_name().type, name.loc);
      expect_closing(TokenKind::RParen);
    }
  }
}

QualType Parser::require_type(ParsedName& parsed) {
  const QualifiedName& name = parsed.name;
  const Lookup& lookup = parsed.lookup;
  if (parsed.is_invalid || name.qualifier.is_error()) return s.types.error();
  if (parsed.type) {
    if (lookup.empty()) return parsed.type;
    const Found& found = lookup.found[0];
    if (found.decl->attrs && !s.in_template()) warn_if_deprecated(s, *found.decl, name.loc);
    if (lookup.found_in) check_access(s, *lookup.naming_class, *lookup.found_in, found, nullptr, name.loc);
    return parsed.type;
  }
  if (parsed.is_member_pointer || !name.name) return report_expected("the name of a type"), s.types.error();
  const bool is_unknown_member = name.qualifier.is_dependent() && (lookup.empty() || lookup.found[0].decl->is<Using>());
  if (is_unknown_member) {
    const QualType member = s.types.dependent_name(name.qualifier.type, name.name, name.args != nullptr);
    return name.args ? specialize_type(s, member, name.args, name.loc) : member;
  }
  if (lookup.empty()) return report_not_found(s, name), s.types.error();
  if (!check_unambiguous(s, lookup, name.name, name.loc)) return s.types.error();
  if (parsed.templ && !is_variable_template(parsed.templ)) {
    if (s.language.year >= 2017) return s.types.auto_type(false, parsed.templ);
    return s.type_error(name.loc, Diag::TemplateNeedsArguments, lookup.found[0].decl);
  }
  return s.type_error(name.loc, Diag::NotAType, lookup.found[0].decl);
}

// The name just read stands before a `::`.
Qualifier Parser::qualifier_named(ParsedName& out) {
  if (Decl* decl = out.lookup.is_ambiguous ? nullptr : out.lookup.single()) {
    if (decl->is<Namespace>()) return {&decl->as<Namespace>()};
    if (decl->is<NamespaceAlias>()) return {decl->as<NamespaceAlias>().target};
  }
  QualType type = require_type(out);
  if (type->traits & kHasAuto) type = s.type_error(out.name.loc, Diag::TemplateNeedsArguments, out.name.name);
  // A pseudo-destructor's qualifier may be any type.
  if (peek().is(TokenKind::Tilde) && !type->is_record() && !type->is_dependent()) return {nullptr, type.unqualified()};
  // A member pointer's class need not be complete.
  if (peek().is(TokenKind::Star)) return {nullptr, type.unqualified()};
  return qualifier_for(s, type, out.name.loc);
}

// `object` is what stands before `.`, when a member's name is read.
void Parser::parse_name(ParsedName& out, const Expr* object) {
  s.check_stack(loc());
  QualifiedName& name = out.name;
  if (accept(TokenKind::ColonColon)) name.qualifier.context = s.global;
  for (;;) {
    name.loc = loc();
    if (is(TokenKind::KwDecltype) && !name.qualifier) {
      out.type = parse_decltype();
    } else if (is(TokenKind::Star) && name.qualifier) {
      out.is_member_pointer = true;
      return;
    } else {
      name.has_template_keyword = (name.qualifier || object) && accept(TokenKind::KwTemplate);
      if (is(TokenKind::Tilde)) return parse_destructor_name(out, object);
      if (is(TokenKind::KwOperator)) {
        parse_operator_name(name, object);
      } else {
        name.name = expect_identifier();
      }
      if ((out.is_invalid = !name.name)) return;
      const bool is_scope = is(TokenKind::ColonColon) && name.kind == FunctionKind::Ordinary;
      if (!object || name.qualifier || is_scope || is(TokenKind::Less)) {
        look_up(out, is_scope ? LookupKind::Qualifier : LookupKind::Ordinary, object);
        resolve(out, object);
      }
    }
    const bool is_function = name.kind != FunctionKind::Ordinary || (!out.lookup.empty() && out.lookup.has_functions());
    if (!is(TokenKind::ColonColon) || is_function || peek().is(TokenKind::KwNew) || peek().is(TokenKind::KwDelete))
      return;
    const Qualifier qualifier = qualifier_named(out);
    out.last_qualifier = name.name;
    advance();
    out.lookup = {};
    out.type = out.templ = {};
    name = {.qualifier = qualifier};
  }
}

void Parser::parse_operator_name(QualifiedName& name, const Expr* object) {
  advance();
  const OperatorToken& token = operator_token(kind());
  Operator op = token.binary != Operator::None ? token.binary : token.prefix;
  if (is(TokenKind::KwNew) || is(TokenKind::KwDelete)) {
    const bool is_array = peek().is(TokenKind::LBracket) && peek(2).is(TokenKind::RBracket);
    op = is(TokenKind::KwNew) ? (is_array ? Operator::NewArray : Operator::New)
         : is_array           ? Operator::DeleteArray
                              : Operator::Delete;
    at_ += is_array ? 2 : 0;
  } else if (is(TokenKind::LParen) ? peek().is(TokenKind::RParen)
                                   : is(TokenKind::LBracket) && peek().is(TokenKind::RBracket)) {
    op = is(TokenKind::LParen) ? Operator::Call : Operator::Subscript;
    advance();
  } else if (starts_shift(*at_)) {
    op = Operator::Shr;
    advance();
  } else if (is(TokenKind::Arrow) || is(TokenKind::KwCoAwait)) {
    op = is(TokenKind::Arrow) ? Operator::Arrow : Operator::CoAwait;
  }
  if (op != Operator::None && op != Operator::DotStar && op != Operator::RealPart && op != Operator::ImagPart) {
    advance();
    name.kind = FunctionKind::Operator;
    name.op = op;
    name.name = operator_name(s, op);
  } else if (is(TokenKind::StringLiteral) && at_->spelling().starts_with("\"\"")) {
    std::string text = std::string("operator") += at_->spelling();
    const bool has_suffix = at_->spelling().size() > 2;
    advance();
    const Name* suffix = has_suffix ? nullptr : expect_identifier();
    name.kind = FunctionKind::LiteralOperator;
    name.name = s.names.intern(suffix ? text += suffix->text() : text);
  } else {
    // The type may be a member of the class whose conversion this is.
    Context* owner = name.qualifier.type ? resolve_declared_qualifier(s, name.qualifier)
                     : object            ? object->type.record()
                                         : nullptr;
    const ScopedValue restored(s.scope, s.scope);
    if (owner && owner->is<Record>()) open_scope(s, ScopeKind::Class, owner);
    DeclSpec spec;
    Declarator declarator(DeclaratorUse::TypeName);
    parse_type_and_pointers(spec, declarator);
    name.kind = FunctionKind::Conversion;
    name.name = s.cxx_state->conversion_name;
    name.type = type_of_declarator(s, spec, declarator);
  }
}

void Parser::parse_destructor_name(ParsedName& out, const Expr* object) {
  QualifiedName& name = out.name;
  advance();
  name.kind = FunctionKind::Destructor;
  name.name = s.cxx_state->destructor_name;
  if (is(TokenKind::KwDecltype)) return void(name.type = parse_decltype());
  ParsedName type;
  type.name.loc = loc();
  type.name.name = expect_identifier();
  if ((out.is_invalid = !type.name.name)) return;
  const QualType owner = name.qualifier.type;
  if (owner && names_constructors(s, owner, type.name.name)) {
    if (is(TokenKind::Less)) parse_template_arguments();
    name.type = owner;
    return;
  }
  Context* home = name.qualifier.context              ? name.qualifier.context
                  : object && !object->is_dependent() ? object->type.record()
                                                      : nullptr;
  if (home && (!home->is<Record>() || is_complete(s, home->as<Record>().type)))
    lookup_qualified(s, *home, type.name.name, type.lookup, LookupKind::Tag);
  // The name may mean another type in the object's class, so long as it means that class here.
  const Decl* member = name.qualifier.context ? nullptr : type.lookup.single();
  if (member && member->is<Typedef>() && member->as<Typedef>().type.record() != home) {
    Lookup around;
    lookup_unqualified(s, type.name.name, around, LookupKind::Tag);
    if (!around.empty()) type.lookup = around;
  }
  if (type.lookup.empty()) lookup_unqualified(s, type.name.name, type.lookup, LookupKind::Tag);
  resolve(type, object);
  const bool is_unknown = !type.type && object && object->is_dependent();
  name.type = is_unknown ? s.types.basic(TypeKind::Unknown) : require_type(type);
}

QualType Parser::parse_decltype() {
  advance();
  if (!expect(TokenKind::LParen)) return s.types.error();
  if (is(TokenKind::KwAuto) && peek().is(TokenKind::RParen)) {
    at_ += 2;
    return s.types.auto_type(true);
  }
  const ScopedValue nested(greater_is_operator_, true);
  const ScopedValue unevaluated(s.is_unevaluated, true);
  const ScopedValue cleanups(s.needs_cleanups, false);
  const QualType type = build_decltype(s, parse_expression());
  expect_closing(TokenKind::RParen);
  return type;
}

TemplateArgs Parser::parse_template_arguments() {
  s.check_stack(loc());
  const ScopedValue closes(greater_is_operator_, false);
  const ScopedValue evaluated(s.is_unevaluated, false);
  const ScopedValue cleanups(s.needs_cleanups, false);
  advance();
  ArgList args;
  if (!is(TokenKind::Greater)) {
    do {
      if (expand_lambda_item([&] { args.push_back(parse_template_argument()); })) continue;
      const TemplateArg arg = parse_template_argument();
      is(TokenKind::Ellipsis) ? expand_pack(s, arg, args, advance()) : void(args.push_back(arg));
    } while (!is_recovering_ && accept(TokenKind::Comma));
  }
  if (!expect(TokenKind::Greater)) args.push_back(s.types.error());
  return s.types.pack(args);
}

TemplateArg Parser::parse_template_argument() {
  bool is_injected = false;
  if (starts_name()) {
    const ParsedName& parsed = name_at(at_);
    const bool stands_alone =
        parsed.end->is(TokenKind::Comma) || parsed.end->is(TokenKind::Greater) || parsed.end->is(TokenKind::Ellipsis);
    if (stands_alone && parsed.templ) return take_name().templ;
    const QualifiedName& name = parsed.name;
    is_injected = stands_alone && !name.args && parsed.lookup.single() && parsed.lookup.single()->is<Record>();
    if (stands_alone && name.has_template_keyword && !name.args && name.qualifier.is_dependent()) {
      return s.types.dependent_name(take_name().name.qualifier.type, name.name, true);
    }
  }
  if (is(TokenKind::LBrace)) return argument_from_expression(s, parse_braces());
  if (!starts_type_id(*at_)) return argument_from_expression(s, parse_conditional());
  const QualType type = parse_type_name().type;
  FlatVector<bool>& injected = s.cxx_state->injected_names;
  if (is_injected && injected.size() <= type->id) injected.resize(type->id + 1);
  if (type->id < injected.size()) injected[type->id] = is_injected;
  return type;
}

}  // namespace quern
