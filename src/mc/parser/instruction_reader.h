// The part of the parser that knows a processor's instructions and registers.
#pragma once

#include "mc/parser/expression.h"

namespace quern::mc {

class InstructionReader {
 public:
  virtual ~InstructionReader() = default;

  // Adds an instruction to the current section. `word` is the first word of the statement, which has been read. It is
  // empty if the statement starts otherwise.
  virtual void parse(std::string_view word) = 0;
  // A directive that only this processor has.
  virtual bool try_directive(std::string_view) { return false; }
  // At the end of the text.
  virtual void finish() {}

  // For `name = %rax`: the value of a symbol in the state Register.
  virtual std::optional<i64> accept_register_value() { return std::nullopt; }
  virtual std::optional<u32> accept_dwarf_register() = 0;
};

}  // namespace quern::mc
