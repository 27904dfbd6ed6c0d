// The disassembler for x86-64.
#pragma once

#include "base/small_vector.h"
#include "mc/disassembler.h"
#include "mc/x86_64/table.h"

namespace quern::mc::x86_64 {

class Disassembler final : public mc::Disassembler {
 public:
  explicit Disassembler(Syntax syntax = Syntax::Att);

  Disassembled disassemble(std::span<const u8> code, u64 address, std::string& out) const override;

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
