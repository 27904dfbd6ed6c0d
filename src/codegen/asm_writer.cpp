// Substitutes the operands of inline assembly into its text, and emits that with the exits of asm goto.
#include "base/format.h"
#include "base/text.h"
#include "codegen/inline_asm.h"

namespace quern::codegen {

void AsmWriter::put_bare_immediate(ir::Value value, char modifier) {
  if (value.is_constant()) {
    const u64 number = emitter_.function->integer_value(value);
    return append_format(text_, "{}", static_cast<i64>(modifier == 'n' ? -number : number));
  }
  const auto [global, offset] = *symbol_address(*emitter_.function, value);
  emitter_.buffer.print(text_, mc::Target(emitter_.symbol(global)));
  if (offset != 0) append_format(text_, "{:+}", offset);
}

// `rest` starts after a "%".
void AsmWriter::put_escape(std::string_view& rest) {
  const char first = rest.empty() ? '\0' : rest.front();
  const bool is_letter = is_alphabetic(first);
  if (is_letter || std::string_view("%{|}=;~").find(first) != rest.npos) {
    rest.remove_prefix(1);
    if (first == '=') {
      // No other statement has this function and this label.
      return append_format(text_, "{}0{:07}", emitter_.function_number + 1, first_exit_.index);
    }
    if (first == ';' || first == '~') return text_.push_back(first == '~' ? 'f' : ';');
    if (!is_letter) return text_.push_back(first);
  }
  const std::optional<u32> number = find_operand(statement_, rest);
  if (!number) fail("'%' in 'asm' must be followed by an operand's number or [name]; write '%%' for a register");
  if (is_letter && modifiers_.find(first) == rest.npos) {
    fail(format("the operand modifier '%{}' is not supported", first));
  }
  const u32 label = *number - first_label_number(statement_);
  if (label < statement_.labels.size())
    return emitter_.buffer.print(text_, mc::Target(Label(first_exit_.index + 1 + label)));
  if (*number >= statement_.operands.size()) fail(format("operand number {} is out of range in 'asm'", *number));
  if (plan_.places[*number].kind == AsmPlace::Kind::Flag) fail("a flag output cannot appear in the text of 'asm'");
  put_operand(*number, is_letter ? first : kNoModifier);
}

void AsmWriter::substitute() {
  std::optional<u32> alternative;
  for (std::string_view rest = statement_.text; !rest.empty();) {
    const char next = rest.front();
    rest.remove_prefix(1);
    const bool is_shown = !alternative || alternative == alternative_;
    if (next == '{' && alternative_ && !alternative) {
      alternative = 0;
    } else if (alternative && next == '|') {
      ++*alternative;
    } else if (alternative && next == '}') {
      alternative.reset();
    } else if (!is_shown) {
      if (next == '%' && !rest.empty()) rest.remove_prefix(1);
    } else if (next == '%') {
      put_escape(rest);
    } else {
      text_ += next;
    }
  }
}

void AsmWriter::run() {
  emitter_.recorder.note_unknown_code();
  if (statement_.is_basic) return emitter_.buffer.inline_assembly(statement_.text, statement_.source);
  const u32 label_count = statement_.labels.size();
  const Label done = first_exit_ = emitter_.buffer.new_labels(label_count + 1);
  before_statement();
  substitute();
  emitter_.buffer.inline_assembly(text_, statement_.source);
  for (u32 exit = 0; exit <= label_count && label_count != 0; ++exit) {
    if (exit != 0) emitter_.buffer.bind(Label(first_exit_.index + exit));
    emitter_.load_integer(ir::Type::I32, plan_.exit_reg, exit);
    if (exit != label_count) emitter_.jump(done);
  }
  emitter_.buffer.bind(done);
  for (const AsmPlace& place : plan_.places) {
    if (place.kind == AsmPlace::Kind::Flag) set_from_flag(place.reg, place.condition);
  }
  after_statement();
}

}  // namespace quern::codegen
