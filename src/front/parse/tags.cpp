// Struct, union and enum specifiers.
#include "diag/front_diags.h"
#include "front/parse/parser.h"
#include "front/sema/attributes.h"
#include "front/warn/extensions.h"

namespace quern {

// After the tag's name.
TagUse Parser::use_of_tag(const DeclSpec& spec) const {
  if (is(TokenKind::LBrace)) return TagUse::Definition;
  return is(TokenKind::Semicolon) && spec.is_empty ? TagUse::Declaration : TagUse::Reference;
}

void Parser::parse_record_specifier(DeclSpec& spec) {
  const RecordKey key = is(TokenKind::KwUnion) ? RecordKey::Union : RecordKey::Struct;
  advance();
  Attributes attributes;
  parse_attributes(attributes);
  const SourceLoc where = loc();
  Name* name = is(TokenKind::LBrace) ? nullptr : expect_identifier();
  const TagUse use = use_of_tag(spec);
  if (!name && use != TagUse::Definition) return;
  Record& record = declare_tag(s, DeclKind::Record, key, name, use, where).as<Record>();
  spec.tag = &record;
  if (!accept(TokenKind::LBrace)) return;

  spec.defines_tag = true;
  RecordBody body{record};
  const u32 errors_before = s.diags.error_count();
  while (!is(TokenKind::RBrace) && !is(TokenKind::Eof)) parse_member_declaration(body);
  record.is_invalid = s.diags.error_count() != errors_before;
  record.max_field_alignment = pragma_state().pack;
  expect(TokenKind::RBrace);
  while (is(TokenKind::KwAttribute)) parse_attribute_list(attributes);
  apply_attributes(s, record, attributes);
  complete_record(s, body);
  check_repeated_tag(s, record);
}

void Parser::parse_member_declaration(RecordBody& body) {
  const ScopedValue extension(s.is_extension, s.is_extension);
  while (accept(TokenKind::KwExtension)) s.is_extension = true;
  if (is(TokenKind::Semicolon)) return note_extension(s, advance(), "an extra ';' among the members");
  if (is(TokenKind::KwStaticAssert)) return parse_static_assert();
  DeclSpec spec;
  parse_specifiers(spec, Specifiers::Member);
  if (spec.is_empty) {
    report_expected("a member declaration");
  } else if (is(TokenKind::Semicolon) || is(TokenKind::RBrace)) {
    declare_anonymous_member(s, body, spec);
  } else {
    do {
      Declarator declarator(DeclaratorUse::Member);
      declarator.loc = loc();
      if (!is(TokenKind::Colon)) parse_declarator(declarator);
      if (declarator.is_invalid) break;
      Expr* width = accept(TokenKind::Colon) ? parse_conditional() : nullptr;
      parse_attributes(declarator.attributes);
      declare_field(s, body, spec, declarator, width);
    } while (accept(TokenKind::Comma));
  }
  if (is(TokenKind::RBrace) && !is_recovering_) {
    s.report(loc(), Diag::NoSemicolonAfterMember);
  } else {
    end_statement();
  }
}

void Parser::parse_enum_specifier(DeclSpec& spec) {
  advance();
  Attributes attributes;
  parse_attributes(attributes);
  const SourceLoc where = loc();
  Name* name = is(TokenKind::LBrace) || is(TokenKind::Colon) ? nullptr : expect_identifier();
  DeclSpec underlying;
  // A colon may also start the width of a bit-field, or an association of _Generic.
  if (is(TokenKind::Colon) && starts_type_name(peek())) {
    note_feature(s, advance(), "an enumeration's underlying type", 2023);
    parse_specifiers(underlying, Specifiers::TypeName);
  }
  const TagUse use = use_of_tag(spec);
  if (!name && use != TagUse::Definition) return report_expected("'{'");
  Enum& enumeration = declare_tag(s, DeclKind::Enum, {}, name, use, where).as<Enum>();
  spec.tag = &enumeration;
  if (underlying.type) fix_underlying_type(s, enumeration, underlying.type, underlying.loc);
  spec.defines_tag = is(TokenKind::LBrace);
  if (!spec.defines_tag) return;
  parse_enumerators(enumeration, attributes);
  check_repeated_tag(s, enumeration);
}

// From the `{`.
void Parser::parse_enumerators(Enum& enumeration, Attributes& attributes) {
  const ScopedValue nested(greater_is_operator_, true);
  advance();
  EnumBody body{enumeration};
  do {
    if (is(TokenKind::RBrace) && body.last) note_feature(s, loc(), "a comma after the last enumerator", 1999, 2011);
    if (is(TokenKind::RBrace) && (body.last || s.cxx)) break;
    const SourceLoc enumerator_loc = loc();
    Name* enumerator = expect_identifier();
    if (!enumerator) break;
    Attributes own;
    parse_attributes(own);
    Expr* value = accept(TokenKind::Equal) ? parse_conditional() : nullptr;
    declare_enumerator(s, body, enumerator, value, own, enumerator_loc);
  } while (accept(TokenKind::Comma));
  expect_closing(TokenKind::RBrace);
  while (is(TokenKind::KwAttribute)) parse_attribute_list(attributes);
  complete_enum(s, body, attributes);
}

}  // namespace quern
