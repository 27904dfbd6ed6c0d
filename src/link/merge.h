// Sections of strings or constants (SHF_MERGE), of which the output keeps one copy each.
#pragma once

#include "link/linker.h"

namespace quern::link {

bool can_merge(const Linker& linker, const InputSection& section, const ElfSection& header);
void split_into_pieces(InputSection& section, const ElfSection& header, Arena& arena);
void write_pieces(const InputSection& section, u8* out);

}  // namespace quern::link
