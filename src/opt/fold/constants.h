// Computing with constants.
#pragma once

#include "ir/evaluate.h"
#include "opt/analysis/alias.h"

namespace quern::opt {

// The value of a pure instruction whose operands are all constants. Gives nothing for other instructions, and for one
// that would trap or that should raise a floating-point exception when the program runs.
Value evaluate(Body& body, const Inst& inst);

// The constant of `type` whose every byte is the constant I8 `byte`.
Value filled_with(Body& body, Value byte, Type type);

// `value` is a constant of a scalar floating type.
Real real_value(const Body& body, Value value);

// What a variable that never changes holds: a constant, or an address plus a number.
struct ConstantContents {
  Value value = {};
  i64 addend = 0;
};
// No value, if the place is not wholly in such a variable.
ConstantContents read_constant(Body& body, const Place& place, Type type);
// The characters before the NUL, if the pointer leads into such a variable.
std::optional<std::string_view> read_string(Body& body, Value pointer);

}  // namespace quern::opt
