#include "explain/text.h"

#include "base/format.h"
#include "base/pieces.h"
#include "pp/files.h"

namespace quern::explain {
namespace {

constexpr std::size_t kBytesShown = 16;

// The page has the same list.
enum class TokenClass : u8 { Identifier, Keyword, Number, Character, String, Punctuator, Comment, Other, HeaderName };

TokenClass class_of(const Token& token) {
  if (token.is_word()) return token.is_keyword() ? TokenClass::Keyword : TokenClass::Identifier;
  switch (token.kind) {
  case TokenKind::Number: return TokenClass::Number;
  case TokenKind::CharLiteral: return TokenClass::Character;
  case TokenKind::StringLiteral: return TokenClass::String;
  case TokenKind::Comment: return TokenClass::Comment;
  case TokenKind::Stray: return TokenClass::Other;
  default: return TokenClass::Punctuator;
  }
}

std::string_view take_line(std::string_view& text) { return take_until(text, "\n"); }

// The lines that phase 1 has changed, as they were, with bytes beyond ASCII in hexadecimal.
void write_original_lines(Json& json, std::string_view before, std::string_view after) {
  for (u32 number = 1; !before.empty(); ++number) {
    const std::string_view line = take_line(before);
    if (line == take_line(after)) continue;
    std::string shown;
    for (const char c : line) {
      if (static_cast<u8>(c) < 0x80) {
        shown += c;
      } else {
        append_format(shown, "\\x{:02x}", static_cast<u8>(c));
      }
    }
    json.open_array().number(number).string(shown).close_array();
  }
}

void write_conversion(Json& json, const InputFile& file, std::string_view charset) {
  constexpr std::string_view kUtf8Mark = "\xef\xbb\xbf";
  std::string_view before = file.contents.text();
  const std::string_view after = file.source.text;
  const bool is_wide = before.starts_with("\xff\xfe") || before.starts_with("\xfe\xff");
  const bool has_returns =
      !is_wide && before.find('\n') == std::string_view::npos && before.find('\r') != std::string_view::npos;
  json.string("charset", charset.empty() ? "UTF-8" : charset).boolean("mark", is_wide || before.starts_with(kUtf8Mark));
  json.string("lineEnds", has_returns ? "CR" : after.find("\r\n") != std::string_view::npos ? "CRLF" : "LF");
  json.key("firstBytes").hex(as_bytes(before.substr(0, kBytesShown))).open_array("converted");
  if (before.starts_with(kUtf8Mark)) before.remove_prefix(kUtf8Mark.size());
  if (!is_wide && !has_returns && before.data() != after.data()) write_original_lines(json, before, after);
  json.close_array();
}

class TokenWriter {
 public:
  TokenWriter(Json& json, std::string_view text) : json_(json), next_(text.data()) {}

  // `is_raw` text keeps its backslashes.
  void add(const char* start, const char* end, TokenClass kind, bool is_raw = false) {
    const u32 gap = cross(start, false);
    json_.number(gap).number(cross(end, is_raw)).number(static_cast<u8>(kind));
  }
  u32 cross(const char* end, bool is_raw) {
    const std::string_view text(std::exchange(next_, end), end);
    for (const char& c : text) {
      if (c == '\\' && !is_raw && splice_length(&c)) splices_.push_back(line_);
      line_ += c == '\n';
    }
    return utf16_length(text);
  }
  std::span<const u32> splices() const { return splices_; }

 private:
  Json& json_;
  const char* next_;
  u32 line_ = 1;
  FlatVector<u32> splices_;  // the lines that end with one
};

void write_tokens(Json& json, std::string_view text, LexerContext& context) {
  const ScopedValue comments(context.keeps_comments, true);
  Lexer lexer(context, text, SourceLoc{1});
  lexer.silence();
  TokenWriter writer(json.open_array("tokens"), text);
  bool follows_hash = false;
  for (Token token; lexer.lex(token), !token.is(TokenKind::Eof);) {
    const std::string_view spelling = token.spelling();
    const bool is_raw = token.is(TokenKind::StringLiteral) && spelling.substr(0, spelling.find('"')).ends_with('R');
    writer.add(lexer.position_of(token.loc), lexer.position(), class_of(token), is_raw);
    if (follows_hash && (spelling.starts_with("include") || spelling == "embed" || spelling == "import")) {
      const char* start = lexer.peek_in_line();
      if (!lexer.lex_header_name().empty()) writer.add(start, lexer.position(), TokenClass::HeaderName);
    }
    follows_hash = token.is(TokenKind::Hash) && (token.flags & Token::kLineStart);
  }
  writer.cross(text.data() + text.size(), false);
  json.close_array().key("splices").numbers(writer.splices());
}

}  // namespace

void write_text(Json& json, const InputFile& file, std::string_view charset, LexerContext& context) {
  json.open_object().string("text", file.source.text);
  write_conversion(json, file, charset);
  write_tokens(json, file.source.text, context);
  json.close_object();
}

}  // namespace quern::explain
