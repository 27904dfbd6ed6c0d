// `#pragma quern intrinsics SET` stands for the definitions of a set's functions, whose text is part of the executable
// (runtime/intrinsics/). There are thousands, so only those that the translation unit mentions are made into tokens.
#pragma once

#include "base/small_vector.h"
#include "pp/token.h"

namespace quern {

struct Sema;

// `pragma` is a Pragma token, followed by its words and PragmaEnd.
bool is_intrinsics_pragma(const Token* pragma);

// `rest` is the preprocessor's output from such a pragma to Eof. Replaces all these pragmas in it.
void expand_intrinsics_pragmas(Sema& s, FlatVector<Token>& rest);

}  // namespace quern
