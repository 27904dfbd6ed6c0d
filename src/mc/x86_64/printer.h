// Prints instructions in AT&T or Intel syntax.
#pragma once

#include "mc/x86_64/table.h"

namespace quern::mc::x86_64 {

class Printer {
 public:
  // With `hexadecimal`, numbers are written as a disassembler writes them.
  Printer(Syntax syntax, const TargetSpeller* speller, std::string& out, bool hexadecimal = false)
      : is_intel_(syntax == Syntax::Intel), hexadecimal_(hexadecimal), speller_(speller), out_(out) {}

  // The prefixes, the mnemonic, a tab and the operands. `size` is the one that the row was matched at.
  void instruction(const Instruction& instruction, const Row& row, Size size);
  // Registers and Intel memory operands are written with the operand's own size.
  void operand(const Operand& operand, Size address_size = Size::B64, Size index_size = Size::None);

 private:
  void prefixes(const Instruction& instruction, const Row& row);
  void att_mnemonic(const Instruction& instruction, const Row& row, Size size);
  void intel_mnemonic(const Instruction& instruction, const Row& row, Size size);
  void decorated_operand(const Instruction& instruction, const Row& row, Size size, u32 index);
  void reg(Reg reg, Size size);
  void number(i64 value);
  void value(const Operand& operand);
  void att_address(const Operand& operand, Size address_size, Size index_size);
  void intel_address(const Operand& operand, Size address_size, Size index_size);

  bool is_intel_;
  bool hexadecimal_;
  const TargetSpeller* speller_;
  std::string& out_;
};

// The AT&T suffix that states this size in this row.
std::string_view att_suffix(const Row& row, Size size);

// The mnemonics that AT&T syntax renames.
struct AttName {
  Mnemonic mnemonic;
  std::string_view name;
};
inline constexpr AttName kAttNames[] = {{Mnemonic::Cbw, "cbtw"},   {Mnemonic::Cwde, "cwtl"}, {Mnemonic::Cdqe, "cltq"},
                                        {Mnemonic::Cwd, "cwtd"},   {Mnemonic::Cdq, "cltd"},  {Mnemonic::Cqo, "cqto"},
                                        {Mnemonic::Retfq, "lretq"}};

// In the order of VectorRounding.
inline constexpr std::string_view kRoundingNames[] = {"rn-sae", "rd-sae", "ru-sae", "rz-sae", "sae"};

}  // namespace quern::mc::x86_64
