// Formats are told by their first bytes.
#include "object/file_format.h"

#include "base/format.h"

namespace quern::object {

void throw_format_error(std::string_view reason) { throw FormatError{std::string(reason)}; }

void throw_out_of_bounds(const char* what) {
  throw_format_error(format("truncated or damaged file: {} is out of bounds", what));
}

FileFormat detect_format(std::span<const u8> bytes) {
  const std::string_view start = as_text(bytes).substr(0, 64);
  if (start.empty()) return FileFormat::Empty;
  if (start.starts_with("\177ELF")) return FileFormat::Elf;
  if (start.starts_with("!<arch>\n") || start.starts_with("!<thin>\n")) return FileFormat::Archive;
  if (start.starts_with("BC\xc0\xde") || start.starts_with("\xde\xc0\x17\x0b")) return FileFormat::LlvmBitcode;
  const auto is_text = [](u8 byte) { return byte >= ' ' || (byte >= '\t' && byte <= '\r'); };
  return std::all_of(start.begin(), start.end(), is_text) ? FileFormat::Text : FileFormat::Unknown;
}

}  // namespace quern::object
