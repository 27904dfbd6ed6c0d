// Follows the value of a variable through what the optimizer did to it. See VariableValue.
#pragma once

#include "ir/function.h"

namespace quern::ir {

// Expresses the same bits by an operand of the binding's instruction, if that only renames it or adds a constant.
inline bool bind_to_operand(const Function& function, VariableValue& binding) {
  constexpr i32 kMaxAddend = 1 << 30;
  const Inst& inst = function[binding.value.inst()];
  if (inst.op == Op::Add && inst.args[1].is_small() && std::abs(binding.addend) < kMaxAddend) {
    binding.addend += inst.args[1].small_value();
  } else if (inst.op != Op::Copy && inst.op != Op::Trunc) {
    return false;
  }
  binding.value = inst.args[0];
  return true;
}

// Leaves the binding with a value that is still in the function, or with none. It stops early where keeps(InstId).
template <class Keeps>
void settle(const Function& function, VariableValue& binding, const Keeps& keeps) {
  while (binding.value.is_inst() && !keeps(binding.value.inst())) {
    const Inst& inst = function[binding.value.inst()];
    if (inst.block && inst.op != Op::Copy && inst.op != Op::Undef) return;
    if (!bind_to_operand(function, binding)) binding.value = {};
  }
}

inline void settle(const Function& function, VariableValue& binding) {
  settle(function, binding, [](InstId) { return false; });
}

}  // namespace quern::ir
