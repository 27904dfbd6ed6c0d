// Which floating-point and vector operations are one SSE instruction. Legalization rewrites the others.
#pragma once

#include "codegen/x86_64/machine.h"
#include "ir/module.h"

namespace quern::codegen::x86_64 {

// `mnemonic a, b[, immediate]` leaves the result in a. With one IR operand, that is the source b.
struct VectorInstruction {
  Mnemonic mnemonic;
  bool swap_operands = false;
  std::optional<u8> immediate = {};
};

// For arithmetic on F32, F64 and vectors, and for comparisons and conversions of vectors.
std::optional<VectorInstruction> find_vector_instruction(const ir::Function& function, const ir::Inst& inst);

// For a shift whose count is one constant in all lanes: `mnemonic a, immediate`.
std::optional<VectorInstruction> find_vector_shift(const ir::Function& function, const ir::Inst& inst);

// `mnemonic x, y[, immediate]`, where x and y are the Shuffle's operands number `first` and `second`.
struct ShuffleInstruction {
  Mnemonic mnemonic;
  u8 first;
  u8 second;
  std::optional<u8> immediate = {};
};
std::optional<ShuffleInstruction> find_shuffle(const ir::Function& function, const ir::Inst& inst);

}  // namespace quern::codegen::x86_64
