// The translation unit, syntax errors and recovery from them.
#include "front/parse/parser.h"

#include "base/activity.h"
#include "base/format.h"
#include "diag/front_diags.h"
#include "front/sema/definitions.h"

namespace quern {

namespace {

std::string describe(const Token& token) {
  if (token.is_word() || token.is(TokenKind::Number)) return format("'{}'", token.spelling());
  const bool is_punctuator = token.kind >= TokenKind::LParen && token.kind <= TokenKind::HashHash;
  return is_punctuator ? format("'{}'", token_kind_text(token.kind)) : std::string(token_kind_text(token.kind));
}

}  // namespace

void Parser::parse_unit() {
  at_ = stream_.start();
  limit_ = stream_.limit();
  const auto place = [this] { return describe_position(); };
  const Activity activity("parsing at", &place);
  while (!is(TokenKind::Eof)) {
    const Arena::Mark mark = s.nodes.mark();
    s.nodes_are_kept = s.cxx;
    s.cxx && !is(TokenKind::RBrace) ? parse_cxx_declaration() : parse_external_declaration();
    s.definitions->flush();
    if (!s.nodes_are_kept) s.nodes.release(mark);
  }
}

std::string Parser::describe_position() const {
  const PresumedLoc place = s.sources.presumed(at_->loc);
  return format("{}:{}:{}", place.file, place.line, place.column);
}

void Parser::refill() {
  at_ = stream_.refill(at_);
  limit_ = stream_.limit();
}

Name* Parser::expect_identifier() {
  if (!is(TokenKind::Identifier)) return report_expected("an identifier"), nullptr;
  Name* name = at_->name;
  advance();
  return name;
}

bool Parser::report_missing(TokenKind expected) {
  if (std::exchange(is_recovering_, true) || s.trap) return false;
  // What is missing at the end of a line belongs after the token before.
  const Token& previous = at_[-1];
  const bool ends_line =
      ((at_->flags & Token::kLineStart) || is(TokenKind::Eof)) && previous.loc && !previous.loc.in_macro();
  const bool is_punctuator = previous.kind >= TokenKind::LParen;
  const u32 length = is_punctuator ? token_kind_text(previous.kind).size() : previous.spelling().size();
  s.report(ends_line ? previous.loc.advanced(length) : loc(), Diag::Expected, format("'{}'", token_kind_text(expected)),
           describe(*at_));
  return false;
}

void Parser::report_expected(std::string_view what) {
  if (std::exchange(is_recovering_, true) || s.trap) return;
  s.report(is(TokenKind::Eof) ? at_[-1].loc : loc(), Diag::Expected, what, describe(*at_));
}

void Parser::skip_group() {
  u32 depth = 0;
  do {
    depth += is_opening(kind());
    depth -= depth != 0 && is_closing(kind());
    advance();
  } while (depth != 0 && !is(TokenKind::Eof));
}

bool Parser::recover_closing(TokenKind closing) {
  report_missing(closing);
  const bool is_in_braces = closing == TokenKind::RBrace;
  while (!is(closing) && !is(TokenKind::Eof) && !is(TokenKind::RBrace) &&
         (is_in_braces || !(is(TokenKind::Semicolon) || is(TokenKind::LBrace)))) {
    skip_group();
  }
  accept(closing);
  return false;
}

void Parser::recover_statement() {
  // A forgotten semicolon at the end of a line needs no skipping.
  const bool only_semicolon_is_missing = !is_recovering_ && (at_->flags & Token::kLineStart) && at_->is_word();
  report_missing(TokenKind::Semicolon);
  if (only_semicolon_is_missing) return;
  while (!is(TokenKind::Eof) && !is(TokenKind::RBrace) && !accept(TokenKind::Semicolon)) {
    if (!is(TokenKind::LBrace)) {
      advance();
      continue;
    }
    skip_group();
    if (!is(TokenKind::Comma) && !is(TokenKind::Semicolon)) return;
  }
}

}  // namespace quern
