// Keeping the user's text from driving the terminal that a report goes to.
#pragma once

#include "base/utf8.h"

namespace quern {

// Also a byte that is not UTF-8, which decodes to 0.
constexpr bool is_control_character(char32_t code) { return code < ' ' || (code >= 0x7f && code < 0xa0); }

// Tabs stay. Each byte of another control character becomes `replacement`, so columns stay too.
inline std::string printable(std::string_view text, char replacement = ' ') {
  std::string shown;
  while (!text.empty()) {
    const Utf8Character character = decode_utf8(text);
    const u32 size = std::max(character.size, 1u);
    const bool is_safe = character.code == '\t' || !is_control_character(character.code);
    is_safe ? shown.append(text.substr(0, size)) : shown.append(size, replacement);
    text.remove_prefix(size);
  }
  return shown;
}

}  // namespace quern
