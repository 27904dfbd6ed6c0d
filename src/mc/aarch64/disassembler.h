// The disassembler for AArch64.
#pragma once

#include "base/small_vector.h"
#include "mc/aarch64/table.h"
#include "mc/disassembler.h"

namespace quern::mc::aarch64 {

// What `word` would be if it belonged to this row at this size. It does if encoding the result gives it back.
Instruction decode(u32 word, Mnemonic mnemonic, const Row& row, Size size);

class Disassembler final : public mc::Disassembler {
 public:
  Disassembler();

  Disassembled disassemble(std::span<const u8> code, u64 address, std::string& out) const override;

 private:
  struct Entry {
    u32 opcode;
    Mnemonic mnemonic;
    Size size;
    const Row* row;
  };

  const Entry* find(u32 word, Instruction& instruction) const;

  FlatVector<Entry> groups_[8];  // by bits 26 to 28, in the order of preference
};

}  // namespace quern::mc::aarch64
