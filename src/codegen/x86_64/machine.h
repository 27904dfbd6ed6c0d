// Registers and their roles in the System V ABI, and how IR types and conditions map onto the machine.
#pragma once

#include "ir/inst.h"
#include "ir/signature.h"
#include "mc/x86_64/instruction.h"

namespace quern::codegen::x86_64 {

using namespace mc::x86_64;
using mc::Label;

// One bit per general or vector register, at the position of its Reg value.
using RegSet = u64;

constexpr RegSet bit(Reg reg) { return RegSet{1} << static_cast<u32>(reg); }
template <class... Regs>
constexpr RegSet reg_set(Regs... regs) {
  return (bit(regs) | ...);
}
constexpr Reg first_reg(RegSet set) { return static_cast<Reg>(std::countr_zero(set)); }

inline constexpr RegSet kGeneralRegs = 0xffff & ~bit(Reg::Rsp);
inline constexpr RegSet kVectorRegs = RegSet{0xffff} << static_cast<u32>(Reg::Xmm0);
inline constexpr RegSet kCalleeSavedRegs = reg_set(Reg::Rbx, Reg::Rbp, Reg::R12, Reg::R13, Reg::R14, Reg::R15);
inline constexpr RegSet kCallerSavedRegs = (kGeneralRegs | kVectorRegs) & ~kCalleeSavedRegs;

inline constexpr Reg kArgumentRegs[] = {Reg::Rdi, Reg::Rsi, Reg::Rdx, Reg::Rcx, Reg::R8, Reg::R9};

// For a value whose place is an integer or a vector register.
constexpr Reg argument_reg(const ir::AbiValue& value) {
  return value.place == ir::AbiValue::Place::IntegerRegister ? kArgumentRegs[value.index] : xmm(value.index);
}
constexpr Reg result_reg(const ir::AbiValue& value) {
  if (value.place != ir::AbiValue::Place::IntegerRegister) return xmm(value.index);
  return value.index == 0 ? Reg::Rax : Reg::Rdx;
}

// These two are for word types. Arithmetic on I8 and I16 is done in 32 bits, where the upper bits do not matter.
constexpr Size exact_size(ir::Type type) { return static_cast<Size>(type); }
constexpr Size register_size(ir::Type type) { return type == ir::Type::I64 ? Size::B64 : Size::B32; }
static_assert(exact_size(ir::Type::I8) == Size::B8 && exact_size(ir::Type::I64) == Size::B64);

// For any type.
constexpr Size memory_size(ir::Type type) { return type == ir::Type::F80 ? Size::B80 : size_of_bytes(size_of(type)); }

// For the flags of `cmp a, b`.
constexpr Condition integer_condition(ir::Cond cond) {
  using enum Condition;
  constexpr Condition kConditions[] = {E, Ne, L, Ge, G, Le, B, Ae, A, Be};
  return kConditions[static_cast<u8>(cond)];
}

// How to read the flags of `ucomisd a, b` or `fucomi`.
struct FloatCondition {
  enum class Parity : u8 { Ignored, MustBeClear, Suffices };

  Condition condition;
  bool swap_operands = false;
  Parity parity = Parity::Ignored;
};

// Whether IEEE 754 has the comparison raise "invalid" for a quiet NaN, as comisd does and ucomisd does not.
constexpr bool signals_on_nan(ir::Cond cond) { return cond >= ir::Cond::FLt && cond <= ir::Cond::FUnLt; }

constexpr FloatCondition float_condition(ir::Cond cond) {
  using enum Condition;
  using enum FloatCondition::Parity;
  constexpr FloatCondition kConditions[] = {{E, false, MustBeClear},
                                            {Ne, false, Suffices},
                                            {A, true},
                                            {Be, true},
                                            {A},
                                            {Be},
                                            {Ae, true},
                                            {B, true},
                                            {Ae},
                                            {B},
                                            {Np},
                                            {P}};
  return kConditions[static_cast<u8>(cond) - static_cast<u8>(ir::Cond::FEq)];
}

// `offset` bytes further on.
constexpr Mem operator+(Mem memory, i32 offset) {
  memory.displacement += offset;
  return memory;
}

}  // namespace quern::codegen::x86_64
