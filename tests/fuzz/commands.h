// Runs Quern's tools in this process, in such a way that they give their memory back.
#pragma once

#include "base/common.h"

namespace quern::fuzz {

// Whether each command, and what it reports, is printed.
void show_commands(bool shows);

// `command` is what would follow `quern`, with single blanks between the words: cc without a link, ld, ar, nm or dump.
void run_command(std::string_view command);

// Only reads the options of a cc command, and plans its build.
void plan_command(std::string_view command);

}  // namespace quern::fuzz
