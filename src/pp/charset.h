// UTF-8, which all text is in while Quern works on it, and conversions from and to other character sets.
#pragma once

#include "base/common.h"

namespace quern {

// Names that iconv knows. An empty one is the default: UTF-8, or UTF-32 for wide strings.
struct CharsetOptions {
  std::string input;      // -finput-charset
  std::string exec;       // -fexec-charset
  std::string wide_exec;  // -fwide-exec-charset
};

// Whether the backslash that follows `text` is the second byte of a Shift-JIS or GBK character, in text that is not
// UTF-8. `text` starts at a whole character.
bool backslash_is_trail_byte(std::string_view text);

class CharsetConverter {
 public:
  CharsetConverter() = default;
  CharsetConverter(const CharsetConverter&) = delete;
  CharsetConverter& operator=(const CharsetConverter&) = delete;
  ~CharsetConverter();

  // False if iconv has no such conversion.
  bool open(const char* from, const char* to);
  bool is_open() const { return handle_ != nullptr; }
  // Appends to `out`, and returns how many bytes of `text` were converted: all of them, unless one cannot be.
  std::size_t convert(std::string_view text, std::string& out);

 private:
  void* handle_ = nullptr;
};

}  // namespace quern
