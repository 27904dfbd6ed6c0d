#include "codegen/x86_64/vector_instructions.h"

namespace quern::codegen::x86_64 {
namespace {

using enum Mnemonic;
using ir::Cond;
using ir::Op;
using ir::Type;

constexpr Mnemonic kNone = Mnemonic::Count;

// The columns are I8x16, I16x8, I32x4, I64x2, F32x4, F64x2, F32 and F64.
using Row = std::array<Mnemonic, 8>;

constexpr Row integer_row(Mnemonic bytes, Mnemonic words, Mnemonic doubles, Mnemonic quads) {
  return {bytes, words, doubles, quads, kNone, kNone, kNone, kNone};
}
constexpr Row float_row(Mnemonic ps, Mnemonic pd, Mnemonic ss, Mnemonic sd) {
  return {kNone, kNone, kNone, kNone, ps, pd, ss, sd};
}

std::optional<VectorInstruction> pick(const Row& row, Type type, bool swap = false, std::optional<u8> immediate = {}) {
  if (!is_vector(type) && type != Type::F32 && type != Type::F64) return {};
  const u32 column = is_vector(type) ? static_cast<u8>(type) - static_cast<u8>(Type::I8x16) : type == Type::F32 ? 6 : 7;
  if (row[column] == kNone) return {};
  return VectorInstruction{row[column], swap, immediate};
}

std::optional<VectorInstruction> find_comparison(Cond cond, Type type) {
  if (cond == Cond::Eq) return pick(integer_row(Pcmpeqb, Pcmpeqw, Pcmpeqd, kNone), type);
  if (cond == Cond::SGt || cond == Cond::SLt)
    return pick(integer_row(Pcmpgtb, Pcmpgtw, Pcmpgtd, kNone), type, cond == Cond::SLt);
  if (!is_float(cond)) return {};
  // From FEq to FUnordered; 8 is added where the operands are swapped.
  constexpr u8 kPredicates[] = {0, 4, 1, 5, 9, 13, 2, 6, 10, 14, 7, 3};
  const u8 predicate = kPredicates[static_cast<u8>(cond) - static_cast<u8>(Cond::FEq)];
  return pick(float_row(Cmpps, Cmppd, kNone, kNone), type, predicate >= 8, predicate % 8);
}

}  // namespace

std::optional<VectorInstruction> find_vector_instruction(const ir::Function& function, const ir::Inst& inst) {
  const Type type = inst.type;
  switch (inst.op) {
  case Op::Add: return pick(integer_row(Paddb, Paddw, Paddd, Paddq), type);
  case Op::Sub: return pick(integer_row(Psubb, Psubw, Psubd, Psubq), type);
  case Op::Mul:
    return pick(integer_row(kNone, Pmullw, function.target_features & ir::kSse41 ? Pmulld : kNone, kNone), type);
  case Op::And: return pick(integer_row(Pand, Pand, Pand, Pand), type);
  case Op::Or: return pick(integer_row(Por, Por, Por, Por), type);
  case Op::Xor: return pick(integer_row(Pxor, Pxor, Pxor, Pxor), type);
  case Op::FAdd: return pick(float_row(Addps, Addpd, Addss, Addsd), type);
  case Op::FSub: return pick(float_row(Subps, Subpd, Subss, Subsd), type);
  case Op::FMul: return pick(float_row(Mulps, Mulpd, Mulss, Mulsd), type);
  case Op::FDiv: return pick(float_row(Divps, Divpd, Divss, Divsd), type);
  case Op::FSqrt: return pick(float_row(Sqrtps, Sqrtpd, Sqrtss, Sqrtsd), type);
  case Op::SIToF: return pick(float_row(Cvtdq2ps, kNone, kNone, kNone), type);
  case Op::FToSI: return pick(integer_row(kNone, kNone, Cvttps2dq, kNone), type);
  case Op::ICmp:
  case Op::FCmp: return find_comparison(inst.cond(), function.type_of(inst.args[0]));
  default: return {};
  }
}

std::optional<VectorInstruction> find_vector_shift(const ir::Function& function, const ir::Inst& inst) {
  if (!inst.args[1].is_constant()) return {};
  const u128 counts = function.constant_bits(inst.args[1]);
  const u32 width = bits_of(lane_type(inst.type));
  if ((counts << width | counts >> (128 - width)) != counts) return {};
  const u8 count = static_cast<u8>(counts);
  switch (inst.op) {
  case Op::Shl: return pick(integer_row(kNone, Psllw, Pslld, Psllq), inst.type, false, count);
  case Op::LShr: return pick(integer_row(kNone, Psrlw, Psrld, Psrlq), inst.type, false, count);
  case Op::AShr: return pick(integer_row(kNone, Psraw, Psrad, kNone), inst.type, false, count);
  default: return {};
  }
}

std::optional<ShuffleInstruction> find_shuffle(const ir::Function& function, const ir::Inst& inst) {
  const u32 count = lane_count(inst.type);
  const u128 selectors = function.constant_bits(inst.args[2]);
  const auto source = [&](u32 lane) { return static_cast<u8>(static_cast<u8>(selectors >> lane * 8) / count % 2); };
  const auto position = [&](u32 lane) { return static_cast<u32>(static_cast<u8>(selectors >> lane * 8) % count); };
  if (count == 2) return ShuffleInstruction{Shufpd, source(0), source(1), position(0) | position(1) << 1};
  if (count == 4 && source(0) == source(1) && source(2) == source(3)) {
    return ShuffleInstruction{Shufps, source(0), source(2),
                              position(0) | position(1) << 2 | position(2) << 4 | position(3) << 6};
  }
  const u32 start = position(0);
  if (start != 0 && start != count / 2) return {};
  for (u32 lane = 0; lane < count; ++lane) {
    if (source(lane) != source(lane % 2) || position(lane) != start + lane / 2) return {};
  }
  constexpr Mnemonic kInterleave[][2] = {{Punpcklbw, Punpckhbw}, {Punpcklwd, Punpckhwd}, {Punpckldq, Punpckhdq}};
  return ShuffleInstruction{kInterleave[std::countr_zero(16 / count)][start != 0], source(0), source(1)};
}

}  // namespace quern::codegen::x86_64
