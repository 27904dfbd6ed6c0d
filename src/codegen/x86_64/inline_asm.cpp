// Spells the operands of inline assembly for x86-64, and moves those on the x87 stack.
#include "codegen/inline_asm.h"

#include "base/format.h"
#include "codegen/x86_64/emitter.h"

namespace quern::codegen::x86_64 {
namespace {

using enum Mnemonic;
using Kind = AsmPlace::Kind;
using ir::AsmOperand;
using ir::Type;

class Writer final : public AsmWriter {
 public:
  Writer(Emitter& emitter, const Frame& frame, const ir::Inst& inst, const AsmPlan& plan)
      : AsmWriter(emitter, inst, plan, "bhwkqxtgzcnPpaAHVl", emitter.options.syntax == mc::Syntax::Intel),
        target_(emitter),
        code_(emitter.code),
        frame_(frame),
        is_intel_(emitter.options.syntax == mc::Syntax::Intel) {}

 private:
  void put_operand(u32 index, char modifier) override;
  void set_from_flag(Register reg, u8 condition) override {
    target_.set_if({static_cast<Condition>(condition)}, reg, Reg::None);
  }
  void before_statement() override;
  void after_statement() override;

  bool is_popped(u32 position) const;
  void put_register(Reg reg, Type type, char modifier);
  void put_immediate(ir::Value value, char modifier);
  u32 x87_position(u32 index) const;

  Emitter& target_;
  CodeBuffer& code_;
  const Frame& frame_;
  bool is_intel_;
  SmallVector<u32> x87_inputs_;  // from st(0) down
};

// 0 for "t" and 1 for "u". An "f" input goes below those.
u32 Writer::x87_position(u32 index) const {
  const std::string_view constraint = statement_.operands[tied_output(statement_, index).value_or(index)].constraint;
  return constraint.find('t') != constraint.npos ? 0 : constraint.find('u') != constraint.npos ? 1 : 2;
}

// The statement itself pops an input that is tied to an output or named in the clobbers.
bool Writer::is_popped(u32 position) const {
  const u32 index = x87_inputs_[position];
  if (statement_.operands[index].is_output() || tied_output(statement_, index)) return true;
  return std::any_of(statement_.clobbers.begin(), statement_.clobbers.end(), [&](std::string_view clobber) {
    return clobber.ends_with(format("st({})", position)) || (position == 0 && clobber.ends_with("st"));
  });
}

void Writer::before_statement() {
  for (u32 index = 0; index < plan_.places.size(); ++index) {
    if (plan_.places[index].kind == Kind::Stacked && statement_.operands[index].is_input())
      x87_inputs_.push_back(index);
  }
  std::stable_sort(x87_inputs_.begin(), x87_inputs_.end(),
                   [this](u32 a, u32 b) { return x87_position(a) < x87_position(b); });
  for (u32 position = x87_inputs_.size(); position-- > 0;) {
    const u32 index = x87_inputs_[position];
    code_.emit(Fld, memory_size(statement_.operands[index].type), Mem(plan_.places[index].input));
  }
}

void Writer::after_statement() {
  for (u32 position = 0; position < 3; ++position) {
    for (u32 index = 0; index < plan_.places.size(); ++index) {
      const AsmOperand& operand = statement_.operands[index];
      if (plan_.places[index].kind != Kind::Stacked || !operand.is_output() || x87_position(index) != position)
        continue;
      code_.emit(Fstp, memory_size(operand.type), Mem(plan_.places[index].output));
    }
  }
  for (u32 position = 0; position < x87_inputs_.size(); ++position) {
    if (!is_popped(position)) code_.emit(Fstp, Size::None, Reg::St0);
  }
}

void Writer::put_register(Reg reg, Type type, char modifier) {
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

void Writer::put_immediate(ir::Value value, char modifier) {
  const bool is_bare = std::string_view("cnPpa").find(modifier) != std::string_view::npos;
  if (is_bare && (modifier != 'a' || value.is_constant())) return put_bare_immediate(value, modifier);
  if (value.is_constant()) return code_.print(text_, Imm{emitter_.function->integer_value(value)});
  const auto [global, offset] = *symbol_address(*emitter_.function, value);
  const mc::SymbolId symbol = emitter_.symbol(global);
  code_.print(text_, is_bare ? Operand(rip(symbol, static_cast<i32>(offset))) : Operand::address_of(symbol, offset));
}

void Writer::put_operand(u32 index, char modifier) {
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
  case Kind::Flag:
  case Kind::Register: return put_register(place.reg, type, modifier);
  case Kind::Immediate: return put_immediate(value, modifier);
  case Kind::Stacked: {
    const u32* input = std::find(x87_inputs_.begin(), x87_inputs_.end(), index);
    return code_.print(text_, st(input != x87_inputs_.end() ? input - x87_inputs_.begin() : x87_position(index)));
  }
  case Kind::Direct:
  case Kind::Beside:
  case Kind::Indirect: {
    if ((modifier == 'P' || modifier == 'p') && symbol_address(*emitter_.function, value))
      return put_immediate(value, modifier);
    const Memory memory = place.kind == Kind::Indirect ? memory_at(place.reg)
                          : place.kind == Kind::Beside ? memory_at(plan_.places[place.neighbour].reg)
                          : place.base.is_slot()       ? frame_.slot(place.base.slot())
                                                       : emitter_.global_memory(place.base.global());
    const bool has_size = is_intel_ && type != Type::Void && modifier != 'a';
    const std::size_t start = text_.size();
    const bool is_added_to = text_.ends_with('+');
    code_.print(
        text_, Operand(memory + (place.offset + (modifier == 'H' ? 8 : 0)), has_size ? memory_size(type) : Size::None));
    // `4+%0` needs a displacement to add to.
    if (is_added_to && text_[start] == '(') text_.insert(start, 1, '0');
    return;
  }
  }
}

}  // namespace

void Emitter::inline_asm(const Frame& frame, const ir::Inst& inst, const AsmPlan& plan) {
  Writer(*this, frame, inst, plan).run();
}

}  // namespace quern::codegen::x86_64
