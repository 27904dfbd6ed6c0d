// Splitting text at a separator.
#pragma once

#include "base/common.h"

namespace quern {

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
