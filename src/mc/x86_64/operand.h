// Registers, addresses and immediates of x86-64.
#pragma once

#include "mc/reference.h"

namespace quern::mc::x86_64 {

// A register has no width of its own: the instruction's Size makes Rax into al, eax or rax, and Xmm0 into ymm0.
// clang-format off
enum class Reg : u8 {
  Rax, Rcx, Rdx, Rbx, Rsp, Rbp, Rsi, Rdi, R8, R9, R10, R11, R12, R13, R14, R15,
  Ah = 20, Ch, Dh, Bh,
  Xmm0 = 32, Xmm1, Xmm2, Xmm3, Xmm4, Xmm5, Xmm6, Xmm7, Xmm8, Xmm9, Xmm10, Xmm11, Xmm12, Xmm13, Xmm14, Xmm15,
  St0 = 64, St1, St2, St3, St4, St5, St6, St7,
  Mm0 = 80,
  K0 = 96,
  Es = 112, Cs, Ss, Ds, Fs, Gs,
  Cr0 = 128,
  Dr0 = 144,
  Rip = 160,
  None = 176,
};
// clang-format on

constexpr Reg operator+(Reg first, u32 number) { return static_cast<Reg>(static_cast<u32>(first) + number); }
constexpr Reg gpr(u32 number) { return Reg::Rax + number; }
constexpr Reg xmm(u32 number) { return Reg::Xmm0 + number; }
constexpr Reg st(u32 number) { return Reg::St0 + number; }
constexpr bool is_gpr(Reg reg) { return reg <= Reg::R15; }
constexpr bool is_vector(Reg reg) { return reg >= Reg::Xmm0 && reg < Reg::St0; }
// Its number in an encoding.
constexpr u32 number_of(Reg reg) { return static_cast<u32>(reg) & (is_vector(reg) ? 31 : 15); }

// For a general register or xmm0 to xmm15.
constexpr u32 dwarf_number(Reg reg) {
  constexpr u8 kFirstEight[] = {0, 2, 1, 3, 7, 6, 4, 5};
  if (is_vector(reg)) return 17 + number_of(reg);
  return reg < Reg::R8 ? kFirstEight[number_of(reg)] : number_of(reg);
}

// In bits.
enum class Size : u8 { None, B8, B16, B32, B64, B128, B256, B512, B80 };

constexpr Size size_of_bytes(u32 bytes) { return bytes == 10 ? Size::B80 : static_cast<Size>(std::bit_width(bytes)); }
constexpr u32 bytes_of(Size size) { return size == Size::B80 ? 10 : (1u << static_cast<u32>(size)) >> 1; }

// In the order of their encodings.
enum class Condition : u8 { O, No, B, Ae, E, Ne, Be, A, S, Ns, P, Np, L, Ge, Le, G };

constexpr Condition negate(Condition condition) { return static_cast<Condition>(static_cast<u8>(condition) ^ 1); }

// segment:[target@modifier + displacement + base + index * scale]
struct Mem {
  i32 displacement = 0;
  Target target = {};
  Reg base = Reg::None;
  Reg index = Reg::None;
  u8 scale = 1;
  Reg segment = Reg::None;
  Modifier modifier = Modifier::None;
};

constexpr Mem mem(Reg base, i32 displacement = 0) { return {.displacement = displacement, .base = base}; }
constexpr Mem mem(Reg base, Reg index, u8 scale, i32 displacement = 0) {
  return {.displacement = displacement, .base = base, .index = index, .scale = scale};
}
constexpr Mem rip(Target target, i32 addend = 0, Modifier modifier = Modifier::None) {
  return {.displacement = addend, .target = target, .base = Reg::Rip, .modifier = modifier};
}
// %fs:displacement
constexpr Mem thread_memory(i32 displacement = 0) { return {.displacement = displacement, .segment = Reg::Fs}; }

// An instruction narrower than 64 bits uses only the low bits, so -1 and 0xffffffff are the same 32-bit immediate.
struct Imm {
  i64 value = 0;
};

// Any of the above, or an immediate that names a symbol.
struct Operand {
  enum class Kind : u8 { None, Register, Memory, Immediate, Branch };

  constexpr Operand() = default;
  constexpr Operand(Reg value, Size width = Size::None) : kind(Kind::Register), size(width), reg(value) {}
  constexpr Operand(const Mem& value, Size width = Size::None)
      : kind(Kind::Memory), size(width), memory(value), number(value.displacement) {}
  constexpr Operand(Imm value) : kind(Kind::Immediate), number(value.value) {}

  // $target@modifier + addend
  static constexpr Operand address_of(Target target, i64 addend = 0, Modifier modifier = Modifier::None) {
    Operand operand = Imm{addend};
    operand.memory.target = target;
    operand.memory.modifier = modifier;
    return operand;
  }

  // The destination of a direct jump or call.
  static constexpr Operand branch_to(Target target, i64 addend = 0, Modifier modifier = Modifier::None) {
    Operand operand = address_of(target, addend, modifier);
    operand.kind = Kind::Branch;
    return operand;
  }

  Kind kind = Kind::None;
  Size size = Size::None;  // left out where the instruction's size or row implies it
  Reg reg = Reg::None;
  Mem memory;      // an immediate uses its target and modifier
  i64 number = 0;  // the immediate, or the displacement at full width
};

}  // namespace quern::mc::x86_64
