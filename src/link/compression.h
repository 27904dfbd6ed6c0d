// Compressed sections (SHF_COMPRESSED) among the inputs.
#pragma once

#include "link/sections.h"

namespace quern::link {

// `out` is as large as the section's compression header says. Both throw FormatError.
void expand_section(const object::ElfFile& elf, const ElfSection& header, std::span<u8> out);
void expand_section(const InputSection& section, u8* out);

}  // namespace quern::link
