// Registers, addresses and immediates of AArch64.
#pragma once

#include "mc/reference.h"

namespace quern::mc::aarch64 {

// A register has no width of its own: a Size makes X0 into w0 or x0, and V0 into s0, q0 or v0.4s.
// clang-format off
enum class Reg : u8 {
  X0, X1, X2, X3, X4, X5, X6, X7, X8, X9, X10, X11, X12, X13, X14, X15,
  X16, X17, X18, X19, X20, X21, X22, X23, X24, X25, X26, X27, X28, X29, X30, Sp,
  V0, V1, V2, V3, V4, V5, V6, V7, V8, V9, V10, V11, V12, V13, V14, V15,
  V16, V17, V18, V19, V20, V21, V22, V23, V24, V25, V26, V27, V28, V29, V30, V31,
  Zr = 95,
  None = 127,
  Fp = X29, Lr = X30,
};
// clang-format on

constexpr Reg operator+(Reg first, u32 number) { return static_cast<Reg>(static_cast<u32>(first) + number); }
constexpr Reg gpr(u32 number) { return Reg::X0 + number; }
constexpr Reg vector_register(u32 number) { return Reg::V0 + number; }
// Also for sp, but not for the zero register.
constexpr bool is_gpr(Reg reg) { return reg <= Reg::Sp; }
constexpr bool is_vector(Reg reg) { return reg >= Reg::V0 && reg <= Reg::V31; }
// Its number in an encoding.
constexpr u32 number_of(Reg reg) { return static_cast<u32>(reg) & 31; }
constexpr u32 dwarf_number(Reg reg) { return number_of(reg) + (is_vector(reg) ? 64 : 0); }

// The bits of a scalar, or the arrangement of a vector.
enum class Size : u8 { None, B8, B16, B32, B64, B128, V4B, V2H, V8B, V16B, V4H, V8H, V2S, V4S, V1D, V2D, V1Q };

constexpr bool is_arrangement(Size size) { return size > Size::B128; }
constexpr Size size_of_bytes(u32 bytes) { return static_cast<Size>(std::bit_width(bytes)); }
// For a vector of 8 or 16 bytes.
constexpr Size arrangement(u32 element_bytes, u32 vector_bytes = 16) {
  return static_cast<Size>(static_cast<u32>(Size::V8B) + 2 * std::countr_zero(element_bytes) + vector_bytes / 16);
}
constexpr u32 bytes_of(Size size) {
  constexpr u8 kBytes[] = {0, 1, 2, 4, 8, 16, 4, 4, 8, 16, 8, 16, 8, 16, 8, 16, 16};
  return kBytes[static_cast<u32>(size)];
}
// A scalar is its own element.
constexpr u32 log2_element_bytes(Size size) {
  constexpr u8 kLogarithms[] = {0, 0, 1, 2, 3, 4, 0, 1, 0, 0, 1, 1, 2, 2, 3, 3, 4};
  return kLogarithms[static_cast<u32>(size)];
}
constexpr Size element_of(Size size) { return static_cast<Size>(log2_element_bytes(size) + 1); }

// In the order of their encodings.
enum class Condition : u8 { Eq, Ne, Hs, Lo, Mi, Pl, Vs, Vc, Hi, Ls, Ge, Lt, Gt, Le, Al, Nv };

constexpr Condition negate(Condition condition) { return static_cast<Condition>(static_cast<u8>(condition) ^ 1); }

// What is done to a register or an immediate before it is used. Each group is in the order of its encodings.
enum class Shift : u8 { Lsl, Lsr, Asr, Ror, Msl, None, Uxtb = 8, Uxth, Uxtw, Uxtx, Sxtb, Sxth, Sxtw, Sxtx };

// The `:lo12:` of `:lo12:symbol`, and its kin.
enum class Specifier : u8 {
  None,
#define SPECIFIER(name, ...) name,
#include "mc/aarch64/specifiers.def"
};

enum class Indexing : u8 { Offset, Pre, Post };

// [base, displacement], [base, index, shift amount] or [base, :specifier:target + displacement]
struct Mem {
  i32 displacement = 0;
  Target target = {};
  Reg base = Reg::None;
  Reg index = Reg::None;
  Shift shift = Shift::None;  // Lsl, Uxtw, Sxtw or Sxtx
  u8 amount = 0;              // 0, or the logarithm of the access's size
  Indexing indexing = Indexing::Offset;
  Specifier specifier = Specifier::None;
};

constexpr Mem mem(Reg base, i32 displacement = 0) { return {.displacement = displacement, .base = base}; }
constexpr Mem mem(Reg base, Reg index, Shift shift = Shift::None, u8 amount = 0) {
  return {.base = base,
          .index = index,
          .shift = amount == 0 && shift == Shift::Lsl ? Shift::None : shift,
          .amount = amount};
}
// With Specifier::Lo12, the address must be a multiple of the access's size.
constexpr Mem mem(Reg base, Specifier specifier, Target target, i32 addend = 0) {
  return {.displacement = addend, .target = target, .base = base, .specifier = specifier};
}
// [base, change]!
constexpr Mem pre_indexed(Reg base, i32 change) {
  return {.displacement = change, .base = base, .indexing = Indexing::Pre};
}
// [base], change
constexpr Mem post_indexed(Reg base, i32 change) {
  return {.displacement = change, .base = base, .indexing = Indexing::Post};
}

// A 32-bit instruction uses only the low bits, so -1 and 0xffffffff are the same immediate there.
struct Imm {
  i64 value = 0;
};

// The sets of words that can be operands.
enum class Vocabulary : u8 {
  Condition,
  Barrier,
  Prefetch,
  SystemRegister,
  ProcessorState,
  DataCache,
  InstructionCache,
  InstructionCacheLine,
  Translation,
  Invalidation,
  InvalidationOf,  // an address
  BranchTarget,
  Control,  // c0 to c15
};

// Any of the above.
struct Operand {
  enum class Kind : u8 { None, Register, Lane, List, LaneList, Immediate, Float, Word, Memory };

  constexpr Operand() = default;
  constexpr Operand(Reg value, Size width = Size::None) : kind(Kind::Register), size(width), reg(value) {}
  constexpr Operand(Imm value) : kind(Kind::Immediate), number(value.value) {}
  constexpr Operand(Vocabulary words, u32 value) : kind(Kind::Word), vocabulary(words), number(value) {}
  constexpr Operand(Condition condition) : Operand(Vocabulary::Condition, static_cast<u32>(condition)) {}
  constexpr Operand(const Mem& memory)
      : kind(Kind::Memory),
        reg(memory.base),
        index(memory.index),
        shift(memory.shift),
        amount(memory.amount),
        indexing(memory.indexing),
        specifier(memory.specifier),
        target(memory.target),
        number(memory.displacement) {}

  Kind kind = Kind::None;
  Size size = Size::None;  // left out where the instruction's size implies it; of the element, for a lane
  Reg reg = Reg::None;     // or the base, or the first of a list
  Reg index = Reg::None;
  Shift shift = Shift::None;
  u8 amount = 0;
  bool states_zero_amount = false;  // `lsl #0` in the address of a byte has an encoding of its own
  u8 count = 0;                     // the registers of a list
  Indexing indexing = Indexing::Offset;
  Vocabulary vocabulary = Vocabulary::Condition;
  Specifier specifier = Specifier::None;
  Target target = {};
  i64 number = 0;  // the immediate, addend, displacement or lane; the bits of a double
};

// `x1, lsl #3`, `w1, sxtw #2` or `#5, lsl #16`.
constexpr Operand shifted(Operand operand, Shift shift, u32 amount = 0) {
  operand.shift = shift;
  operand.amount = amount;
  return operand;
}
// v1.s[2]
constexpr Operand lane(Reg reg, u32 index, Size element = Size::None) {
  Operand operand(reg, element);
  operand.kind = Operand::Kind::Lane;
  operand.number = index;
  return operand;
}
// {v1.16b, v2.16b}
constexpr Operand register_list(Reg first, u32 count = 1, Size size = Size::None) {
  Operand operand(first, size);
  operand.kind = Operand::Kind::List;
  operand.count = count;
  return operand;
}
// :specifier:target + addend, for Adrp, Adr, Add, Movz and Movk.
constexpr Operand address_of(Target target, i64 addend = 0, Specifier specifier = Specifier::None) {
  Operand operand = Imm{addend};
  operand.target = target;
  operand.specifier = specifier;
  return operand;
}
// For Fmov, and 0.0 for comparisons.
constexpr Operand floating(double value) {
  Operand operand = Imm{std::bit_cast<i64>(value)};
  operand.kind = Operand::Kind::Float;
  return operand;
}

// For Dmb: `ish` and `ishld`. For Mrs: tpidr_el0, fpcr and fpsr. Prfm takes its operation's number as an Imm.
inline constexpr Operand kInnerShareable(Vocabulary::Barrier, 11), kInnerShareableLoads(Vocabulary::Barrier, 9);
inline constexpr Operand kThreadPointer(Vocabulary::SystemRegister, 0xde82);

// Which numbers fit an instruction.

// Add, Sub, Cmp and their kin. A negative number turns each into its opposite.
constexpr bool is_add_immediate(i64 value) {
  const u64 magnitude = value < 0 ? -static_cast<u64>(value) : value;
  return magnitude < 0x1000 || (magnitude & ~u64{0xfff000}) == 0;
}
// And, Orr, Eor, Ands and Tst: the fields N, immr and imms, if there are any.
std::optional<u32> logical_immediate(u64 value, Size size);
// Fmov: its eight bits, if there are any. Zero is not among them.
std::optional<u32> float_immediate(double value);
// Ldr, Str and their kin, for an access of `bytes`.
constexpr bool is_offset(i64 offset, u32 bytes) {
  return (offset >= -256 && offset < 256) || (offset > 0 && (offset & (bytes - 1)) == 0 && offset < 4096 * i64{bytes});
}
// Ldp and Stp, for two registers of `bytes` each.
constexpr bool is_pair_offset(i64 offset, u32 bytes) {
  return (offset & (bytes - 1)) == 0 && offset >= -64 * i64{bytes} && offset < 64 * i64{bytes};
}

}  // namespace quern::mc::aarch64
