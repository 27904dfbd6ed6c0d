// Messages that say what went wrong, where, why, and what to do. None of this runs in a link that has nothing to say.
#pragma once

#include "link/linker.h"

namespace quern::link {

// Reports undefined and duplicate symbols, and the warnings that libraries attach to theirs.
void report_symbol_problems(Linker& linker);

// Answers --why.
void print_reasons(Linker& linker);

// "PLACE: relocation TYPE against 'SYMBOL'".
std::string describe_relocation(Linker& linker, const Site& site);

}  // namespace quern::link
