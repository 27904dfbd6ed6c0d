// Reads AArch64's instructions, and the directives that only it has.
#pragma once

#include "mc/aarch64/table.h"
#include "mc/parser/instruction_reader.h"

namespace quern::mc::aarch64 {

class InstructionParser final : public InstructionReader, LayoutListener {
 public:
  InstructionParser(Assembly& assembly, Scanner& scanner, ExpressionParser& expressions)
      : assembly_(assembly), scanner_(scanner), expressions_(expressions) {}

  void parse(std::string_view word) override;
  bool try_directive(std::string_view name) override;
  void finish() override;
  std::optional<u32> accept_dwarf_register() override;

 private:
  // An instruction with a number that is known only after layout.
  struct LateInstruction {
    Instruction instruction;
    SymbolId label;
    Location location;
  };
  // The operand of `ldr x0, =value`, until its pool is placed.
  struct Literal {
    SectionId section;
    u32 size;
    Value value;
    SymbolId label;
  };

  void read_operand(Instruction& instruction, u32& count);
  std::optional<Operand> accept_word(Mnemonic mnemonic, u32 index);
  std::optional<Operand> accept_register();
  std::optional<Operand> accept_float();
  bool accept_shift(Operand& operand);
  void read_lane_index(Operand& operand);
  void read_value(Operand& operand);
  Operand read_list();
  Operand read_address();
  Operand read_literal(Size size);
  void define_register_alias(std::string_view name);
  void emit(const Instruction& instruction, std::string_view word);
  void place_literals(SectionId section);
  void laid_out() override;

  Assembly& assembly_;
  Scanner& scanner_;
  ExpressionParser& expressions_;
  const char* operand_starts_[kMaxOperands] = {};
  NameMap alias_numbers_;
  FlatVector<Operand> aliases_;
  FlatVector<LateInstruction> late_;
  FlatVector<Literal> literals_;
  NameMap literal_numbers_;
};

}  // namespace quern::mc::aarch64
