// Compressed sections (SHF_COMPRESSED) among the inputs.
#pragma once

#include "link/sections.h"

namespace quern::link {

// All of these throw FormatError.

// Refuses a size that the section's bytes cannot expand to.
Elf64_Chdr compression_header(const object::ElfFile& elf, const ElfSection& header);

// `out` is as large as the section's compression header says.
void expand_section(const object::ElfFile& elf, const ElfSection& header, std::span<u8> out);
void expand_section(const InputSection& section, u8* out);

}  // namespace quern::link
