// Substitutes the operands of inline assembly into its text, and emits that with the code around it: the x87 stack,
// flag outputs and the exits of asm goto.
#include "codegen/x86_64/inline_asm.h"

#include "base/format.h"

namespace quern::codegen::x86_64 {
namespace {

using enum Mnemonic;
using Kind = AsmPlace::Kind;
using ir::AsmOperand;
using ir::Type;

class AsmEmitter {
 public:
  AsmEmitter(Emitter& emitter, const Frame& frame, const ir::Inst& inst, const AsmPlan& plan)
      : emitter_(emitter),
        code_(emitter.code),
        frame_(frame),
        statement_(*emitter.function->asms[inst.imm]),
        values_(emitter.function->list(inst)),
        plan_(plan),
        is_intel_(emitter.options.syntax == mc::Syntax::Intel) {}

  void run();

 private:
  [[noreturn]] void fail(std::string message) const { throw CompileError{statement_.source, std::move(message)}; }
  bool is_popped(u32 position) const;
  void push_x87_inputs();
  void pop_x87_outputs();
  void set_flag_outputs();
  void substitute();
  void put_escape(std::string_view& rest);
  void put_operand(u32 index, char modifier);
  void put_register(Reg reg, Type type, char modifier);
  void put_immediate(ir::Value value, char modifier);
  u32 x87_position(u32 index) const;

  Emitter& emitter_;
  CodeBuffer& code_;
  const Frame& frame_;
  const ir::InlineAsm& statement_;
  std::span<const ir::Value> values_;
  const AsmPlan& plan_;
  bool is_intel_;
  Label first_exit_;             // the end of the statement; a label for each goto target follows it
  SmallVector<u32> x87_inputs_;  // from st(0) down
  std::string text_;
};

// 0 for "t" and 1 for "u". An "f" input goes below those.
u32 AsmEmitter::x87_position(u32 index) const {
  const std::string_view constraint = statement_.operands[tied_output(statement_, index).value_or(index)].constraint;
  return constraint.find('t') != constraint.npos ? 0 : constraint.find('u') != constraint.npos ? 1 : 2;
}

// The statement itself pops an input that is tied to an output or named in the clobbers.
bool AsmEmitter::is_popped(u32 position) const {
  const u32 index = x87_inputs_[position];
  if (statement_.operands[index].is_output() || tied_output(statement_, index)) return true;
  return std::any_of(statement_.clobbers.begin(), statement_.clobbers.end(), [&](std::string_view clobber) {
    return clobber.ends_with(format("st({})", position)) || (position == 0 && clobber.ends_with("st"));
  });
}

void AsmEmitter::push_x87_inputs() {
  for (u32 index = 0; index < plan_.places.size(); ++index) {
    if (plan_.places[index].kind == Kind::X87 && statement_.operands[index].is_input()) x87_inputs_.push_back(index);
  }
  std::stable_sort(x87_inputs_.begin(), x87_inputs_.end(),
                   [this](u32 a, u32 b) { return x87_position(a) < x87_position(b); });
  for (u32 position = x87_inputs_.size(); position-- > 0;) {
    const u32 index = x87_inputs_[position];
    code_.emit(Fld, memory_size(statement_.operands[index].type), plan_.places[index].input);
  }
}

void AsmEmitter::pop_x87_outputs() {
  for (u32 position = 0; position < 3; ++position) {
    for (u32 index = 0; index < plan_.places.size(); ++index) {
      const AsmOperand& operand = statement_.operands[index];
      if (plan_.places[index].kind != Kind::X87 || !operand.is_output() || x87_position(index) != position) continue;
      code_.emit(Fstp, memory_size(operand.type), plan_.places[index].output);
    }
  }
  for (u32 position = 0; position < x87_inputs_.size(); ++position) {
    if (!is_popped(position)) code_.emit(Fstp, Size::None, Reg::St0);
  }
}

void AsmEmitter::set_flag_outputs() {
  for (const AsmPlace& place : plan_.places) {
    if (place.kind == Kind::Flag) emitter_.set_if({place.condition}, place.reg, Reg::None);
  }
}

void AsmEmitter::put_register(Reg reg, Type type, char modifier) {
  Size size = is_gpr(reg) ? size_of_bytes(size_of(type)) : Size::B128;
  const std::size_t chosen = std::string_view(is_gpr(reg) ? "bwkq" : "xtg").find(modifier);
  if (chosen != std::string_view::npos)
    size = static_cast<Size>(static_cast<u8>(is_gpr(reg) ? Size::B8 : Size::B128) + chosen);
  if (modifier == 'h') {
    if (reg > Reg::Rbx) fail("the operand of '%h' must be in rax, rbx, rcx or rdx");
    return code_.print(text_, Operand(Reg::Ah + number_of(reg), Size::B8));
  }
  if (modifier == 'a') return code_.print(text_, mem(reg));
  const std::size_t start = text_.size();
  code_.print(text_, Operand(reg, modifier == 'A' ? Size::B64 : size));
  if (modifier == 'V' && text_[start] == '%') text_.erase(start, 1);
}

void AsmEmitter::put_immediate(ir::Value value, char modifier) {
  const ir::Function& function = *emitter_.function;
  const bool is_bare = std::string_view("cnPpa").find(modifier) != std::string_view::npos;
  if (value.is_constant()) {
    const u64 number = function.integer_value(value);
    if (!is_bare) return code_.print(text_, Imm{static_cast<i64>(number)});
    return append_format(text_, "{}", static_cast<i64>(modifier == 'n' ? -number : number));
  }
  const auto [global, offset] = *symbol_address(function, value);
  const mc::SymbolId symbol = emitter_.symbol(global);
  if (modifier == 'a') return code_.print(text_, rip(symbol, static_cast<i32>(offset)));
  if (!is_bare) return code_.print(text_, Operand::address_of(symbol, offset));
  code_.print(text_, mc::Target(symbol));
  if (offset != 0) append_format(text_, "{:+}", offset);
}

void AsmEmitter::put_operand(u32 index, char modifier) {
  const AsmPlace& place = plan_.places[index];
  const Type type = statement_.operands[index].type;
  const ir::Value value = values_[index];
  if (modifier == 'z') {
    if (!is_word(type)) fail("the operand of '%z' must be an integer");
    if (!is_intel_) text_ += "bwlq"[std::countr_zero(size_of(type))];
    return;
  }
  if (modifier == 'A' && !is_intel_) text_ += '*';
  switch (place.kind) {
  case Kind::Flag: fail("a flag output cannot appear in the text of 'asm'");
  case Kind::Register: return put_register(place.reg, type, modifier);
  case Kind::Immediate: return put_immediate(value, modifier);
  case Kind::X87: {
    const u32* input = std::find(x87_inputs_.begin(), x87_inputs_.end(), index);
    return code_.print(text_, st(input != x87_inputs_.end() ? input - x87_inputs_.begin() : x87_position(index)));
  }
  case Kind::Direct:
  case Kind::Indirect: {
    if (value.is_global() && (modifier == 'P' || modifier == 'p')) return put_immediate(value, modifier);
    const Mem memory = place.kind == Kind::Indirect ? mem(place.reg)
                       : value.is_slot()            ? frame_.slot(value.slot())
                                                    : emitter_.global_memory(value.global());
    const bool has_size = is_intel_ && type != Type::Void && modifier != 'a';
    return code_.print(text_, Operand(memory + (modifier == 'H' ? 8 : 0), has_size ? memory_size(type) : Size::None));
  }
  }
}

// `rest` starts after a "%".
void AsmEmitter::put_escape(std::string_view& rest) {
  const char first = rest.empty() ? '\0' : rest.front();
  const bool is_letter = (first | 0x20) >= 'a' && (first | 0x20) <= 'z';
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
  if (is_letter && std::string_view("bhwkqxtgzcnPpaAHVl").find(first) == rest.npos) {
    fail(format("the operand modifier '%{}' is not supported", first));
  }
  const u32 label = *number - first_label_number(statement_);
  if (label < statement_.labels.size()) return code_.print(text_, mc::Target(Label(first_exit_.index + 1 + label)));
  if (*number >= statement_.operands.size()) fail(format("operand number {} is out of range in 'asm'", *number));
  put_operand(*number, is_letter ? first : ' ');
}

// "{AT&T|Intel}" offers a spelling for each syntax.
void AsmEmitter::substitute() {
  std::optional<u32> alternative;
  for (std::string_view rest = statement_.text; !rest.empty();) {
    const char next = rest.front();
    rest.remove_prefix(1);
    const bool is_shown = !alternative || *alternative == is_intel_;
    if (next == '{' && !alternative) {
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

void AsmEmitter::run() {
  if (statement_.is_basic) return code_.inline_assembly(statement_.text, statement_.source);
  const u32 label_count = statement_.labels.size();
  const Label done = first_exit_ = code_.new_labels(label_count + 1);
  push_x87_inputs();
  substitute();
  code_.inline_assembly(text_, statement_.source);
  for (u32 exit = 0; exit <= label_count && label_count != 0; ++exit) {
    if (exit != 0) code_.bind(Label(first_exit_.index + exit));
    code_.emit(Mov, Size::B32, plan_.exit_reg, Imm{exit});
    if (exit != label_count) code_.jump(done);
  }
  code_.bind(done);
  set_flag_outputs();
  pop_x87_outputs();
}

}  // namespace

void emit_inline_asm(Emitter& emitter, const Frame& frame, const ir::Inst& inst, const AsmPlan& plan) {
  AsmEmitter(emitter, frame, inst, plan).run();
}

}  // namespace quern::codegen::x86_64
