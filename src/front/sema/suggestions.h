// "Did you mean" notes, added to the diagnostic just reported.
#pragma once

#include "front/sema/sema.h"

namespace quern {

void suggest_name(Sema& s, const Name* unknown, SourceLoc loc);
void suggest_member(Sema& s, const Context& context, const Name* unknown, SourceLoc loc);

}  // namespace quern
