// Coroutines ([dcl.fct.def.coroutine], [expr.await]). The first of the three keywords makes a function one.
#pragma once

#include "ast/stmt.h"
#include "front/sema/sema.h"

namespace quern {

// With a dependent operand these two give Form::Unary of CoAwait, whose `index` is 1 for `co_yield`.
Expr* build_co_await(Sema& s, Expr* operand, SourceLoc loc);
Expr* build_co_yield(Sema& s, Expr* operand, SourceLoc loc);
// `operand` may be null.
Stmt* build_co_return(Sema& s, Expr* operand, SourceLoc loc);
// Completes the current function's Coroutine, and returns the whole body around the user's.
Stmt* finish_coroutine(Sema& s, Stmt* body);

}  // namespace quern
