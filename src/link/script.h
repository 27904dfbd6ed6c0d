// The small languages that the linker reads: scripts that name inputs, version scripts and dynamic lists.
#pragma once

#include "link/linker.h"

namespace quern::link {

// Returns the inputs that the script names, and applies its other commands to `linker`. `text` must outlive the link.
std::vector<InputArgument> parse_script(Linker& linker, std::string_view path, std::string_view text, InputState state);

// The format that a script's OUTPUT_FORMAT asks for, or nothing.
std::string_view script_output_format(std::string_view text);

// The value of --defsym.
void parse_assignment(Linker& linker, std::string_view text);

// Adds to linker.versions and linker.version_patterns.
void parse_version_script(Linker& linker, std::string_view path, std::string_view text);

void parse_dynamic_list(Linker& linker, std::string_view path, std::string_view text, std::vector<SymbolPattern>& list);

// The first index that a version script can give out.
inline constexpr u16 kFirstDefinedVersion = VER_NDX_GLOBAL + 1;

}  // namespace quern::link
