// C++ class and enumeration specifiers.
#include "front/sema/classes/classes.h"

#include "diag/cxx_diags.h"
#include "front/parse/parser.h"
#include "front/parse/type_keywords.h"
#include "front/sema/attributes.h"
#include "front/sema/cxx/state.h"
#include "front/sema/cxx/statements.h"
#include "front/sema/templates/templates.h"

namespace quern {

namespace {

std::optional<Access> access_of(TokenKind kind) {
  switch (kind) {
  case TokenKind::KwPublic: return Access::Public;
  case TokenKind::KwProtected: return Access::Protected;
  case TokenKind::KwPrivate: return Access::Private;
  default: return std::nullopt;
  }
}

bool is_final_keyword(const Token* token) {
  return token->is(TokenKind::Identifier) && (token->name->text() == "final" || token->name->text() == "__final") &&
         (token[1].is(TokenKind::LBrace) || token[1].is(TokenKind::Colon));
}

Access default_access(const Record& record) {
  return record.key == RecordKey::Class ? Access::Private : Access::Public;
}

}  // namespace

void Parser::parse_tag_name(TagSyntax& syntax) {
  syntax.name.loc = loc();
  if (is_plain_name()) {
    syntax.name.name = expect_identifier();
  } else if (starts_name()) {
    ParsedName& parsed = take_name();
    syntax.name = parsed.name;
    if (parsed.name.args || parsed.name.qualifier.is_dependent())
      syntax.named_type = parsed.type ? parsed.type : require_type(parsed);
    if (!parsed.is_invalid && !parsed.name.name) s.report(parsed.name.loc, Diag::TagIsNotAName);
    if (parsed.is_invalid || !parsed.name.name) syntax.name.qualifier = {nullptr, s.types.error()};
  }
}

void Parser::parse_cxx_tag(DeclSpec& spec, TypeKeywords& keywords, Specifiers allowed) {
  TagSyntax syntax{
      .kind = is(TokenKind::KwEnum) ? DeclKind::Enum : DeclKind::Record, .heads = spec.heads, .access = access_};
  syntax.key = is(TokenKind::KwUnion)   ? RecordKey::Union
               : is(TokenKind::KwClass) ? RecordKey::Class
                                        : RecordKey::Struct;
  advance();
  const bool is_enum = syntax.kind == DeclKind::Enum;
  syntax.is_scoped = is_enum && (accept(TokenKind::KwClass) || accept(TokenKind::KwStruct));
  Attributes attributes;
  parse_attributes(attributes);
  parse_tag_name(syntax);
  const bool is_final = !is_enum && is_final_keyword(at_);
  if (is_final) advance();

  DeclSpec underlying;
  if (is_enum && is(TokenKind::Colon) && starts_type_name(peek())) {
    advance();
    parse_specifiers(underlying, Specifiers::TypeName);
  }
  if (is(TokenKind::LBrace) || (!is_enum && is(TokenKind::Colon))) {
    syntax.use = TagUse::Definition;
  } else if (is(TokenKind::Semicolon) && allowed == Specifiers::Declaration && (spec.is_empty || spec.is_friend)) {
    syntax.use = TagUse::Declaration;
  }
  syntax.is_friend = spec.is_friend && syntax.use == TagUse::Declaration;
  if (!syntax.name.name && syntax.use != TagUse::Definition) {
    report_expected("a name or '{'");
    return keywords.add(s.types.error());
  }

  const bool is_in_head = s.scope->kind == ScopeKind::TemplateParams && !spec.heads;
  const bool is_in_type = allowed != Specifiers::Declaration && spec.storage != StorageClass::Typedef;
  const bool is_misplaced =
      syntax.use == TagUse::Definition && (spec.is_friend || is_in_head || (is_in_type && !s.is_extension));
  if (is_misplaced) s.report(syntax.name.loc, Diag::TypeDefinedHere);
  if (is_enum && syntax.use == TagUse::Declaration && !syntax.is_scoped && !underlying.type && !spec.is_friend) {
    s.report(syntax.name.loc, Diag::OpaqueEnumNeedsType);
    underlying.type = s.types.int_type();
  }
  QualType type = s.types.error();
  spec.defines_tag = false;
  spec.tag = is_misplaced ? nullptr : declare_cxx_tag(s, syntax, type);
  keywords.add(type);
  if (!spec.tag) {
    if (syntax.use != TagUse::Definition) return;
    while (!is(TokenKind::LBrace) && !is(TokenKind::Semicolon) && !is(TokenKind::Eof)) advance();
    if (is(TokenKind::LBrace)) skip_braces();
    return;
  }
  if (is_enum && syntax.use != TagUse::Reference && (underlying.type || syntax.is_scoped)) {
    fix_underlying_type(s, spec.tag->as<Enum>(), underlying.type ? underlying.type : s.types.int_type(),
                        syntax.name.loc);
  }
  if (syntax.use != TagUse::Reference && !syntax.is_friend) {
    if (spec.tag->visibility == Visibility::Unspecified && spec.tag->parent->is<Namespace>())
      spec.tag->visibility = pragma_state().visibility;
    apply_attributes(s, *spec.tag, attributes);
  }
  if (!(spec.defines_tag = syntax.use == TagUse::Definition)) return;

  const ScopedValue restored(s.scope, s.scope);
  if (syntax.name.qualifier) enter_declared_context(s, *spec.tag->parent, spec.heads);
  if (is_enum) {
    open_scope(s, ScopeKind::Enum, spec.tag);
    return parse_enumerators(spec.tag->as<Enum>(), attributes);
  }
  spec.tag->as<Record>().is_final = is_final;
  Attributes trailing;
  parse_class_body(spec.tag->as<Record>(), trailing);
}

void Parser::parse_bases(Record& record) {
  const ScopedValue rights(s.access_context, &record);
  SmallVector<Base, 4> bases;
  do {
    Attributes ignored;
    parse_attributes(ignored);
    Base base{.loc = loc(), .access = default_access(record)};
    base.is_virtual = accept(TokenKind::KwVirtual);
    if (const std::optional<Access> access = access_of(kind())) {
      base.access = *access;
      advance();
    }
    base.is_virtual |= accept(TokenKind::KwVirtual);
    if (!starts_name()) {
      report_expected("a base class");
      break;
    }
    ParsedName parsed = take_name();
    if (!parsed.type && !parsed.name.args && !parsed.name.qualifier && parsed.name.name) {
      // Only types count here.
      parsed.lookup = {};
      look_up(parsed, LookupKind::Tag, nullptr);
      resolve(parsed, nullptr);
    }
    const QualType type = require_type(parsed).unqualified();
    PlaceSet& dependent_bases = s.cxx_state->dependent_bases;
    if (s.function && type->is_dependent() && !is_instantiating_) dependent_bases.add(base.loc);
    base.was_dependent = is_instantiating_ && dependent_bases.has(base.loc);
    ArgList types;
    is(TokenKind::Ellipsis) ? expand_pack(s, type, types, advance()) : void(types.push_back(type));
    for (const QualType each : types) {
      base.type = each->traits & kHasAuto ? s.type_error(base.loc, Diag::AutoNotAllowed) : each;
      if (!base.type->is_error() && check_packs_expanded(s, each->traits, base.loc)) bases.push_back(base);
    }
  } while (accept(TokenKind::Comma));
  set_bases(s, record, bases);
}

void Parser::parse_class_body(Record& record, Attributes& trailing) {
  const u32 errors_before = s.diags.error_count();
  const u32 first_text = class_texts_.size(), first_member = class_members_.size();
  if (accept(TokenKind::Colon)) parse_bases(record);
  {
    const ScopedValue depth(class_depth_, class_depth_ + 1);
    const ScopedValue access(access_, default_access(record));
    const ScopedValue nested(greater_is_operator_, true);
    const ScopedValue outside_functions(s.function, nullptr);
    const ScopedValue no_this(s.this_type, QualType());
    const ScopedValue evaluated(s.is_unevaluated, false);
    const OpenScope scope(s, ScopeKind::Class, &record);
    begin_class(s, record);
    while (!is(TokenKind::LBrace) && !is(TokenKind::Semicolon) && !is(TokenKind::Eof))
      report_missing(TokenKind::LBrace), advance();
    for (bool has_body = expect(TokenKind::LBrace); has_body && !is(TokenKind::RBrace) && !is(TokenKind::Eof);) {
      is_recovering_ = false;
      if (const std::optional<Access> next = access_of(kind())) {
        access_ = *next;
        advance();
        expect(TokenKind::Colon);
      } else {
        parse_cxx_declaration();
      }
    }
    record.max_field_alignment = pragma_state().pack;
    expect(TokenKind::RBrace);
    while (is(TokenKind::KwAttribute)) parse_attribute_list(trailing);
    apply_attributes(s, record, trailing);
    if (record.has(Attr::MayAlias)) allow_aliasing(record.type);
    record.is_invalid = s.diags.error_count() != errors_before;
    if (s.language.year >= 2020) declare_implied_equality(s, record);
    complete_class(s, record);
  }
  if (class_depth_ == 0) finish_outermost_class(first_text, first_member);
}

}  // namespace quern
