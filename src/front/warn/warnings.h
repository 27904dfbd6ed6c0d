// Finding likely bugs in finished trees. Where the tree leaves any doubt, nothing is said: builds use -Werror.
#pragma once

#include "front/sema/sema.h"

namespace quern {

// Once `function.body` is set, and before it is handed over.
void warn_about_function(Sema& s, const Function& function);
// Once the function's statements have been read.
void warn_about_unused_labels(Sema& s, const FunctionState& state);
// Whether it is signed arithmetic on literals whose result does not fit.
bool overflows(const Expr& expr);
// An initializer or an enumerator's value, which the walk over a function does not see.
void warn_about_constant(Sema& s, const Expr& expr);
// C's inline definition, which another unit's copy may stand in for.
void warn_about_inline_definition(Sema& s, const Function& function);
// An assignment that is a whole statement is no use of its variable.
void note_assignment_statement(const BinaryExpr& assignment);
// At the end of the unit: the static functions and variables at file scope that nothing uses.
void warn_about_unused_statics(Sema& s);

}  // namespace quern
