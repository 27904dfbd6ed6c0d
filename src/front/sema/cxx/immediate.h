// Calls of consteval functions ([expr.const]p13), and other values that become objects at compile time.
#pragma once

#include "ast/template_types.h"
#include "front/sema/sema.h"

namespace quern {

// `call` is a Call or Construct of the consteval function. Where it has to be a constant, this gives its value.
Expr* evaluate_immediate_call(Sema& s, Expr* call, const Function& function);
// The function is named and not called. False after an error.
bool check_not_immediate(Sema& s, const Function& function, SourceLoc loc);

// [temp.param]p7
bool is_structural(Sema& s, QualType type);
// The argument for a template parameter of class type, from a prvalue of that class. Null if that is no constant.
TemplateArg class_template_argument(Sema& s, const Expr& value);

}  // namespace quern
