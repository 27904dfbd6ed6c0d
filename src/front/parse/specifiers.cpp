// Declaration specifiers and type names.
#include "diag/front_diags.h"
#include "front/parse/parser.h"
#include "front/parse/type_keywords.h"
#include "front/sema/expressions.h"
#include "front/sema/library.h"
#include "front/sema/suggestions.h"
#include "front/sema/types.h"
#include "front/warn/extensions.h"

namespace quern {

namespace {

Qualifiers qualifier_of(TokenKind kind) {
  switch (kind) {
  case TokenKind::KwConst: return kConst;
  case TokenKind::KwVolatile: return kVolatile;
  case TokenKind::KwRestrict: return kRestrict;
  case TokenKind::KwAtomic: return kAtomic;
  default: return 0;
  }
}

StorageClass storage_class_of(TokenKind kind) {
  switch (kind) {
  case TokenKind::KwTypedef: return StorageClass::Typedef;
  case TokenKind::KwExtern: return StorageClass::Extern;
  case TokenKind::KwStatic: return StorageClass::Static;
  case TokenKind::KwAuto: return StorageClass::Auto;
  case TokenKind::KwRegister: return StorageClass::Register;
  case TokenKind::KwMutable: return StorageClass::Mutable;
  default: return StorageClass::None;
  }
}

// After the closing brace of a struct, it can only belong to the next declaration.
bool starts_another_type(const Token& token) {
  const TokenKind kind = token.kind;
  return (token.flags & Token::kLineStart) &&
         (is_type_keyword(kind) || kind == TokenKind::KwStruct || kind == TokenKind::KwUnion ||
          kind == TokenKind::KwEnum || kind == TokenKind::KwClass || kind == TokenKind::KwTemplate ||
          kind == TokenKind::KwNamespace);
}

bool is_unsupported_type(TokenKind kind) {
  return kind == TokenKind::KwImaginary || (kind >= TokenKind::KwBitInt && kind <= TokenKind::KwDecimal128);
}

}  // namespace

// Null if the name is not that of a type.
QualType Parser::type_named(Name* name, const Decl** decl) {
  if (const Binding* binding = find_visible(name, false)) {
    if (!binding->decl->is<Typedef>()) return {};
    if (decl) *decl = binding->decl;
    return binding->decl->as<Typedef>().type;
  }
  return builtin_type_named(s, name);
}

bool Parser::starts_type_name(const Token& token) {
  switch (token.kind) {
  case TokenKind::Identifier: return s.cxx ? names_cxx_type(token) : static_cast<bool>(type_named(token.name));
  case TokenKind::ColonColon:
  case TokenKind::KwDecltype: return s.cxx && names_cxx_type(token);
  case TokenKind::KwAuto: return s.language.cxx_at_least(2011);
  case TokenKind::KwClass:
  case TokenKind::KwTypename:
  case TokenKind::KwStruct:
  case TokenKind::KwUnion:
  case TokenKind::KwEnum:
  case TokenKind::KwTypeof:
  case TokenKind::KwTypeofUnqual:
  case TokenKind::KwAutoType:
  case TokenKind::KwAlignas:
  case TokenKind::KwAttribute: return true;
  default:
    return token.is_word() &&
           (qualifier_of(token.kind) || is_type_keyword(token.kind) || is_unsupported_type(token.kind));
  }
}

bool Parser::starts_specifiers(const Token& token) {
  switch (token.kind) {
  case TokenKind::KwInline:
  case TokenKind::KwNoreturn:
  case TokenKind::KwThread:
  case TokenKind::KwThreadLocal:
  case TokenKind::KwConsteval:
  case TokenKind::KwConstinit:
  case TokenKind::KwFriend:
  case TokenKind::KwVirtual:
  case TokenKind::KwExplicit:
  case TokenKind::KwConstexpr: return true;
  default: return starts_type_name(token) || storage_class_of(token.kind) != StorageClass::None;
  }
}

// A specifier that says nothing about the type.
bool Parser::parse_declaration_specifier(DeclSpec& spec) {
  switch (kind()) {
  case TokenKind::KwInline: spec.is_inline = true; break;
  case TokenKind::KwNoreturn: spec.is_noreturn = true; break;
  case TokenKind::KwConstexpr: spec.is_constexpr = true; break;
  case TokenKind::KwConstinit: spec.is_constinit = true; break;
  case TokenKind::KwFriend: spec.is_friend = true; break;
  case TokenKind::KwVirtual: spec.is_virtual = true; break;
  case TokenKind::KwConsteval: spec.is_consteval = spec.is_constexpr = true; break;
  case TokenKind::KwThread:
  case TokenKind::KwThreadLocal:
    if (std::exchange(spec.is_thread_local, true)) s.report(loc(), Diag::MultipleStorageClasses);
    break;
  default: {
    const StorageClass storage = storage_class_of(kind());
    if (storage == StorageClass::None) return false;
    if (storage == StorageClass::Auto && s.language.c_at_least(2023)) {
      spec.has_auto = true;
    } else if (std::exchange(spec.storage, storage) != StorageClass::None) {
      s.report(loc(), Diag::MultipleStorageClasses);
    }
  }
  }
  advance();
  return true;
}

bool Parser::parse_named_type(DeclSpec& spec, TypeKeywords& keywords, Specifiers allowed) {
  if (!keywords.is_empty()) return false;
  Name* name = at_->name;
  QualType type = type_named(name, &spec.typedef_decl);
  if (!type) {
    // Otherwise it is the declared name, with C89's implicit int.
    const bool must_be_type = allowed >= Specifiers::Member && spec.is_empty;
    if (!must_be_type && !peek().is(TokenKind::Identifier) && !peek().is(TokenKind::Star)) return false;
    const Binding* tag = find_visible(name, true);
    if (s.report(loc(), Diag::UnknownTypeName, name)) {
      tag ? void(s.report(loc(), Diag::NoteDidYouMean, tag->decl->as<Tag>().type)) : suggest_name(s, name, loc());
    }
    type = s.types.error();
  }
  if (spec.typedef_decl && spec.typedef_decl->attrs) warn_if_deprecated(s, *spec.typedef_decl, loc());
  keywords.add(type);
  advance();
  return true;
}

void Parser::parse_typeof(DeclSpec& spec, TypeKeywords& keywords) {
  const bool drops_qualifiers = is(TokenKind::KwTypeofUnqual);
  advance();
  if (!expect(TokenKind::LParen)) return keywords.add(s.types.error());
  QualType type;
  const ScopedValue nested(greater_is_operator_, true);
  if (starts_type_id(*at_)) {
    type = parse_type_name(&spec).type;
  } else {
    const ScopedValue unevaluated(s.is_unevaluated, true);
    Expr* operand = parse_expression();
    if (!s.cxx) spec.typedef_decl = aligning_typedef(*operand);
    type = type_of_expression(s, operand);
  }
  expect_closing(TokenKind::RParen);
  keywords.add(drops_qualifiers ? type.unqualified() : type);
}

void Parser::parse_specifiers(DeclSpec& spec, Specifiers allowed) {
  s.check_stack(loc());
  spec.loc = loc();
  TypeKeywords keywords;
  Qualifiers qualifiers = 0;
  for (bool goes_on = true; goes_on; spec.is_empty &= !goes_on) {
    if (spec.defines_tag && (spec.lacks_semicolon = allowed == Specifiers::Declaration && starts_another_type(*at_)))
      break;
    if (!is(TokenKind::KwAlignas)) note_keyword(s, *at_);
    if (s.cxx && parse_cxx_specifier(spec, keywords, allowed)) continue;
    switch (kind()) {
    case TokenKind::Identifier: goes_on = !s.cxx && parse_named_type(spec, keywords, allowed); break;
    case TokenKind::KwStruct:
    case TokenKind::KwUnion:
    case TokenKind::KwEnum:
      is(TokenKind::KwEnum) ? parse_enum_specifier(spec) : parse_record_specifier(spec);
      keywords.add(spec.tag ? spec.tag->type : s.types.error());
      break;
    case TokenKind::KwTypeof:
    case TokenKind::KwTypeofUnqual: parse_typeof(spec, keywords); break;
    case TokenKind::KwAutoType:
      keywords.add(s.types.auto_type());
      advance();
      break;
    case TokenKind::KwAlignas: parse_alignas(spec.attributes); break;
    case TokenKind::LBracket:
    case TokenKind::KwAttribute:
      if ((goes_on = starts_attribute())) parse_attribute_list(spec.attributes);
      break;
    case TokenKind::KwAtomic:
      if (peek().is(TokenKind::LParen)) {
        const SourceLoc where = advance();
        advance();
        keywords.add(build_atomic_type(s, parse_type_name(&spec).type, where));
        expect_closing(TokenKind::RParen);
        break;
      }
      [[fallthrough]];
    case TokenKind::KwConst:
    case TokenKind::KwVolatile:
    case TokenKind::KwRestrict:
      qualifiers |= qualifier_of(kind());
      advance();
      break;
    default:
      if (!at_->is_word()) {
        goes_on = false;
      } else if (keywords.add(kind())) {
        advance();
      } else if (is_unsupported_type(kind())) {
        keywords.add(s.type_error(loc(), Diag::NotImplemented, at_->name));
        advance();
        if (is(TokenKind::LParen)) skip_group();
      } else {
        goes_on = allowed < Specifiers::Member && parse_declaration_specifier(spec);
      }
    }
  }
  if (spec.has_auto && keywords.is_empty()) keywords.add(s.types.auto_type());
  spec.has_type = !keywords.is_empty();
  spec.type = keywords.resolve(s, spec.loc);
  if (qualifiers) spec.type = add_qualifiers(s, spec.type, qualifiers, spec.loc);
}

Qualifiers Parser::parse_qualifiers(Attributes& attributes) {
  Qualifiers qualifiers = 0;
  for (;;) {
    parse_attributes(attributes);
    const Qualifiers qualifier = qualifier_of(kind());
    if (!qualifier) return qualifiers;
    qualifiers |= qualifier;
    advance();
  }
}

TypeName Parser::parse_type_name(DeclSpec* outer) {
  const SourceLoc where = loc();
  const TypeName name = parse_type_or_placeholder(outer);
  return name.type->traits & kHasAuto ? TypeName{s.type_error(where, Diag::AutoNotAllowed)} : name;
}

TypeName Parser::parse_type_or_placeholder(DeclSpec* outer) {
  DeclSpec spec;
  parse_specifiers(spec, Specifiers::TypeName);
  if (spec.is_empty) return report_expected("a type"), TypeName{s.types.error()};
  Declarator declarator(DeclaratorUse::TypeName);
  declarator.spec = &spec;
  parse_declarator(declarator);
  if (s.cxx && !spec.has_type) report_expected("a type");
  if ((spec.type->traits & kHasAuto) && !s.cxx) return {spec.type};
  const bool is_plain = declarator.parts.empty() && !spec.attributes.changes_type();
  if (outer && !s.cxx && is_plain) outer->typedef_decl = spec.typedef_decl;
  return type_of_name(s, spec, declarator);
}

}  // namespace quern
