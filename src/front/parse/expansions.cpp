// Pack expansions whose pattern holds a lambda. A lambda is never a dependent tree that could be substituted, so the
// pattern is parsed once for each element, with the packs' names bound to that element.
#include "diag/cxx_diags.h"
#include "front/parse/parser.h"
#include "front/sema/expressions.h"
#include "front/sema/templates/templates.h"

namespace quern {

namespace {

bool names_local_variable(const Token* at) {
  const bool is_qualified = at[-1].is(TokenKind::Period) || at[-1].is(TokenKind::Arrow) ||
                            at[-1].is(TokenKind::ColonColon) || at[-1].is(TokenKind::KwTemplate);
  return !is_qualified && at->name->local && at->name->local->decl->is<Variable>();
}

// Passes one token, or brackets, template arguments or a lambda's template parameters with all that they hold.
const Token* after_part(const Token* at) {
  if (at->is(TokenKind::KwSizeof) && at[1].is(TokenKind::Ellipsis)) return at + 2;
  const bool may_open = at->is(TokenKind::Less) && ((at[-1].is_word() && !names_local_variable(at - 1)) ||
                                                    (at[-1].is(TokenKind::RBracket) && at[1].is_keyword()));
  const Token* after = may_open ? after_template_arguments(at) : nullptr;
  // In `a < b, c > d` an operand follows.
  const bool has_closed = after && !after->is(TokenKind::Identifier) && !after->is(TokenKind::Number);
  return has_closed ? after : after_group(at);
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

// Whether a `...` after `begin` comes first: that of a fold's right operand, or of a capture like `...name = pattern`.
bool follows_its_ellipsis(const Token* name, const Token* begin) {
  u32 depth = 0;
  bool is_other_item = false;
  for (const Token* at = name - 1; at > begin; --at) {
    if (depth == 0 && (is_opening(at->kind) || at->is(TokenKind::Comma))) is_other_item = at->is(TokenKind::Comma);
    depth += is_closing(at->kind);
    depth -= depth != 0 && is_opening(at->kind);
    if (depth != 0 || !at->is(TokenKind::Ellipsis)) continue;
    const bool is_fold = at[-1].is(TokenKind::LParen) || (at[-1].kind == at[1].kind && !at[1].is_word());
    const bool is_capture = at[1].is(TokenKind::Identifier) && (at[2].is(TokenKind::Equal) || is_opening(at[2].kind));
    if (is_fold || (is_capture && !is_other_item)) return true;
  }
  return false;
}

// Whether a `...` within the pattern expands the name, or counts it.
bool is_expanded_inside(const Token* name, std::span<const Token> pattern) {
  if (name[-1].is(TokenKind::LParen) && name[-2].is(TokenKind::Ellipsis)) return true;
  bool is_other_item = false;
  for (const Token* at = name; at < pattern.data() + pattern.size(); at = after_part(at)) {
    if (at->is(TokenKind::Ellipsis) && !is_other_item) return true;
    if (is_closing(at->kind) || at->is(TokenKind::Greater) || at->is(TokenKind::GreaterGreater)) is_other_item = false;
    if (at->is(TokenKind::Comma) && !at[1].is(TokenKind::Ellipsis)) is_other_item = true;
    // Later statements are no part of the expression, but what follows their block is.
    if (at->is(TokenKind::Semicolon)) {
      while (!is_closing(after_group(at)->kind) && !at->is(TokenKind::Eof)) at = after_group(at);
    }
  }
  return follows_its_ellipsis(name, pattern.data());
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
    see_whole_pack(at, lookup);
    Decl* decl = lookup.single();
    if (!decl || !is_pack(*decl)) continue;
    if (at != begin && is_declared_here(at)) {
      hidden.push_back({at->name, end_of_scope(at, end)});
    } else if (!is_expanded_inside(at, {begin, end}) && !contains(packs, decl)) {
      packs.push_back(decl);
    }
  }
  return packs;
}

}  // namespace

const Token* end_of_item(const Token* at, bool ends_at_greater) {
  while (!is_closing(at->kind) && !at->is(TokenKind::Ellipsis) && !at->is(TokenKind::Comma) &&
         !at->is(TokenKind::Semicolon) && !at->is(TokenKind::Eof) && !(ends_at_greater && at->is(TokenKind::Greater))) {
    at = after_part(at);
  }
  return at;
}

void see_whole_pack(const Token* name, Lookup& lookup) {
  const Binding* binding = name->name->local;
  if (!lookup.is_local || !binding->is_using || binding->decl != lookup.single()) return;
  const auto is_passed_over = [&] {
    const auto* mark = binding->is_using ? binding->scope->newest->decl->try_as<ParamPack>() : nullptr;
    return mark && is_expanded_inside(name, mark->pattern);
  };
  while (is_passed_over()) binding = binding->next;
  lookup.found[0].decl = binding->decl;
}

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

std::optional<Parser::LambdaPattern> Parser::find_lambda_pattern(const Token* end) {
  if (!has_lambda(at_, end)) return std::nullopt;
  LambdaPattern pattern{unexpanded_packs(s, at_, end)};
  if (pattern.packs.empty()) return std::nullopt;
  pattern.length = *length_of(*pattern.packs[0]);
  const auto differs = [&](const Decl* pack) { return length_of(*pack) != pattern.length; };
  if (std::any_of(pattern.packs.begin(), pattern.packs.end(), differs)) {
    s.report(loc(), Diag::PacksDifferInLength);
    pattern.length = 0;
  }
  pattern.mark = &s.make_decl<ParamPack>(s.names.intern("<pattern>"), loc(), s.context());
  pattern.mark->pattern = {at_, end};
  return pattern;
}

// The mark is the last binding in the scope of the elements, also when a generic lambda's instance enters that again.
void Parser::begin_element(const LambdaPattern& pattern, u32 index) {
  for (Decl* pack : pattern.packs) bind(s, *s.scope, element_of(s, *pack, index)).is_using = true;
  bind(s, *s.scope, *pattern.mark);
  at_ = pattern.mark->pattern.data();
  named_at_ = nullptr;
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
  const auto parse_operand = [&] { operands.push_back(parse_initializer()); };
  const bool is_right_fold = expand_lambda_pattern(before, parse_operand);
  if (!is_right_fold) {
    at_ = after;
    if (!expand_lambda_pattern(close, parse_operand)) return at_ = start, nullptr;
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
