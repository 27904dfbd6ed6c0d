// The command line of `quern cc`, `c++` and `cpp`.
#pragma once

#include "base/arena.h"
#include "pipeline/options.h"

namespace quern::driver {

enum class Personality : u8 { C, Cxx, Preprocessor };

// What can be asked instead of a build.
enum class Question : u8 {
  None,
  Help,
  Version,
  GccMajorVersion,
  GccVersion,
  Target,
  SearchDirs,
  FileName,
  ProgramName,
  Sysroot,
  Fixed,  // the subject is the answer
};

struct CommandLine {
  pipeline::BuildOptions build;
  Question question = Question::None;
  std::string_view subject;
  Arena arena;  // the text behind views that are not of the arguments
};

// Each argument is followed by a NUL, and outlives `result`. Returns false after printing errors.
[[nodiscard]] bool read_command_line(Personality personality, std::span<const std::string_view> arguments,
                                     CommandLine& result);

}  // namespace quern::driver
