// Finding likely bugs in finished trees. Where the tree leaves any doubt, nothing is said: builds use -Werror.
#pragma once

#include "front/sema/sema.h"

namespace quern {

// Once `function.body` is set, and before it is handed over.
void warn_about_function(Sema& s, const Function& function);
// At the end of the unit: the static functions and variables at file scope that nothing uses.
void warn_about_unused_statics(Sema& s);

}  // namespace quern
