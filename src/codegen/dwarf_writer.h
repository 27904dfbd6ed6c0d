// Writes a unit's debug records as DWARF 5. The line table is made by mc, from the rows in each function's code.
#pragma once

#include "codegen/module_emitter.h"

namespace quern::codegen {

// Before any code, which refers to the files by number.
void add_source_files(const debug::Unit& unit, mc::Module& out);
// `is_emitted` has an entry for each global.
void write_dwarf(const debug::Unit& unit, std::span<const Definition* const> definitions,
                 std::span<const bool> is_emitted, mc::Module& out);

}  // namespace quern::codegen
