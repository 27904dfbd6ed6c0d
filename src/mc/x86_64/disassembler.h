// Reads machine code back into text, with the rows that the assembler encodes from.
#pragma once

#include "base/small_vector.h"
#include "mc/x86_64/table.h"

namespace quern::mc::x86_64 {

struct Disassembled {
  u32 length = 1;
  bool is_valid = false;
  // Where a direct branch goes, or what a rip-relative operand addresses.
  std::optional<u64> target;
  bool is_branch = false;
};

class Disassembler {
 public:
  explicit Disassembler(Syntax syntax = Syntax::Att);

  // Appends the instruction at the start of `code`, which is not empty: its mnemonic, a tab and its operands, without a
  // newline. A byte that starts no instruction becomes a .byte directive.
  Disassembled disassemble(std::span<const u8> code, u64 address, std::string& out) const;

 private:
  struct Entry {
    u16 opcode;  // with its map above it
    Mnemonic mnemonic;
    const Row* row;
  };

  Syntax syntax_;
  FlatVector<Entry> entries_;  // by opcode
};

}  // namespace quern::mc::x86_64
