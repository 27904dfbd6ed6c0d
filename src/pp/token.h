// The token that the preprocessor makes and the parser reads.
#pragma once

#include "base/common.h"
#include "base/name.h"
#include "diag/source_loc.h"

namespace quern {

enum class TokenKind : u8 {
#define TOKEN(kind, description) kind,
#define KEYWORD(kind, spelling, modes) kind,
#define PUNCTUATOR(kind, spelling) kind,
#include "pp/tokens.def"
};

inline constexpr std::size_t kTokenKindCount = static_cast<std::size_t>(TokenKind::VaOpt) + 1;

// The usual spelling of a keyword or punctuator, or a description of any other kind.
std::string_view token_kind_text(TokenKind kind);

struct Token {
  enum Flag : u8 {
    kSpaceBefore = 1,
    kLineStart = 2,
    kNoExpand = 4,  // Names a macro that was being expanded when this token was met.
    kMadeUp = 8,    // Its spelling is not what is written at `loc`.
    // The rest occur only in the definition of a macro.
    kPasteAfter = 16,
    kStringize = 32,
    kUnexpanded = 64,
  };
  // In `length`: the true length is in the four bytes before `text`.
  static constexpr u16 kLongText = 0xffff;

  TokenKind kind = TokenKind::Eof;
  u8 flags = 0;
  u16 length = 0;  // Of `text`; use spelling().
  SourceLoc loc;
  union {
    Name* name = nullptr;  // Of an identifier or keyword.
    const char* text;      // Of any other token.
  };

  bool is(TokenKind other) const { return kind == other; }
  // An identifier or a keyword: exactly the tokens that have a `name`.
  bool is_word() const { return kind < TokenKind::Number; }
  bool is_keyword() const { return is_word() && kind != TokenKind::Identifier; }

  // UTF-8, without splices, and valid as long as the Preprocessor. A literal includes its prefix, quotes and suffix.
  std::string_view spelling() const { return is_word() ? name->text() : literal_text(); }
  // The same, for a token that is not a word.
  std::string_view literal_text() const {
    u32 size = length;
    if (size == kLongText) [[unlikely]] {
      std::memcpy(&size, text - sizeof size, sizeof size);
    }
    return {text, size};
  }
  // The values of an Embed token. An #embed of many bytes arrives as `Number , Embed , Number`, so this token is
  // always between two commas of a list; a short one arrives as plain numbers.
  std::span<const u8> embed_bytes() const { return {reinterpret_cast<const u8*>(text), literal_text().size()}; }
};

static_assert(sizeof(Token) == 16 && std::is_trivially_copyable_v<Token>);

}  // namespace quern
