// Telling C++'s declarations from its expressions, and finding the end of text that is not parsed yet.
#include "front/parse/parser.h"
#include "front/parse/type_keywords.h"

namespace quern {

const Token* after_group(const Token* at) {
  for (u32 depth = 0; !at->is(TokenKind::Eof); ++at) {
    depth += is_opening(at->kind);
    depth -= depth != 0 && is_closing(at->kind);
    if (depth == 0) return at + 1;
  }
  return at;
}

namespace {

bool ends_initializer(TokenKind kind) {
  return kind == TokenKind::Semicolon || kind == TokenKind::RParen || kind == TokenKind::RBrace ||
         kind == TokenKind::Eof;
}

}  // namespace

// Whatever a later comma starts has an `=` or ends the declaration before any `>`, so no lookup is needed.
const Token* after_template_arguments(const Token* at) {
  u32 depth = 0;
  for (; !ends_initializer(at->kind) && !at->is(TokenKind::Equal); at = after_group(at)) {
    depth += at->is(TokenKind::Less) && (at[-1].is_word() || depth == 0);
    depth -= std::min<u32>(depth, at->is(TokenKind::Greater) ? 1 : at->is(TokenKind::GreaterGreater) ? 2 : 0);
    if (depth == 0) return at + 1;
  }
  return nullptr;
}

const Token* Parser::end_of_simple_type() {
  if (is(TokenKind::KwTypename)) return name_at(at_ + 1).end;
  if (starts_name()) return name_at(at_).end;
  return is_type_keyword(kind()) ? at_ + 1 : nullptr;
}

// An unknown name before a declarator is reported as an unknown type.
bool Parser::starts_unknown_type() {
  if (!starts_name() || peek().is(TokenKind::KwNew) || peek().is(TokenKind::KwDelete)) return false;
  const ParsedName& parsed = name_at(at_);
  return parsed.lookup.empty() && parsed.end->is(TokenKind::Identifier);
}

bool Parser::starts_type_id(const Token& token, bool is_cast) {
  if (!starts_type_name(token)) return false;
  if (!s.cxx) return true;
  const ScopedValue start(at_, &token);
  const Token* after = end_of_simple_type();
  if (!after || !after->is(TokenKind::LParen)) return !after || !after->is(TokenKind::LBrace);
  return would_parse([&] {
    const QualType type = parse_type_or_placeholder().type;
    // In `(T()[0])` and `(T()())` there is no type.
    const bool is_no_target = type->is_function() || (type->is_error() && after[1].is(TokenKind::RParen));
    const bool has_ended = is(TokenKind::RParen) || is(TokenKind::Comma) || is(TokenKind::Greater) ||
                           is(TokenKind::GreaterGreater) || is(TokenKind::Ellipsis);
    return is_cast ? is(TokenKind::RParen) && !is_no_target : has_ended;
  });
}

// [stmt.ambig]
bool Parser::starts_cxx_declaration(bool is_condition) {
  if (is(TokenKind::KwUsing) || is(TokenKind::KwNamespace) || is(TokenKind::KwStaticAssert)) return true;
  if (!starts_specifiers(*at_)) return starts_unknown_type();
  const Token* after = end_of_simple_type();
  if (!after || !after->is(TokenKind::LParen)) return !after || !after->is(TokenKind::LBrace);
  return would_parse([&] {
    at_ = after;
    const DeclSpec spec{.has_type = true, .is_friend = true};  // so that no scope is entered
    Declarator declarator(DeclaratorUse::Ordinary);
    declarator.spec = &spec;
    parse_declarator(declarator);
    if (declarator.id) return false;
    if (is(TokenKind::Equal) || is(TokenKind::LBrace) || is(TokenKind::KwAttribute)) return true;
    return !is_condition && (is(TokenKind::Semicolon) || is(TokenKind::Comma) ||
                             (is(TokenKind::LParen) && after_group(at_)->is(TokenKind::Semicolon)));
  });
}

// At a `(` after a declarator's name, where an initializer could stand too ([dcl.ambig.res]).
bool Parser::starts_parameters() {
  const ScopedValue start(at_, at_ + 1);
  if (is(TokenKind::RParen) || is(TokenKind::Ellipsis) || starts_attribute()) return true;
  if (!starts_specifiers(*at_)) return starts_unknown_type();
  const Token* after = end_of_simple_type();
  if (!after || !after->is(TokenKind::LParen)) return !after || !after->is(TokenKind::LBrace);
  return would_parse([&] {
    const OpenScope scope(s, ScopeKind::Prototype);
    const ScopedValue outside_class(class_depth_, 0);
    DeclaratorPart part{};
    SmallVector<Variable*, 8> params;
    parse_cxx_parameters(part, params, false);
    return is(TokenKind::RParen);
  });
}

// At a `{`. Most of a library's text goes through this loop.
void Parser::skip_braces() {
  const Token* at = at_;
  for (u32 depth = 0; !at->is(TokenKind::Eof); ++at) {
    depth += at->is(TokenKind::LBrace);
    if (at->is(TokenKind::RBrace) && --depth == 0) {
      at_ = at + 1;
      return;
    }
  }
  at_ = at;
}

void Parser::skip_function_body() {
  const bool has_handlers = accept(TokenKind::KwTry);
  if (is(TokenKind::Colon)) {
    // A brace after a name starts an initializer; any other is the body's.
    while (!is(TokenKind::Eof) && !is(TokenKind::Semicolon) && !is(TokenKind::RBrace) &&
           !(is(TokenKind::LBrace) && !at_[-1].is(TokenKind::Identifier) && !at_[-1].is(TokenKind::Greater) &&
             !at_[-1].is(TokenKind::GreaterGreater))) {
      at_ = after_group(at_);
    }
  }
  if (!is(TokenKind::LBrace)) return void(report_missing(TokenKind::LBrace));
  skip_braces();
  while (has_handlers && accept(TokenKind::KwCatch)) {
    if (is(TokenKind::LParen)) at_ = after_group(at_);
    if (is(TokenKind::LBrace)) skip_braces();
  }
}

// From `=`, `(` or `{`.
void Parser::skip_initializer() {
  if (!accept(TokenKind::Equal)) return void(at_ = after_group(at_));
  while (!ends_initializer(kind()) && !is(TokenKind::Comma)) {
    const Token* after = is(TokenKind::Less) && at_[-1].is_word() ? after_template_arguments(at_) : nullptr;
    at_ = after ? after : after_group(at_);
  }
}

void Parser::skip_statement() {
  s.check_stack(loc());
  while (starts_attribute() && is(TokenKind::LBracket)) at_ = after_group(at_);
  const TokenKind first = kind();
  switch (first) {
  case TokenKind::LBrace: return skip_braces();
  case TokenKind::KwTry: return skip_function_body();
  case TokenKind::KwIf:
  case TokenKind::KwSwitch:
  case TokenKind::KwWhile:
  case TokenKind::KwFor:
    advance();
    accept(TokenKind::KwConstexpr);
    at_ = after_group(at_);
    skip_statement();
    if (first == TokenKind::KwIf && accept(TokenKind::KwElse)) skip_statement();
    return;
  case TokenKind::KwDo:
    advance();
    skip_statement();
    [[fallthrough]];
  default:
    while (!is(TokenKind::Semicolon) && !is(TokenKind::RBrace) && !is(TokenKind::Eof)) at_ = after_group(at_);
    accept(TokenKind::Semicolon);
  }
}

const Token* Parser::find_clause_end() const {
  const Token* at = at_;
  for (u32 questions = 0; !ends_initializer(at->kind); at = after_group(at)) {
    questions += at->is(TokenKind::Question);
    if (at->is(TokenKind::Colon) && questions-- == 0) break;
  }
  return at;
}

}  // namespace quern
