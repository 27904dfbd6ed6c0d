#include "driver/explain.h"

#include <cstdio>

#include "base/parse_number.h"
#include "driver/command_line.h"
#include "explain/explain.h"
#include "pipeline/verbose.h"

namespace quern::driver {
namespace {

using explain::refuse;
using View = explain::Request::View;

constexpr char kExplainHelp[] = R"(Usage: quern explain [option...] file...

Builds the files as quern cc or quern c++ would, and shows what each stage did. The program is not kept.

  -o FILE            Where the report goes; by default report.html, or the standard output for the views below
  --macro FILE:LINE  Print each step of the macros used on that line
  --includes[=all]   Print the tree of headers with their cost; system headers are folded unless all are asked for
  --symbol NAME      Print where a symbol is defined, who needs it, and its address
  --json             Print the page's data
  -c                 Leave out the link

All other options are those of quern cc.
)";

bool read_line_query(std::string_view text, explain::Request& request) {
  const std::size_t colon = text.rfind(':');
  if (colon == 0 || colon == std::string_view::npos) return false;
  request.macro_file = text.substr(0, colon);
  return parse_number(text.substr(colon + 1), request.macro_line) && request.macro_line != 0;
}

// Leaves the compiler's options in `rest`.
bool read_views(std::span<const std::string_view> arguments, explain::Request& request,
                std::vector<std::string_view>& rest) {
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const std::string_view word = arguments[index];
    const std::string_view name = word.substr(0, word.find('='));
    const View view = word == "--json"           ? View::Json
                      : word == "--includes"     ? View::Includes
                      : word == "--includes=all" ? View::AllIncludes
                      : name == "--macro"        ? View::Macro
                      : name == "--symbol"       ? View::Symbol
                                                 : View::Page;
    if (view == View::Page) {
      rest.push_back(word);
      continue;
    }
    if (std::exchange(request.view, view) != View::Page) {
      return refuse("only one of --macro, --includes, --symbol and --json may be given");
    }
    if (view != View::Macro && view != View::Symbol) continue;
    const std::string_view value = name != word                 ? word.substr(name.size() + 1)
                                   : ++index < arguments.size() ? arguments[index]
                                                                : "";
    if (view == View::Macro && !read_line_query(value, request))
      return refuse("--macro takes FILE:LINE, as in main.c:12");
    if (view == View::Symbol && (request.symbol = value).empty()) return refuse("--symbol takes a name");
  }
  return true;
}

}  // namespace

int run_explain(std::span<const std::string_view> arguments) {
  explain::Request request{.command = "quern explain"};
  for (const std::string_view word : arguments) (request.command += ' ') += pipeline::quote_for_shell(word);
  std::vector<std::string_view> rest;
  if (!read_views(arguments, request, rest)) return 1;

  CommandLine command;
  if (!read_command_line(Personality::C, rest, command)) return 1;
  if (command.question == Question::Help) return std::fputs(kExplainHelp, stdout) < 0;
  if (command.question != Question::None) return !refuse("questions about the toolchain are for quern cc");
  pipeline::BuildOptions& build = command.build;
  if (build.inputs.empty() && request.view == View::Macro) {
    build.inputs.push_back({request.macro_file, pipeline::file_kind_of(request.macro_file)});
  }
  for (const pipeline::Input& input : build.inputs) {
    build.link.libstdcxx |= !pipeline::is_for_linker(input.kind) && describe(input.kind).language == Language::Cxx;
  }
  return explain::explain(request, build) ? 0 : 1;
}

}  // namespace quern::driver
