// Which -W options exist.
#pragma once

#include "base/common.h"

namespace quern::driver {

// `name` has no -W, no- or error= before it, and may have a value after it, as in "format=2".
bool is_known_warning(std::string_view name);

}  // namespace quern::driver
