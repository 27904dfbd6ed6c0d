// How the body of a lambda reaches the variables and the `this` of the code around it.
#pragma once

#include "front/sema/sema.h"

namespace quern {

// Null unless the function is the call operator of a closure.
LambdaState* lambda_of(const Function* function);

// An automatic variable of another function than the current one. It is captured, if that is needed.
Expr* refer_to_outer_local(Sema& s, Variable& variable, SourceLoc loc);
// At the end of a lambda's body: captures the constants whose addresses it took.
void capture_used_constants(Sema& s);
// `this`, where Sema::this_type is set and not dependent.
Expr* refer_to_this(Sema& s, SourceLoc loc);
bool can_reach_this(Sema& s);
// What `this` points at in the body of the call operator.
QualType this_type_in_lambda(const Function& call_operator);

// closure_conversion.cpp
void declare_conversion_to_pointer(Sema& s, Record& closure, SourceLoc loc);
// Whether it is the conversion of a closure to a function pointer, or the function that this points to.
bool is_closure_helper(const Function& function);
void synthesize_closure_helper(Sema& s, Function& function);

}  // namespace quern
