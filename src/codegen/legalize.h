// Rewrites the operations that the machine lacks into ones that it has, or into calls of libc and libgcc, so that no
// back end needs to know them. Afterwards:
//
//  - No value is an I128, and there is no IsConstant, ObjectSize, VarargCount, MemMove or Resume.
//  - F16 and F128 are only loaded, stored, selected, passed and copied, and bitcast between F128 and vectors. F128 also
//    has FNeg and FAbs.
//  - There is no UIToF or FToUI. SIToF and FToSI have an I32, I64 or I32x4 on the integer side.
//  - Division, Clz, Ctz, Popcount, ByteSwap and the multiplications' overflow tests are on I32 and I64. Popcount is
//  left
//    only if the function has kPopcnt.
//  - AtomicRmw is Exchange or Add. Atomics on I128 have become inline assembly.
//  - MemCopy and MemSet have a constant size of at most kMaxInlineBytes, and MemSet a constant byte.
//  - A vector operation is Splat, Bitcast, Select, a Shuffle that x86_64::find_shuffle accepts, one for which
//    x86_64::find_vector_instruction has an instruction, or a shift by a constant for which x86_64::find_vector_shift
//    has one. ExtractLane is left for lanes of 32 bits or more; InsertLane is not left.
#pragma once

#include "ir/module.h"

namespace quern::codegen {

inline constexpr u32 kMaxInlineBytes = 128;

bool is_legal(const ir::Function& function, const ir::Inst& inst);

// A quick test for a walk over all instructions: if it is false for each, and has_unusual_constants is too, then all
// are legal.
inline bool may_be_illegal(const ir::Inst& inst) {
  constexpr auto kSuspects = [] {
    using enum ir::Op;
    std::array<bool, 256> suspects{};
    for (const ir::Op op :
         {SDiv,         UDiv,       SRem,        URem,   Clz,   Ctz,      Popcount,    ByteSwap, SMulOverflow,
          UMulOverflow, SIToF,      UIToF,       FToSI,  FToUI, MemCopy,  MemMove,     MemSet,   AtomicRmw,
          IsConstant,   ObjectSize, VarargCount, Resume, FCmp,  FConvert, ExtractLane, Bitcast}) {
      suspects[static_cast<u8>(op)] = true;
    }
    return suspects;
  }();
  return inst.type >= ir::Type::I128 || kSuspects[static_cast<u8>(inst.op)];
}
bool has_unusual_constants(const ir::Function& function);

// Safe on any thread. It may add blocks, slots and phis.
void legalize(ir::Module& module, ir::Function& function);

}  // namespace quern::codegen
