// How symbols are named and described, in objects and in the link alike.
#pragma once

#include "explain/json.h"
#include "inspect/symbols.h"

namespace quern::explain {

// The member "name", and "demangled" if that differs.
void write_symbol_name(Json& json, std::string_view name);

// Not if it only serves the tools: a section's, a file's, or a label of the compiler's.
bool is_listed(const object::ElfFile& file, const inspect::ListedSymbol& symbol);

// What nm means by a letter.
std::string_view spell_out(char letter);
// An object with a member for each letter.
void write_letters(Json& json);

}  // namespace quern::explain
