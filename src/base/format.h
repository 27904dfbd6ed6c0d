// fmt's formatting behind its light header: the heavy part is compiled once, in format.cpp.
#pragma once

#include <fmt/core.h>

#include "base/common.h"

namespace quern {

void append_vformat(std::string& out, fmt::string_view pattern, fmt::format_args args);

template <class... Args>
void append_format(std::string& out, fmt::format_string<const Args&...> pattern, const Args&... args) {
  append_vformat(out, pattern, fmt::make_format_args(args...));
}

template <class... Args>
std::string format(fmt::format_string<const Args&...> pattern, const Args&... args) {
  std::string text;
  append_vformat(text, pattern, fmt::make_format_args(args...));
  return text;
}

}  // namespace quern
