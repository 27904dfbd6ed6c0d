// Declarations, function definitions and initializers.
#include "diag/front_diags.h"
#include "front/parse/parser.h"
#include "front/sema/expressions.h"
#include "front/sema/initializers.h"
#include "front/sema/library.h"
#include "front/sema/statements.h"
#include "front/warn/extensions.h"

namespace quern {

// In a block, where a statement may stand too.
bool Parser::starts_declaration() {
  if (s.cxx) return starts_cxx_declaration();
  if (!is(TokenKind::Identifier)) return is(TokenKind::KwStaticAssert) || starts_specifiers(*at_);
  if (find_visible(at_->name, false)) return starts_type_name(*at_);
  // An unknown name before a declarator is reported as an unknown type.
  return peek().is(TokenKind::Identifier) ||
         (peek().is(TokenKind::Star) && builtin_named(s, at_->name) == Builtin::None) || starts_type_name(*at_);
}

void Parser::parse_external_declaration() {
  const ScopedValue extension(s.is_extension, false);
  while (accept(TokenKind::KwExtension)) s.is_extension = true;
  if (is(TokenKind::KwAsm)) return parse_file_asm();
  if (is(TokenKind::Semicolon)) return void(s.report(advance(), Diag::ExtraSemicolon));
  if (is(TokenKind::RBrace)) {
    report_expected("a declaration");
    advance();
    is_recovering_ = false;
    return;
  }
  parse_declaration();
  s.pending_bounds.clear();
}

void Parser::parse_declaration() {
  if (s.cxx) return parse_cxx_declaration();
  if (is(TokenKind::KwStaticAssert)) return parse_static_assert();
  const u32 first_bound = s.pending_bounds.size();
  DeclSpec spec;
  if (leading_attributes_end_ == stream_.position(at_)) spec.attributes = leading_attributes_;
  parse_specifiers(spec, Specifiers::Declaration);
  if (s.pending_bounds.size() != first_bound) declare_pending_bounds(s, first_bound);
  if (is(TokenKind::Semicolon) || spec.lacks_semicolon) {
    if (spec.has_type || spec.attributes.loc != spec.loc) check_empty_declaration(s, spec);
    return end_statement();
  }
  bool is_first = true;
  do {
    Declarator declarator(DeclaratorUse::Ordinary);
    declarator.pragma_visibility = pragma_state().visibility;
    if (!is_first) parse_attributes(declarator.attributes);
    parse_declarator(declarator);
    if (declarator.is_invalid) break;
    const DeclaratorPart* function = declarator.function_part();
    if (function && std::exchange(is_first, false) &&
        (is(TokenKind::LBrace) || (function->is_name_list && !is(TokenKind::KwAttribute) && starts_specifiers(*at_)))) {
      return parse_function_definition(spec, declarator);
    }
    is_first = false;
    if (function && function->is_name_list) s.report(function->loc, Diag::ParameterNamesWithoutTypes);
    parse_init_declarator(spec, declarator);
  } while (accept(TokenKind::Comma));
  end_statement();
}

void Parser::parse_init_declarator(const DeclSpec& spec, Declarator& declarator) {
  if (is(TokenKind::KwAsm)) parse_asm_label(declarator.attributes);
  parse_attributes(declarator.attributes);
  const Sequel sequel = is(TokenKind::Equal) ? Sequel::Initializer : Sequel::Nothing;
  Decl* decl = declare(s, spec, declarator, sequel);
  Expr* init = accept(TokenKind::Equal) ? parse_initializer() : nullptr;
  if (decl && decl->is<Variable>()) finish_variable(s, decl->as<Variable>(), init);
}

void Parser::parse_function_definition(const DeclSpec& spec, Declarator& declarator) {
  if (s.scope->is_local()) s.report(declarator.loc, Diag::NotImplemented, "a function defined inside another");
  if (spec.storage == StorageClass::Typedef)
    s.report(declarator.loc, Diag::BadStorageClass, "function", declarator.name);
  Decl* decl = s.scope->is_local() ? nullptr : declare(s, spec, declarator, Sequel::Body);
  if (!decl || !decl->is<Function>()) {
    while (!is(TokenKind::LBrace) && !is(TokenKind::Eof)) advance();
    skip_group();
    is_recovering_ = false;
    return;
  }
  s.pragmas->apply_options(decl->as<Function>(), pragma_state());
  DeclaratorPart& part = *declarator.function_part();
  FunctionState state;
  const u32 first = s.statements.size();
  begin_function_body(s, state, decl->as<Function>(), part);
  parse_old_style_declarations(part);
  begin_function_statements(s, part);
  const SourceLoc start = loc();
  if (expect(TokenKind::LBrace)) parse_block_items();
  BlockStmt* body = finish_block(s, first, start, loc());
  expect(TokenKind::RBrace);
  finish_function_body(s, body);
  is_recovering_ = false;
}

void Parser::parse_old_style_declarations(DeclaratorPart& list) {
  while (!is(TokenKind::LBrace) && starts_specifiers(*at_)) {
    DeclSpec spec;
    parse_specifiers(spec, Specifiers::Parameter);
    if (is(TokenKind::Semicolon)) {
      check_empty_declaration(s, spec);
    } else {
      do {
        Declarator declarator(DeclaratorUse::Parameter);
        parse_declarator(declarator);
        parse_attributes(declarator.attributes);
        if (!declarator.name) report_expected("a parameter's name");
        declare_old_style_parameter(s, list, spec, declarator);
      } while (accept(TokenKind::Comma));
    }
    end_statement();
  }
}

void Parser::parse_static_assert() {
  note_keyword(s, *at_);
  const SourceLoc where = advance();
  if (expect(TokenKind::LParen)) {
    Expr* condition = parse_conditional();
    std::optional<std::string_view> message;
    if (accept(TokenKind::Comma)) message = parse_text();
    if (!message) note_feature(s, where, "a static assertion with no message", 2023, 2017);
    if (expect_closing(TokenKind::RParen)) check_static_assertion(s, condition, message, where);
  }
  end_statement();
}

Expr* Parser::parse_braces() {
  s.check_stack(loc());
  const ScopedValue nested(greater_is_operator_, true);
  const SourceLoc start = advance();
  ExprList items;
  SmallVector<std::span<const BracesExpr::Designator>, 8> designators;
  bool is_valid = true;
  if (is(TokenKind::RBrace)) note_feature(s, start, "an empty initializer", 2023);
  while (!is(TokenKind::RBrace)) {
    // In C++ a bracket may also open a lambda.
    const bool has_index =
        is(TokenKind::LBracket) && (!s.cxx || would_parse([&] { return skip_group(), is(TokenKind::Equal); }));
    if (is(TokenKind::Period) || has_index || (is(TokenKind::Identifier) && peek().is(TokenKind::Colon))) {
      designators.resize(items.size());
      is_valid &= !designators.push_back(parse_designators()).empty();
    }
    if (is(TokenKind::Embed)) {
      const std::span<const u8> bytes = at_->embed_bytes();
      items.push_back(make_embedded_items(s, bytes, advance()));
    } else {
      s.cxx ? parse_list_item(items) : void(items.push_back(parse_initializer()));
    }
    if (!accept(TokenKind::Comma)) break;
  }
  const SourceLoc end = loc();
  if (!expect_closing(TokenKind::RBrace) || !is_valid) return s.make_error(start);
  if (!designators.empty()) designators.resize(items.size());
  Expr* braces = s.make_expr<BracesExpr>(ExprKind::Braces, Category::PRValue, s.types.basic(TypeKind::Overloads), start,
                                         s.nodes.copy(items), s.nodes.copy(designators), end);
  if (s.cxx) {
    for (const Expr* item : items) braces->traits |= item->traits;
  }
  return braces;
}

// Empty after an error.
std::span<const BracesExpr::Designator> Parser::parse_designators() {
  constexpr u64 kInvalid = ~u64{0};
  SmallVector<BracesExpr::Designator, 4> path;
  if (is(TokenKind::Identifier)) {
    // GNU's old `member: value`.
    note_extension(s, loc(), "a designator with a colon");
    path.push_back({at_->name, 0, 0, advance()});
    advance();
    return s.nodes.copy(path);
  }
  note_feature(s, loc(), "a designator", 1999, is(TokenKind::Period) ? 2020 : kNever);
  bool is_valid = true;
  while (is(TokenKind::Period) || is(TokenKind::LBracket)) {
    BracesExpr::Designator step{.loc = loc()};
    if (accept(TokenKind::Period)) {
      is_valid &= (step.field = expect_identifier()) != nullptr;
    } else {
      advance();
      step.first = parse_designator_index();
      if (is(TokenKind::Ellipsis)) note_extension(s, loc(), "a range of elements");
      step.last = accept(TokenKind::Ellipsis) ? parse_designator_index() : step.first;
      expect_closing(TokenKind::RBracket);
      if (step.first != kInvalid && step.last < step.first) s.report(step.loc, Diag::EmptyDesignatorRange);
      is_valid &= step.first <= step.last && step.last != kInvalid;
    }
    path.push_back(step);
  }
  if (!is(TokenKind::Equal) && !s.cxx && path.size() == 1 && !path[0].field)
    note_extension(s, loc(), "a designator with no '='");
  // GNU C lets `=` be left out after a single index.
  if (!accept(TokenKind::Equal) && (path.size() > 1 || path[0].field) && !(s.cxx && is(TokenKind::LBrace))) {
    report_missing(TokenKind::Equal);
  }
  return is_valid ? s.nodes.copy(path) : std::span<BracesExpr::Designator>();
}

// All ones after an error.
u64 Parser::parse_designator_index() {
  const SourceLoc where = loc();
  const std::optional<i128> index = require_integer_constant(s, parse_conditional(), "an index");
  const bool is_in_range = index && *index >= 0 && *index < (i128{1} << 63);
  if (index && !is_in_range) s.report(where, Diag::BadDesignatorIndex);
  return is_in_range ? *index : ~u64{0};
}

}  // namespace quern
