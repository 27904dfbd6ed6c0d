// What the lexer knows about single bytes and pairs of bytes, as tables built at compile time.
#pragma once

#include "base/byte_block.h"
#include "base/text.h"
#include "pp/token.h"

namespace quern {

constexpr bool is_letter(char c) { return is_alphabetic(c) || c == '_'; }
constexpr bool is_quote(char c) { return c == '"' || c == '\''; }
// White space within a line.
constexpr bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\f' || c == '\v'; }

// How many bytes of the block at `text` are ASCII word characters, before the first that is not.
[[gnu::always_inline]] inline u32 word_length_in_block(const char* text) {
  const ByteBlock block = load_block(text);
  return __builtin_ctz(
      ~bits_of(bytes_in_range<'a', 'z'>(block | 0x20) | bytes_in_range<'0', '9'>(block) | (block == '_')));
}

// The length of the backslash, blanks and newline at `text`, or zero if they are not there.
inline u32 splice_length(const char* text) {
  if (*text != '\\') return 0;
  u32 length = 1;
  while (is_blank(text[length])) ++length;
  return text[length] == '\n' ? length + 1 : 0;
}

inline const char* skip_splices(const char* text) {
  while (const u32 length = splice_length(text)) text += length;
  return text;
}

// The character after the one at `text`, once lines are spliced.
inline const char* next_character(const char* text) { return skip_splices(text + 1); }

struct PunctuatorSpelling {
  std::string_view text;
  TokenKind kind;
  bool is_digraph = false;
};

inline constexpr PunctuatorSpelling kPunctuators[] = {
#define PUNCTUATOR(kind, spelling) {spelling, TokenKind::kind},
#include "pp/tokens.def"
    {"<:", TokenKind::LBracket, true}, {":>", TokenKind::RBracket, true}, {"<%", TokenKind::LBrace, true},
    {"%>", TokenKind::RBrace, true},   {"%:", TokenKind::Hash, true},     {"%:%:", TokenKind::HashHash, true},
};

struct CharacterTables {
  // Each byte that starts a punctuator has a class of its own, from kFirstPunctuator on.
  enum Class : u8 { kOther, kLetter, kDigit, kNewline, kSpace, kQuote, kFirstPunctuator, kClassCount = 32 };

  // Why a byte that follows a token may be part of it after all. The lexer's fast paths give up when they see one.
  enum Hazard : u8 {
    kAlways = 1,  // Every byte has this one.
    kBackslash = 2,
    kAfterWord = 4,
    kAfterNumber = 8,
    kEqual = 16,
    kStar = 32,
    kGreater = 64,
  };

  // The punctuator that two bytes begin with, unless the byte after it has one of `hazards`.
  struct alignas(4) Pair {
    TokenKind kind;
    u8 length;
    u8 hazards;
  };

  u8 classes[256] = {};
  u8 hazards[256] = {};
  Pair pairs[kClassCount][kClassCount] = {};

  constexpr u8 class_of(char c) const { return classes[static_cast<u8>(c)]; }
  constexpr u8 hazards_of(char c) const { return hazards[static_cast<u8>(c)]; }

  consteval CharacterTables() {
    for (u32 byte = 0; byte < 256; ++byte) classify(static_cast<char>(byte));
    u8 next_class = kFirstPunctuator;
    for (const auto& [text, kind, is_digraph] : kPunctuators) {
      if (text.size() != 1) continue;
      for (Pair& pair : pairs[next_class]) pair = {kind, 1, kBackslash};
      classes[static_cast<u8>(text[0])] = next_class++;
    }
    for (const auto& [text, kind, is_digraph] : kPunctuators) {
      if (text.size() == 2) pair_of(text) = {kind, 2, is_digraph ? kAlways : kBackslash};
    }
    for (const auto& [text, kind, is_digraph] : kPunctuators) {
      if (text.size() == 3) pair_of(text).hazards |= hazards_of(text[2]) & (kEqual | kStar | kGreater);
    }
    for (const std::string_view text : {"/*", "//", "..", ".*", ".0"}) pair_of(text).hazards = kAlways;
  }

 private:
  consteval Pair& pair_of(std::string_view text) { return pairs[class_of(text[0])][class_of(text[1])]; }

  consteval void classify(char c) {
    u8& byte_class = classes[static_cast<u8>(c)];
    if (is_letter(c)) byte_class = kLetter;
    if (is_digit(c)) byte_class = kDigit;
    if (is_blank(c)) byte_class = kSpace;
    if (is_quote(c)) byte_class = kQuote;
    if (c == '\n') byte_class = kNewline;

    u8& byte_hazards = hazards[static_cast<u8>(c)] = kAlways;
    if (c == '\\') byte_hazards |= kBackslash;
    if (c == '\\' || c == '$' || !is_ascii(c) || is_quote(c) || is_word_character(c)) {
      byte_hazards |= kAfterWord | kAfterNumber;
    }
    if (c == '.' || c == '+' || c == '-') byte_hazards |= kAfterNumber;
    if (c == '=') byte_hazards |= kEqual;
    if (c == '*') byte_hazards |= kStar;
    if (c == '>') byte_hazards |= kGreater;
  }
};

inline constexpr CharacterTables kCharacters;

}  // namespace quern
