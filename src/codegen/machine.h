// What the shared back ends know of a processor: its registers and their roles, and one form of address.
#pragma once

#include "codegen/options.h"
#include "ir/function.h"
#include "ir/signature.h"
#include "mc/reference.h"

namespace quern::codegen {

using mc::Label;

// A target specializes these two, so that a Register or a Memory can be given to its instruction encoder.
template <class T>
inline constexpr bool kIsMachineRegister = false;
template <class T>
struct MachineAddress;

template <class T>
concept MachineRegister = kIsMachineRegister<T>;

// Every target numbers its general registers from 0, and its vector registers from 32.
class Register {
 public:
  static constexpr u8 kFirstVector = 32, kCount = 64, kProgramCounter = 160, kNone = 176;

  constexpr Register() = default;
  constexpr explicit Register(u32 code) : code_(code) {}
  template <MachineRegister T>
  constexpr Register(T reg) : code_(static_cast<u8>(reg)) {}
  template <MachineRegister T>
  constexpr operator T() const {
    return static_cast<T>(code_);
  }

  constexpr bool operator==(const Register&) const = default;
  template <MachineRegister T>
  constexpr bool operator==(T reg) const {
    return code_ == static_cast<u8>(reg);
  }

  constexpr u32 code() const { return code_; }
  constexpr bool exists() const { return code_ != kNone; }
  constexpr bool is_general() const { return code_ < kFirstVector; }

 private:
  u8 code_ = kNone;
};

// One bit for each general or vector register, at its code.
using RegSet = u64;

constexpr RegSet bit(Register reg) { return RegSet{1} << reg.code(); }
template <class... Registers>
constexpr RegSet reg_set(Registers... regs) {
  return (bit(regs) | ...);
}
constexpr Register first_reg(RegSet set) { return Register(std::countr_zero(set)); }

// How a 32-bit index is widened.
enum class IndexExtension : u8 { None, Zero, Sign };

// base + index * scale + displacement, or with the program counter as the base, target + displacement. An emitter
// takes any displacement, whatever its instructions reach.
struct Memory {
  i32 displacement = 0;
  mc::Target target = {};
  Register base = {};
  Register index = {};
  u8 scale = 1;
  IndexExtension extension = IndexExtension::None;

  template <class T, class = decltype(MachineAddress<T>::from)>
  constexpr operator T() const {
    return MachineAddress<T>::from(*this);
  }
  // Its general registers.
  constexpr RegSet registers() const {
    return (base.is_general() ? bit(base) : 0) | (index.is_general() ? bit(index) : 0);
  }
};

constexpr Memory memory_at(Register base, i32 displacement = 0) { return {.displacement = displacement, .base = base}; }
constexpr Memory memory_at(Register base, Register index, u8 scale, i32 displacement = 0) {
  return {.displacement = displacement, .base = base, .index = index, .scale = scale};
}
constexpr Memory memory_of(mc::Target target, i32 displacement = 0) {
  return {.displacement = displacement, .target = target, .base = Register(Register::kProgramCounter)};
}
// `offset` bytes further on.
constexpr Memory operator+(Memory memory, i32 offset) {
  memory.displacement += offset;
  return memory;
}

struct Machine {
  u32 bank_size;  // how many registers of each kind there are

  // The registers that may hold values.
  RegSet general;
  RegSet vector;
  RegSet wide_vector;  // the ones that a call treats as a whole, which are the ones for values of 16 bytes
  RegSet callee_saved;
  // The allocator's order of preference.
  std::span<const Register> general_order;
  std::span<const Register> vector_order;

  std::span<const Register> integer_arguments;
  std::span<const Register> integer_results;
  Register vector_count;  // tells a variadic function how many vector registers it was passed, if any does
  Register call_target;   // free for the callee's address while the arguments are in place
  Register variadic_call_target;

  Register stack_pointer;
  Register frame_pointer;
  // These three hold nothing between instructions.
  Register scratch;
  Register vector_scratch;
  Register other_vector_scratch;
  Register helper;  // what an optimized Switch or MemCopy changes besides
  RegSet reserve;   // set aside for a function in which some instruction finds too few free registers

  u32 red_zone_size;
  // Objects are addressed from the stack pointer wherever that stays put, since offsets reach further upwards.
  bool prefers_stack_pointer;
  bool has_costly_constants;  // so many take instructions to make that it pays to reuse them outside loops
  u32 loop_alignment;
  u32 max_loop_padding;

  u32 (*dwarf_number)(Register reg);
  // Whether the back ends have code for an operation that legalize.h leaves to the machine.
  bool (*supports)(const ir::Function& function, const ir::Inst& inst, const Options& options);
  // Compares 16 bytes at operand 4 with operands 0 and 1, stores 2 and 3 if they are equal, and reads them into 0
  // and 1.
  const ir::InlineAsm* wide_compare_exchange;

  constexpr RegSet caller_saved() const { return (general | vector) & ~callee_saved; }
  constexpr RegSet scratch_regs() const { return reg_set(scratch, vector_scratch, other_vector_scratch); }
  // These two are for a value whose place is an integer or a vector register.
  constexpr Register argument_reg(const ir::AbiValue& value) const { return reg_among(integer_arguments, value); }
  constexpr Register result_reg(const ir::AbiValue& value) const { return reg_among(integer_results, value); }

  static constexpr Register reg_among(std::span<const Register> integers, const ir::AbiValue& value) {
    const bool is_integer = value.place == ir::AbiValue::Place::IntegerRegister;
    return is_integer ? integers[value.index] : Register(Register::kFirstVector + value.index);
  }
};

// Whether IEEE 754 has the comparison raise "invalid" for a quiet NaN, as comisd and fcmpe do.
constexpr bool signals_on_nan(ir::Cond cond) { return cond >= ir::Cond::FLt && cond <= ir::Cond::FUnLt; }

// What a landing pad finds in the result registers: the exception and the selector.
inline constexpr ir::AbiValue kLandingValues[] = {{.type = ir::kPointer}, {.type = ir::Type::I32, .index = 1}};

// The values that a call or a pad gives, by their number; none for those that are not read. `next` is the instruction
// that follows it.
inline std::array<ir::InstId, ir::AbiType::kMaxParts> results_of(const ir::Function& function, ir::InstId id,
                                                                 ir::InstId next) {
  std::array<ir::InstId, ir::AbiType::kMaxParts> results{id};
  for (; function[next].op == ir::Op::Result; next = function[next].next) results[function[next].imm] = next;
  return results;
}

}  // namespace quern::codegen
