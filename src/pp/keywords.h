// Which words are keywords in which language mode.
#pragma once

#include "base/name.h"
#include "target/language.h"

namespace quern {

// Sets Name::keyword for each keyword of the mode.
void install_keywords(NameTable& names, const LanguageOptions& language);

}  // namespace quern
