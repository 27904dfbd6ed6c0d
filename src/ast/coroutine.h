// What a coroutine has beside its body ([dcl.fct.def.coroutine]).
//
// Function::body is what runs from the first resumption on: the initial await, the user's statements and the final
// await. There the parameters mean their copies in the frame. Each expression here is a full expression of the call
// that starts the coroutine, and they are evaluated in the order in which they stand.
#pragma once

#include "ast/stmt.h"

namespace quern {

struct Coroutine {
  Variable* frame = nullptr;  // a hidden `void*`, wherever any of this runs
  Expr* allocation = nullptr;
  Expr* result_without_frame = nullptr;  // if the allocation may give null
  Expr* deallocation = nullptr;
  std::span<Expr*> copies;  // one for each parameter, which they name as the caller passed it
  Variable* promise = nullptr;
  // What get_return_object() gave, unless that has the result's type. Then `result` converts it, after the body has
  // first suspended; otherwise `result` is that call, and comes before.
  Variable* return_object = nullptr;
  Expr* result = nullptr;
  // A hidden bool of the body, true until the initial await resumes. Until then an exception destroys the frame.
  Variable* is_starting = nullptr;
  Label* final_await = nullptr;  // where `co_return` goes
};

}  // namespace quern
