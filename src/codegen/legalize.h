// Rewrites the operations that the machine lacks into ones that it has, or into calls of libc and libgcc, so that no
// back end needs to know them. Afterwards:
//
//  - No value is an I128, and there is no IsConstant, ObjectSize, VarargCount, MemMove or Resume.
//  - F16 and F128 are only loaded, stored, selected, passed, copied and bitcast. F128 also has FNeg and FAbs.
//  - SIToF and FToSI have an I32, I64 or I32x4 on the integer side.
//  - Division, Clz, Ctz, Popcount, ByteSwap and the multiplications' overflow tests are on I32 and I64.
//  - Unless `optimize_size` is set, division by a constant has become multiplication.
//  - Atomics on I128 have become inline assembly.
//  - MemCopy and MemSet have a constant size of at most kMaxInlineBytes, and MemSet a constant byte.
//
// These are left only where Machine::supports says so: Popcount, UIToF, FToUI, FConvert to or from F16, an AtomicRmw
// other than Exchange and Add, and vector operations other than Splat, Bitcast and Select.
#pragma once

#include "codegen/machine.h"
#include "ir/module.h"

namespace quern::codegen {

inline constexpr u32 kMaxInlineBytes = 128;

// Safe on any thread. It may add blocks, slots, phis and copies. Throws CompileError.
void legalize(const Machine& machine, ir::Module& module, ir::Function& function, const Options& options);

}  // namespace quern::codegen
