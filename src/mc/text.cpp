// Writes the small pieces of assembly text.
#include "mc/text.h"

#include <charconv>

#include "base/bytes.h"

namespace quern::mc {
namespace {

bool is_printable(u8 c) { return c >= ' ' && c < 0x7f; }

}  // namespace

void append_number(std::string& out, i64 value) {
  char digits[20];
  out.append(digits, std::to_chars(digits, std::end(digits), value).ptr);
}

void append_addend(std::string& out, i64 value) {
  if (value > 0) out += '+';
  if (value != 0) append_number(out, value);
}

void append_string(std::string& out, std::string_view bytes) {
  out += '"';
  for (const u8 c : bytes) {
    if (c == '"' || c == '\\') out += '\\';
    if (is_printable(c)) {
      out += c;
    } else if (c == '\n' || c == '\t') {
      out += c == '\n' ? "\\n" : "\\t";
    } else {
      out += {'\\', static_cast<char>('0' + (c >> 6)), static_cast<char>('0' + (c >> 3 & 7)),
              static_cast<char>('0' + (c & 7))};
    }
  }
  out += '"';
}

void append_name(std::string& out, std::string_view name) {
  if (!name.empty() && is_name_start(name[0]) && name[0] != '$' && name != "." &&
      std::all_of(name.begin(), name.end(), is_name_character)) {
    out += name;
    return;
  }
  out += '"';
  for (const char c : name) {
    if (c == '"' || c == '\\' || c == '\n') out += '\\';
    out += c == '\n' ? 'n' : c;
  }
  out += '"';
}

void append_data(std::string& out, std::span<const u8> bytes) {
  constexpr std::size_t kBytesPerLine = 16, kCharactersPerLine = 256;
  const auto printable = static_cast<std::size_t>(std::count_if(bytes.begin(), bytes.end(), is_printable));
  const bool is_text = printable * 3 >= bytes.size() * 2;
  while (!bytes.empty()) {
    const auto line = bytes.first(std::min(bytes.size(), is_text ? kCharactersPerLine : kBytesPerLine));
    bytes = bytes.subspan(line.size());
    if (is_text) {
      const bool is_terminated = line.back() == 0;
      out += is_terminated ? "\t.string\t" : "\t.ascii\t";
      append_string(out, as_text(line.first(line.size() - is_terminated)));
    } else {
      out += integer_directive(1);
      for (const u8& byte : line) {
        if (&byte != line.data()) out += ',';
        append_number(out, byte);
      }
    }
    out += '\n';
  }
}

std::string_view integer_directive(u32 size) {
  constexpr std::string_view kDirectives[] = {"\t.byte\t", "\t.short\t", "\t.long\t", "\t.quad\t"};
  QUERN_CHECK(std::has_single_bit(size) && size <= 8);
  return kDirectives[std::countr_zero(size)];
}

}  // namespace quern::mc
