#define FMT_HEADER_ONLY
// Keeps the locale machinery, and its start-up cost, out of the executable.
#define FMT_STATIC_THOUSANDS_SEPARATOR ','
#include "base/format.h"

namespace quern {

void append_vformat(std::string& out, fmt::string_view pattern, fmt::format_args args) {
  // Straight into a string, each piece would resize it.
  fmt::memory_buffer text;
  fmt::vformat_to(fmt::appender(text), pattern, args);
  out.append(text.data(), text.size());
}

}  // namespace quern
