// Registers and their roles in AAPCS64, and how IR types and conditions map onto the machine.
#pragma once

#include "codegen/machine.h"
#include "mc/aarch64/instruction.h"

namespace quern::codegen {

template <>
inline constexpr bool kIsMachineRegister<mc::aarch64::Reg> = true;

}  // namespace quern::codegen

namespace quern::codegen::aarch64 {

using namespace mc::aarch64;

static_assert(Register(Register::kFirstVector) == Reg::V0);

extern const Machine kMachine;

inline constexpr Reg kScratch = Reg::X16;
// The back ends know nothing of these three. They hold what is made on the way within one sequence of the emitter, such
// as an address whose offset is out of reach.
inline constexpr Reg kWork = Reg::X17;
inline constexpr Reg kVectorWork = Reg::V28;
inline constexpr Reg kNextVectorWork = Reg::V29;

// Arithmetic on I8 and I16 is done in 32 bits, where the upper bits do not matter.
constexpr Size register_size(ir::Type type) { return size_of(type) > 4 ? Size::B64 : Size::B32; }
constexpr u32 register_bits(ir::Type type) { return size_of(type) > 4 ? 64 : 32; }
constexpr Size exact_size(ir::Type type) { return size_of_bytes(size_of(type)); }
// Of a floating-point scalar, or the arrangement of a vector.
constexpr Size data_size(ir::Type type) {
  return is_vector(type) ? arrangement(size_of(lane_type(type))) : exact_size(type);
}

// The extension that widens an operand of I8, I16 or I32.
constexpr Shift extension_from(ir::Type type, bool is_signed) {
  return static_cast<Shift>(static_cast<u8>(is_signed ? Shift::Sxtb : Shift::Uxtb) + std::countr_zero(size_of(type)));
}

// For the flags of `cmp a, b` or `fcmp a, b`.
constexpr Condition condition_of(ir::Cond cond) {
  using enum Condition;
  constexpr Condition kConditions[] = {Eq, Ne, Lt, Ge, Gt, Le, Lo, Hs, Hi, Ls, Eq,
                                       Ne, Mi, Pl, Gt, Le, Ls, Hi, Ge, Lt, Vc, Vs};
  return kConditions[static_cast<u8>(cond)];
}

}  // namespace quern::codegen::aarch64
