// Command lines that continue in files: `@FILE` stands for the words in FILE, as with GNU's tools.
#pragma once

#include "base/arena.h"

namespace quern {

struct ExpandedArguments {
  std::vector<std::string_view> arguments;
  std::string error;  // empty on success
};

// The words read from files are kept in `arena`. An `@FILE` that cannot be read stays as it is.
ExpandedArguments expand_response_files(std::span<const std::string_view> arguments, Arena& arena);

}  // namespace quern
