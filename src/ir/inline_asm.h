// GNU inline assembly, as the IR holds it. The text stays as it was written; code generation assigns the operands
// and substitutes them.
#pragma once

#include "ir/value.h"
#include "target/target.h"

namespace quern::ir {

// What a constraint permits, over all of its letters. A matching digit or a flag output counts as a register.
struct ConstraintKinds {
  bool valid = true;
  bool is_register = false;
  bool is_memory = false;
  bool is_immediate = false;
};
ConstraintKinds classify_constraint(Arch arch, std::string_view constraint);

// Its value in the instruction's list is an address if `in_memory`, and otherwise the input (any constant, for an
// output that is not "+"). Lowering chooses: a constant if an immediate is permitted, else a register if one is
// permitted, the operand fits one and enough are left, else memory.
struct AsmOperand {
  std::string_view constraint;     // with its "=", "+" or "&"
  std::string_view name;           // for %[name]
  std::string_view register_name;  // from `register int x asm("r10")`
  Type type = Type::Void;          // of the value in a register; of the object in memory if it has one
  bool in_memory = false;

  bool is_output() const { return constraint.starts_with('=') || constraint.starts_with('+'); }
  bool is_input() const { return !constraint.starts_with('='); }
};

// All of it lives as long as the module: allocate it in Module::arena.
struct InlineAsm {
  std::string_view text;
  std::span<const AsmOperand> operands;  // outputs, then inputs
  std::span<const std::string_view> clobbers;
  // For asm goto. The instruction itself then gives an I32: 0 if it ran off its end, n + 1 if it jumped to label n.
  std::span<const std::string_view> labels;
  u32 source = 0;  // the raw source location, for errors
  bool is_volatile = false;
  bool is_basic = false;  // it has no operand lists, so % is not special
};

}  // namespace quern::ir
