// Pack expansions whose pattern holds a lambda. A lambda is never a dependent tree that could be substituted, so the
// pattern is parsed once for each element, with the packs' names bound to that element.
#include "diag/cxx_diags.h"
#include "front/parse/parser.h"
#include "front/sema/expressions.h"
#include "front/sema/templates/templates.h"

namespace quern {

namespace {

// The first `...`, comma, semicolon or closing bracket that is not inside brackets.
const Token* end_of_item(const Token* at) {
  while (!is_closing(at->kind) && !at->is(TokenKind::Ellipsis) && !at->is(TokenKind::Comma) &&
         !at->is(TokenKind::Semicolon) && !at->is(TokenKind::Eof)) {
    at = after_group(at);
  }
  return at;
}

bool has_lambda(const Token* begin, const Token* end) {
  const auto starts_body = [](const Token& token) {
    const Token& before = (&token)[-1];
    return token.is(TokenKind::LBrace) &&
           (before.is(TokenKind::RBracket) || before.is(TokenKind::RParen) || before.is_keyword());
  };
  const Token* introducer = std::find_if(begin, end, [](const Token& token) { return token.is(TokenKind::LBracket); });
  return std::any_of(introducer, end, starts_body) ||
         std::any_of(introducer, end, [](const Token& token) { return token.is(TokenKind::KwReturn); });
}

// Whether a `...` before `end` expands the name, or counts it.
bool is_expanded_inside(const Token* name, const Token* end) {
  if (name[-1].is(TokenKind::LParen) && name[-2].is(TokenKind::Ellipsis)) return true;
  for (const Token* at = end_of_item(name); at < end && !at->is(TokenKind::Semicolon); at = end_of_item(at + 1)) {
    if (at->is(TokenKind::Ellipsis)) return true;
  }
  return false;
}

// As in `auto&&... name`, `Type name` or `const auto& name`.
bool is_declared_here(const Token* name) {
  const Token* before = name - 1;
  while (before->is(TokenKind::Amp) || before->is(TokenKind::AmpAmp) || before->is(TokenKind::Star)) --before;
  return name[-1].is(TokenKind::Ellipsis) || name[-1].is(TokenKind::Identifier) || before->is(TokenKind::KwAuto);
}

// The end of the block around a declared name, or of the body after the parameters or captures around it.
const Token* end_of_scope(const Token* name, const Token* end) {
  const Token* at = name;
  while (at < end && !is_closing(at->kind)) at = after_group(at);
  if (at >= end || at->is(TokenKind::RBrace)) return at;
  at = std::find_if(at, end, [](const Token& token) { return token.is(TokenKind::LBrace); });
  return at == end ? end : after_group(at);
}

std::optional<u32> length_of(const Decl& pack) {
  if (pack.is<ParamPack>()) return pack.as<ParamPack>().elements.size();
  const auto* bound = pack.is<TemplateParam>() ? pack.as<TemplateParam>().arg->try_as<BoundPackType>() : nullptr;
  return bound ? std::optional<u32>(bound->pack->elements.size()) : std::nullopt;
}

Decl& element_of(Sema& s, Decl& pack, u32 index) {
  if (pack.is<ParamPack>()) return *pack.as<ParamPack>().elements[index];
  TemplateParam& element = *s.nodes.make<TemplateParam>(pack.as<TemplateParam>());
  element.is_pack = false;
  element.arg = element.arg->as<BoundPackType>().pack->elements[index];
  return element;
}

bool is_pack(const Decl& decl) {
  if (decl.is<TemplateParam>()) return decl.as<TemplateParam>().is_pack;
  return decl.is<ParamPack>() || (decl.is<Variable>() && decl.as<Variable>().type->kind == TypeKind::Expansion);
}

SmallVector<Decl*, 4> unexpanded_packs(Sema& s, const Token* begin, const Token* end) {
  struct Hidden {
    const Name* name;
    const Token* until;
  };
  SmallVector<Hidden, 4> hidden;
  SmallVector<Decl*, 4> packs;
  for (const Token* at = begin; at != end; ++at) {
    if (!at->is(TokenKind::Identifier) || !at->name->local) continue;
    if (std::any_of(hidden.begin(), hidden.end(), [&](Hidden own) { return own.name == at->name && at < own.until; }))
      continue;
    Lookup lookup;
    lookup_unqualified(s, at->name, lookup);
    Decl* decl = lookup.single();
    if (!decl || !is_pack(*decl)) continue;
    if (at != begin && is_declared_here(at)) {
      hidden.push_back({at->name, end_of_scope(at, end)});
    } else if (!is_expanded_inside(at, end) && !contains(packs, decl)) {
      packs.push_back(decl);
    }
  }
  return packs;
}

}  // namespace

// Only an expansion that follows may take the packs that it names.
Expr* Parser::parse_lambda_in_template() {
  const Token* begin = at_;
  Expr* lambda = parse_lambda();
  const Token* next = end_of_item(at_);
  const bool may_be_pattern = is_closing(next->kind) || next->is(TokenKind::Ellipsis) || next->is(TokenKind::Comma);
  if (lambda->is_dependent() && may_be_pattern && !unexpanded_packs(s, begin, at_).empty())
    lambda->traits |= kUnexpandedPack;
  return lambda;
}

// Expands the pattern from the current token to `end`, and passes it. False, with nothing read, if it needs no such
// care.
bool Parser::expand_lambda_pattern(const Token* end, ExprList& items) {
  const Token* begin = at_;
  if (!has_lambda(begin, end)) return false;
  const SmallVector<Decl*, 4> packs = unexpanded_packs(s, begin, end);
  if (packs.empty()) return false;
  u32 length = *length_of(*packs[0]);
  if (std::any_of(packs.begin(), packs.end(), [&](const Decl* pack) { return length_of(*pack) != length; })) {
    items.push_back(s.error(loc(), Diag::PacksDifferInLength));
    length = 0;
  }
  for (u32 i = 0; i < length; ++i) {
    const OpenScope scope(s, ScopeKind::Block);
    for (Decl* pack : packs) bind(s, *scope.get(), element_of(s, *pack, i));
    at_ = begin;
    named_at_ = nullptr;
    items.push_back(parse_initializer());
  }
  at_ = end;
  return true;
}

bool Parser::expand_lambda_item(ExprList& items) {
  const Token* end = end_of_item(at_);
  return end->is(TokenKind::Ellipsis) && expand_lambda_pattern(end, items) && accept(TokenKind::Ellipsis);
}

// After the `(` of what may be a fold. Null, with nothing read, unless its pattern holds a lambda.
Expr* Parser::expand_lambda_fold(SourceLoc where) {
  const Token* start = at_;
  const Token* dots = end_of_item(start);
  dots += dots->is(TokenKind::Comma);
  if (!dots->is(TokenKind::Ellipsis)) return nullptr;
  const Token* close = after_group(start - 1) - 1;
  const Token* before = dots == start ? dots : dots - 1 - starts_shift(dots[-2]);
  const Token* after = dots + 1 == close ? close : dots + 2 + starts_shift(dots[1]);

  ExprList operands;
  const bool is_right_fold = expand_lambda_pattern(before, operands);
  if (!is_right_fold) {
    at_ = after;
    if (!expand_lambda_pattern(close, operands)) return at_ = start, nullptr;
  }
  if (is_right_fold ? after != close : before != start) {
    at_ = is_right_fold ? after : start;
    operands.insert(is_right_fold ? operands.size() : 0, parse_cast());
  }
  at_ = dots == start ? dots + 1 : before;
  const Operator op = parse_fold_operator();
  at_ = close;
  if (operands.empty()) return value_of_empty_fold(s, op, where);
  if (is_right_fold) std::reverse(operands.begin(), operands.end());
  Expr* folded = operands[0];
  for (Expr* next : std::span(operands).subspan(1))
    folded = is_right_fold ? build_binary(s, op, next, folded, where) : build_binary(s, op, folded, next, where);
  return folded;
}

}  // namespace quern
