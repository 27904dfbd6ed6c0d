// The name of a set of functions, as it was written. It leaves the checker only inside the signature of a template.
#pragma once

#include "ast/expr.h"
#include "ast/template_types.h"

namespace quern {

// ExprKind::Overloads. The checker derives from it, and adds the functions.
struct FunctionNameExpr : Expr {
  Name* name;
  TemplateArgs explicit_args = nullptr;
  Expr* object = nullptr;    // a glvalue of a class: what `.` was applied to, or `*this` where there is one that fits
  bool has_address = false;  // `&` was applied
  bool has_implicit_object = false;
};

}  // namespace quern
