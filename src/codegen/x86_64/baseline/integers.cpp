// The baseline compiler's integer arithmetic and comparisons.
#include "codegen/x86_64/baseline/compiler.h"
#include "codegen/x86_64/scalar_instructions.h"
#include "ir/fold.h"

namespace quern::codegen::x86_64::baseline {

using enum Mnemonic;

void Compiler::emit_arithmetic(InstId id, const Inst& inst, Mnemonic mnemonic) {
  Value a = inst.args[0];
  Value b = inst.args[1];
  if (has_trait(inst.op, ir::kCommutative)) {
    const bool b_is_temporary = b.is_inst() && values_[b.index()].place == Place::Temporary;
    const bool a_is_temporary = a.is_inst() && values_[a.index()].place == Place::Temporary;
    const bool updates_a =
        a.is_inst() && values_[a.index()].place == Place::Borrowed && values_[a.index()].reg == variable_target(id);
    if (a.is_constant() || (b_is_temporary && !a_is_temporary && !updates_a)) std::swap(a, b);
  }
  Source right = use(b);
  if (inst.type < Type::I32 && right.is_memory()) right = {Source::Kind::Register, to_register(inst.type, right)};
  const Reg result = result_from(id, inst.type, a);
  emit_with(mnemonic, register_size(inst.type), result, right);
  define(id, result);
}

// Bits that only decide a branch are tested where they are.
void Compiler::emit_and(InstId id, const Inst& inst) {
  const Inst* user = next_user(id, inst);
  if (!user || user->op != Op::Branch || !inst.args[1].is_small()) return emit_arithmetic(id, inst, And);
  const Imm mask{inst.args[1].small_value()};
  const Size size = exact_size(inst.type);
  if (const Source source = use(inst.args[0]); source.is_memory()) {
    code_.emit(Test, size, source.memory, mask);
  } else {
    code_.emit(Test, size, to_register(inst.type, source), mask);
  }
  define_condition(id, inst, {Condition::Ne});
}

void Compiler::emit_multiply(InstId id, const Inst& inst) {
  const bool swaps = inst.args[0].is_constant();
  const Value a = inst.args[swaps];
  const Value b = inst.args[!swaps];
  if (!b.is_constant() || !fits_i32(function_->integer_value(b))) return emit_arithmetic(id, inst, Imul);
  const i64 factor = function_->integer_value(b);
  if (!swaps && defer_scaled(id, inst, factor)) return;
  if (factor > 0 && std::has_single_bit(static_cast<u64>(factor))) {
    const Reg result = result_from(id, inst.type, a);
    code_.emit(Shl, register_size(inst.type), result, Imm{std::countr_zero(static_cast<u64>(factor))});
    return define(id, result);
  }
  const Reg left = use_register(a);
  const Reg result = result_register(id);
  code_.emit(Imul, register_size(inst.type), result, left, Imm{factor});
  define(id, result);
}

void Compiler::emit_shift(InstId id, const Inst& inst, Mnemonic mnemonic) {
  const auto [a, b, unused] = inst.args;
  const Size size = inst.op == Op::Shl ? register_size(inst.type) : exact_size(inst.type);
  if (b.is_constant()) {
    const i64 count = function_->integer_value(b) & (inst.type == Type::I64 ? 63 : 31);
    if (inst.op == Op::Shl && count <= 3 && defer_scaled(id, inst, i64{1} << count)) return;
    const Reg result = result_from(id, inst.type, a);
    code_.emit(mnemonic, size, result, Imm{count});
    return define(id, result);
  }
  claim(bit(Reg::Rcx));
  use_into(Reg::Rcx, b);
  const Reg result = result_from(id, inst.type, a);
  code_.emit(mnemonic, size, result, Reg::Rcx);
  define(id, result);
}

// The instructions that work on rdx:rax.
void Compiler::emit_wide_arithmetic(InstId id, const Inst& inst) {
  const Op op = inst.op;
  const Type type = type_of(inst.args[0]);
  claim(reg_set(Reg::Rax, Reg::Rdx));
  const Reg right = use_register(inst.args[1]);
  use_into(Reg::Rax, inst.args[0]);
  target_.wide_arithmetic(op, type, right);
  if (op == Op::UMulOverflow) return define_condition(id, inst, {Condition::O});
  define(id, op == Op::SDiv || op == Op::UDiv ? Reg::Rax : Reg::Rdx);
}

void Compiler::emit_unary(InstId id, const Inst& inst, Mnemonic mnemonic) {
  const Reg result = result_from(id, inst.type, inst.args[0]);
  code_.emit(mnemonic, register_size(inst.type), result);
  define(id, result);
}

void Compiler::emit_bit_count(InstId id, const Inst& inst) {
  const Mnemonic mnemonic = bit_count_mnemonic(inst.op, function_->target_features);
  const Reg operand = use_register(inst.args[0]);
  const Reg result = result_register(id);
  code_.emit(mnemonic, exact_size(inst.type), result, operand);
  if (mnemonic == Bsr) code_.emit(Xor, Size::B32, result, Imm{bits_of(inst.type) - 1});
  define(id, result);
}

void Compiler::emit_overflow(InstId id, const Inst& inst) {
  const Op op = inst.op;
  const Reg right = use_register(inst.args[1]);
  const Reg left = use_writable(inst.args[0]);
  code_.emit(overflow_mnemonic(op), exact_size(type_of(inst.args[0])), left, right);
  define_condition(id, inst, {overflow_condition(op)});
}

void Compiler::emit_compare(InstId id, const Inst& inst) {
  const bool swaps = inst.args[0].is_constant();
  const Type type = type_of(inst.args[0]);
  const Size size = exact_size(type);
  const Source right = use(inst.args[!swaps]);
  const Source left = use(inst.args[swaps]);
  if (left.is_memory() && right.is_immediate()) {
    code_.emit(Cmp, size, left.memory, Imm{right.immediate()});
  } else if (left.is_memory() && right.is_register()) {
    code_.emit(Cmp, size, left.memory, right.reg);
  } else if (const Reg reg = to_register(type, left); right.is_immediate() && right.immediate() == 0) {
    code_.emit(Test, size, reg, reg);
  } else {
    emit_with(Cmp, size, reg, right);
  }
  define_condition(id, inst, {integer_condition(swaps ? swapped(inst.cond()) : inst.cond())});
}

void Compiler::define_condition(InstId id, const Inst& inst, FloatCondition condition) {
  if (is_next_condition(id, inst)) {
    pending_condition_ = condition;
    return defer(id, PendingKind::Flags);
  }
  const Reg result = result_register(id);
  target_.set_if(condition, result, kScratch);
  define(id, result);
}

// Rewrites the only user of an extension from the type `from` to work on the narrow value, if it can.
bool Compiler::narrow_user(InstId id, const Inst& inst, Type from) {
  if (!next_user(id, inst) || !inst.args[0].is_inst()) return false;
  Inst& user = (*function_)[inst.next];
  if (user.op == Op::ICmp && user.args[1].is_small()) {
    const i32 number = user.args[1].small_value();
    const i64 narrowed = sign_extend(from, number);
    if (number != (inst.op == Op::SExt ? narrowed : static_cast<i64>(zero_extend(from, number)))) return false;
    user.args[1] = Value::small(from, static_cast<i32>(narrowed));
    if (inst.op == Op::ZExt) user.detail = static_cast<u8>(without_sign(user.cond()));
  } else if (user.op == Op::SExt || user.op == inst.op) {
    user.op = inst.op;
  } else if (user.op != Op::Branch) {
    return false;
  }
  user.args[0] = inst.args[0];
  locked_for_next_ = locked_;
  return true;
}

void Compiler::emit_extension(InstId id, const Inst& inst) {
  const Type from = type_of(inst.args[0]);
  if (narrow_user(id, inst, from)) return;
  Source source = use(inst.args[0]);
  if (source.is_immediate()) source = {Source::Kind::Register, to_register(from, source)};
  const Reg result = result_register(id);
  const Mnemonic mnemonic = inst.op == Op::SExt ? Movsx : Movzx;
  const Size size = inst.op == Op::SExt ? register_size(inst.type) : Size::B32;
  if (inst.op == Op::ZExt && from == Type::I32) {
    emit_with(Mov, size, result, source);
  } else if (source.is_memory()) {
    code_.extend(mnemonic, size, exact_size(from), result, source.memory);
  } else {
    code_.extend(mnemonic, size, exact_size(from), result, source.reg);
  }
  define(id, result);
}

}  // namespace quern::codegen::x86_64::baseline
