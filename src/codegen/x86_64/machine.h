// Registers and their roles in the System V ABI, and how IR types and conditions map onto the machine.
#pragma once

#include "codegen/machine.h"
#include "mc/x86_64/instruction.h"

namespace quern::codegen {

template <>
inline constexpr bool kIsMachineRegister<mc::x86_64::Reg> = true;

template <>
struct MachineAddress<mc::x86_64::Mem> {
  static constexpr mc::x86_64::Mem from(const Memory& memory) {
    return {memory.displacement, memory.target, memory.base, memory.index, memory.scale};
  }
};

}  // namespace quern::codegen

namespace quern::codegen::x86_64 {

using namespace mc::x86_64;

static_assert(Register() == Reg::None && Register(Register::kFirstVector) == Reg::Xmm0 &&
              Register(Register::kProgramCounter) == Reg::Rip);

extern const Machine kMachine;

inline constexpr RegSet kGeneralRegs = 0xffff & ~bit(Reg::Rsp);
inline constexpr RegSet kVectorRegs = RegSet{0xffff} << static_cast<u32>(Reg::Xmm0);
inline constexpr RegSet kCalleeSavedRegs = reg_set(Reg::Rbx, Reg::Rbp, Reg::R12, Reg::R13, Reg::R14, Reg::R15);
inline constexpr RegSet kCallerSavedRegs = (kGeneralRegs | kVectorRegs) & ~kCalleeSavedRegs;

inline constexpr Reg kScratch = Reg::R11;
inline constexpr Reg kVectorScratch = Reg::Xmm15;
inline constexpr Reg kOtherVectorScratch = Reg::Xmm14;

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

}  // namespace quern::codegen::x86_64
