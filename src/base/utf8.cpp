#include "base/utf8.h"

namespace quern {

Utf8Character decode_utf8(std::string_view text) {
  const u8 lead = text[0];
  const u32 size = std::countl_one(lead);
  if (size == 0) return {lead, 1};
  if (size == 1 || size > 4 || size > text.size()) return {};
  char32_t code = lead & (0x7f >> size);
  for (u32 i = 1; i < size; ++i) {
    if ((text[i] & 0xc0) != 0x80) return {};
    code = code << 6 | (text[i] & 0x3f);
  }
  constexpr char32_t kSmallestOfSize[] = {0, 0, 0x80, 0x800, 0x10000};
  if (code < kSmallestOfSize[size] || !is_unicode_scalar(code)) return {};
  return {code, size};
}

void append_utf8(std::string& out, char32_t code) {
  if (code < 0x80) return out.push_back(static_cast<char>(code));
  const u32 trail_count = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  out.push_back(static_cast<char>(0xff80 >> trail_count | code >> 6 * trail_count));
  for (u32 i = trail_count; i-- > 0;) out.push_back(static_cast<char>(0x80 | (code >> 6 * i & 0x3f)));
}

}  // namespace quern
