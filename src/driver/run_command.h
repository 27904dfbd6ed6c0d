// `quern run`. It takes the arguments after the tool's name, and returns only if no program was started.
#pragma once

#include "base/common.h"

namespace quern::driver {

int run_in_memory(std::span<const std::string_view> arguments);

}  // namespace quern::driver
