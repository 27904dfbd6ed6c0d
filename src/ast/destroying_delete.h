// C++20's destroying `operator delete`.
#pragma once

#include "ast/decl.h"
#include "ast/operators.h"
#include "base/name.h"

namespace quern {

// `operator delete(C*, std::destroying_delete_t)`, which has to run the destructor itself.
inline bool is_destroying_delete(const Function& function) {
  const std::span<const QualType> params = function.signature().params;
  const Record* tag = function.op == Operator::Delete && params.size() >= 2 ? params[1].record() : nullptr;
  return tag && tag->name && tag->name->text() == "destroying_delete_t";
}

}  // namespace quern
