// Reads machine code back into text, with the rows that the assembler encodes from.
#pragma once

#include "mc/reference.h"

namespace quern::mc {

struct Disassembled {
  u32 length = 1;
  bool is_valid = false;
  // Where a direct branch goes, or what is addressed relative to the instruction.
  std::optional<u64> target;
  bool is_branch = false;
};

class Disassembler {
 public:
  virtual ~Disassembler() = default;

  // Appends the instruction at the start of `code`, which is not empty: its mnemonic, a tab and its operands, without a
  // newline. What starts no instruction becomes a directive.
  virtual Disassembled disassemble(std::span<const u8> code, u64 address, std::string& out) const = 0;
};

// Null for an ELF machine that Quern does not know.
std::unique_ptr<Disassembler> make_disassembler(u16 elf_machine, Syntax syntax = Syntax::Att);

}  // namespace quern::mc
