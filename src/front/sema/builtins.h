// Checking calls of builtins.
#pragma once

#include "ast/builtins.h"
#include "front/sema/sema.h"

namespace quern {

// A call of an Intrinsic. The arguments have not been converted.
Expr* check_builtin_call(Sema& s, Builtin builtin, SourceLoc loc, std::span<Expr*> args);
// A checked direct call of a library function; returns it, or something better.
Expr* refine_library_call(Sema& s, CallExpr& call);
// fortify.cpp. For a call of a library function with CodeAttr::MeasuresMember: its checked form, or null.
Expr* check_against_member(Sema& s, const CallExpr& call);

}  // namespace quern
