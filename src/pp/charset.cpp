#include "pp/charset.h"

#include <iconv.h>

#include <cerrno>

#include "base/utf8.h"

namespace quern {

namespace {

// Whether reading `text` as pairs of bytes leaves a lead byte over at the end.
bool ends_with_lead_byte(std::string_view text, bool has_single_byte_kana) {
  std::size_t i = 0;
  while (i < text.size()) {
    const u8 byte = text[i];
    const bool is_lead = byte >= 0x81 && byte <= 0xfe && !(has_single_byte_kana && byte >= 0xa0 && byte <= 0xdf);
    i += is_lead ? 2 : 1;
  }
  return i > text.size();
}

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    const u32 size = decode_utf8(text).size;
    if (!size) return false;
    text.remove_prefix(size);
  }
  return true;
}

}  // namespace

bool backslash_is_trail_byte(std::string_view text) {
  if (text.empty() || static_cast<u8>(text.back()) < 0x81 || is_utf8(text)) return false;
  // Only Shift-JIS leads with a byte below 0xa0 in common use; above that, EUC text would be mistaken for it.
  return ends_with_lead_byte(text, static_cast<u8>(text.back()) < 0xa0);
}

CharsetConverter::~CharsetConverter() {
  if (handle_) iconv_close(handle_);
}

bool CharsetConverter::open(const char* from, const char* to) {
  iconv_t handle = iconv_open(to, from);
  if (reinterpret_cast<std::intptr_t>(handle) != -1) handle_ = handle;
  return is_open();
}

std::size_t CharsetConverter::convert(std::string_view text, std::string& out) {
  char* input = const_cast<char*>(text.data());
  std::size_t input_left = text.size();
  // A null input returns a stateful encoding to its initial state.
  for (char** source : {&input, static_cast<char**>(nullptr)}) {
    for (bool needs_room = !text.empty(); needs_room;) {
      std::size_t room = input_left * 2 + 16;
      out.resize(out.size() + room);
      char* output = out.data() + out.size() - room;
      needs_room =
          iconv(handle_, source, &input_left, &output, &room) == static_cast<std::size_t>(-1) && errno == E2BIG;
      out.resize(out.size() - room);
    }
  }
  return text.size() - input_left;
}

}  // namespace quern
