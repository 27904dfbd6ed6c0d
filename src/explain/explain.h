// `quern explain`: runs a real build with observers in its stages, and writes what they saw.
#pragma once

#include "pipeline/options.h"

namespace quern::explain {

struct Request {
  enum class View : u8 { Page, Json, Includes, AllIncludes, Macro, Symbol };

  View view = View::Page;
  std::string_view symbol;
  std::string macro_file;
  u32 macro_line = 0;
  std::string command;  // as the user would type it again
};

// Prints the error, and returns false.
bool refuse(std::string_view message);

// The options' output is the report; the program itself is not kept. Returns whether the build succeeded and the view
// had something to show.
[[nodiscard]] bool explain(const Request& request, pipeline::BuildOptions& options);

}  // namespace quern::explain
