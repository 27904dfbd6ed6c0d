// Macro replacement (C23 6.10.5): the stack of contexts, arguments, substitution, # and ##.
#include "base/stack.h"
#include "diag/pp_diags.h"
#include "pp/core.h"

namespace quern {

namespace {

// What starting an expansion counts towards limits::kMacroWork.
constexpr std::size_t kWorkPerExpansion = 8;

constexpr u8 kSpacing = Token::kSpaceBefore | Token::kLineStart;
constexpr u8 kDefinitionFlags = Token::kPasteAfter | Token::kStringize | Token::kUnexpanded;

bool may_expand(const Token& token) {
  return token.is_word() && token.name->macro && !(token.flags & Token::kNoExpand);
}

// For the few tokens of a typical argument, this beats a call to memcpy.
void append_tokens(TokenList& out, std::span<const Token> tokens) {
  if (tokens.size() == 1) {
    out.push_back(tokens[0]);
  } else {
    out.append(tokens);
  }
}

}  // namespace

void append_spellings(std::string& out, std::span<const Token> tokens) {
  for (const Token& token : tokens) {
    if ((token.flags & Token::kSpaceBefore) && &token != tokens.data()) out += ' ';
    out += token.spelling();
  }
}

// One use of a macro that has parameters or ##.
class MacroCall {
 public:
  MacroCall(PreprocessorCore& core, const Token& name, Macro& macro, const MacroBody& body)
      : core_(core), name_(name), macro_(macro), body_(body) {}
  MacroCall(const MacroCall&) = delete;
  MacroCall& operator=(const MacroCall&) = delete;
  ~MacroCall() {
    if (collected_) core_.give_back(collected_);
    if (expanded_) core_.give_back(expanded_);
  }

  // The next token is the left parenthesis. False, after an error, if the arguments do not fit.
  bool collect_arguments() { return (find_arguments_in_place() || copy_arguments()) && check_argument_count(); }
  PreprocessorCore::Context substitute(u32 loc_bias);
  // From after the left parenthesis through the right one.
  std::span<const Token> argument_list() const {
    if (arguments_.empty()) return {};
    // The last one is made up if the variable arguments were left out.
    const u32 before_last = arguments_.size() > 1 ? arguments_[arguments_.size() - 2].end : 0;
    return {tokens_, std::max(arguments_.back().end, before_last) + 1};
  }

 private:
  struct Argument {
    enum class State : u8 { Unseen, Plain, Expanded };

    u32 begin;  // In `tokens_`.
    u32 end;
    u32 expanded_begin = 0;  // In `expanded_`.
    u32 expanded_end = 0;
    State state = State::Unseen;
    u8 trailing_flags = 0;
  };

  // Takes the token at `index` of the argument list, and returns whether it closes the list.
  bool split_at(TokenKind kind, u32 index) {
    if (kind == TokenKind::LParen) {
      ++depth_;
    } else if (kind == TokenKind::RParen && depth_ > 0) {
      --depth_;
    } else if (kind == TokenKind::RParen || (kind == TokenKind::Comma && depth_ == 0 && !in_variadic_argument())) {
      arguments_.push_back({arguments_.empty() ? 0 : arguments_.back().end + 1, index});
      return kind == TokenKind::RParen;
    }
    return false;
  }
  bool in_variadic_argument() const { return body_.is_variadic && arguments_.size() + 1 == body_.parameters.size(); }
  bool find_arguments_in_place();
  bool copy_arguments();
  bool check_argument_count();

  std::span<const Token> as_written(u32 index) const {
    return {tokens_ + arguments_[index].begin, tokens_ + arguments_[index].end};
  }
  std::span<const Token> expanded(u32 index);
  void append_replacement(std::span<const Token> tokens, TokenList& out);
  // Returns whether a space before the first token appended is one that expansion made.
  bool append_operand(const Token& token, TokenList& out);
  bool is_gnu_comma(const Token& left, const Token& right) const;
  void paste_at(TokenList& out, u32 right_index);
  std::optional<Token> pasted(const Token& left, const Token& right);
  Token stringized(std::span<const Token> tokens, SourceLoc loc);

  PreprocessorCore& core_;
  const Token name_;
  Macro& macro_;
  const MacroBody& body_;

  SmallVector<Argument, 6> arguments_;
  const Token* tokens_ = nullptr;  // The argument list, from after its left parenthesis.
  TokenList* collected_ = nullptr;
  TokenList* expanded_ = nullptr;
  u32 depth_ = 0;
  u32 loc_bias_ = 0;
  u8 carried_flags_ = 0;  // The space before an operand that came to nothing.
  bool variadic_is_absent_ = false;
  bool made_placemarker_ = false;
  // As with gcc and clang, an empty argument at either end of __VA_OPT__ is what a ## outside it pastes.
  bool in_optional_ = false;
};

// Arguments that lie within one context need no copy: it stays on the stack until the call has been replaced.
bool MacroCall::find_arguments_in_place() {
  if (core_.contexts_.empty() || core_.contexts_.back().loc_bias) return false;
  PreprocessorCore::Context& context = core_.contexts_.back();
  tokens_ = context.next + 1;
  for (const Token* token = tokens_; token != context.end; ++token) {
    if (split_at(token->kind, token - tokens_)) {
      context.next = token + 1;
      core_.pending_flags_ = 0;
      core_.charge(token - tokens_);
      return true;
    }
  }
  arguments_.clear();
  depth_ = 0;
  return false;
}

bool MacroCall::copy_arguments() {
  const ScopedValue in_arguments(core_.in_arguments_, true);
  collected_ = core_.take_list();
  Token parenthesis;
  core_.next_unexpanded(parenthesis);
  for (;;) {
    Token& token = *collected_->extend(1);
    core_.next_unexpanded(token);
    token.flags &= ~Token::kLineStart;
    if (split_at(token.kind, collected_->size() - 1)) break;
    if (token.is(TokenKind::Eof) || token.is(TokenKind::EndOfLine) || token.is(TokenKind::EndOfList)) {
      core_.diags_.report(name_.loc, Diag::UnterminatedArguments, name_.name);
      return false;
    }
  }
  tokens_ = collected_->data();
  return true;
}

bool MacroCall::check_argument_count() {
  const std::size_t wanted = body_.parameters.size();
  const bool is_empty_list = arguments_.size() == 1 && as_written(0).empty();
  if (body_.is_variadic && arguments_.size() + 1 == wanted) {
    const bool is_allowed = core_.language_.c_at_least(2023) || core_.language_.cxx_at_least(2020);
    if (!is_allowed && !core_.sources_.is_system_header(macro_.loc)) {
      core_.diags_.report(name_.loc, Diag::NoVariadicArguments);
    }
    arguments_.push_back({0, 0});
    variadic_is_absent_ = true;
  }
  variadic_is_absent_ |= is_empty_list && core_.language_.gnu;
  if (arguments_.size() == wanted || (wanted == 0 && is_empty_list)) return true;
  if (arguments_.size() < wanted) {
    core_.diags_.report(name_.loc, Diag::TooFewMacroArguments, name_.name, wanted, arguments_.size());
  } else {
    core_.diags_.report(name_.loc, Diag::TooManyMacroArguments, name_.name, arguments_.size(), wanted);
  }
  core_.diags_.report(macro_.loc, Diag::MacroDefinedHere, name_.name);
  return false;
}

std::span<const Token> MacroCall::expanded(u32 index) {
  Argument& argument = arguments_[index];
  const std::span<const Token> written = as_written(index);
  if (argument.state == Argument::State::Unseen) {
    argument.state = Argument::State::Plain;
    if (std::any_of(written.begin(), written.end(), may_expand)) {
      if (!expanded_) expanded_ = core_.take_list();
      argument.state = Argument::State::Expanded;
      argument.expanded_begin = expanded_->size();
      argument.trailing_flags = core_.expand_list(written, *expanded_);
      argument.expanded_end = expanded_->size();
    }
  }
  if (argument.state == Argument::State::Plain) return written;
  return {expanded_->data() + argument.expanded_begin, expanded_->data() + argument.expanded_end};
}

PreprocessorCore::Context MacroCall::substitute(u32 loc_bias) {
  loc_bias_ = loc_bias;
  TokenList& out = *core_.take_list();
  append_replacement(body_.tokens, out);
  if (made_placemarker_) {
    u32 kept = 0;
    u8 space = 0;
    for (const Token& token : out) {
      space |= token.flags & Token::kSpaceBefore;
      if (!token.is(TokenKind::Placemarker)) (out[kept++] = token).flags |= std::exchange(space, 0);
    }
    out.truncate(kept);
    carried_flags_ |= space;
  }
  return {out.begin(), out.end(), &macro_, &out, 0, carried_flags_};
}

void MacroCall::append_replacement(std::span<const Token> tokens, TokenList& out) {
  const Token* left_operand = nullptr;
  for (const Token* token = tokens.data(); token != tokens.data() + tokens.size(); ++token) {
    if (token->kind < TokenKind::Parameter && !left_operand && !(token->flags & Token::kPasteAfter)) [[likely]] {
      Token& copy = out.push_back(*token);
      copy.loc.raw += loc_bias_;
      copy.flags |= std::exchange(carried_flags_, 0);
      continue;
    }
    if (left_operand && is_gnu_comma(out.back(), *token)) {
      left_operand = nullptr;
      if (variadic_is_absent_) out.pop_back();
      append_tokens(out, as_written(token->length));
      if (!(token->flags & Token::kPasteAfter)) continue;
      if (!as_written(token->length).empty() || !variadic_is_absent_) left_operand = token;
      continue;
    }
    const u32 start = out.size();
    u8 space = (token->flags & Token::kSpaceBefore) | std::exchange(carried_flags_, 0);
    if (append_operand(*token, out) && out.size() > start) space |= out[start].flags & Token::kSpaceBefore;
    if (out.size() == start && (left_operand || (token->flags & Token::kPasteAfter) || in_optional_)) {
      out.push_back({TokenKind::Placemarker});
      made_placemarker_ = true;
    }
    if (out.size() == start) {
      carried_flags_ |= space;
    } else {
      out[start].flags = (out[start].flags & ~(kSpacing | kDefinitionFlags)) | space;
    }
    if (left_operand) paste_at(out, start);
    left_operand = token->flags & Token::kPasteAfter ? token : nullptr;
    if (token->is(TokenKind::VaOpt)) token += token->length;
  }
}

bool MacroCall::append_operand(const Token& token, TokenList& out) {
  bool was_expanded = false;
  const SourceLoc loc = token.loc.advanced(loc_bias_);
  const u32 start = out.size();
  if (token.is(TokenKind::VaOpt)) {
    const ScopedValue in_optional(in_optional_, true);
    if (!expanded(arguments_.size() - 1).empty()) append_replacement({&token + 1, token.length}, out);
    if (!(token.flags & Token::kStringize)) return true;
    const Token string = stringized({out.begin() + start, out.end()}, loc);
    out.truncate(start);
    out.push_back(string);
  } else if (!token.is(TokenKind::Parameter)) {
    out.push_back(token).loc = loc;
  } else if (token.flags & Token::kStringize) {
    out.push_back(stringized(as_written(token.length), loc));
  } else if (token.flags & Token::kUnexpanded) {
    append_tokens(out, as_written(token.length));
  } else {
    append_tokens(out, expanded(token.length));
    carried_flags_ = arguments_[token.length].trailing_flags;
    was_expanded = arguments_[token.length].state == Argument::State::Expanded;
  }
  core_.charge(out.size() - start, &out);
  return was_expanded;
}

// In `, ## __VA_ARGS__` nothing is pasted, and the comma goes when the variable arguments are left out. The comma may
// come from an argument.
bool MacroCall::is_gnu_comma(const Token& left, const Token& right) const {
  return left.is(TokenKind::Comma) && right.is(TokenKind::Parameter) && body_.is_variadic &&
         right.length + 1U == body_.parameters.size() && !(right.flags & Token::kStringize);
}

void MacroCall::paste_at(TokenList& out, u32 right_index) {
  Token& left = out[right_index - 1];
  const Token right = out[right_index];
  const u8 space = left.flags & Token::kSpaceBefore;
  if (left.is(TokenKind::Placemarker)) {
    left = right;
  } else if (!right.is(TokenKind::Placemarker)) {
    const std::optional<Token> token = pasted(left, right);
    if (!token) {
      out[right_index].flags &= ~Token::kSpaceBefore;
      return;
    }
    left = *token;
  }
  left.flags = (left.flags & ~Token::kSpaceBefore) | space;
  out.erase(right_index);
}

std::optional<Token> MacroCall::pasted(const Token& left, const Token& right) {
  std::string& text = core_.scratch_;
  const std::size_t size = text.assign(left.spelling()).append(right.spelling()).size();
  core_.charge(size);
  text.append(kSourcePadding, '\0');
  Lexer lexer(core_.lexer_context_, {text.data(), size}, left.loc);
  lexer.silence();
  Token token;
  lexer.lex_in_line(token);
  if (lexer.bytes_left() || token.kind >= TokenKind::Stray) {
    if (core_.language_.language != Language::Assembler) {
      core_.diags_.report(left.loc, Diag::InvalidPaste, left.spelling(), right.spelling());
    }
    return std::nullopt;
  }
  if (!token.is_word()) return core_.lexer_context_.make_token(token.kind, left.loc, token.literal_text());
  token.flags = Token::kMadeUp;
  return token;
}

Token MacroCall::stringized(std::span<const Token> tokens, SourceLoc loc) {
  std::string& text = core_.scratch_ = '"';
  u8 space = 0;
  for (const Token& token : tokens) {
    space |= token.flags & Token::kSpaceBefore;
    if (token.is(TokenKind::Placemarker)) continue;
    if (std::exchange(space, 0) && text.size() > 1) text += ' ';
    core_.charge(token.spelling().size());
    if (!token.is(TokenKind::StringLiteral) && !token.is(TokenKind::CharLiteral)) {
      text += token.spelling();
      continue;
    }
    for (const char c : token.literal_text()) {
      if (c == '"' || c == '\\' || c == '\n') text += '\\';
      text += c == '\n' ? 'n' : c;
    }
  }
  if ((text.size() - 1 - text.find_last_not_of('\\')) % 2) {
    core_.diags_.report(loc, Diag::StringizedBackslash);
    text.pop_back();
  }
  return core_.lexer_context_.make_token(TokenKind::StringLiteral, loc, text += '"');
}

TokenList* PreprocessorCore::take_list() {
  if (free_lists_.empty()) {
    constexpr std::size_t kFirstCapacity = 64;
    lists_.push_back(std::make_unique<TokenList>());
    lists_.back()->reserve(kFirstCapacity);
    return lists_.back().get();
  }
  TokenList* list = free_lists_.pop_back();
  list->clear();
  return list;
}

void PreprocessorCore::push_list(TokenList* list) { contexts_.push_back({list->begin(), list->end(), nullptr, list}); }

void PreprocessorCore::push_deferred() {
  if (deferred_.empty()) return;
  TokenList* list = take_list();
  for (const Token& token : deferred_) list->push_back(token).flags |= Token::kNoExpand;
  deferred_.clear();
  push_list(list);
}

void PreprocessorCore::pop_context() {
  const Context& context = contexts_.back();
  if (context.macro) context.macro->is_expanding = false;
  if (context.owned) give_back(context.owned);
  pending_flags_ |= context.trailing_flags;
  contexts_.truncate(contexts_.size() - 1);
}

void PreprocessorCore::charge(std::size_t work, const TokenList* list) {
  expansion_work_ += work;
  if (expansion_work_ > limits::kMacroWork || (list && list->size() > limits::kMacroListTokens)) [[unlikely]] {
    diags_.fatal(outermost_call_.loc, Diag::ExpansionTooLarge, outermost_call_.spelling(), limits::kMacroWork,
                 limits::kMacroListTokens);
  }
}

void PreprocessorCore::next_from_file(Token& token) {
  if (in_directive_) return lexer_.lex_in_line(token);
  for (;;) {
    lexer_.lex(token);
    if (token.kind < TokenKind::Hash) [[likely]] {
      return;
    }
    if (starts_directive(token)) {
      handle_directive(Token(token));
      if (!contexts_.empty()) return next_unexpanded(token);
    } else if (token.is(TokenKind::Comment)) {
      pending_flags_ |= Token::kSpaceBefore;
    } else {
      return;
    }
  }
}

void PreprocessorCore::next_unexpanded(Token& token) {
  while (!contexts_.empty()) {
    Context& context = contexts_.back();
    if (context.next != context.end) {
      token = *context.next++;
      token.loc.raw += context.loc_bias;
      token.flags |= std::exchange(pending_flags_, 0);
      if (may_expand(token) && token.name->macro->is_expanding) token.flags |= Token::kNoExpand;
      return;
    }
    if (context.is_barrier) {
      token = {TokenKind::EndOfList, 0, 0, outermost_call_.loc};
      return;
    }
    pop_context();
  }
  next_from_file(token);
  token.flags |= std::exchange(pending_flags_, 0);
}

void PreprocessorCore::next_expanded(Token& token) {
  next_unexpanded(token);
  expand_from(token);
}

void PreprocessorCore::expand_from(Token& token) {
  for (; may_expand(token); next_unexpanded(token)) {
    if (contexts_.empty() && !in_arguments_) {
      outermost_call_ = token;
      expansion_work_ = 0;
    }
    if (!expand(token)) return;
  }
}

// Stops early when the stack is empty, or at the end of a barrier.
Token* PreprocessorCore::read_contexts(Token* out, Token* end) {
  Token* const first = out;
  while (out != end && !contexts_.empty()) {
    Context& context = contexts_.back();
    if (context.next == context.end) {
      if (context.is_barrier) break;
      pop_context();
      continue;
    }
    const Token* next = context.next;
    const Token* const stop = next + std::min(context.end - next, end - out);
    const u32 loc_bias = context.loc_bias;
    Token* const run = out;
    bool found_macro = false;
    do {
      found_macro = may_expand(*next);
      *out = *next++;
      out++->loc.raw += loc_bias;
    } while (!found_macro && next != stop);
    context.next = next;
    run->flags |= std::exchange(pending_flags_, 0);
    if (found_macro) out -= expand(out[-1]);
  }
  if (out_of_locations_) [[unlikely]] {
    for (Token& token : std::span(first, out)) {
      token.loc = outermost_call_.loc;
      token.flags |= Token::kMadeUp;
    }
  }
  return out;
}

u8 PreprocessorCore::expand_list(std::span<const Token> tokens, TokenList& out) {
  const ScopedValue depth(barrier_depth_, barrier_depth_ + 1);
  if (is_nested_too_deeply())
    diags_.fatal(outermost_call_.loc, Diag::ArgumentsTooDeep, limits::kNestingBytes / limits::kMiB);
  const ScopedValue flags(pending_flags_, 0);
  contexts_.push_back({.next = tokens.data(), .end = tokens.data() + tokens.size(), .is_barrier = true});
  // The space before the list is not part of it, but one that a macro at its start leaves is.
  Token head;
  if (!tokens.empty() && (tokens[0].flags & kSpacing)) {
    head = *contexts_.back().next++;
    head.flags &= ~kSpacing;
    if (may_expand(head)) {
      contexts_.push_back({&head, &head + 1});
    } else {
      out.push_back(head);
    }
  }
  for (bool is_full = true; is_full;) {
    // Calls that nest each hold their room, so a long list gets it bit by bit.
    const std::size_t room = std::min<std::size_t>(tokens.size(), 96) + 32;
    Token* const first = out.extend(room);
    Token* const last = read_contexts(first, first + room);
    is_full = last == out.end();
    out.truncate(last - out.begin());
    charge(0, &out);
  }
  pop_context();
  return pending_flags_;
}

bool PreprocessorCore::next_is_left_parenthesis() {
  for (; !contexts_.empty(); pop_context()) {
    const Context& context = contexts_.back();
    if (context.next != context.end) return context.next->is(TokenKind::LParen);
    if (context.is_barrier) return false;
  }
  if (!in_directive_) return *lexer_.peek() == '(';
  return *lexer_.peek_in_line() == '(';
}

// Returns what to add to the locations in the definition.
u32 PreprocessorCore::record_expansion(const Token& name, const Macro& macro) {
  charge(macro.body->tokens.size() + kWorkPerExpansion);
  const SourceLoc start = out_of_locations_ ? SourceLoc() : sources_.add_expansion(name.loc, macro.loc, macro.size);
  out_of_locations_ = !start;
  return start ? start.raw - macro.loc.raw : 0;
}

// Most macros are one constant, which needs no context.
bool PreprocessorCore::replace_in_place(Token& token, const Macro& macro) {
  const std::span<const Token> tokens = macro.body->tokens;
  if (tokens.size() != 1 || may_expand(tokens[0]) || observer_ || !deferred_.empty()) return false;
  const u32 loc_bias = record_expansion(token, macro);
  if (out_of_locations_) return false;
  const u8 spacing = token.flags & kSpacing;
  token = tokens[0];
  token.flags |= spacing;
  token.loc.raw += loc_bias;
  return true;
}

bool PreprocessorCore::expand(Token& token) {
  Macro& macro = *token.name->macro;
  if (macro.kind != MacroKind::ObjectLike && macro.kind != MacroKind::FunctionLike) [[unlikely]] {
    return expand_builtin(token, macro.kind);
  }
  if (macro.is_expanding) {
    token.flags |= Token::kNoExpand;
    return false;
  }
  if (macro.kind == MacroKind::FunctionLike && !next_is_left_parenthesis()) return false;

  const MacroBody& body = body_of(macro);
  if (macro.kind == MacroKind::ObjectLike && replace_in_place(token, macro)) return false;
  Context context{body.tokens.data(), body.tokens.data() + body.tokens.size(), &macro};
  if (macro.kind == MacroKind::FunctionLike || body.needs_substitution) {
    MacroCall call(*this, token, macro, body);
    if (macro.kind == MacroKind::FunctionLike && !call.collect_arguments()) {
      token.flags |= Token::kNoExpand;
      return false;
    }
    if (observer_) [[unlikely]] {
      observer_->called(token, macro, call.argument_list(), token.loc == outermost_call_.loc);
    }
    if (body.needs_substitution) context = call.substitute(record_expansion(token, macro));
  } else if (observer_) [[unlikely]] {
    observer_->called(token, macro, {}, token.loc == outermost_call_.loc);
  }
  pending_flags_ = token.flags & kSpacing;
  if (!body.tokens.empty()) {
    if (!body.needs_substitution) context.loc_bias = record_expansion(token, macro);
    macro.is_expanding = true;
    contexts_.push_back(context);
  }
  if (observer_) [[unlikely]] {
    observer_->replaced({context.next, context.end}, context.loc_bias);
  }
  // Pragmas among the arguments go out ahead of the replacement.
  if (!deferred_.empty() && !in_directive_ && !barrier_depth_) push_deferred();
  return true;
}

void PreprocessorCore::lex_text(std::string_view text, SourceLoc loc, TokenList& out) {
  char* copy = arena_.make_array<char>(text.size() + kSourcePadding).data();
  Lexer lexer(lexer_context_, {copy, std::copy(text.begin(), text.end(), copy)}, loc);
  lexer.silence();
  for (Token token; lexer.lex_in_line(token), !token.is(TokenKind::EndOfLine);) {
    token.loc = loc;
    token.flags |= Token::kMadeUp;
    out.push_back(token);
  }
}

}  // namespace quern
