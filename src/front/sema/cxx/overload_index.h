// Finds what a function may redeclare without a look at each of its overloads, when it has very many.
#pragma once

#include "front/sema/sema.h"

namespace quern {

// Appends the bindings of the name in the context. If `declared` is a function type, those of functions
// with other parameters may be left out.
void find_rivals(Sema& s, const Context& context, const Name* name, QualType declared, SmallVector<Binding*, 8>& found);

}  // namespace quern
