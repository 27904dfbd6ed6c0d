// Prints instructions in GNU syntax.
#pragma once

#include "mc/aarch64/table.h"

namespace quern::mc::aarch64 {

class Printer {
 public:
  // With an `address`, places are written as a disassembler writes them.
  Printer(const TargetSpeller* speller, std::string& out, std::optional<u64> address = {})
      : speller_(speller), out_(out), address_(address) {}

  // The mnemonic, a tab and the operands. `size` is the one that the row was matched at.
  void instruction(const Instruction& instruction, const Row& row, Size size);
  // A register is written with the operand's own size, and a number without `#`.
  void operand(const Operand& operand, Field field = Field::None);

 private:
  void value(const Operand& operand, Field field);
  void shift(const Operand& operand);
  void list(const Operand& operand);
  void address(const Operand& operand);

  const TargetSpeller* speller_;
  std::string& out_;
  std::optional<u64> address_;
};

}  // namespace quern::mc::aarch64
