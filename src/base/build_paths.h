// The paths that a build records in its output, and the options that rewrite them.
#pragma once

#include "base/common.h"

namespace quern {

// As the user's shell names it, links and all.
std::string current_directory();

// The old and the new start of a path, for each option such as -ffile-prefix-map.
using PrefixMap = std::vector<std::pair<std::string, std::string>>;

// False unless `mapping` is OLD=NEW.
bool add_mapping(PrefixMap& map, std::string_view mapping);
// As with gcc, the last mapping that fits is used.
std::string mapped_path(const PrefixMap& map, std::string_view path);

}  // namespace quern
