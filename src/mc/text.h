// The characters of assembly text, and how names, numbers and strings are written in it.
#pragma once

#include "base/text.h"

namespace quern::mc {

constexpr bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\f'; }

inline constexpr auto kNameCharacters = [] {
  std::array<bool, 256> table{};
  for (int c = 0; c < 256; ++c) {
    table[c] = c >= 0x80 || is_word_character(c) || c == '.' || c == '$';
  }
  return table;
}();

constexpr bool is_name_character(char c) { return kNameCharacters[static_cast<u8>(c)]; }
constexpr bool is_name_start(char c) { return is_name_character(c) && !is_digit(c); }

constexpr bool equal_ignoring_case(std::string_view left, std::string_view right) {
  return std::equal(left.begin(), left.end(), right.begin(), right.end(),
                    [](char a, char b) { return to_lower(a) == to_lower(b); });
}

// A word that may be a keyword, in lower case. One too long to be a keyword becomes empty.
class LowerCase {
 public:
  explicit LowerCase(std::string_view word) : length_(word.size() <= sizeof text_ ? word.size() : 0) {
    for (u32 i = 0; i < length_; ++i) text_[i] = to_lower(word[i]);
  }
  operator std::string_view() const { return {text_, length_}; }

 private:
  char text_[28];
  u32 length_;
};

void append_number(std::string& out, i64 value);
// "+8", "-8", or nothing for 0.
void append_addend(std::string& out, i64 value);
// In quotes, with escapes.
void append_string(std::string& out, std::string_view bytes);
// A symbol's or section's name, in quotes if it needs them.
void append_name(std::string& out, std::string_view name);
// Directives that produce these bytes.
void append_data(std::string& out, std::span<const u8> bytes);
// The directive for an integer of 1, 2, 4 or 8 bytes, between tabs.
std::string_view integer_directive(u32 size);

}  // namespace quern::mc
