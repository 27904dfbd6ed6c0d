// Code for integer arithmetic, comparisons, selects, stores and atomics.
#include "codegen/x86_64/optimizing/compiler.h"
#include "codegen/x86_64/scalar_instructions.h"

namespace quern::codegen::x86_64::optimizing {

using enum Mnemonic;

namespace {

// From Op::Add to Op::RotR.
Mnemonic mnemonic_of(Op op) {
  constexpr Mnemonic kMnemonics[] = {Add, Sub, Imul, And, Or, Xor, Shl, Shr, Sar, Rol, Ror};
  return kMnemonics[static_cast<u8>(op) - static_cast<u8>(Op::Add)];
}

}  // namespace

// The result is a, changed by b.
void Compiler::emit_two_address(InstId id, Mnemonic mnemonic, Size size, Place a, Place b, bool commutes,
                                std::optional<u8> immediate) {
  const Type type = (*function_)[id].type;
  Reg result = result_register(id);
  if (commutes && a.reg != result && (b.reads(result) || (a.is_constant() && !b.is_constant() && mnemonic != Imul)))
    std::swap(a, b);
  if (a.reg != result && b.reads(result)) result = temporary(type);
  load(result, a, type);
  if (immediate) {
    code_.emit(mnemonic, size, result, Reg(in_register(b, type)), Imm{*immediate});
  } else {
    apply(mnemonic, size, result, b, type);
  }
  define(id, result);
}

// The forms that need no copy of their operand.
bool Compiler::emit_as_three_address(InstId id, const Inst& inst, const Place& a, const Place& b) {
  const Size size = register_size(inst.type);
  const std::optional<i64> number = immediate(b, inst.type);
  if (inst.op == Op::And && b.is_constant() && b.constant.is_constant()) {
    const u64 mask = zero_extend(inst.type, function_->integer_value(b.constant));
    for (const Type kept : {Type::I8, Type::I16, Type::I32}) {
      if (mask != zero_extend(kept, -1)) continue;
      emit_extension(id, Movzx, inst.type, kept, a);
      return true;
    }
  }
  if (inst.op == Op::Mul && number) {
    const Reg source = in_register(a, inst.type);
    const Reg result = result_register(id);
    if (*number == 3 || *number == 5 || *number == 9) {
      code_.emit(Lea, size, result, memory_at(source, source, *number - 1));
    } else {
      code_.emit(Imul, size, result, source, Imm{*number});
    }
    define(id, result);
    return true;
  }
  const Place result = result_place(id);
  if (inst.op != Op::Add || !a.is_register() || !result.is_register() || result == a || result == b ||
      !(number || b.is_register()))
    return false;
  code_.emit(Lea, size, result.reg, number ? memory_at(a.reg, *number) : memory_at(a.reg, b.reg, 1));
  define(id, result);
  return true;
}

bool Compiler::is_product_in_rax(const Inst& inst) const {
  if (!left_product_ || inst.op != Op::Mul || !allocator_.caches_starting_at(position_).empty()) return false;
  const Inst& high = (*function_)[left_product_];
  return high.args[0] == inst.args[0] && high.args[1] == inst.args[1];
}

void Compiler::emit_arithmetic(InstId id, const Inst& inst, const Node& node) {
  if (is_product_in_rax(inst)) return define(id, Reg::Rax);
  if (node.form == kLea) {
    const Memory sum = address(node.address);
    temporaries_ = 0;
    const Reg result = result_register(id);
    code_.emit(Lea, register_size(inst.type), result, sum);
    return define(id, result);
  }
  if (node.form == kWithCarry) {
    emit_test(
        {.op = Op::ICmp, .type = node.type, .cond = ir::Cond::ULt, .operands = {node.operands[2], node.operands[3]}});
  }
  const Place a = operand(node, 0);
  const Place b = operand(node, 1);
  if (node.form == kWithCarry)
    return emit_two_address(id, inst.op == Op::Add ? Adc : Sbb, register_size(inst.type), a, b, inst.op == Op::Add);
  if (emit_as_three_address(id, inst, a, b)) return;
  const Place result = result_place(id);
  const bool keeps_home_whole = inst.type == Type::I64 || !node.is_zero_extended;
  if (result.is_memory() && result == a && node.memory == Node::kNoMemory && inst.op != Op::Mul && keeps_home_whole) {
    apply(mnemonic_of(inst.op), result.memory, b, inst.type);
    return define(id, result);
  }
  emit_two_address(id, mnemonic_of(inst.op), register_size(inst.type), a, b, has_trait(inst.op, ir::kCommutative));
  if (inst.op != Op::Mul && inst.type >= Type::I32) sets_zero_flag_ = id;
}

void Compiler::emit_shift(InstId id, const Inst& inst, const Node& node) {
  const Size size = inst.op == Op::Shl ? register_size(inst.type) : exact_size(inst.type);
  const Place a = operand(node, 0);
  const Place count = operand(node, 1);
  Reg result = result_register(id);
  if (node.operands[1].is_constant()) {
    const i64 number = function_->integer_value(node.operands[1]) & (inst.type == Type::I64 ? 63 : 31);
    if (inst.op == Op::Shl && a.is_register() && a.reg != result && number == 1) {
      code_.emit(Lea, size, result, memory_at(a.reg, a.reg, 1));
    } else {
      load(result, a, inst.type);
      code_.emit(mnemonic_of(inst.op), size, result, Imm{number});
    }
    return define(id, result);
  }
  if (result == Reg::Rcx || (count.reg == result && a.reg != result)) result = temporary();
  load(result, a, inst.type);
  load(Reg::Rcx, count, Type::I32);
  code_.emit(mnemonic_of(inst.op), size, result, Reg::Rcx);
  define(id, result);
}

// The instructions that work on rdx:rax.
void Compiler::emit_wide_arithmetic(InstId id, const Inst& inst, const Node& node) {
  const Op op = inst.op;
  Place right = operand(node, 1);
  if (right.is_constant() || right.reads(Reg::Rax) || right.reads(Reg::Rdx)) {
    load(kScratch, right, node.type);
    right = kScratch;
  }
  load(Reg::Rax, operand(node, 0), node.type);
  target_.wide_arithmetic(op, node.type, right.is_register() ? Operand(Reg(right.reg)) : Operand(Mem(right.memory)));
  if (op == Op::UMulOverflow) return emit_truth(id, {Condition::O});
  define(id, op <= Op::UDiv ? Reg::Rax : Reg::Rdx);
  if (op == Op::UMulHigh && node.type == Type::I64 && !result_place(id).reads(Reg::Rax)) leaves_product_ = id;
}

void Compiler::emit_unary(InstId id, const Inst& inst, const Node& node) {
  const Reg result = result_register(id);
  const Size size = register_size(inst.type);
  load(result, operand(node, 0), inst.type);
  if (inst.op == Op::Neg || inst.op == Op::Not || inst.op == Op::ByteSwap) {
    code_.emit(inst.op == Op::Neg ? Neg : inst.op == Op::Not ? Not : Bswap, size, result);
    return define(id, result);
  }
  const Mnemonic mnemonic = bit_count_mnemonic(inst.op, function_->target_features);
  code_.emit(mnemonic, size, result, result);
  if (mnemonic == Bsr) code_.emit(Xor, Size::B32, result, Imm{bits_of(inst.type) - 1});
  define(id, result);
}

void Compiler::emit_extension(InstId id, Mnemonic mnemonic, Type to, Type from, Place source) {
  if (source.is_constant()) source = in_register(source, from);
  temporaries_ = 0;
  const Reg result = result_register(id);
  const Size size = mnemonic == Movsx ? register_size(to) : Size::B32;
  if (mnemonic == Movzx && from == Type::I32) {
    apply(Mov, size, result, source, from);
  } else if (source.is_memory()) {
    code_.extend(mnemonic, size, exact_size(from), result, source.memory);
  } else {
    code_.extend(mnemonic, size, exact_size(from), result, source.reg);
  }
  define(id, result);
}

// Afterwards the flags must be kept, and no temporary is taken.
FloatCondition Compiler::emit_test(const Node& node) {
  const ScopedValue none_taken(temporaries_, 0);
  const auto finish = [&](FloatCondition condition) {
    keeps_flags_ = true;
    return condition;
  };
  if (node.op == Op::FCmp) return finish(emit_float_test(node));
  Type type = node.type;
  Place a = operand(node, 0);
  Place b = operand(node, 1);
  if (node.op != Op::ICmp && node.op != Op::And) {
    const Reg left = temporary();
    load(left, a, type);
    code_.emit(overflow_mnemonic(node.op), exact_size(type), left, in_register(b, type));
    return finish({overflow_condition(node.op)});
  }
  const FloatCondition condition{integer_condition(node.cond)};
  const std::optional<i64> number = immediate(b, type);
  if (node.op == Op::And && number) {
    // Only the byte that has the bits need be looked at.
    const u64 mask = zero_extend(type, *number);
    const u32 byte = a.is_memory() && mask != 0 ? std::countr_zero(mask) / 8 : 0;
    if (mask >> (byte * 8) <= 0xff) {
      if (a.is_memory()) a.memory.displacement += static_cast<i32>(byte);
      b = function_->integer(type = Type::I8, static_cast<i64>(mask >> (byte * 8)));
    }
  } else if (number == 0 && !a.is_constant() && node.cond <= ir::Cond::Ne && had_zero_flag_ &&
             node.operands[0] == Value(had_zero_flag_) && (*function_)[had_zero_flag_].type == type) {
    return finish(condition);
  }
  const Mnemonic mnemonic = node.op == Op::And ? Test : Cmp;
  if (a.is_memory()) {
    apply(mnemonic, a.memory, b, type);
  } else if (const Reg left = in_register(a, type); number == 0 && mnemonic == Cmp) {
    code_.emit(Test, exact_size(type), left, left);
  } else if (mnemonic == Test && b.is_memory()) {
    code_.emit(Test, exact_size(type), b.memory, left);
  } else {
    apply(mnemonic, exact_size(type), left, b, type);
  }
  return finish(condition);
}

void Compiler::emit_truth(InstId id, FloatCondition condition) {
  const Reg result = result_register(id);
  target_.set_if(condition, result, condition.parity == FloatCondition::Parity::Ignored ? Register() : temporary());
  define(id, result);
}

void Compiler::emit_select(InstId id, const Inst& inst, const Node& node) {
  const Type type = inst.type;
  if (node.form == kExtremum) {
    const Mnemonic mnemonic = node.cond == ir::Cond::FLt ? (type == Type::F32 ? Minss : Minsd)
                              : type == Type::F32        ? Maxss
                                                         : Maxsd;
    return emit_two_address(id, mnemonic, Size::None, operand(node, 0), operand(node, 1), false);
  }
  const FloatCondition condition = emit_test(node);
  Place chosen = operand(node, 2);
  Place otherwise = operand(node, 3);
  const Place result = type == Type::F80 ? result_place(id) : result_register(id);
  const bool is_inverted = chosen == result || (chosen.is_constant() && otherwise != result);
  if (is_inverted) std::swap(chosen, otherwise);
  move({result, otherwise, type});
  if (is_word(type) && condition.parity == FloatCondition::Parity::Ignored) {
    const Mnemonic mnemonic = cmovcc(is_inverted ? negate(condition.condition) : condition.condition);
    apply(mnemonic, register_size(type), result.reg, chosen.is_constant() ? in_register(chosen, type) : chosen, type);
  } else {
    const Label done = code_.new_label();
    target_.jump_if(condition, is_inverted, done);
    move({result, chosen, type});
    code_.bind(done);
  }
  define(id, result);
}

void Compiler::emit_store(const Node& node) {
  const Memory to = address(node.address);
  if (node.form == kUpdate) return apply(mnemonic_of(node.op), to, operand(node, 1), node.type);
  store(to, operand(node, 1), node.type);
}

void Compiler::emit_atomic(InstId id, const Inst& inst, const Node& node) {
  const Memory at = address(node.address);
  const Type type = function_->type_of(inst.args[1]);
  if (inst.op == Op::AtomicStore && inst.order() != ir::MemoryOrder::Sequential)
    return store(at, operand(node, 1), type);
  const bool swaps_if_equal = inst.op == Op::AtomicCas;
  const Register value = swaps_if_equal ? in_register(operand(node, 2), type) : temporary();
  load(swaps_if_equal ? Register(Reg::Rax) : value, operand(node, 1), type);
  const bool adds = inst.op == Op::AtomicRmw && static_cast<ir::AtomicOp>(inst.imm) == ir::AtomicOp::Add;
  if (adds || swaps_if_equal) code_.prefix(Prefix::Lock);
  code_.emit(swaps_if_equal ? Cmpxchg : adds ? Xadd : Xchg, exact_size(type), at, value);
  define(id, swaps_if_equal ? Register(Reg::Rax) : value);
}

}  // namespace quern::codegen::x86_64::optimizing
