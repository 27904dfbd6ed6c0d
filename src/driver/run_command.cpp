// Divides the command line between the compiler and the program, and hands both to the run.
#include "driver/run_command.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>

#include "base/parse_number.h"
#include "base/text.h"
#include "diag/run_diags.h"
#include "driver/command_line.h"
#include "driver/option_table.h"
#include "run/run.h"

namespace quern::driver {
namespace {

using pipeline::FileKind;
using Words = std::span<const std::string_view>;

constexpr const char* kUsage = R"(Usage: quern run [option...] file... [-- argument...]
       quern run [option...] script [argument...]

Runs a program from its sources, bytecode, objects and libraries, and writes no file. The file - is standard input.
A script is an executable file that starts with #!; the words after it are its arguments.

  --interpret          Execute the IR, and stop at the first error of memory or arithmetic
  --jit-threshold=N    Optimize a function after N calls, or a loop after N rounds
  --jit-wait           Make the program wait for the optimizer, so that runs are alike
  --jit-log            Name each function on standard error as it is compiled
  --help               Print this text

The other options are those of `quern cc --help`. Hot code is optimized as by -O2, unless -O or -g says otherwise.
)";

// The kernel starts a script as `quern run script argument...`, with nothing to mark where the arguments begin.
bool is_script(const char* path) {
  struct stat status;
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || !(status.st_mode & (S_IXUSR | S_IXGRP | S_IXOTH))) {
    return false;
  }
  const int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  std::array<char, 2> start{};
  const bool is_marked = read(file, start.data(), start.size()) == 2 && start == std::array{'#', '!'};
  close(file);
  return is_marked;
}

class RunCommand {
 public:
  explicit RunCommand(Words words) {
    std::size_t index = 0;
    bool found_script = false;
    while (index < words.size() && words[index] != "--" && !found_script) {
      const std::string_view word = words[index];
      if (word.size() > 1 && word[0] == '-') {
        index += add_option(words.subspan(index));
      } else {
        found_script = word != "-" && is_script(word.data());
        add_file(word, found_script || word == "-");
        ++index;
      }
    }
    if (index < words.size() && words[index] == "--") ++index;
    if (name_.empty() && !wants_help && !isatty(STDIN_FILENO)) add_file("-", true);
    if (!options.interpret && !is_debugged_) compiler_words.insert(compiler_words.begin(), "-O2");
    options.arguments.push_back(name_);
    options.arguments.insert(options.arguments.end(), words.begin() + index, words.end());
  }

  std::vector<std::string_view> compiler_words;
  run::RunOptions options;
  bool wants_help = false;

 private:
  // One with a bad value is left for the compiler to reject.
  bool read_own_option(std::string_view word) {
    if (remove_prefix(word, "--jit-threshold=")) return parse_number(word, options.hot_threshold);
    bool* const flag = word == "--interpret"  ? &options.interpret
                       : word == "--jit-wait" ? &options.waits_for_optimizer
                       : word == "--jit-log"  ? &options.logs
                       : word == "--help"     ? &wants_help
                                              : nullptr;
    if (flag) *flag = true;
    return flag != nullptr;
  }

  // Returns how many words the option takes up.
  std::size_t add_option(Words words) {
    if (read_own_option(words[0])) return 1;
    if (words[0].starts_with("-g")) is_debugged_ = words[0] != "-g0";
    const std::optional<OptionMatch> option = match_option(words[0]);
    const std::size_t count = option && option->takes_next_word && words.size() > 1 ? 2 : 1;
    if (option && words[0].starts_with("-x")) names_language_ = (count == 2 ? words[1] : option->value) != "none";
    compiler_words.insert(compiler_words.end(), words.begin(), words.begin() + count);
    return count;
  }

  // Source text is C unless its name or -x says otherwise.
  void add_file(std::string_view path, bool is_source) {
    if (name_.empty() || (is_source && path != "-")) name_ = path;
    if (is_source && !names_language_ && pipeline::file_kind_of(path) == FileKind::LinkerInput) {
      compiler_words.insert(compiler_words.end(), {"-xc", path, "-xnone"});
    } else {
      compiler_words.push_back(path);
    }
  }

  std::string_view name_;  // what the program is told that it is called
  bool names_language_ = false;
  bool is_debugged_ = false;
};

// Reports the options that ask for something other than a program in memory.
bool check_options(const CommandLine& command) {
  const pipeline::BuildOptions& build = command.build;
  using Image = pipeline::LinkOptions::Image;
  Diagnostics diagnostics(build.diagnostics);
  const auto refuse_if = [&](bool is_given, std::string_view what) {
    if (is_given) diagnostics.report(Diag::NotForRunning, what);
  };
  refuse_if(command.question != Question::None || build.dry_run, "a question about the toolchain");
  refuse_if(build.goal != pipeline::Product::Image, "an option that stops before linking");
  refuse_if(!build.output.empty(), "-o");
  refuse_if(build.save_temps != pipeline::SaveTemps::No, "-save-temps");
  refuse_if(build.link.image == Image::Shared, "-shared");
  refuse_if(build.link.image == Image::Relocatable, "-r");
  refuse_if(build.link.is_static || build.link.static_pie, "-static");
  refuse_if(!build.link.start_files, "-nostartfiles or -nostdlib");
  diagnostics.flush();
  return !diagnostics.has_errors();
}

}  // namespace

int run_in_memory(Words arguments) {
  const RunCommand run(arguments);
  if (run.wants_help) return std::fputs(kUsage, stdout) < 0;
  CommandLine command;
  if (read_command_line(Personality::C, run.compiler_words, command) && check_options(command)) {
    run::run_program(command.build, run.options);
  }
  return 1;
}

}  // namespace quern::driver
