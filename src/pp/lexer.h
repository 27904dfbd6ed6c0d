// Translation phases 2 and 3: text to preprocessing tokens.
//
// The common tokens are made by one inline function that handles no splice, comment or unusual character; on the
// first sign of any, it starts the token again in the general lexer. Text is followed by kSourcePadding readable
// bytes, and ends at a NUL or, for the definition of a macro, at a newline.
#pragma once

#include "base/small_vector.h"
#include "diag/diagnostics.h"
#include "pp/characters.h"
#include "pp/token.h"
#include "target/language.h"

namespace quern {

// What the lexers of one translation unit share.
struct LexerContext {
  LexerContext(const LanguageOptions& language, NameTable& names, SourceManager& sources, Diagnostics& diags);

  // A token spelled by a lasting copy of `text`.
  Token make_token(TokenKind kind, SourceLoc loc, std::string_view text);

  const LanguageOptions& language;
  NameTable& names;
  SourceManager& sources;
  Diagnostics& diags;

  const bool has_line_comments;
  const bool has_digraphs;
  const bool has_unicode_literals;
  const bool has_utf8_characters;
  const bool has_raw_strings;
  const bool has_digit_separators;
  const bool has_hex_floats;
  const bool has_user_literals;
  const bool has_dollars;

  bool keeps_comments = false;
  bool saw_stray = false;
  // Where a trigraph was replaced, in order of address: raw strings take them back.
  std::vector<const char*> trigraphs;
  std::string scratch;
};

// The character that `??` and `third` stand for, or NUL.
char trigraph_value(char third);

class Lexer {
 public:
  // A logical line that was crossed without making tokens.
  struct SkippedLine {
    const char* end;
    bool may_have_operators;  // #, ## or __VA_ARGS__ and its kin.
  };

  Lexer(LexerContext& context, std::string_view text, SourceLoc start)
      : context_(&context), next_(text.data()), end_(text.data() + text.size()) {
    set_location(start);
  }

  const char* position() const { return next_; }
  SourceLoc location() const { return location_of(next_); }
  SourceLoc location_of(const char* text) const { return {static_cast<u32>(address_of(text) + location_bias_)}; }
  const char* position_of(SourceLoc loc) const { return next_ - (location().raw - loc.raw); }
  void set_location(SourceLoc loc) { location_bias_ = loc.raw - address_of(next_); }
  std::size_t bytes_left() const { return end_ - next_; }
  // For text that has been reported on before.
  void silence() { is_silent_ = true; }

  // The next token, or Eof.
  void lex(Token& token);
  // The next token of this line, or EndOfLine, again and again.
  void lex_in_line(Token& token);
  // Lexes until `end`, or until a token that the preprocessor must look at: a word with a Macro, or a kind from Hash
  // on. Returns `end`, or the place where that token is.
  Token* lex_plain_tokens(Token* out, Token* end);
  // If <name> or "name" comes next on this line, takes it, with its delimiters.
  std::string_view lex_header_name();

  // Where the next token starts, on any line; the end of the text if there is none.
  const char* peek();
  const char* peek_in_line() { return *next_ == '(' ? next_ : skip_blanks(next_, true); }
  bool only_blanks_left() { return peek() == end_; }

  // Goes to the newline that ends this logical line.
  SkippedLine skip_line();
  // The same, and then past the newline.
  void finish_line() {
    if (*next_ != '\n') skip_line();
    next_ += next_ != end_;
    flags_ = kNewLineFlags;
  }
  // From the start of a line, goes past the # of the next directive. False if the text ends first.
  bool skip_to_directive();

 private:
  static constexpr u8 kNewLineFlags = Token::kLineStart | Token::kSpaceBefore;

  static u32 address_of(const char* text) { return static_cast<u32>(reinterpret_cast<std::uintptr_t>(text)); }

  template <bool InLine>
  bool scan(const char*& cursor, u8 flags, Token& token);
  const char* scan_general(const char* text, u8 flags, bool in_line, Token& token);
  const char* scan_word(const char* start, Token& token);
  const char* scan_number(const char* start, Token& token);
  const char* scan_quoted(const char* start, const char* quote, Token& token);
  const char* scan_raw_string(const char* start, const char* quote, Token& token);
  const char* scan_punctuator(const char* start, Token& token);
  const char* scan_stray(const char* start, const char* end, Token& token);
  const char* append_word(const char* text, std::string& out);
  const char* append_word_character(const char* text, std::string& out);
  const char* append_user_suffix(const char* text, std::string& out);
  void set_word(Token& token, const char* start, const char* end, std::string_view text);
  void set_spelling(Token& token, const char* start, const char* end);
  void set_copied_spelling(Token& token, std::string_view text);
  bool is_available(const PunctuatorSpelling& punctuator) const;
  bool opens_line_comment(const char* slash, bool in_line);

  // Each returns the place after what it crosses.
  const char* skip_comment(const char* slash);  // `slash` itself if no comment starts there.
  const char* skip_block_comment(const char* slash, const char* body);
  const char* skip_line_comment(const char* slash, const char* body);
  const char* skip_literal(const char* quote, const char* floor);
  const char* skip_blanks(const char* text, bool in_line);
  // The closing quote, or the end of the line.
  const char* find_closing_quote(const char* quote) const;
  // Null, after an error, if the literal is malformed.
  const char* find_raw_string_end(const char* quote);

  template <class... Args>
  void report(const char* at, const DiagInfo& diag, const Args&... args) {
    if (!is_silent_) context_->diags.report(location_of(at), diag, args...);
  }

  LexerContext* context_;
  const char* next_;
  const char* end_;
  u32 location_bias_ = 0;
  u8 flags_ = kNewLineFlags;  // For the next token.
  bool is_silent_ = false;
  bool reported_line_comment_ = false;
};

}  // namespace quern
