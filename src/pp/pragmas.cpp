// #pragma and _Pragma. The preprocessor takes the pragmas that are about itself, and passes the rest on as tokens.
#include "diag/pp_diags.h"
#include "pp/core.h"

namespace quern {

namespace {

// Empty if no word is at `index`.
std::string_view word_at(std::span<const Token> tokens, std::size_t index) {
  return index < tokens.size() && tokens[index].is_word() ? tokens[index].name->text() : std::string_view();
}

// The strings of `tokens`, with or without parentheses around them; empty if there is anything else.
std::span<const Token> string_operand(std::span<const Token> tokens) {
  if (tokens.size() >= 2 && tokens.front().is(TokenKind::LParen) && tokens.back().is(TokenKind::RParen)) {
    tokens = tokens.subspan(1, tokens.size() - 2);
  }
  const auto is_string = [](const Token& token) { return token.is(TokenKind::StringLiteral); };
  return std::all_of(tokens.begin(), tokens.end(), is_string) ? tokens : std::span<const Token>();
}

// C23 6.10.10: the prefix and quotes go, and \" and \\ lose their backslash.
std::string destringized(std::string_view literal) {
  const std::size_t open = literal.find('"');
  const std::size_t close = literal.rfind('"');
  if (open > 0 && literal[open - 1] == 'R') {
    const std::size_t delimiter = literal.find('(') - open;
    return std::string(literal.substr(open + delimiter + 1, close - open - 2 * delimiter - 1));
  }
  std::string text;
  for (std::size_t i = open + 1; i < close; ++i) {
    if (literal[i] == '\\' && (literal[i + 1] == '"' || literal[i + 1] == '\\')) ++i;
    text += literal[i];
  }
  return text;
}

}  // namespace

void PreprocessorCore::handle_pragma_directive(const Token& hash) {
  TokenList* tokens = take_list();
  read_line(*tokens);
  outermost_call_ = hash;
  handle_pragma(hash.loc, *tokens);
  give_back(tokens);
}

bool PreprocessorCore::expand_pragma_operator(const Token& token) {
  Token operands[3];
  constexpr TokenKind kExpected[] = {TokenKind::LParen, TokenKind::StringLiteral, TokenKind::RParen};
  for (std::size_t i = 0; i < std::size(operands); ++i) {
    // A _Pragma within the operand would recurse without bound.
    const ScopedValue hidden(token.name->macro, nullptr);
    next_expanded(operands[i]);
    if (!operands[i].is(kExpected[i])) {
      diags_.report(token.loc, Diag::MalformedPragmaOperator);
      return true;
    }
  }
  TokenList* tokens = take_list();
  const SourceLoc loc = out_of_locations_ ? outermost_call_.loc : sources_.expansion_loc(token.loc);
  lex_text(destringized(operands[1].literal_text()), loc, *tokens);
  handle_pragma(loc, *tokens);
  give_back(tokens);
  pending_flags_ |= token.flags & (Token::kSpaceBefore | Token::kLineStart);
  push_deferred();
  return true;
}

void PreprocessorCore::handle_pragma(SourceLoc loc, std::span<const Token> tokens) {
  const std::string_view name = word_at(tokens, 0);
  if (name == "once") {
    if (open_files_.size() == 1) diags_.report(tokens[0].loc, Diag::PragmaOnceInMainFile);
    files_.mark_once_only(*open_files_.back().found.file);
  } else if (name == "push_macro" || name == "pop_macro") {
    handle_macro_stack_pragma(tokens, name == "push_macro");
  } else if (name != "GCC" || !handle_gcc_pragma(loc, tokens)) {
    forward_pragma(loc, tokens, name == "message" || name == "redefine_extname");
  }
}

void PreprocessorCore::forward_pragma(SourceLoc loc, std::span<const Token> tokens, bool expands) {
  TokenList line;
  line.push_back(lexer_context_.make_token(TokenKind::Pragma, loc, "#pragma"));
  line.append(expands ? tokens.first(1) : tokens);
  if (expands) expand_list(tokens.subspan(1), line);
  for (u32 i = 1; i < std::min(line.size(), expands ? 3U : 2U); ++i) line[i].flags |= Token::kSpaceBefore;
  line.push_back(lexer_context_.make_token(TokenKind::PragmaEnd, tokens.empty() ? loc : tokens.back().loc, {}));
  for (const Token& token : line) {
    // Other compilers' pragmas may hold any character.
    if (print_options_ || !token.is(TokenKind::Stray)) deferred_.push_back(token);
  }
}

bool PreprocessorCore::handle_gcc_pragma(SourceLoc loc, std::span<const Token> tokens) {
  const std::string_view name = word_at(tokens, 1);
  const std::span<const Token> operands = tokens.subspan(std::min<std::size_t>(2, tokens.size()));
  if (name == "diagnostic") {
    if (print_options_) return false;
    handle_diagnostic_pragma(loc, operands);
  } else if (name == "system_header") {
    if (open_files_.size() == 1) {
      diags_.report(tokens[1].loc, Diag::SystemHeaderInMainFile);
      return true;
    }
    finish_directive();
    OpenFile& file = open_files_.back();
    file.found.header_kind = file.segment.header_kind = HeaderKind::System;
    start_segment(SourceSegment::Reason::Rename);
  } else if (name == "poison") {
    for (const Token& token : operands) {
      if (!token.is_word()) return diags_.report(token.loc, Diag::MalformedPragma, "GCC poison");
      if (is_defined(token.name)) diags_.report(token.loc, Diag::PoisoningMacro, token.name);
      token.name->macro = &poison_;
      has_poison_ = true;
    }
  } else if (name == "warning" || name == "error") {
    const std::span<const Token> strings = string_operand(operands);
    if (strings.empty())
      return diags_.report(loc, Diag::MalformedPragma, name == "error" ? "GCC error" : "GCC warning");
    diags_.report(loc, name == "error" ? Diag::PragmaError : Diag::PragmaWarning,
                  literals_.unevaluated_string(strings).bytes);
  } else if (name == "dependency") {
    handle_dependency_pragma(loc, operands);
  } else {
    return false;
  }
  return true;
}

void PreprocessorCore::handle_diagnostic_pragma(SourceLoc loc, std::span<const Token> tokens) {
  using Action = Diagnostics::PragmaAction;
  const std::string_view verb = word_at(tokens, 0);
  if (verb == "push") return diags_.add_pragma(loc, Action::Push);
  // A pop from a macro waits for the end of the call, so that it covers the tokens that came before it.
  if (verb == "pop") return diags_.add_pragma(lexer_.location(), Action::Pop);
  if (verb == "ignored_attributes") return;

  const std::span<const Token> strings = verb.empty() ? std::span<const Token>() : string_operand(tokens.subspan(1));
  const std::string_view option = strings.empty() ? "" : literals_.unevaluated_string(strings).bytes;
  if (!option.starts_with("-W") || (verb != "ignored" && verb != "warning" && verb != "error")) {
    diags_.report(loc, Diag::MalformedDiagnosticPragma);
    return;
  }
  const Action action = verb == "ignored" ? Action::Ignore : verb == "warning" ? Action::Warn : Action::Error;
  diags_.add_pragma(loc, action, option.substr(2));
}

void PreprocessorCore::handle_macro_stack_pragma(std::span<const Token> tokens, bool is_push) {
  const std::span<const Token> strings = string_operand(tokens.subspan(1));
  if (tokens.size() != 4 || strings.size() != 1 || strings[0].literal_text().size() > Name::kMostBytes) {
    diags_.report(tokens[0].loc, Diag::MalformedPragma, tokens[0].name);
    return;
  }
  Name* name = names_.intern(destringized(strings[0].literal_text()));
  if (is_push) return pushed_macros_.push_back({name, name->macro});
  const auto saved = std::find_if(pushed_macros_.rbegin(), pushed_macros_.rend(),
                                  [&](const auto& entry) { return entry.first == name; });
  if (saved == pushed_macros_.rend()) return;
  name->macro = saved->second;
  pushed_macros_.erase(std::next(saved).base());
}

void PreprocessorCore::handle_dependency_pragma(SourceLoc loc, std::span<const Token> tokens) {
  std::string text;
  append_spellings(text, tokens);
  const bool is_angled = text.starts_with('<');
  const std::size_t close =
      is_angled || text.starts_with('"') ? text.find(is_angled ? '>' : '"', 1) : std::string::npos;
  if (close == std::string::npos) {
    diags_.report(loc, Diag::MalformedPragma, "GCC dependency");
    return;
  }
  const HeaderName name{std::string_view(text).substr(1, close - 1), is_angled, loc};
  const FoundFile& current = open_files_.back().found;
  const InputFile* file = files_.find_header(name, current, false).file;
  if (!file) {
    diags_.report(loc, Diag::MissingDependency, name.text);
  } else if (file->contents.modification_time() > current.file->contents.modification_time()) {
    diags_.report(loc, Diag::OlderThanDependency, name.text, std::string_view(text).substr(close + 1));
  }
}

}  // namespace quern
