// Reading and writing single characters of UTF-8.
#pragma once

#include "base/common.h"

namespace quern {

struct Utf8Character {
  char32_t code = 0;
  u32 size = 0;  // Zero if the bytes are not UTF-8.
};

constexpr bool is_unicode_scalar(u64 code) { return code <= 0x10ffff && (code < 0xd800 || code > 0xdfff); }

// The first character of `text`, which is not empty.
Utf8Character decode_utf8(std::string_view text);
void append_utf8(std::string& out, char32_t code);

// Editors on Windows put the mark before UTF-8 text.
constexpr std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view kMark = "\xef\xbb\xbf";
  return text.substr(text.starts_with(kMark) ? kMark.size() : 0);
}

}  // namespace quern
