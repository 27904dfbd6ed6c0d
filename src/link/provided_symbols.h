// The symbols that the linker itself defines.
#pragma once

#include "link/linker.h"

namespace quern::link {

// Whether the linker would define `name` if something used it.
bool is_provided_name(std::string_view name);

// Empty if the output needs no entry point.
inline std::string_view entry_name(const Options& options) {
  return !options.entry.empty() || options.is_shared() || options.is_relocatable() ? options.entry : "_start";
}

}  // namespace quern::link
