// What -v and -### print. CMake, Meson and libtool read this text, so parts of it have the form that gcc gives it.
#pragma once

#include "pipeline/plan.h"
#include "pipeline/toolchain.h"

namespace quern::pipeline {

// Its steps, and the folders that are searched for headers.
std::string describe_job(const Job& job, Toolchain& toolchain);

std::string quote_for_shell(std::string_view word);

// A line that a shell could run.
std::string describe_command(std::string_view program, std::span<const std::string> arguments);

}  // namespace quern::pipeline
