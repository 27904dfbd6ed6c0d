// The AArch64 instructions for the tests of a Switch.
#include "codegen/switch.h"

#include "codegen/aarch64/emitter.h"

namespace quern::codegen::aarch64 {
namespace {

using enum Mnemonic;

class Writer final : public SwitchWriter {
 public:
  Writer(Emitter& emitter, const SwitchOperands& operands)
      : SwitchWriter(emitter, operands),
        target_(emitter),
        code_(emitter.code),
        size_(register_size(type_)),
        scratch_(operands.scratch),
        other_scratch_(operands.other_scratch) {}

 private:
  Reg widened_value() {
    if (type_ >= ir::Type::I32) return operands_.value;
    target_.extend(ir::Type::I32, type_, true, scratch_, operands_.value);
    return scratch_;
  }

  Operand operand_for(i64 number) {
    if (size_ == Size::B32) number = static_cast<i32>(number);
    if (is_add_immediate(number)) return Imm{number};
    code_.move_immediate(size_, other_scratch_, number);
    return other_scratch_;
  }

  void jump_if_compares(ir::Cond cond, i64 number, Label target) override {
    const Reg value = widened_value();
    if (cond == ir::Cond::Eq && number == 0) return code_.jump_if_zero(true, size_, value, target);
    code_.emit(Cmp, size_, value, operand_for(number));
    code_.jump_if(condition_of(cond), target);
  }

  void jump_if_within(i64 low, i64 high, bool when, Label target) override {
    offset_ = widened_value();
    if (low != 0) code_.emit(Sub, size_, scratch_, std::exchange(offset_, scratch_), operand_for(low));
    code_.emit(Cmp, size_, offset_, operand_for(static_cast<i64>(distance(low, high))));
    code_.jump_if(when ? Condition::Ls : Condition::Hi, target);
  }

  void jump_if_bit_set(u64 mask, Label target) override {
    code_.move_immediate(Size::B64, other_scratch_, mask);
    code_.emit(Lsr, Size::B64, other_scratch_, other_scratch_, offset_);
    code_.jump_if_bit(true, other_scratch_, 0, target);
  }

  void jump_through(Label table) override {
    target_.load_address(other_scratch_, memory_of(table));
    code_.load_signed(Size::B64, Size::B32, scratch_, mem(other_scratch_, offset_, Shift::Uxtw, 2));
    code_.emit(Add, Size::B64, scratch_, scratch_, other_scratch_);
    code_.emit(Br, Size::B64, scratch_);
  }

  Emitter& target_;
  CodeBuffer& code_;
  const Size size_;
  const Reg scratch_;
  const Reg other_scratch_;
  Reg offset_ = Reg::None;  // holds the value less the start of the latest range
};

}  // namespace

void Emitter::switch_on(const SwitchOperands& operands) { Writer(*this, operands).run(); }

}  // namespace quern::codegen::aarch64
