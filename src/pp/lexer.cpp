// Making tokens: the fast paths first, then the general lexer behind them.
#include "pp/lexer.h"

#include "base/utf8.h"
#include "diag/pp_diags.h"
#include "pp/charset.h"
#include "pp/macro.h"

namespace quern {

namespace {

using Tables = CharacterTables;

// The processor's own prefetching stops at the end of each page.
constexpr std::size_t kPrefetchDistance = 1024;

struct CodeRange {
  char32_t first;
  char32_t last;
};

// C11 annex D.1, for the first plane.
constexpr CodeRange kIdentifierRanges[] = {
    {0xa8, 0xa8},     {0xaa, 0xaa},     {0xad, 0xad},     {0xaf, 0xaf},     {0xb2, 0xb5},     {0xb7, 0xba},
    {0xbc, 0xbe},     {0xc0, 0xd6},     {0xd8, 0xf6},     {0xf8, 0x167f},   {0x1681, 0x180d}, {0x180f, 0x1fff},
    {0x200b, 0x200d}, {0x202a, 0x202e}, {0x203f, 0x2040}, {0x2054, 0x2054}, {0x2060, 0x218f}, {0x2460, 0x24ff},
    {0x2776, 0x2793}, {0x2c00, 0x2dff}, {0x2e80, 0x2fff}, {0x3004, 0x3007}, {0x3021, 0x302f}, {0x3031, 0xd7ff},
    {0xf900, 0xfd3d}, {0xfd40, 0xfdcf}, {0xfdf0, 0xfe44}, {0xfe47, 0xfffd},
};
// Annex D.2.
constexpr CodeRange kCombiningRanges[] = {{0x300, 0x36f}, {0x1dc0, 0x1dff}, {0x20d0, 0x20ff}, {0xfe20, 0xfe2f}};

bool is_in(std::span<const CodeRange> ranges, char32_t code) {
  return std::any_of(ranges.begin(), ranges.end(),
                     [&](const CodeRange& range) { return code >= range.first && code <= range.last; });
}

bool is_identifier_code(char32_t code) {
  return code < 0x10000 ? is_in(kIdentifierRanges, code) : code < 0xf0000 && (code & 0xffff) < 0xfffe;
}

void append_without_splices(std::string& out, const char* start, const char* end) {
  for (const char* text = skip_splices(start); text < end; text = next_character(text)) out += *text;
}

[[gnu::always_inline]] inline const char* skip_indentation(const char* text) {
  const ByteBlock block = load_block(text);
  return text + __builtin_ctz(~bits_of((block == ' ') | (block == '\t') | (block == '\n')));
}

[[gnu::always_inline]] inline void set_name(Token& token, Name* name) {
  token.kind = name->keyword;
  token.name = name;
  // C++'s `and` is a punctuator.
  if (!token.is_word()) [[unlikely]] {
    token.text = name->c_str();
    token.length = name->length;
  }
}

}  // namespace

LexerContext::LexerContext(const LanguageOptions& language, NameTable& names, SourceManager& sources,
                           Diagnostics& diags)
    : language(language),
      names(names),
      sources(sources),
      diags(diags),
      has_line_comments(language.gnu || language.is_cxx() || language.year >= 1999),
      has_digraphs(language.gnu || language.year >= 1994),
      has_unicode_literals(language.year >= 2011 || (language.gnu && language.year == 1999)),
      has_utf8_characters(language.c_at_least(2023) || language.cxx_at_least(2017)),
      has_raw_strings(language.cxx_at_least(2011) || (language.gnu && language.c_at_least(1999))),
      has_digit_separators(language.c_at_least(2023) || language.cxx_at_least(2014)),
      has_hex_floats(language.gnu || language.c_at_least(1999) || language.cxx_at_least(2017)),
      has_user_literals(language.cxx_at_least(2011)),
      has_dollars(language.language != Language::Assembler) {}

Token LexerContext::make_token(TokenKind kind, SourceLoc loc, std::string_view text) {
  // The printer copies whole blocks, so one can be read after the text.
  const u32 size = text.size();
  char* copy = static_cast<char*>(sources.arena().allocate(sizeof size + size + kByteBlockSize, 1)) + sizeof size;
  std::memcpy(copy - sizeof size, &size, sizeof size);
  *std::copy(text.begin(), text.end(), copy) = '\0';
  Token token{kind, Token::kMadeUp, static_cast<u16>(std::min<u32>(size, Token::kLongText)), loc};
  token.text = copy;
  return token;
}

char trigraph_value(char third) {
  const std::size_t index = std::string_view("=(/)'<!>-").find(third);
  return index == std::string_view::npos ? '\0' : "#[\\]^{|}~"[index];
}

// Returns whether the preprocessor must look at the token.
template <bool InLine>
[[gnu::always_inline]] inline bool Lexer::scan(const char*& cursor, u8 flags, Token& token) {
  const char* text = cursor;
  const auto finish = [&](u32 length) {
    token.flags = flags;
    token.loc = location_of(text);
    cursor = text + length;
  };
  const auto finish_spelled = [&](TokenKind kind, u32 length) {
    token.kind = kind;
    token.length = length;
    token.text = text;
    finish(length);
  };
  for (;;) {
    static_assert(Token::kSpaceBefore == 1);
    const bool space = *text == ' ';
    flags |= space;
    text += space;
    const u8 first_class = kCharacters.class_of(*text);
    if (first_class >= Tables::kFirstPunctuator) {
      const Tables::Pair pair = kCharacters.pairs[first_class][kCharacters.class_of(text[1])];
      if (kCharacters.hazards_of(text[pair.length]) & pair.hazards) [[unlikely]] {
        if (text[0] != '/' || text[1] != '*' || context_->keeps_comments) break;
        text = skip_block_comment(text, text + 2);
        flags |= Token::kSpaceBefore;
        continue;
      }
      finish_spelled(pair.kind, pair.length);
      return pair.kind >= TokenKind::Hash;
    }
    if (first_class == Tables::kLetter) {
      u32 length = word_length_in_block(text);
      Name* name = nullptr;
      if (length < kByteBlockSize) [[likely]] {
        if (kCharacters.hazards_of(text[length]) & Tables::kAfterWord) [[unlikely]] {
          break;
        }
        name = context_->names.intern_short(text, length);
      } else {
        length += word_length_in_block(text + length);
        if (length == 2 * kByteBlockSize) length += word_length_in_block(text + length);
        if (kCharacters.hazards_of(text[length]) & Tables::kAfterWord) break;
        name = context_->names.intern_padded({text, length});
      }
      token.length = length;
      finish(length);
      set_name(token, name);
      return name->macro != nullptr;
    }
    if (first_class == Tables::kNewline) {
      if (InLine) {
        finish_spelled(TokenKind::EndOfLine, 0);
        return true;
      }
      __builtin_prefetch(text + kPrefetchDistance);
      text = skip_indentation(text + 1);
      flags = kNewLineFlags;
    } else if (first_class == Tables::kDigit) {
      const u32 length = word_length_in_block(text);
      if (kCharacters.hazards_of(text[length]) & Tables::kAfterNumber) break;
      finish_spelled(TokenKind::Number, length);
      return false;
    } else if (first_class == Tables::kSpace) {
      text += 1 + __builtin_ctz(~bits_of(load_block(text + 1) == ' '));
      flags |= Token::kSpaceBefore;
    } else {
      break;
    }
  }
  cursor = scan_general(text, flags, InLine, token);
  return token.is_word() ? token.name->macro != nullptr : token.kind >= TokenKind::Hash;
}

void Lexer::lex(Token& token) { scan<false>(next_, std::exchange(flags_, 0), token); }

void Lexer::lex_in_line(Token& token) {
  flags_ = 0;
  scan<true>(next_, 0, token);
}

Token* Lexer::lex_plain_tokens(Token* out, Token* end) {
  const char* cursor = next_;
  for (u8 flags = std::exchange(flags_, 0); out != end && !scan<false>(cursor, flags, *out); flags = 0) ++out;
  next_ = cursor;
  return out;
}

std::string_view Lexer::lex_header_name() {
  const char* start = skip_blanks(next_, true);
  if (*start != '<' && *start != '"') return {};
  const char close = *start == '<' ? '>' : '"';
  const char* text = next_character(start);
  for (; *text != close; text = next_character(text)) {
    if (*text == '\n' || *text == '\0') return {};
  }
  Token token;
  set_spelling(token, start, next_ = text + 1);
  return token.literal_text();
}

const char* Lexer::scan_general(const char* text, u8 flags, bool in_line, Token& token) {
  for (;;) {
    text = skip_splices(text);
    token = {TokenKind::Eof, flags, 0, location_of(text)};
    token.text = text;
    const char c = *text;
    if (text >= end_ || (c == '\n' && in_line)) {
      if (in_line) token.kind = TokenKind::EndOfLine;
      return std::min(text, end_);
    }
    flags |= c == '\n' ? kNewLineFlags : u8{Token::kSpaceBefore};
    if (is_blank(c) || c == '\n') {
      ++text;
    } else if (c == '\0') {
      report(text, Diag::NullCharacter);
      while (text < end_ && *text == '\0') ++text;
    } else if (c == '/' && (*next_character(text) == '*' || opens_line_comment(text, in_line))) {
      const char* start = std::exchange(text, skip_comment(text));
      if (!context_->keeps_comments || in_line) continue;
      token.kind = TokenKind::Comment;
      set_copied_spelling(token, {start, text});
      // A directive may follow a comment.
      flags_ = (token.flags & Token::kLineStart) && *skip_blanks(text, true) == '#' ? kNewLineFlags : 0;
      return text;
    } else if (is_digit(c) || (c == '.' && is_digit(*next_character(text)))) {
      return scan_number(text, token);
    } else if (is_quote(c)) {
      return scan_quoted(text, text, token);
    } else if (kCharacters.class_of(c) >= Tables::kFirstPunctuator) {
      return scan_punctuator(text, token);
    } else {
      return scan_word(text, token);
    }
  }
}

bool Lexer::opens_line_comment(const char* slash, bool in_line) {
  const char* second = next_character(slash);
  if (*second != '/') return false;
  if (context_->has_line_comments || is_silent_ || context_->sources.is_system_header(location_of(slash))) return true;
  if (in_line || *next_character(second) == '*') return false;
  if (!std::exchange(reported_line_comment_, true)) report(slash, Diag::LineCommentInC90);
  return true;
}

// Returns `text` if no character of a word is there.
const char* Lexer::append_word_character(const char* text, std::string& out) {
  if (is_word_character(*text) || (*text == '$' && context_->has_dollars)) {
    out += *text;
    return next_character(text);
  }
  char32_t code = 0;
  const char* after = nullptr;
  if (*text == '\\') {
    after = next_character(text);
    if ((*after | 0x20) != 'u' || !context_->has_dollars) return text;
    for (u32 digits = *after == 'u' ? 4 : 8; digits > 0; --digits) {
      const u32 value = digit_value(*(after = next_character(after)));
      if (value == 16) return text;
      code = code << 4 | value;
    }
    after = next_character(after);
    if (!is_identifier_code(code) && code != '$') {
      report(text, Diag::UcnNotInIdentifier, std::string_view(text, after));
      code = '_';
    }
  } else {
    const Utf8Character character = decode_utf8({text, 4});
    if (!is_identifier_code(code = character.code)) return text;
    after = skip_splices(text + character.size);
  }
  if (out.empty() && is_in(kCombiningRanges, code)) report(text, Diag::CombiningStartsIdentifier);
  append_utf8(out, code);
  return after;
}

const char* Lexer::append_word(const char* text, std::string& out) {
  for (const char* before = nullptr; text != before;) text = append_word_character(before = text, out);
  return text;
}

void Lexer::set_word(Token& token, const char* start, const char* end, std::string_view text) {
  if (text.size() > Name::kMostBytes) context_->diags.fatal(location_of(start), Diag::NameTooLong, Name::kMostBytes);
  token.length = std::min<std::size_t>(text.size(), Token::kLongText);
  if (start + text.size() != end) token.flags |= Token::kMadeUp;
  set_name(token, context_->names.intern(text));
}

const char* Lexer::scan_word(const char* start, Token& token) {
  std::string& word = context_->scratch;
  word.clear();
  const char* end = append_word(start, word);
  if (word.empty()) return scan_stray(start, start + std::max(decode_utf8({start, 4}).size, 1U), token);
  if (is_quote(*end)) {
    const bool is_raw = *end == '"' && context_->has_raw_strings && word.back() == 'R';
    const std::string_view prefix = std::string_view(word).substr(0, word.size() - is_raw);
    const bool is_unicode =
        prefix == "u" || prefix == "U" || (prefix == "u8" && (*end == '"' || context_->has_utf8_characters));
    if (prefix.empty() || prefix == "L" || (is_unicode && context_->has_unicode_literals)) {
      return is_raw ? scan_raw_string(start, end, token) : scan_quoted(start, end, token);
    }
  }
  set_word(token, start, end, word);
  return end;
}

const char* Lexer::scan_number(const char* start, Token& token) {
  std::string& number = context_->scratch;
  number.assign(1, *start);
  const char* text = next_character(start);
  for (;;) {
    text = append_word(text, number);
    const char last = number.back() | 0x20;
    const bool is_sign = (*text == '+' || *text == '-') && (last == 'e' || (last == 'p' && context_->has_hex_floats));
    const bool is_separator =
        *text == '\'' && context_->has_digit_separators && is_word_character(*next_character(text));
    if (*text != '.' && !is_sign && !is_separator) break;
    number += *text;
    text = next_character(text);
  }
  token.kind = TokenKind::Number;
  set_spelling(token, start, text);
  return text;
}

// A macro's name straight after a literal is not a suffix: old code writes "%"PRIu64.
const char* Lexer::append_user_suffix(const char* text, std::string& out) {
  const char* start = skip_splices(text);
  if (!context_->has_user_literals || is_digit(*start)) return text;
  const std::size_t size_before = out.size();
  const char* end = append_word(start, out);
  if (end == start) return text;
  const std::string_view suffix = std::string_view(out).substr(size_before);
  const Name* name = suffix[0] == '_' && !suffix.starts_with("__") ? nullptr : context_->names.find(suffix);
  if (!name || !name->macro) return end;
  report(start, Diag::MacroAsLiteralSuffix);
  out.resize(size_before);
  return text;
}

const char* Lexer::scan_quoted(const char* start, const char* quote, Token& token) {
  const char* close = find_closing_quote(quote);
  if (*close != *quote) {
    if (context_->language.language == Language::Assembler) return scan_stray(start, quote + 1, token);
    const std::string_view text(quote, close);
    const std::size_t escaped_quote = text.rfind(*quote);
    if (escaped_quote > 1 && backslash_is_trail_byte(text.substr(0, escaped_quote - 1))) {
      report(quote + escaped_quote - 1, Diag::TrailByteActsAsBackslash);
    } else {
      report(quote, Diag::UnterminatedLiteralWarning, *quote);
    }
    return scan_stray(start, close, token);
  }
  token.kind = *quote == '"' ? TokenKind::StringLiteral : TokenKind::CharLiteral;
  context_->scratch.clear();
  const char* end = append_user_suffix(close + 1, context_->scratch);
  set_spelling(token, start, end);
  return end;
}

// Splices and trigraphs between the quotes are kept as written.
const char* Lexer::scan_raw_string(const char* start, const char* quote, Token& token) {
  const char* close = find_raw_string_end(quote);
  if (!close) {
    token = context_->make_token(TokenKind::StringLiteral, token.loc, "\"\"");
    return find_first_of<'\n', '\0'>(quote);
  }
  std::string& spelling = context_->scratch;
  spelling.clear();
  append_without_splices(spelling, start, quote);
  auto trigraph = std::lower_bound(context_->trigraphs.begin(), context_->trigraphs.end(), quote);
  for (const char* text = quote; text != close; ++text) {
    if (trigraph != context_->trigraphs.end() && *trigraph == text) {
      char third = '!';
      while (trigraph_value(third) != *text) ++third;
      spelling.append("??") += third;
      ++trigraph;
    } else if (text[0] != '\r' || text[1] != '\n') {
      spelling += *text;
    }
  }
  const char* end = append_user_suffix(close, spelling);
  token.kind = TokenKind::StringLiteral;
  set_copied_spelling(token, spelling);
  return end;
}

bool Lexer::is_available(const PunctuatorSpelling& punctuator) const {
  if (punctuator.is_digraph) return context_->has_digraphs;
  if (punctuator.kind == TokenKind::Spaceship) return context_->language.cxx_at_least(2020);
  return context_->language.is_cxx() ||
         (punctuator.kind != TokenKind::PeriodStar && punctuator.kind != TokenKind::ArrowStar);
}

const char* Lexer::scan_punctuator(const char* start, Token& token) {
  const char* places[4] = {start};
  char ahead[4] = {*start};
  for (u32 i = 1; i < 4 && ahead[i - 1]; ++i) ahead[i] = *(places[i] = next_character(places[i - 1]));
  std::string_view text(ahead, 4);
  // In `vector<::name>`, the < stands alone.
  if (context_->language.cxx_at_least(2011) && text.starts_with("<::") && text[3] != ':' && text[3] != '>') text = "<";

  std::size_t length = 0;
  for (const PunctuatorSpelling& punctuator : kPunctuators) {
    if (punctuator.text[0] == *start && punctuator.text.size() > length && text.starts_with(punctuator.text) &&
        is_available(punctuator)) {
      length = punctuator.text.size();
      token.kind = punctuator.kind;
    }
  }
  const char* end = places[length - 1] + 1;
  set_spelling(token, start, end);
  return end;
}

const char* Lexer::scan_stray(const char* start, const char* end, Token& token) {
  context_->saw_stray = true;
  token.kind = TokenKind::Stray;
  set_spelling(token, start, end);
  return end;
}

void Lexer::set_spelling(Token& token, const char* start, const char* end) {
  const std::string_view text(start, end);
  if (text.size() < Token::kLongText && text.find('\n') == std::string_view::npos) {
    token.text = start;
    token.length = text.size();
    return;
  }
  context_->scratch.clear();
  append_without_splices(context_->scratch, start, end);
  set_copied_spelling(token, context_->scratch);
}

void Lexer::set_copied_spelling(Token& token, std::string_view text) {
  const u8 flags = token.flags;
  token = context_->make_token(token.kind, token.loc, text);
  token.flags |= flags;
}

}  // namespace quern
