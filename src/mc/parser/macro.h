// The text substitution behind .macro, .irp and .irpc.
#pragma once

#include "mc/parser/expression.h"

namespace quern::mc {

// What all the macros of an assembly share.
struct MacroContext {
  ExpressionParser& expressions;
  u32 serial = 0;  // the value of `\@`
  u32 local_names = 0;
  // After .altmacro, an argument may be `<text>` or `%expression`, a parameter needs no backslash, `&` joins, and a
  // body may start with `LOCAL name`.
  bool is_alternate = false;
};

struct Macro {
  struct Parameter {
    std::string name;
    std::string default_value;
    bool is_required = false;
    bool takes_rest = false;
  };

  // Reads the list that follows the name in .macro.
  void read_parameters(Scanner& scanner, const MacroContext& context);
  // One for each parameter.
  std::vector<std::string> read_arguments(Scanner& scanner, const MacroContext& context) const;
  // The body with `\name`, `\@` and `\()` replaced. It stops replacing once the text is longer than `limit`.
  std::string expand(std::span<const std::string> arguments, MacroContext& context, std::size_t limit) const;

  std::vector<Parameter> parameters;
  std::string body;
};

// One argument, and the comma or blank after it.
std::string read_macro_argument(Scanner& scanner, const MacroContext& context);

}  // namespace quern::mc
