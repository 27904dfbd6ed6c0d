// Compressed sections (SHF_COMPRESSED) among the inputs.
#pragma once

#include "link/sections.h"

namespace quern::link {

// Writes the section's `size` bytes. Throws FormatError.
void expand_section(const InputSection& section, u8* out);

}  // namespace quern::link
