// How symbols are named and described, in objects and in the link alike.
#pragma once

#include "explain/json.h"

namespace quern::explain {

// The member "name", and "demangled" if that differs.
void write_symbol_name(Json& json, std::string_view name);

// What nm means by a letter.
std::string_view spell_out(char letter);
// An object with a member for each letter.
void write_letters(Json& json);

}  // namespace quern::explain
