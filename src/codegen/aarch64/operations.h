// The code for each IR operation once its operands are in registers, which both back ends use. A result may be in the
// register of any operand, except where that is said.
#pragma once

#include "codegen/aarch64/emitter.h"

namespace quern::codegen::aarch64 {

// How a branch finds out whether something is true.
struct Test {
  enum class Kind : u8 {
    Flags,
    Zero,  // `reg` is compared with 0, by Eq or Ne
    Bit,   // likewise one bit of it
  };

  Kind kind = Kind::Flags;
  Condition condition = Condition::Ne;
  Reg reg = Reg::None;
  u8 bit = 0;  // Zero: the width
};

// What sets the flags.
struct Comparison {
  ir::Op op;  // ICmp, FCmp, an overflow test, or And to compare the common bits with 0
  ir::Cond cond;
  ir::Type type;
  // Whether the register of each narrow operand is known to be widened as the condition wants.
  std::array<bool, 2> is_widened = {};
};

// The operations that Operations::compute has code for. Comparisons are among them only on vectors.
constexpr bool is_computed(ir::Op op, ir::Type type) {
  using enum ir::Op;
  return (op >= Add && op <= ByteSwap) || (op >= FAdd && op <= FSqrt) || (op >= ZExt && op <= Shuffle) ||
         ((op == ICmp || op == FCmp) && is_vector(type));
}

constexpr bool is_scalar_test(ir::Op op) {
  return (op >= ir::Op::SAddOverflow && op <= ir::Op::UMulOverflow) || op == ir::Op::ICmp || op == ir::Op::FCmp;
}

// The form in which an operation takes `value` as its second operand, if that needs no register.
std::optional<Operand> immediate_operand(const ir::Function& function, ir::Op op, ir::Type type, ir::Value value);
std::optional<Operand> immediate_operand(const ir::Function& function, const Comparison& comparison, ir::Value value);

class Operations {
 public:
  explicit Operations(Emitter& emitter) : emitter_(emitter), code_(emitter.code) {}

  // `from` is the type of a. The second operand of Add, Sub, And, Or and Xor may be shifted, and that of the first two
  // extended.
  void compute(const ir::Inst& inst, ir::Type from, Reg to, Reg a, const Operand& b);
  // Only SMulOverflow needs `spare`, a register that is no operand.
  Condition compare(const Comparison& comparison, Reg a, const Operand& b, Reg spare = Reg::None);
  void jump_if(const Test& test, bool when, Label target);
  void select(ir::Type type, Condition condition, Reg to, Reg if_true, Reg if_false);

  // The result, and for AtomicRmw `spare`, must be apart from each other and from the operands.
  struct AtomicOperands {
    Reg result;
    Reg address;
    Reg b;
    Reg c;
    Reg spare;
  };
  void atomic(const ir::Inst& inst, ir::Type type, const AtomicOperands& operands);

 private:
  // operations.cpp
  void compute_integer(ir::Op op, ir::Type type, Reg to, Reg a, const Operand& b);
  void shift(ir::Op op, ir::Type type, Reg to, Reg a, const Operand& count);
  void rotate(ir::Op op, ir::Type type, Reg to, Reg a, const Operand& count);
  void convert(ir::Op op, ir::Type to_type, ir::Type from_type, Reg to, Reg from);
  void compute_float(ir::Op op, ir::Type type, Reg to, Reg a, Reg b);
  Condition test_overflow(ir::Op op, ir::Type type, Reg a, const Operand& b, Reg spare);

  // vectors.cpp
  void compute_vector(const ir::Inst& inst, ir::Type from, Reg to, Reg a, const Operand& b);
  void compare_vectors(ir::Cond cond, Size size, Reg to, Reg a, Reg b);
  void shuffle(const ir::Inst& inst, Reg to, Reg a, Reg b);

  Emitter& emitter_;
  CodeBuffer& code_;
};

}  // namespace quern::codegen::aarch64
