// The table of options, printed for people and for tools.
#pragma once

#include "base/common.h"

namespace quern::driver {

// `style` is empty for a terminal, or "markdown", "man" or "names".
std::string describe_options(std::string_view style);

}  // namespace quern::driver
