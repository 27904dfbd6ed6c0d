// The likely cause of an undefined or duplicate symbol, and its cure.
#pragma once

#include "link/explain/places.h"

namespace quern::link {

// One for each symbol.
std::vector<Cause> explain_undefined(Linker& linker, Places& places, std::span<const Symbol* const> symbols);

Cause explain_duplicate(const Duplicate& duplicate, const Place& first, const Place& second);

}  // namespace quern::link
