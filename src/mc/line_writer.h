// Writes the line rows of a laid-out assembly to .debug_line. If the file has no .debug_info of its own, it gets a
// compilation unit that points to the table, without which a debugger would not read it.
#pragma once

#include "mc/assembly.h"

namespace quern::mc {

void write_line_table(Assembly& assembly, u32 section_count, std::span<const SourceFile> files);

}  // namespace quern::mc
