// Namespaces, linkage specifications, and everything that starts with `using`.
#include "diag/cxx_diags.h"
#include "front/parse/parser.h"
#include "front/sema/cxx/state.h"
#include "front/sema/definitions.h"

namespace quern {

// Up to a `}`, which is passed.
void Parser::parse_declaration_list() {
  while (!is(TokenKind::RBrace) && !is(TokenKind::Eof)) {
    parse_cxx_declaration();
    s.definitions->flush();
  }
  expect(TokenKind::RBrace);
  is_recovering_ = false;
}

void Parser::parse_namespace() {
  bool is_inline = accept(TokenKind::KwInline);
  advance();
  Attributes attributes;
  parse_attributes(attributes);
  const SourceLoc where = loc();
  if (is(TokenKind::Identifier) && peek().is(TokenKind::Equal)) {
    Name* name = expect_identifier();
    advance();
    const ParsedName& parsed = take_name();
    Namespace* target = parsed.name.name ? find_namespace(s, parsed.name) : nullptr;
    if (target) declare_namespace_alias(s, name, *target, where);
    return end_statement();
  }
  if (s.scope->kind != ScopeKind::Namespace) return refuse_declaration(Diag::NamespaceNotHere);
  const ScopedValue restored(s.scope, s.scope);
  const auto enter = [&](Name* name) {
    s.scope = scope_of(s, declare_namespace(s, name, is_inline, attributes, where));
  };
  Name* name = is(TokenKind::Identifier) ? expect_identifier() : nullptr;
  for (; name && accept(TokenKind::ColonColon); name = expect_identifier()) {
    enter(name);
    is_inline = accept(TokenKind::KwInline);
  }
  parse_attributes(attributes);
  if (!expect(TokenKind::LBrace)) return end_statement();
  enter(name);
  parse_declaration_list();
}

void Parser::parse_linkage_specification() {
  const SourceLoc where = advance();
  const std::string_view language = parse_text();
  if (language != "C" && language != "C++") s.report(where, Diag::UnknownLinkage, language);
  const ScopedValue linkage(s.has_c_linkage, language == "C");
  if (accept(TokenKind::LBrace)) return parse_declaration_list();
  const bool is_simple = !is(TokenKind::KwTemplate) && !is(TokenKind::KwNamespace) && !is(TokenKind::KwUsing) &&
                         !is(TokenKind::KwExtension) &&
                         !(is(TokenKind::KwExtern) && peek().is(TokenKind::StringLiteral));
  is_simple ? parse_simple_declaration(nullptr, true) : parse_cxx_declaration();
}

void Parser::parse_using(const TemplateHeads* heads) {
  advance();
  const bool is_alias =
      is(TokenKind::Identifier) &&
      (peek().is(TokenKind::Equal) || peek().is(TokenKind::KwAttribute) || peek().is(TokenKind::LBracket));
  if (heads && !is_alias) return refuse_declaration(Diag::CannotBeTemplate, "a using-declaration");
  if (accept(TokenKind::KwNamespace)) {
    const ParsedName& parsed = take_name();
    Namespace* target = parsed.name.name ? find_namespace(s, parsed.name) : nullptr;
    if (target) declare_using_directive(s, *target);
  } else if (s.language.year >= 2020 && accept(TokenKind::KwEnum)) {
    const SourceLoc where = loc();
    declare_using_enum(s, require_type(take_name()), access_, where);
  } else if (is_alias) {
    Declarator declarator(DeclaratorUse::Ordinary);
    declarator.loc = loc();
    declarator.name = expect_identifier();
    parse_attributes(declarator.attributes);
    expect(TokenKind::Equal);
    DeclSpec spec{.storage = StorageClass::Typedef};
    parse_specifiers(spec, Specifiers::TypeName);
    if (!spec.has_type) report_expected("a type");
    parse_declarator_of_alias(declarator);
    Scope& scope = declaration_scope(s);
    spec.heads = heads;
    if (!is_recovering_) declare_alias(s, describe_declaration(spec, declarator, scope));
  } else {
    do {
      const bool is_typename = accept(TokenKind::KwTypename);
      ParsedName& parsed = take_name();
      if (parsed.name.qualifier.type && parsed.name.name == parsed.last_qualifier)
        parsed.name.kind = FunctionKind::Constructor;
      const bool is_expansion = accept(TokenKind::Ellipsis);
      if (!parsed.is_invalid && parsed.name.name) declare_using(s, parsed.name, is_typename, is_expansion, access_);
    } while (accept(TokenKind::Comma));
  }
  Attributes ignored;
  parse_attributes(ignored);
  end_statement();
}

// The abstract declarator of `using name = ...`, added to one that has the name.
void Parser::parse_declarator_of_alias(Declarator& named) {
  Declarator abstract(DeclaratorUse::TypeName);
  parse_declarator(abstract);
  named.parts = std::move(abstract.parts);
  parse_attributes(named.attributes);
}

}  // namespace quern
