// The classes of ASCII characters, whatever the locale, and taking text apart.
#pragma once

#include "base/common.h"

namespace quern {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_alphabetic(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }
constexpr bool is_alphanumeric(char c) { return is_alphabetic(c) || is_digit(c); }
constexpr bool is_word_character(char c) { return is_alphanumeric(c) || c == '_'; }
constexpr bool is_ascii(char c) { return (c & 0x80) == 0; }
constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? c | 0x20 : c; }

// The value of a digit up to base 16, or 16 if `c` is none.
constexpr u32 digit_value(char c) {
  if (is_digit(c)) return c - '0';
  return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10 : 16;
}

// Whether it was there.
constexpr bool remove_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// Removes and returns the characters at the start that are in `set`.
constexpr std::string_view take_any_of(std::string_view& text, std::string_view set) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(set));
  text.remove_prefix(taken.size());
  return taken;
}

// `__packed__` is `packed`.
constexpr std::string_view without_underscores(std::string_view name) {
  return name.size() > 4 && name.starts_with("__") && name.ends_with("__") ? name.substr(2, name.size() - 4) : name;
}

}  // namespace quern
