// va_arg: an argument is taken from the registers that the prologue saved, if it was passed in those, or from the
// stack.
#include "ir/builder.h"

namespace quern::ir {
namespace {

// The two kinds of register. Arrays of two are in this order.
constexpr u32 kind_of(Type part) { return is_integer(part) ? 0 : 1; }
constexpr u32 kSavedSizes[] = {8, 16};

// A saved register lies at the pointer in one field of the va_list plus the position in another, below a limit.
struct ListLayout {
  i32 stack_field;
  std::array<i32, 2> position_fields;
  std::array<i32, 2> pointer_fields;
  std::array<u32, 2> limits;
};

constexpr ListLayout kX86_64Layout{VaList::kStackArea,
                                   {VaList::kIntegerOffset, VaList::kVectorOffset},
                                   {VaList::kRegisterArea, VaList::kRegisterArea},
                                   {VaList::kIntegerAreaSize, VaList::kRegisterAreaSize}};
constexpr ListLayout kAArch64Layout{AArch64VaList::kStackArea,
                                    {AArch64VaList::kIntegerOffset, AArch64VaList::kVectorOffset},
                                    {AArch64VaList::kIntegerTop, AArch64VaList::kVectorTop},
                                    {0, 0}};

class ArgumentReader {
 public:
  ArgumentReader(Builder& builder, Value list, const AbiType& type)
      : b_(builder),
        list_(list),
        type_(type),
        is_aarch64_(builder.module().arch == Arch::AArch64),
        alignment_(type.argument_alignment(builder.module().arch)),
        layout_(is_aarch64_ ? kAArch64Layout : kX86_64Layout) {}

  Value run() {
    const std::array<u32, 2> counts = type_.register_counts();
    if (counts[0] + counts[1] == 0) {
      const bool is_passed = type_.kind == AbiType::Kind::Memory || type_.parts[0] != Type::Void;
      return is_passed ? take_from_stack() : b_.add_slot(type_.size, type_.alignment);
    }
    if (is_aarch64_ && counts[0] == 2 && alignment_ == 16) {
      set_position(0, b_.binary(Op::And, b_.binary(Op::Add, position(0), number(15)), number(-16)));
    }
    const BlockId on_stack = b_.add_block();
    const BlockId done = b_.add_block();
    for (const u32 kind : {0, 1}) {
      if (counts[kind] == 0) continue;
      const BlockId fits = b_.add_block();
      const Value last = number(i64{layout_.limits[kind]} - counts[kind] * kSavedSizes[kind]);
      b_.branch(b_.compare(is_aarch64_ ? Cond::SLe : Cond::ULe, position(kind), last), fits, on_stack);
      b_.start_block(fits);
    }
    const BlockId in_registers = b_.block();
    const Value saved = take_from_registers();
    b_.jump(done);
    b_.start_block(on_stack);
    // The caller passed over the registers that were too few.
    if (is_aarch64_ && counts[0] + counts[1] > 1) set_position(kind_of(type_.parts[0]), number(0));
    const Value pushed = take_from_stack();
    b_.start_block(done);
    return b_.phi(kPointer, std::array{in_registers, on_stack}, std::array{saved, pushed});
  }

 private:
  Value number(i64 value) { return b_.integer(Type::I32, value); }
  Value position(u32 kind) { return b_.load(Type::I32, list_, layout_.position_fields[kind]); }
  void set_position(u32 kind, Value value) { b_.store(value, list_, layout_.position_fields[kind]); }

  Value take_from_stack() {
    Value address = b_.load(kPointer, list_, layout_.stack_field);
    if (const i64 alignment = alignment_; alignment > 8) {
      address = b_.binary(Op::And, b_.offset(address, alignment - 1), b_.integer(kPointer, -alignment));
    }
    b_.store(b_.offset(address, static_cast<i64>(align_up(type_.size, 8))), list_, layout_.stack_field);
    return address;
  }

  Value take_register(u32 kind) {
    const Value taken = position(kind);
    set_position(kind, b_.binary(Op::Add, taken, number(kSavedSizes[kind])));
    const Value area = b_.load(kPointer, list_, layout_.pointer_fields[kind]);
    return b_.offset(area, b_.resize(kPointer, taken, is_aarch64_));
  }

  Value take_from_registers() {
    const AbiType::Parts parts = type_.flat_parts();
    if (type_.size <= size_of(parts[0])) return take_register(kind_of(parts[0]));
    const SlotId copy = b_.add_slot(align_up(type_.size, 16), std::max(type_.alignment, 8u));
    for (u32 part = 0; part < parts.size(); ++part) {
      if (parts[part] == Type::Void) continue;
      b_.store(b_.load(parts[part], take_register(kind_of(parts[part]))), copy, type_.part_offset(part));
    }
    return copy;
  }

  Builder& b_;
  const Value list_;
  const AbiType& type_;
  const bool is_aarch64_;
  const u32 alignment_;
  const ListLayout& layout_;
};

}  // namespace

Value Builder::va_arg_address(Value list, const AbiType& type) {
  if (type.kind == AbiType::Kind::Memory && module_.arch == Arch::AArch64) {
    return load(kPointer, va_arg_address(list, AbiType::scalar(kPointer)));
  }
  return ArgumentReader(*this, list, type).run();
}

}  // namespace quern::ir
