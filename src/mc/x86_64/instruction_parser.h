// Reads one instruction, finds its row and adds its bytes to the current section.
#pragma once

#include "mc/parser/instruction_reader.h"
#include "mc/x86_64/form.h"
#include "mc/x86_64/operand_parser.h"
#include "mc/x86_64/spelling.h"

namespace quern::mc::x86_64 {

class InstructionParser final : public InstructionReader {
 public:
  InstructionParser(Assembly& assembly, Scanner& scanner, ExpressionParser& expressions)
      : assembly_(assembly), scanner_(scanner), expressions_(expressions), operands_(assembly, scanner, expressions) {}

  void parse(std::string_view word) override;
  std::optional<i64> accept_register_value() override;
  std::optional<u32> accept_dwarf_register() override;

 private:
  struct KnownWord {
    u64 text[2] = {};
    Spellings spellings;
  };

  // A statement that names no symbol, with its bytes.
  struct KnownStatement {
    struct Text {
      u64 words[4] = {};

      bool operator==(const Text& other) const {
        return ((words[0] ^ other.words[0]) | (words[1] ^ other.words[1]) | (words[2] ^ other.words[2]) |
                (words[3] ^ other.words[3])) == 0;
      }
    };

    Text text;
    u8 bytes[15];
    u8 length = 0;
  };

  void parse_anew(std::string_view word);
  const Spellings& spellings_of(std::string_view word);
  void pseudo_prefix(Instruction& instruction);
  void add_prefix(Instruction& instruction, u8 byte);
  void put_prefixes(const Instruction& instruction);
  // A form holds until the next one is looked up. Null means that none fits.
  const Form* find_form(const Instruction& instruction);
  const Form* choose(Instruction& instruction, u32 count, const Spellings& spellings, std::string_view word);
  const Form* try_spelling(Instruction& instruction, u32 count, const Spelling& spelling);
  const Form* try_wrapped_immediate(Instruction& instruction, u32 count);
  const Form* settle_size(Instruction& instruction, const Form& form, std::string_view word);
  void emit(const Instruction& instruction, const Form& form, std::string_view word);

  Assembly& assembly_;
  Scanner& scanner_;
  ExpressionParser& expressions_;
  OperandParser operands_;
  FormCache forms_;
  KnownWord known_words_[512];
  Spellings long_word_;
  std::vector<KnownStatement> known_statements_;
  u32 statement_count_ = 0;
};

}  // namespace quern::mc::x86_64
