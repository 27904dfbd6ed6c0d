// The relocations of x86-64, as its Architecture record uses them.
#pragma once

#include "link/architecture.h"

namespace quern::link::x86_64 {

void scan(Scanner& scanner, Relocations relocations);
void relocate(Linker& linker, const InputSection& section, Relocations relocations, u8* out, u64 address);

}  // namespace quern::link::x86_64
