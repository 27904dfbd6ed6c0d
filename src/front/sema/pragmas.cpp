#include "front/sema/pragmas.h"

#include "diag/front_diags.h"
#include "front/literals/literals.h"
#include "front/sema/attributes.h"
#include "front/sema/definitions.h"

namespace quern {

namespace {

std::string_view word_at(const Token* token) { return token->is_word() ? token->name->text() : std::string_view(); }

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) { return contains(words, word); }

std::string_view join_targets(Sema& s, std::string_view first, std::string_view second) {
  return s.arena.copy_string(std::string(first).append(first.empty() || second.empty() ? "" : ",").append(second));
}

}  // namespace

void Pragmas::handle(std::span<const Token> tokens, u64 position) {
  const Token* at = tokens.data();
  const SourceLoc loc = at->loc;
  const std::string_view first = word_at(at), second = first.empty() ? first : word_at(at + 1);
  bool is_well_formed = true;
  if (first == "pack") {
    is_well_formed = handle_pack(at + 1);
    changes_.push_back({position, state_});
  } else if (first == "GCC" && second == "visibility") {
    is_well_formed = handle_visibility(at + 2);
    changes_.push_back({position, state_});
  } else if (first == "GCC" &&
             is_one_of(second, {"optimize", "target", "push_options", "pop_options", "reset_options"})) {
    handle_options(second, at + 2);
    changes_.push_back({position, state_});
  } else if (first == "weak" || first == "redefine_extname") {
    is_well_formed = handle_symbol(at + 1, first == "weak");
  } else if (first == "message") {
    const Token* text = at + 1 + at[1].is(TokenKind::LParen);
    const Token* end =
        std::find_if(text, &tokens.back(), [](const Token& token) { return !token.is(TokenKind::StringLiteral); });
    is_well_formed = end != text;
    if (is_well_formed) s_.report(loc, Diag::PragmaMessage, s_.literals->text({text, end}));
  } else if (first == "scalar_storage_order" && second != "default" && second != "little") {
    s_.report(loc, Diag::NotImplemented, "#pragma scalar_storage_order");
  } else if (first == "STDC" && second == "FENV_ACCESS" && word_at(at + 2) == "ON") {
    s_.report(loc, Diag::UnknownPragma, "STDC FENV_ACCESS");
  } else if (first == "GCC" ? !is_one_of(second, {"ivdep", "unroll"})
                            : !is_one_of(first, {"", "STDC", "scalar_storage_order"})) {
    s_.report(loc, Diag::UnknownPragma, first);
  }
  if (!is_well_formed) s_.report(loc, Diag::MalformedPragmaIgnored, first == "GCC" ? second : first);
}

void Pragmas::handle_options(std::string_view action, const Token* at) {
  if (action == "push_options") saved_options_.push_back(state_);
  if (action == "reset_options" || (action == "pop_options" && !saved_options_.empty())) {
    const State restored = action == "pop_options" ? saved_options_.pop_back() : State();
    state_.function_attrs = restored.function_attrs;
    state_.function_target = restored.function_target;
  }
  for (; !at->is(TokenKind::PragmaEnd); ++at) {
    if (action == "optimize") state_.function_attrs |= parse_optimize_options(at->spelling());
    if (action == "target" && at->is(TokenKind::StringLiteral)) {
      state_.function_target = join_targets(s_, state_.function_target, s_.literals->text({at, 1}));
    }
  }
}

void Pragmas::apply_options(Function& function, const State& state) {
  function.attrs |= state.function_attrs;
  if (state.function_target.empty()) return;
  AttrValues& values = edit_values(s_, function);
  values.target = join_targets(s_, state.function_target, values.target);
}

bool Pragmas::handle_pack(const Token* at) {
  if (!at++->is(TokenKind::LParen)) return false;
  const std::string_view action = word_at(at);
  if (!action.empty() && action != "push" && action != "pop") return false;
  Name* label = nullptr;
  std::optional<u64> value;
  for (at += !action.empty(); !at->is(TokenKind::RParen); ++at) {
    if (at->is(TokenKind::Number)) {
      const Expr* number = s_.literals->number(*at, s_.nodes).expr;
      if (number->kind != ExprKind::Integer) return false;
      value = number->as<IntegerExpr>().low;
    } else if (at->is_word()) {
      label = at->name;
    } else if (!at->is(TokenKind::Comma)) {
      return false;
    }
  }
  if (value > 16 || (value > 0 && !std::has_single_bit(*value))) return false;
  if (action == "push") saved_packs_.push_back({label, state_.pack});
  if (action == "pop") {
    if (saved_packs_.empty()) return false;
    while (label && saved_packs_.size() > 1 && saved_packs_.back().label != label) saved_packs_.pop_back();
    state_.pack = saved_packs_.pop_back().pack;
  }
  if (value || action.empty()) state_.pack = value.value_or(0);
  return true;
}

bool Pragmas::handle_visibility(const Token* at) {
  if (word_at(at) == "pop" && !saved_visibilities_.empty()) {
    state_.visibility = saved_visibilities_.pop_back();
    return true;
  }
  if (word_at(at) != "push" || !at[1].is(TokenKind::LParen)) return false;
  const std::optional<Visibility> visibility = parse_visibility(word_at(at + 2));
  if (visibility) saved_visibilities_.push_back(std::exchange(state_.visibility, *visibility));
  return visibility.has_value();
}

bool Pragmas::handle_symbol(const Token* at, bool is_weak) {
  if (!at->is(TokenKind::Identifier)) return false;
  const Token* other = at + 1 + (is_weak && at[1].is(TokenKind::Equal));
  if (!other->is(TokenKind::Identifier) && !is_weak) return false;
  symbol_pragmas_.push_back({at->name, other->is_word() ? other->name : nullptr, at->loc, is_weak});
  return true;
}

Pragmas::State Pragmas::search(u64 position) const {
  const Change* after = std::upper_bound(changes_.begin(), changes_.end(), position,
                                         [](u64 at, const Change& change) { return at < change.position; });
  return after == changes_.begin() ? State() : after[-1].state;
}

void Pragmas::apply(const SymbolPragma& pragma) {
  Decl* decl = find_symbol(s_, pragma.name->text());
  const bool makes_alias = pragma.is_weak && pragma.other;
  if (!decl && makes_alias) {
    const Decl* target = find_symbol(s_, pragma.other->text());
    if (!target) return void(s_.report(pragma.loc, Diag::AliasOfUndefined, pragma.name, pragma.other));
    if (const auto* function = target->try_as<Function>()) {
      decl = &s_.make_decl<Function>(pragma.name, pragma.loc, s_.global);
      decl->as<Function>().type = function->type;
      decl->as<Function>().has_c_linkage = true;
    } else {
      Variable& variable = s_.make_decl<Variable>(pragma.name, pragma.loc, s_.global);
      variable.type = target->as<Variable>().type;
      variable.storage = target->as<Variable>().storage;
      variable.linkage = Linkage::External;
      variable.has_c_linkage = true;
      decl = &variable;
    }
  }
  if (!decl) return;
  if (pragma.is_weak) decl->attrs |= attr_bit(Attr::Weak);
  if (pragma.other)
    (makes_alias ? edit_values(s_, *decl).alias : edit_values(s_, *decl).asm_label) = pragma.other->text();
  if (makes_alias) s_.definitions->add_alias(*decl);
  s_.definitions->redeclared(*decl);
}

void Pragmas::finish() {
  for (const SymbolPragma& pragma : symbol_pragmas_) apply(pragma);
}

}  // namespace quern
