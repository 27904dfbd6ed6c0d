// Reads the operands of one instruction in either syntax.
#pragma once

#include "mc/parser/expression.h"
#include "mc/x86_64/instruction.h"
#include "mc/x86_64/registers.h"

namespace quern::mc::x86_64 {

class OperandParser {
 public:
  OperandParser(Assembly& assembly, Scanner& scanner, ExpressionParser& expressions)
      : assembly_(assembly), scanner_(scanner), expressions_(expressions) {}

  // Stores them in Intel's order and returns their number. After a branch, a bare expression is its destination.
  u32 parse(Instruction& instruction, bool is_branch);

  // A register as the current syntax writes it, or a symbol that has been set to one.
  SizedReg accept_register();
  // The value for a symbol in the state Register.
  static i64 encode_alias(SizedReg reg) { return static_cast<u8>(reg.reg) | static_cast<u8>(reg.size) << 8; }

  bool has_register_aliases = false;

 private:
  struct IntelOperand;

  bool is_intel() const { return expressions_.syntax == Syntax::Intel; }
  bool starts_register();
  SizedReg expect_register();
  SizedReg finish_register(SizedReg reg);
  void decorations(Operand* operand);
  void set_value(Operand& operand, Operand::Kind kind, const Value& value);
  void set_address(Operand& operand, SizedReg base, SizedReg index, i64 scale);
  void att_operand(Operand& operand, bool is_branch);
  void att_address(Operand& operand);
  void intel_operand(Operand& operand, bool is_branch);
  void intel_sum(IntelOperand& parts, u32 depth);
  bool intel_keyword(IntelOperand& parts);
  void intel_register(IntelOperand& parts, SizedReg reg, std::optional<i64> scale);

  Assembly& assembly_;
  Scanner& scanner_;
  ExpressionParser& expressions_;
  Instruction* instruction_ = nullptr;
  const Operand* masked_ = nullptr;
};

}  // namespace quern::mc::x86_64
