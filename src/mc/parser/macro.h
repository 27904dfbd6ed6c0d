// The text substitution behind .macro, .irp and .irpc.
#pragma once

#include "mc/parser/scanner.h"

namespace quern::mc {

struct Macro {
  struct Parameter {
    std::string name;
    std::string default_value;
    bool is_required = false;
    bool takes_rest = false;
  };

  // Reads the list that follows the name in .macro.
  void read_parameters(Scanner& scanner);
  // One for each parameter.
  std::vector<std::string> read_arguments(Scanner& scanner) const;
  // The body with `\name`, `\@` and `\()` replaced. It stops replacing once the text is longer than `limit`.
  std::string expand(std::span<const std::string> arguments, u32 serial, std::size_t limit) const;

  std::vector<Parameter> parameters;
  std::string body;
};

// One argument, and the comma or blank after it.
std::string read_macro_argument(Scanner& scanner);

}  // namespace quern::mc
