// Which words are keywords in which language mode.
#pragma once

#include "base/arch.h"
#include "base/name.h"
#include "target/language.h"

namespace quern {

// Sets Name::keyword for each keyword of the mode.
void install_keywords(NameTable& names, const LanguageOptions& language, Arch arch);

}  // namespace quern
