// "Did you mean" notes, added to the diagnostic just reported.
#pragma once

#include "front/sema/sema.h"

namespace quern {

void suggest_name(Sema& s, const Name* unknown, SourceLoc loc);
void suggest_member(Sema& s, const Context& context, const Name* unknown, SourceLoc loc);

// `const size_t *`; empty unless the type is its typedef's, or is made of that with pointers.
std::string spell_with_typedef(const MessageArg& arg, bool is_cxx);

}  // namespace quern
