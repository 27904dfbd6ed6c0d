// Splitting text at a separator.
#pragma once

#include "base/common.h"

namespace quern {

// Removes and returns what comes before the first of `separators`, which is removed too.
constexpr std::string_view take_until(std::string_view& text, std::string_view separators) {
  const std::string_view first = text.substr(0, text.find_first_of(separators));
  text.remove_prefix(std::min(first.size() + 1, text.size()));
  return first;
}

// Calls `visit` with each piece of `text`, empty ones too.
template <class Visit>
constexpr void for_each_piece(std::string_view text, char separator, const Visit& visit) {
  std::size_t start = 0;
  for (std::size_t end = 0; end <= text.size(); ++end) {
    if (end < text.size() && text[end] != separator) continue;
    visit(text.substr(start, end - start));
    start = end + 1;
  }
}

}  // namespace quern
