// The command line of `quern explain`: a few options of its own, among those of the compiler.
#pragma once

#include "base/common.h"

namespace quern::driver {

int run_explain(std::span<const std::string_view> arguments);

}  // namespace quern::driver
