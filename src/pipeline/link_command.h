// The linker's command line for a build: the user's inputs between the start files and the standard libraries.
#pragma once

#include "pipeline/plan.h"
#include "pipeline/toolchain.h"

namespace quern::pipeline {

// What the object of a linked job is called on that command line.
std::string_view object_name(const Job& job);

// Reports a fatal error that names the package if one of the system's files is missing.
std::vector<std::string> make_link_command(const BuildOptions& options, const Plan& plan, Toolchain& toolchain,
                                           Diagnostics& diagnostics);

}  // namespace quern::pipeline
