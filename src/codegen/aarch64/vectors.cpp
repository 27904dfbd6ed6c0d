// Integer arithmetic, comparisons and lane operations on vectors, with NEON.
#include "codegen/aarch64/operations.h"

namespace quern::codegen::aarch64 {

using enum Mnemonic;
using ir::Cond;
using ir::Op;
using ir::Type;

namespace {

// An instruction of two vectors, and the lane of the two together that it takes for lane `index` of `count`.
struct Permutation {
  Mnemonic mnemonic;
  u32 (*source)(u32 index, u32 count);
};

constexpr Permutation kPermutations[] = {
    {Zip1, [](u32 index, u32 count) { return index / 2 + index % 2 * count; }},
    {Zip2, [](u32 index, u32 count) { return count / 2 + index / 2 + index % 2 * count; }},
    {Uzp1, [](u32 index, u32) { return index * 2; }},
    {Uzp2, [](u32 index, u32) { return index * 2 + 1; }},
    {Trn1, [](u32 index, u32 count) { return index / 2 * 2 + index % 2 * count; }},
    {Trn2, [](u32 index, u32 count) { return index / 2 * 2 + 1 + index % 2 * count; }},
};

}  // namespace

// The machine has "equal" and the kinds of "greater", which are all false for a NaN.
void Operations::compare_vectors(Cond cond, Size size, Reg to, Reg a, Reg b) {
  using enum Cond;
  const bool is_inverted = cond == Ne || (is_float(cond) && static_cast<u8>(cond) % 2 != 0);
  if (is_inverted) cond = inverse(cond);
  if (cond == SLt || cond == SLe || cond == ULt || cond == ULe || cond == FLt || cond == FLe) {
    cond = swapped(cond);
    std::swap(a, b);
  }
  if (cond == FOrdered) {
    code_.emit(Fcmeq, size, kVectorWork, b, b);
    code_.emit(Fcmeq, size, to, a, a);
    code_.emit(Mnemonic::And, Size::V16B, to, to, kVectorWork);
  } else {
    constexpr std::pair<Cond, Mnemonic> kRows[] = {{Eq, Cmeq},  {SGt, Cmgt},  {SGe, Cmge},  {UGt, Cmhi},
                                                   {UGe, Cmhs}, {FEq, Fcmeq}, {FGt, Fcmgt}, {FGe, Fcmge}};
    code_.emit(std::ranges::find(kRows, cond, &std::pair<Cond, Mnemonic>::first)->second, size, to, a, b);
  }
  if (is_inverted) code_.emit(Mvn, Size::V16B, to, to);
}

void Operations::shuffle(const ir::Inst& inst, Reg to, Reg a, Reg b) {
  const u32 count = lane_count(inst.type);
  const u32 lane_size = size_of(lane_type(inst.type));
  const Size size = data_size(inst.type);
  const u128 selectors = emitter_.function->constant_bits(inst.args[2]);
  const u32 distinct_lanes = a == b ? count : 2 * count;
  const auto source = [&](u32 index) { return static_cast<u8>(selectors >> index * 8) % distinct_lanes; };
  const auto follows = [&](const auto& pattern) {
    u32 index = 0;
    while (index < count && source(index) == pattern(index, count) % distinct_lanes) ++index;
    return index == count;
  };
  const u32 first = source(0);
  const Reg leading = first < count ? a : b;
  if (follows([&](u32, u32) { return first; })) return code_.emit(Dup, size, to, lane(leading, first % count));
  if (follows([&](u32 index, u32) { return first + index; }))
    return code_.emit(Ext, Size::V16B, to, leading, first < count ? b : a, Operand(Imm{first % count * lane_size}));
  for (const Permutation& permutation : kPermutations) {
    if (follows(permutation.source)) return code_.emit(permutation.mnemonic, size, to, a, b);
  }
  u128 bytes = 0;
  for (u32 byte = 0; byte < 16; ++byte)
    bytes |= u128{source(byte / lane_size) * lane_size + byte % lane_size} << byte * 8;
  emitter_.move(inst.type, kVectorWork, a);
  if (a != b) emitter_.move(inst.type, kNextVectorWork, b);
  emitter_.load(inst.type, to, emitter_.constant_memory(bytes, 16));
  code_.emit(Tbl, Size::V16B, Operand(to), register_list(kVectorWork, distinct_lanes / count, Size::V16B), Operand(to));
}

void Operations::compute_vector(const ir::Inst& inst, Type from, Reg to, Reg a, const Operand& b) {
  const Type type = inst.op == Op::Splat ? inst.type : from;
  const Size size = data_size(type);
  const Size element = element_of(size);
  const bool has_integer_lanes = is_word(lane_type(type));
  switch (inst.op) {
  case Op::Add: return code_.emit(Add, size, to, a, b.reg);
  case Op::Sub: return code_.emit(Sub, size, to, a, b.reg);
  case Op::Mul: return code_.emit(Mul, size, to, a, b.reg);
  case Op::And: return code_.emit(And, Size::V16B, to, a, b.reg);
  case Op::Or: return code_.emit(Orr, Size::V16B, to, a, b.reg);
  case Op::Xor: return code_.emit(Eor, Size::V16B, to, a, b.reg);
  case Op::Neg: return code_.emit(Neg, size, to, a);
  case Op::Not: return code_.emit(Mvn, Size::V16B, to, a);
  case Op::Shl:
  case Op::LShr:
  case Op::AShr:
    if (b.kind == Operand::Kind::Immediate)
      return code_.emit(inst.op == Op::Shl || b.number == 0 ? Shl : inst.op == Op::LShr ? Ushr : Sshr, size, to, a, b);
    // A negative count shifts to the right.
    if (inst.op != Op::Shl) code_.emit(Neg, size, kVectorWork, b.reg);
    return code_.emit(inst.op == Op::AShr ? Sshl : Ushl, size, to, a, inst.op == Op::Shl ? b.reg : kVectorWork);
  case Op::ICmp:
  case Op::FCmp: return compare_vectors(inst.cond(), size, to, a, b.reg);
  case Op::Splat: return code_.emit(Dup, size, to, has_integer_lanes ? Operand(a) : lane(a, 0));
  case Op::ExtractLane: return code_.emit(has_integer_lanes ? Umov : Mov, element, to, lane(a, inst.imm));
  case Op::InsertLane: {
    const Reg whole = to == b.reg ? kVectorWork : to;
    emitter_.move(type, whole, a);
    code_.emit(Ins, element, lane(whole, inst.imm), has_integer_lanes ? b : lane(b.reg, 0));
    return emitter_.move(type, to, whole);
  }
  case Op::Shuffle: return shuffle(inst, to, a, b.reg);
  default: QUERN_UNREACHABLE("a vector operation was not legalized");
  }
}

}  // namespace quern::codegen::aarch64
