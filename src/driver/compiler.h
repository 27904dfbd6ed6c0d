// `quern cc`, `c++` and `cpp`. Each takes the arguments after the tool's name, and returns the exit status.
#pragma once

#include "base/common.h"

namespace quern::driver {

int run_cc(std::span<const std::string_view> arguments);
int run_cxx(std::span<const std::string_view> arguments);
int run_cpp(std::span<const std::string_view> arguments);

}  // namespace quern::driver
