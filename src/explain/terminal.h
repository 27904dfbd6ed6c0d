// The views that are printed as text. Each returns nothing if it finds nothing to show.
#pragma once

#include "explain/recording.h"

namespace quern::explain {

std::string show_includes(const Recording& recording, bool with_system_headers);
// Those that were recorded: the ones on the line that was asked about.
std::string show_macros(const Recording& recording, u32 line);
// `name` may be mangled, demangled, or demangled without its parameters.
std::string show_symbol(const Recording& recording, std::string_view name);

}  // namespace quern::explain
