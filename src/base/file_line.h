// One line of a source file, to quote in a report that has only its path and number.
#pragma once

#include "base/common.h"

namespace quern {

// Without its line end. Empty if the file cannot be read or has no such line; the first is 1.
std::string read_line_of_file(const char* path, u32 line);

}  // namespace quern
