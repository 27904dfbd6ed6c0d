// C++ symbol names as the programmer wrote them.
#pragma once

#include "base/common.h"

namespace quern::object {

// A name that is not mangled comes back as it is. A version after `@` is kept.
std::string demangle(std::string_view name);

}  // namespace quern::object
