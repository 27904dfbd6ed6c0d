// Fields for the lines that a listing has millions of, where reading a format string would cost more than all the rest.
#pragma once

#include "base/common.h"

namespace quern::inspect {

inline constexpr std::string_view kDigits = "0123456789abcdef";

// At least `width` characters, filled on the left.
template <u32 Base>
void append_number(std::string& out, u64 value, u32 width = 1, char fill = '0') {
  std::array<char, 20> text;
  text.fill(fill);
  char* first = text.data() + text.size();
  do {
    *--first = kDigits[value % Base];
  } while ((value /= Base) != 0);
  first = std::min(first, text.data() + text.size() - width);
  out.append(first, text.data() + text.size() - first);
}

// With a space after it.
inline void append_column(std::string& out, std::string_view text, std::size_t width) {
  out += text;
  out.append(std::max(width, text.size()) - text.size() + 1, ' ');
}

}  // namespace quern::inspect
