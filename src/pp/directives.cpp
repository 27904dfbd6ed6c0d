// Recognizing directives; conditional inclusion; #line, #error and the other small ones.
#include "diag/pp_diags.h"
#include "pp/core.h"

namespace quern {

namespace {

constexpr std::string_view kDirectiveNames[] = {
#define DIRECTIVE(kind, name) name,
#include "pp/directives.def"
};

using Branch = PreprocessorObserver::Branch;

constexpr u64 kLastLine = 2147483647;

bool opens_conditional(Directive directive) {
  return directive == Directive::If || directive == Directive::Ifdef || directive == Directive::Ifndef;
}

bool is_alternative(Directive directive) {
  return directive == Directive::Else || directive == Directive::Elif || directive == Directive::Elifdef ||
         directive == Directive::Elifndef;
}

std::optional<u64> parse_line_number(const Token& token) {
  if (!token.is(TokenKind::Number)) return std::nullopt;
  u64 line = 0;
  for (const char c : token.literal_text()) {
    if (c == '\'') continue;
    if (!is_digit(c)) return std::nullopt;
    line = std::min(line * 10 + (c - '0'), kLastLine + 1);
  }
  return line;
}

}  // namespace

std::string_view PreprocessorCore::name_of(Directive directive) { return kDirectiveNames[static_cast<u8>(directive)]; }

Directive PreprocessorCore::directive_of(const Token& token) const {
  if (!token.is_word() || token.name->id >= directives_by_name_.size()) return Directive::Unknown;
  const Directive directive = directives_by_name_[token.name->id];
  const bool is_c23 = directive == Directive::Elifdef || directive == Directive::Elifndef;
  return is_c23 && !language_.gnu && language_.year < 2023 ? Directive::Unknown : directive;
}

void PreprocessorCore::handle_directive(const Token& hash) {
  const u32 expansion_count = sources_.expansion_count();
  const ScopedValue flags(pending_flags_, 0);
  in_directive_ = true;
  Token name;
  lexer_.lex_in_line(name);
  const Directive directive = directive_of(name);
  dispatch_directive(hash, name, directive);
  finish_directive();
  // No token of any other directive lives on.
  if (directive != Directive::Embed && directive != Directive::Pragma) sources_.release_expansions(expansion_count);
}

void PreprocessorCore::dispatch_directive(const Token& hash, const Token& name, Directive directive) {
  if (options_.already_preprocessed && directive != Directive::Pragma && directive != Directive::Ident) {
    if (directive == Directive::Define || directive == Directive::Undef) return;
    directive = Directive::Unknown;
  }
  switch (directive) {
  case Directive::Define: return handle_define();
  case Directive::Undef: return handle_undef();
  case Directive::If:
  case Directive::Ifdef:
  case Directive::Ifndef: return handle_if(hash, name, directive);
  case Directive::Else:
  case Directive::Elif:
  case Directive::Elifdef:
  case Directive::Elifndef:
    if (!handle_alternative(name, directive)) skip_group();
    return;
  case Directive::Endif: return handle_endif(name);
  case Directive::Include:
  case Directive::IncludeNext:
  case Directive::Import: return handle_include(name, directive);
  case Directive::Embed: return handle_embed();
  case Directive::Pragma: return handle_pragma_directive(hash);
  case Directive::Error:
  case Directive::Warning: return handle_message(name, directive);
  case Directive::Line: return handle_line(nullptr);
  case Directive::Ident:
  case Directive::Sccs: return handle_ident(hash, directive);
  case Directive::Unknown:
    if (name.is(TokenKind::EndOfLine)) return;
    if (language_.language == Language::Assembler) return pass_assembler_line(hash, name);
    if (name.is(TokenKind::Number)) return handle_line(&name);
    diags_.report(name.loc, Diag::UnknownDirective, name.spelling());
  }
}

void PreprocessorCore::expect_end_of_line(Directive directive) {
  if (contexts_.empty() && *lexer_.position() == '\n') return;
  Token token;
  const bool expands =
      directive == Directive::Include || directive == Directive::IncludeNext || directive == Directive::Line;
  expands ? next_expanded(token) : next_unexpanded(token);
  if (token.is(TokenKind::EndOfLine)) return;
  const bool is_label = directive == Directive::Else || directive == Directive::Endif;
  diags_.report(token.loc, is_label ? Diag::LabelAfterConditional : Diag::ExtraTokens, name_of(directive));
}

// Goes to the start of the next line, unless the directive has done so already.
void PreprocessorCore::finish_directive() {
  if (!std::exchange(in_directive_, false)) return;
  while (!contexts_.empty()) pop_context();
  lexer_.finish_line();
}

void PreprocessorCore::read_line(TokenList& out) {
  for (Token token; lexer_.lex_in_line(token), !token.is(TokenKind::EndOfLine);) out.push_back(token);
}

bool PreprocessorCore::test_condition(Directive directive, Name*& guard) {
  if (directive == Directive::If || directive == Directive::Elif) {
    return evaluate_condition(TokenKind::EndOfLine, &guard).value_or(0) != 0;
  }
  Token name;
  if (!read_macro_name(name, directive)) return false;
  expect_end_of_line(directive);
  if (directive == Directive::Ifndef) guard = name.name;
  return is_defined(name.name) == (directive == Directive::Ifdef || directive == Directive::Elifdef);
}

void PreprocessorCore::handle_if(const Token& hash, const Token& name, Directive directive) {
  const bool opens_file = lexer_.position_of(hash.loc) == open_files_.back().first_token;
  Name* guard = nullptr;
  const bool is_taken = test_condition(directive, guard);
  conditionals_.push_back({name.loc, directive, is_taken, opens_file ? guard : nullptr});
  observe(name, is_taken ? Branch::True : Branch::False);
  if (!is_taken) skip_group();
}

bool PreprocessorCore::handle_alternative(const Token& name, Directive directive) {
  if (conditionals_.size() == open_files_.back().outer_conditionals) {
    diags_.report(name.loc, Diag::ConditionalWithoutIf, name_of(directive));
    return true;
  }
  Conditional& conditional = conditionals_.back();
  if (std::exchange(conditional.last_directive, directive) == Directive::Else) {
    diags_.report(name.loc, Diag::ConditionalAfterElse, name_of(directive));
    diags_.report(conditional.loc, Diag::ConditionalBeganHere);
  }
  conditional.guard = nullptr;
  if (directive == Directive::Else) expect_end_of_line(directive);
  Name* no_guard = nullptr;
  const Branch branch = conditional.was_taken                 ? Branch::AfterTaken
                        : directive == Directive::Else        ? Branch::Else
                        : test_condition(directive, no_guard) ? Branch::True
                                                              : Branch::False;
  observe(name, branch);
  const bool is_taken = branch == Branch::True || branch == Branch::Else;
  conditional.was_taken |= is_taken;
  return is_taken;
}

void PreprocessorCore::handle_endif(const Token& name) {
  if (conditionals_.size() == open_files_.back().outer_conditionals) {
    diags_.report(name.loc, Diag::ConditionalWithoutIf, name_of(Directive::Endif));
    return;
  }
  expect_end_of_line(Directive::Endif);
  observe(name, Branch::End);
  Name* guard = conditionals_.pop_back().guard;
  if (guard && lexer_.only_blanks_left()) open_files_.back().found.file->guard = guard;
}

// Crosses groups until one of the innermost conditional is taken, or the conditional or the file ends.
void PreprocessorCore::skip_group() {
  SmallVector<bool, 32> nested_saw_else;
  for (finish_directive(); lexer_.skip_to_directive(); finish_directive()) {
    in_directive_ = true;
    if (!is_letter(*lexer_.peek_in_line())) continue;
    Token name;
    lexer_.lex_in_line(name);
    const Directive directive = directive_of(name);
    if (opens_conditional(directive)) {
      nested_saw_else.push_back(false);
    } else if (nested_saw_else.empty()) {
      if (directive == Directive::Endif) return handle_endif(name);
      if (is_alternative(directive) && handle_alternative(name, directive)) return;
    } else if (directive == Directive::Endif) {
      nested_saw_else.pop_back();
    } else if (is_alternative(directive) && std::exchange(nested_saw_else.back(), directive == Directive::Else)) {
      diags_.report(name.loc, Diag::ConditionalAfterElse, name_of(directive));
    }
  }
}

void PreprocessorCore::handle_message(const Token& name, Directive directive) {
  // The message is prose, in which an apostrophe need not be closed.
  Lexer lexer = lexer_;
  lexer.silence();
  TokenList tokens;
  for (Token token; lexer.lex_in_line(token), !token.is(TokenKind::EndOfLine);) tokens.push_back(token);
  std::string text;
  append_spellings(text, tokens);
  diags_.report(name.loc, directive == Directive::Error ? Diag::ErrorDirective : Diag::WarningDirective, text);
}

// #line, or with `marker_number` the line marker that -E prints.
void PreprocessorCore::handle_line(const Token* marker_number) {
  Token token = marker_number ? *marker_number : Token();
  if (!marker_number) next_expanded(token);
  const std::optional<u64> line = parse_line_number(token);
  if (!line) {
    diags_.report(token.loc, Diag::BadLineNumber, token.spelling());
    return;
  }
  if (!marker_number && (*line == 0 || *line > kLastLine)) diags_.report(token.loc, Diag::LineNumberOutOfRange);

  SourceSegment segment = open_files_.back().segment;
  segment.reason = SourceSegment::Reason::Rename;
  next_expanded(token);
  if (token.is(TokenKind::StringLiteral) && token.text[0] == '"') {
    segment.presumed_path = arena_.copy_string(literals_.unevaluated_string({&token, 1}).bytes);
    if (marker_number) {
      read_marker_flags(segment);
    } else {
      expect_end_of_line(Directive::Line);
    }
  } else if (!token.is(TokenKind::EndOfLine)) {
    diags_.report(token.loc, Diag::BadLineFileName, token.spelling());
    return;
  }
  finish_directive();
  OpenFile& file = open_files_.back();
  segment.line_delta = static_cast<i32>(*line - sources_.physical_line(file.segment, lexer_.location()));
  file.segment = segment;
  file.found.header_kind = segment.header_kind;
  start_segment(segment.reason);
}

void PreprocessorCore::read_marker_flags(SourceSegment& segment) {
  segment.header_kind = HeaderKind::User;
  for (Token token; lexer_.lex_in_line(token), !token.is(TokenKind::EndOfLine);) {
    const u64 flag = parse_line_number(token).value_or(0);
    if (flag == 1) {
      segment.reason = SourceSegment::Reason::Enter;
      segment.included_from = token.loc;
    } else if (flag == 2 && segment.included_from) {
      segment.reason = SourceSegment::Reason::Return;
      segment.included_from = sources_.included_from(segment.included_from);
    } else if (flag == 3 || flag == 4) {
      segment.header_kind = flag == 3 ? HeaderKind::System : HeaderKind::ExternCSystem;
    } else if (flag != 2) {
      diags_.report(token.loc, Diag::BadLineFlag, token.spelling());
    }
  }
}

// The string would only go into an object's comment section, so it matters only to -E.
void PreprocessorCore::handle_ident(const Token& hash, Directive directive) {
  Token string;
  next_expanded(string);
  if (!string.is(TokenKind::StringLiteral)) {
    diags_.report(string.loc, Diag::ExpectedDirectiveString, name_of(directive));
  } else if (print_options_) {
    const std::string text = std::string("#ident ").append(string.literal_text());
    deferred_.push_back(lexer_context_.make_token(TokenKind::Verbatim, hash.loc, text));
  }
}

// In assembly, a line that starts with # and is no directive is a comment.
void PreprocessorCore::pass_assembler_line(const Token& hash, const Token& name) {
  deferred_.push_back(hash);
  deferred_.push_back(name);
  read_line(deferred_);
}

}  // namespace quern
