// What -r and --emit-relocs pass on to the output.
#pragma once

#include "link/linker.h"

namespace quern::link {

// The index in the output's .symtab of an object's symbol; for a section symbol, that of its output section.
u32 table_index_of(const ObjectFile& file, u32 index);

}  // namespace quern::link
