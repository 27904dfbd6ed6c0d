// The x86-64 instructions for the tests of a Switch.
#include "codegen/switch.h"

#include "codegen/x86_64/emitter.h"

namespace quern::codegen::x86_64 {
namespace {

using enum Mnemonic;

class Writer final : public SwitchWriter {
 public:
  Writer(Emitter& emitter, const SwitchOperands& operands)
      : SwitchWriter(emitter, operands),
        code_(emitter.code),
        offset_(operands.scratch),
        scratch_(operands.other_scratch) {}

 private:
  // `size` is the width of the subtraction or comparison.
  void with_number(Mnemonic mnemonic, Size size, Reg reg, i64 number) {
    if (size != Size::B64 || fits_i32(number)) return code_.emit(mnemonic, size, reg, Imm{number});
    code_.emit(Mov, Size::B64, scratch_, Imm{number});
    code_.emit(mnemonic, size, reg, scratch_);
  }

  void jump_if_compares(ir::Cond cond, i64 number, Label target) override {
    with_number(Cmp, exact_size(type_), operands_.value, number);
    code_.jump_if(integer_condition(cond), target);
  }

  void jump_if_within(i64 low, i64 high, bool when, Label target) override {
    const Size size = register_size(type_);
    if (type_ < ir::Type::I32) {
      code_.extend(Movsx, size, exact_size(type_), offset_, operands_.value);
    } else {
      code_.emit(Mov, size, offset_, operands_.value);
    }
    if (low != 0) with_number(Sub, size, offset_, low);
    with_number(Cmp, size, offset_, static_cast<i64>(distance(low, high)));
    code_.jump_if(when ? Condition::Be : Condition::A, target);
  }

  void jump_if_bit_set(u64 mask, Label target) override {
    code_.emit(Mov, Size::B64, scratch_, Imm{static_cast<i64>(mask)});
    code_.emit(Bt, Size::B64, scratch_, offset_);
    code_.jump_if(Condition::B, target);
  }

  void jump_through(Label table) override {
    code_.emit(Lea, Size::B64, scratch_, rip(table));
    code_.extend(Movsx, Size::B64, Size::B32, offset_, mem(scratch_, offset_, 4));
    code_.emit(Add, Size::B64, offset_, scratch_);
    code_.emit(Jmp, Size::B64, offset_);
  }

  CodeBuffer& code_;
  const Reg offset_;  // the value less the start of the latest range, in all 64 bits
  const Reg scratch_;
};

}  // namespace

void Emitter::switch_on(const SwitchOperands& operands) { Writer(*this, operands).run(); }

}  // namespace quern::codegen::x86_64
