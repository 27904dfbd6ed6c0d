// File names in the make rules that the preprocessor and the linker write. Ninja reads the same escapes.
#pragma once

#include "base/common.h"

namespace quern {

// The two sides of a rule's colon have different special characters.
enum class MakeRole : u8 { Target, Prerequisite };

inline constexpr std::string_view kWhatMakeCannotName = "make has no way to write a newline or a last backslash";

inline bool can_name_in_make(std::string_view path) { return path.find('\n') == path.npos && !path.ends_with('\\'); }

// Spells `path` so that make reads it back as that one file.
std::string quote_for_make(std::string_view path, MakeRole role);

}  // namespace quern
