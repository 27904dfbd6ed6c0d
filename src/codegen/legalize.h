// Rewrites the operations that the machine lacks into ones that it has, or into calls of libc and libgcc, so that no
// back end needs to know them. Afterwards:
//
//  - No value is an I128, and there is no IsConstant, ObjectSize, VarargCount, MemMove or Resume.
//  - F16 and F128 are only loaded, stored, selected, passed and copied, and bitcast. F128 also
//    has FNeg and FAbs.
//  - There is no UIToF or FToUI. SIToF and FToSI have an I32, I64 or I32x4 on the integer side.
//  - Division, Clz, Ctz, Popcount, ByteSwap and the multiplications' overflow tests are on I32 and I64. Popcount is
//  left
//    only if the function has kPopcnt.
//  - Unless `optimize_size` is set, division by a constant has become multiplication.
//  - AtomicRmw is Exchange or Add. Atomics on I128 have become inline assembly.
//  - MemCopy and MemSet have a constant size of at most kMaxInlineBytes, and MemSet a constant byte.
//  - A vector operation is Splat, Bitcast, Select, a Shuffle that x86_64::find_shuffle accepts, one for which
//    x86_64::find_vector_instruction has an instruction, or a shift by a constant for which x86_64::find_vector_shift
//    has one. ExtractLane is left for lanes of 32 bits or more; InsertLane is not left.
#pragma once

#include "ir/module.h"

namespace quern::codegen {

inline constexpr u32 kMaxInlineBytes = 128;

// Safe on any thread. It may add blocks, slots, phis and copies. Throws CompileError.
void legalize(ir::Module& module, ir::Function& function, bool optimize_size);

}  // namespace quern::codegen
