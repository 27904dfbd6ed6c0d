// Answers a question about the toolchain, or runs a build.
#include "driver/compiler.h"

#include <cstdio>

#include "base/format.h"
#include "driver/command_line.h"
#include "driver/help.h"
#include "pipeline/build.h"
#include "pipeline/toolchain.h"

namespace quern::driver {
namespace {

// It agrees with __GNUC__ and its kin.
constexpr std::string_view kGccVersion = "12.2.0";

// Meson looks for the Foundation's name, and zlib's configure for the word gcc.
std::string version_text() {
  return format(
      "Quern {}, compatible with gcc {}\n"
      "Quern accepts the options and extensions of the Free Software Foundation's compiler.\n"
      "It is a separate program, under the MIT licence.\n",
      QUERN_VERSION, kGccVersion);
}

std::string verbose_banner(const Target& target) {
  return format("Target: {}\nThread model: posix\nQuern {}, compatible with gcc version {}\n", target.triple,
                QUERN_VERSION, kGccVersion);
}

std::string search_dirs(const pipeline::BuildOptions& options, pipeline::Toolchain& toolchain) {
  std::string libraries;
  for (const std::string& folder : toolchain.library_dirs()) {
    append_format(libraries, "{}{}/", libraries.empty() ? "" : ":", folder);
  }
  return format("install: {}/\nprograms: ={}libexec/quern/\nlibraries: ={}",
                find_gcc_library_dir(*options.target, options.sysroot), toolchain.prefix(), libraries);
}

std::string file_path(std::string_view name, pipeline::Toolchain& toolchain) {
  if (name == "include") return toolchain.own_headers();
  const std::string path = toolchain.find_library_file(name);
  return path.empty() ? std::string(name) : path;
}

std::string program_path(std::string_view name, pipeline::Toolchain& toolchain) {
  if (name == "ld") return toolchain.linker();
  for (const std::string_view own : {"as", "ar", "ranlib", "nm", "cpp"}) {
    if (name == own) return format("{}bin/quern-{}", toolchain.prefix(), name);
  }
  return std::string(name);
}

std::string answer(const CommandLine& command) {
  const pipeline::BuildOptions& options = command.build;
  pipeline::Toolchain toolchain(options);
  const auto line = [](std::string_view text) { return format("{}\n", text); };
  switch (command.question) {
  case Question::Help: return describe_options(command.subject);
  case Question::Version: return version_text();
  case Question::GccMajorVersion: return line(kGccVersion.substr(0, kGccVersion.find('.')));
  case Question::GccVersion: return line(kGccVersion);
  case Question::Target: return line(options.target->triple);
  case Question::SearchDirs: return line(search_dirs(options, toolchain));
  case Question::FileName: return line(file_path(command.subject, toolchain));
  case Question::ProgramName: return line(program_path(command.subject, toolchain));
  case Question::Sysroot: return options.sysroot.empty() ? "" : line(options.sysroot);
  case Question::Fixed: return line(command.subject);
  case Question::None: break;
  }
  QUERN_UNREACHABLE("no question");
}

int run_compiler(Personality personality, std::span<const std::string_view> arguments) {
  CommandLine command;
  if (!read_command_line(personality, arguments, command)) return 1;
  if (command.build.verbose) std::fputs(verbose_banner(*command.build.target).c_str(), stderr);
  if (command.question != Question::None) {
    std::fputs(answer(command).c_str(), stdout);
    return 0;
  }
  if (command.build.verbose && command.build.inputs.empty()) return 0;
  return pipeline::run_build(command.build) ? 0 : 1;
}

}  // namespace

int run_cc(std::span<const std::string_view> arguments) { return run_compiler(Personality::C, arguments); }

int run_cxx(std::span<const std::string_view> arguments) { return run_compiler(Personality::Cxx, arguments); }

int run_cpp(std::span<const std::string_view> arguments) { return run_compiler(Personality::Preprocessor, arguments); }

}  // namespace quern::driver
