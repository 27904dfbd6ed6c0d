// Crossing text without making tokens: comments, literals, the rest of a line, and groups that #if leaves out.
#include "diag/pp_diags.h"
#include "pp/charset.h"
#include "pp/lexer.h"

namespace quern {

namespace {

constexpr std::size_t kMostRawDelimiterBytes = 16;

// The backslash that splices the line at `newline`, or null. Nothing before `floor` is looked at.
const char* splice_ending_at(const char* newline, const char* floor) {
  while (newline > floor && is_blank(newline[-1])) --newline;
  return newline > floor && newline[-1] == '\\' ? newline - 1 : nullptr;
}

// Whether there are only blanks between `line_start`, or a later start of a logical line, and `text`.
bool starts_line(const char* text, const char* line_start) {
  for (;;) {
    while (text > line_start && is_blank(text[-1])) --text;
    if (text == line_start) return true;
    if (text[-1] != '\n') return false;
    if (!(text = splice_ending_at(text - 1, line_start))) return true;
  }
}

bool is_raw_delimiter_character(char c) { return c > ' ' && c < 0x7f && c != '(' && c != ')' && c != '\\'; }

}  // namespace

const char* Lexer::skip_block_comment(const char* slash, const char* body) {
  // Slashes are rarer in comments than stars are.
  for (const char* block = body; block < end_; block += 2 * kByteBlockSize) {
    u32 bits = bits_of(load_block(block) == '/') | bits_of(load_block(block + kByteBlockSize) == '/') << kByteBlockSize;
    for (; bits; bits &= bits - 1) {
      const char* found = block + __builtin_ctz(bits);
      const char* after_star = found;
      while (after_star && after_star > body && after_star[-1] == '\n') {
        after_star = splice_ending_at(after_star - 1, body);
      }
      if (found >= end_) break;
      if (after_star && after_star > body && after_star[-1] == '*') return found + 1;
      if (found[1] == '*' && found[2] != '/') report(found, Diag::CommentInComment);
    }
  }
  report(slash, Diag::UnterminatedComment);
  return end_;
}

const char* Lexer::skip_line_comment(const char* slash, const char* body) {
  for (const char* text = body;; ++text) {
    text = find_first_of<'\n', '\0'>(text);
    if (text >= end_) return end_;
    if (*text == '\0') continue;
    const char* backslash = splice_ending_at(text, body);
    if (!backslash) return text;
    if (backslash_is_trail_byte({body, backslash})) {
      report(backslash, Diag::TrailByteActsAsBackslash);
      return text;
    }
    if (slash) report(std::exchange(slash, nullptr), Diag::MultiLineComment);
    body = text + 1;
  }
}

const char* Lexer::skip_comment(const char* slash) {
  const char* second = next_character(slash);
  if (*second == '*') return skip_block_comment(slash, second + 1);
  return *second == '/' ? skip_line_comment(slash, second + 1) : slash;
}

const char* Lexer::find_closing_quote(const char* quote) const {
  for (const char* text = quote + 1;;) {
    text = find_first_of<'"', '\'', '\\', '\n', '\0'>(text);
    if (text >= end_) return end_;
    if (*text == *quote || *text == '\n') return text;
    if (const u32 length = splice_length(text)) {
      text += length;
    } else if (*text == '\\') {
      text = next_character(text);
      text += text < end_ && *text != '\n';
    } else {
      ++text;
    }
  }
}

const char* Lexer::find_raw_string_end(const char* quote) {
  const char* open = quote + 1;
  while (is_raw_delimiter_character(*open)) ++open;
  const std::string_view delimiter(quote + 1, open);
  if (*open != '(' || delimiter.size() > kMostRawDelimiterBytes) {
    report(quote, Diag::BadRawDelimiter, kMostRawDelimiterBytes);
    return nullptr;
  }
  const std::string_view rest(open, end_);
  const std::size_t close = rest.find(std::string(")").append(delimiter).append("\""));
  if (close == std::string_view::npos) {
    report(quote, Diag::UnterminatedRawString);
    return nullptr;
  }
  return open + close + delimiter.size() + 2;
}

// Nothing before `floor` belongs to the same token as `quote`.
const char* Lexer::skip_literal(const char* quote, const char* floor) {
  if (quote > floor && is_word_character(quote[-1])) {
    const char* word = quote;
    while (word > floor && (is_word_character(word[-1]) || word[-1] == '.')) --word;
    if (*quote == '\'' && context_->has_digit_separators && is_digit(word[*word == '.'])) {
      while (*quote == '\'' ? is_word_character(quote[1]) : is_word_character(*quote) || *quote == '.') ++quote;
      if (*quote != '\'') return quote;
    }
    const std::string_view prefix(word, quote);
    const bool is_raw = prefix == "R" || prefix == "LR" || prefix == "uR" || prefix == "UR" || prefix == "u8R";
    if (is_raw && *quote == '"' && context_->has_raw_strings) {
      if (const char* end = find_raw_string_end(quote)) return end;
    }
  }
  const char* close = find_closing_quote(quote);
  if (*close == *quote) return close + 1;
  return context_->language.language == Language::Assembler ? quote + 1 : close;
}

const char* Lexer::skip_blanks(const char* text, bool in_line) {
  const ScopedValue silent(is_silent_, true);
  for (;;) {
    text = skip_splices(text);
    if (is_blank(*text) || (*text == '\n' && !in_line)) {
      ++text;
      continue;
    }
    if (*text != '/') return text;
    const char* after = skip_comment(text);
    if (after == text) return text;
    text = after;
  }
}

const char* Lexer::peek() { return *next_ == '(' ? next_ : skip_blanks(next_, false); }

Lexer::SkippedLine Lexer::skip_line() {
  bool may_have_operators = false;
  const char* floor = next_;
  const char* text = next_;
  for (;;) {
    text = find_first_of<'\n', '\0', '\\', '/', '"', '\'', '#', '%', 'V'>(text);
    if (*text == '\n' || text >= end_) break;
    if (*text == '/') {
      floor = text = std::max(skip_comment(text), text + 1);
    } else if (is_quote(*text)) {
      floor = text = skip_literal(text, floor);
    } else {
      may_have_operators |=
          *text == '#' || (*text == '%' && text[1] == ':') || (*text == 'V' && text[-1] == '_' && text[1] == 'A');
      text += std::max(splice_length(text), 1U);
    }
  }
  next_ = std::min(text, end_);
  return {next_, may_have_operators};
}

bool Lexer::skip_to_directive() {
  // A line that starts with comments still has its start after them.
  const char* line_start = next_;
  const char* floor = next_;
  for (const char* text = next_;;) {
    text = find_first_of<'#', '%', '/', '"', '\'', '\0'>(text);
    if (text >= end_) {
      next_ = end_;
      return false;
    }
    if (*text == '#' || (*text == '%' && context_->has_digraphs && *next_character(text) == ':')) {
      if (starts_line(text, line_start)) {
        next_ = (*text == '#' ? text : next_character(text)) + 1;
        return true;
      }
      ++text;
    } else if (const char* after = *text == '/' ? skip_comment(text) : text; after != text) {
      if (starts_line(text, line_start)) line_start = after;
      floor = text = after;
    } else if (is_quote(*text)) {
      floor = text = skip_literal(text, floor);
    } else {
      ++text;
    }
  }
}

}  // namespace quern
