// Division by a constant as multiplication and shifts, after Granlund and Montgomery, "Division by Invariant Integers
// using Multiplication".
#pragma once

#include "ir/builder.h"

namespace quern::ir {

// Whether `inst` is an I32 or I64 division or remainder by a constant other than 0.
bool is_division_by_constant(const Function& function, const Inst& inst);

// Emits the equivalent of such an instruction.
Value divide_by_constant(Builder& builder, Inst inst);

}  // namespace quern::ir
