// Finds the installed library that has a missing symbol.
#pragma once

#include <map>

#include "link/linker.h"

namespace quern::link {

struct InstalledLibrary {
  std::string name;  // what follows -l
  std::string path;
};

// Looks through the folders that -l searches. Names that no library has are left out.
std::map<std::string_view, InstalledLibrary> find_installed(const Linker& linker,
                                                            std::span<const std::string_view> names);

}  // namespace quern::link
