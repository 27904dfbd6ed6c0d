// Reading a number that is the whole of a text, such as an option's value.
#pragma once

#include <charconv>

#include "base/common.h"

namespace quern {

// False if there is anything but the number, or if that does not fit. `base` is as for std::from_chars.
template <class Number, class... Base>
bool parse_number(std::string_view text, Number& number, Base... base) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base...);
  return error == std::errc() && end == text.data() + text.size();
}

inline std::optional<u64> parse_unsigned(std::string_view text, int base = 10) {
  u64 number = 0;
  return parse_number(text, number, base) ? std::optional(number) : std::nullopt;
}

}  // namespace quern
