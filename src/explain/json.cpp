#include "explain/json.h"

#include "base/utf8.h"

namespace quern::explain {
namespace {

constexpr char kHexDigits[] = "0123456789abcdef";

constexpr auto kIsPlain = [] {
  std::array<bool, 256> table{};
  for (u32 c = ' '; c <= '~'; ++c) table[c] = c != '"' && c != '\\' && c != '<';
  return table;
}();

}  // namespace

Json& Json::string(std::string_view text) {
  begin_value().put('"');
  for (;;) {
    std::size_t plain = 0;
    while (plain < text.size() && kIsPlain[static_cast<u8>(text[plain])]) ++plain;
    put(text.substr(0, plain));
    text.remove_prefix(plain);
    if (text.empty()) return put('"');

    const u8 c = text[0];
    u32 size = 1;
    if (c >= 0x80) {
      const u32 valid = decode_utf8(text).size;
      put(valid ? text.substr(0, size = valid) : "\\ufffd");
    } else if (c == '\n' || c == '\t') {
      put(c == '\n' ? "\\n" : "\\t");
    } else if (c == '"' || c == '\\') {
      put('\\').put(text[0]);
    } else {
      put("\\u00").put(kHexDigits[c >> 4]).put(kHexDigits[c & 15]);
    }
    text.remove_prefix(size);
  }
}

Json& Json::hex(std::span<const u8> bytes) {
  begin_value().put('"');
  char* out = text_.extend(2 * bytes.size());
  for (const u8 byte : bytes) {
    *out++ = kHexDigits[byte >> 4];
    *out++ = kHexDigits[byte & 15];
  }
  return put('"');
}

u32 utf16_length(std::string_view text) {
  u32 length = 0;
  for (std::size_t at = 0; at < text.size(); ++at, ++length) {
    if (static_cast<u8>(text[at]) < 0x80) continue;
    const u32 size = std::max(decode_utf8(text.substr(at)).size, 1U);
    length += size == 4;
    at += size - 1;
  }
  return length;
}

}  // namespace quern::explain
