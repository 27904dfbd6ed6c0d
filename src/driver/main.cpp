// Chooses a tool by the name that the executable was started under, or else by the first argument.
#include <unistd.h>

#include <cstdio>

#include "base/activity.h"
#include "base/file_ledger.h"
#include "base/format.h"
#include "base/heap.h"
#include "base/path.h"
#include "base/stack.h"
#include "driver/compiler.h"
#include "driver/explain.h"
#include "driver/run_command.h"
#include "inspect/inspect.h"
#include "link/link.h"
#include "mc/assemble.h"
#include "pipeline/file_kind.h"

namespace quern::driver {
namespace {

using Arguments = std::span<const std::string_view>;

int run_ld(Arguments arguments) {
  link::StandardSink streams;
  return link::link({.arguments = arguments, .process_exits_next = true}, streams) ? 0 : 1;
}

struct Tool {
  std::string_view name;
  std::string_view alias;
  int (*run)(Arguments);
  std::string_view help;
};

constexpr Tool kTools[] = {
    {"cc", "gcc", run_cc, "Compile and link C"},
    {"c++", "g++", run_cxx, "Compile and link C++"},
    {"run", "", run_in_memory, "Run C and C++ from source, in memory"},
    {"explain", "", run_explain, "Show how a program is built, stage by stage"},
    {"cpp", "", run_cpp, "Preprocess"},
    {"as", "", mc::assembler_main, "Assemble"},
    {"ld", "ld.quern", run_ld, "Link"},
    {"ar", "", inspect::run_ar, "Make, change and list archives"},
    {"ranlib", "", inspect::run_ranlib, "Write an archive's index"},
    {"nm", "", inspect::run_nm, "List symbols"},
    {"dump", "", inspect::run_dump, "Show what is in an object or a program"},
};

const Tool* find_tool(std::string_view name) {
  for (const Tool& tool : kTools) {
    if (!name.empty() && (name == tool.name || name == tool.alias)) return &tool;
  }
  return nullptr;
}

std::string usage() {
  std::string text = "Usage: quern TOOL [argument...]\n\n";
  for (const Tool& tool : kTools) append_format(text, "  {:8}{}\n", tool.name, tool.help);
  return text + "\nEach tool has --help. A link to quern whose name ends in -TOOL, like quern-cc, starts that tool.\n";
}

int start(const Tool& tool, Arguments arguments) {
  int status = 1;
  const auto run = [&] {
    open_file_ledger();
    const Activity activity("running the tool", tool.name);
    status = tool.run(arguments);
  };
  // That one leaves this process's heap, signals and stack to the program.
  if (tool.run == run_in_memory) {
    run();
  } else {
    use_huge_pages_for_heap();
    with_deep_stack([&] {
      report_crashes();
      run();
    });
  }
  return status;
}

// A name like aarch64-linux-gnu-quern-cc stands for the tool's --target option.
int run_by_name(const Tool& tool, std::string_view program, Arguments arguments) {
  const std::size_t system = program.find("-linux-");
  const bool takes_target =
      tool.name == "cc" || tool.name == "c++" || tool.name == "cpp" || tool.name == "as" || tool.name == "ld";
  if (system == std::string_view::npos || !takes_target) return start(tool, arguments);
  const std::string option =
      format("--target={}", program.substr(0, std::min(program.find("-quern"), program.rfind('-'))));
  std::vector<std::string_view> words = {option};
  words.insert(words.end(), arguments.begin(), arguments.end());
  return start(tool, words);
}

int dispatch(Arguments words) {
  const std::string_view program = file_name_of(words[0]);
  if (const Tool* tool = find_tool(program.substr(program.rfind('-') + 1)))
    return run_by_name(*tool, program, words.subspan(1));
  const std::string_view first = words.size() > 1 ? words[1] : "";
  if (const Tool* tool = find_tool(first)) return start(*tool, words.subspan(2));
  if (first == "--version") return run_cc(words.subspan(1));
  const bool wants_help = first == "--help" || first == "-h" || first == "help";
  if (!wants_help && !first.empty()) std::fputs(format("quern: error: there is no tool '{}'\n", first).c_str(), stderr);
  std::fputs(usage().c_str(), wants_help ? stdout : stderr);
  return wants_help ? 0 : 1;
}

}  // namespace
}  // namespace quern::driver

int main(int count, char** words) {
  int status = 1;
  try {
    if (count > 0) status = quern::driver::dispatch(std::vector<std::string_view>(words, words + count));
  } catch (const std::bad_alloc&) {
    quern::exit_for_lack_of_memory();
  }
  if (std::fflush(stdout) != 0 || (std::ferror(stdout) && status == 0)) {
    std::perror("quern: error: cannot write to standard output");
    status = 1;
  }
  // Nothing else needs tearing down, and the kernel frees memory faster than we could.
  _exit(status);
}
