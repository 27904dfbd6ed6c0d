// Where the parts of a build are on this machine: Quern's own files, and the system's headers and libraries. Each
// answer is looked for when it is first needed, by one thread.
#pragma once

#include "pipeline/options.h"

namespace quern::pipeline {

class Toolchain {
 public:
  explicit Toolchain(const BuildOptions& options) : options_(options) {}

  // The folder that holds bin/, lib/ and libexec/, with a slash at the end.
  const std::string& prefix();
  std::string own_headers() { return prefix() + "lib/quern/include"; }
  std::string linker() { return prefix() + "libexec/quern/ld"; }

  // The user's options, completed with the standard folders and those that the environment names. Once made for a
  // language, they may be read from any thread.
  const PreprocessorOptions& preprocessor_options(Language language);

  // Where start files and libraries are looked for, after the -L folders.
  const std::vector<std::string>& library_dirs();
  // Empty if no such folder has it.
  std::string find_library_file(std::string_view name);

 private:
  const BuildOptions& options_;
  std::string prefix_;
  std::array<std::optional<PreprocessorOptions>, 3> preprocessor_options_;
  std::vector<std::string> library_dirs_;
};

}  // namespace quern::pipeline
