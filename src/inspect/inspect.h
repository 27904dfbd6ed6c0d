// The tools that look inside objects and archives. Each takes its command line without the program's name, writes to
// the standard streams, and returns the exit status.
#pragma once

#include "base/common.h"

namespace quern::inspect {

int run_nm(std::span<const std::string_view> arguments);
int run_ar(std::span<const std::string_view> arguments);
int run_ranlib(std::span<const std::string_view> arguments);
int run_dump(std::span<const std::string_view> arguments);

}  // namespace quern::inspect
