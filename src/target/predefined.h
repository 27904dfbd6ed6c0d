// The predefined macros: those of gcc 12, which the system's headers are written for, and __quern__.
#pragma once

#include "base/common.h"
#include "target/language.h"
#include "target/target.h"

namespace quern {

struct PredefinedMacroOptions {
  std::string_view exec_charset;  // Empty for the default.
  std::string_view wide_exec_charset;
  bool only_standard = false;  // -undef
};

// Appends one line for each macro: what would follow `#define `.
void append_predefined_macros(std::string& out, const LanguageOptions& language, const Target& target,
                              const PredefinedMacroOptions& options);

}  // namespace quern
