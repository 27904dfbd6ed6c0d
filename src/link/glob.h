// Shell-style patterns: `*`, `?`, `[a-z]`, `[!a-z]` and `\` to escape.
#pragma once

#include "base/common.h"

namespace quern::link {

bool glob_matches(std::string_view pattern, std::string_view text);

}  // namespace quern::link
