// The operations of ast/builtins.def, and the few library functions that are not worth a call.
#include "ast/builtins.h"

#include "lower/function_lowering.h"

namespace quern::lower {
namespace {

// glibc's jmp_buf.
constexpr u64 kJumpBufferSize = 200;

constexpr std::string_view kMemoryClobber[] = {"memory"};
constexpr ir::InlineAsm kPause{.text = "pause", .clobbers = kMemoryClobber, .is_volatile = true};

i32 immediate(const BuiltinExpr& expr, u32 index) { return static_cast<i32>(expr.args[index]->as<IntegerExpr>().low); }

// The value of an integer literal, however it has been converted since.
std::optional<u64> literal(const Expr* expr) {
  if (is_conversion(*expr, Conversion::Arithmetic)) {
    expr = expr->as<ConvertExpr>().operand;
  }
  return expr->kind == ExprKind::Integer ? std::optional(expr->as<IntegerExpr>().low) : std::nullopt;
}

}  // namespace

RValue FunctionLowering::builtin(const BuiltinExpr& expr) {
  const auto operand = [&](u32 index) { return scalar(*expr.args[index]); };
  const IrType type = scalar_type(expr.type);
  switch (expr.builtin) {
  case Builtin::VaStart: b_.emit(Op::VaStart, IrType::Void, operand(0)); return {};
  case Builtin::VaArg: return next_argument(operand(0), expr.type.unqualified());
  case Builtin::VaCopy: {
    const Value to = operand(0);
    b_.copy_memory(to, operand(1), va_list_size(b_.module().arch), kPointerSize);
    return {};
  }
  case Builtin::VaArgPack:
    unit_.refuse(expr.loc, "'__builtin_va_arg_pack' anywhere but at the end of a call's arguments");
    return zero_value(expr.type);
  case Builtin::VaArgPackLen: return b_.emit(Op::VarargCount, type);
  case Builtin::Expect: {
    const Value result = operand(0);
    discard(*expr.args[1]);
    return result;
  }
  case Builtin::CoroFrameSize: return coroutine_frame_size();
  case Builtin::CoroSuspend: suspend(expr); return {};
  case Builtin::Unreachable: stop(); return {};
  case Builtin::Trap:
    b_.trap();
    reachable_ = false;
    return {};
  case Builtin::DebugTrap: b_.emit(Op::DebugTrap, IrType::Void); return {};
  case Builtin::Pause: b_.inline_asm(&kPause, {}); return {};
  case Builtin::Alloca: ++alloca_count_; return b_.allocate(operand(0), immediate(expr, 1));
  case Builtin::FrameAddress: return b_.emit(Op::FrameAddress, type, {}, {}, {}, immediate(expr, 0));
  case Builtin::ReturnAddress: return b_.emit(Op::ReturnAddress, type, {}, {}, {}, immediate(expr, 0));
  case Builtin::Prefetch:
    b_.emit(Op::Prefetch, IrType::Void, operand(0), {}, {}, immediate(expr, 1) * 4 + immediate(expr, 2));
    return {};
  case Builtin::SetJump: {
    // Five words cannot hold the registers, so the first points to a whole jmp_buf in this frame.
    const Value buffer = temporary(kJumpBufferSize, kPointerSize).base;
    b_.store(buffer, operand(0));
    return call_library("_setjmp", type, {buffer}, ir::kNoUnwind | ir::kReturnsTwice);
  }
  case Builtin::LongJump:
    call_library("_longjmp", IrType::Void, {b_.load(kPointer, operand(0)), int32(1)}, ir::kNoUnwind | ir::kNoReturn);
    return {};
  case Builtin::ConstantP:
    if (!is_optimizing_ || shape_of(expr.args[0]->type) != Shape::Scalar) return b_.zero(type);
    return ask_optimizer(expr, Op::IsConstant, 0, 0, b_.zero(type));
  case Builtin::ObjectSize: {
    const Value unknown = word(immediate(expr, 1) < 2 ? -1 : 0);
    const u8 flags = immediate(expr, 2) ? ir::kExact : 0;
    return is_optimizing_ ? ask_optimizer(expr, Op::ObjectSize, immediate(expr, 1), flags, unknown) : unknown;
  }
  case Builtin::IsConstantEvaluated: return b_.zero(type);
  case Builtin::ByteSwap: return b_.unary(Op::ByteSwap, operand(0));
  case Builtin::Clz:
  case Builtin::Ctz:
  case Builtin::Popcount:
  case Builtin::Parity:
  case Builtin::Ffs:
  case Builtin::Clrsb: return b_.resize(type, count_bits(expr.builtin, operand(0)), false);
  case Builtin::AddOverflow: return overflow_builtin(expr, Operator::Add);
  case Builtin::SubOverflow: return overflow_builtin(expr, Operator::Sub);
  case Builtin::MulOverflow: return overflow_builtin(expr, Operator::Mul);
  case Builtin::FloatAbs: return b_.unary(Op::FAbs, operand(0));
  case Builtin::SignBit: return sign_bit(operand(0));
  case Builtin::CopySign: {
    const Value magnitude = operand(0);
    return copy_sign(magnitude, operand(1));
  }
  case Builtin::Shuffle: return shuffle_builtin(expr);
  default: return atomic_builtin(expr);
  }
}

// The operand is not evaluated. Once the optimizer has answered, its code is dead; but a function may run without being
// optimized, so code that could fault goes behind a test that only the optimizer makes true.
Value FunctionLowering::ask_optimizer(const BuiltinExpr& expr, Op question, i32 imm, u8 flags, Value unknown) {
  const auto ask = [&] {
    return b_.emit(question, scalar_type(expr.type), scalar(*expr.args[0]), {}, {}, imm, 0, flags);
  };
  const Expr* core = expr.args[0];
  while (core->kind == ExprKind::Convert) core = core->as<ConvertExpr>().operand;
  if (core->kind == ExprKind::Variable && core->as<VariableExpr>().variable->is_automatic()) return ask();
  const Conditionally conditionally(*this);
  Merge merge;
  BlockId optimized, otherwise;
  branch(b_.emit(Op::IsConstant, IrType::I32, int32(0)), optimized, otherwise);
  enter(optimized);
  if (reachable_) arrive(merge, ask());
  enter(otherwise);
  arrive(merge, unknown);
  return join(merge, expr.type).first;
}

RValue FunctionLowering::next_argument(Value list, QualType type) {
  Value address = b_.va_arg_address(list, types_.parameter_abi(type));
  if (is_passed_by_address(type)) address = b_.load(kPointer, address);
  Place place(address, std::min<u32>(align_of(type), kPointerSize));
  place.flags = Place::kAliasesAll;
  return load(place, type);
}

Value FunctionLowering::overflow_builtin(const BuiltinExpr& expr, Operator op) {
  const QualType result_type = expr.type_operand.unqualified();
  const QualType left_type = expr.args[0]->type, right_type = expr.args[1]->type;
  const Value left = scalar(*expr.args[0]), right = scalar(*expr.args[1]);
  const Value destination = expr.args.size() > 2 ? scalar(*expr.args[2]) : Value();
  const IrType type = scalar_type(result_type);
  if (destination) {
    const Value first = convert_real(left, left_type, result_type);
    const Value wrapped = real_arithmetic(op, *size_type_.type(), first, convert_real(right, right_type, result_type));
    store(wrapped, pointee_place(destination, result_type), result_type);
  }
  const auto is_like_result = [&](QualType given) {
    return scalar_type(given) == type && given->is_signed == result_type->is_signed;
  };
  if (is_like_result(left_type) && is_like_result(right_type)) {
    const Op first = op == Operator::Add ? Op::SAddOverflow : op == Operator::Sub ? Op::SSubOverflow : Op::SMulOverflow;
    return b_.emit(static_cast<Op>(static_cast<u8>(first) + !result_type->is_signed), IrType::I8, left, right);
  }
  const RValue left_parts = sign_and_magnitude(left, left_type), right_parts = sign_and_magnitude(right, right_type);
  return b_.resize(IrType::I8, exceeds(op, left_parts, right_parts, result_type), false);
}

RValue FunctionLowering::shuffle_builtin(const BuiltinExpr& expr) {
  const RValue first = value(*expr.args[0]);
  const RValue second = expr.args.size() > 2 ? value(*expr.args[1]) : first;
  const Expr& mask = *expr.args.back();
  SmallVector<Value, 16> picks;
  if (mask.kind == ExprKind::InitList) {
    list_lanes(mask.as<InitListExpr>(), picks);
  } else {
    const RValue vector = value(mask);
    for (u32 index = 0; index < lane_count(mask.type); ++index) picks.push_back(lane(vector, mask.type, index));
  }
  for (Value& pick : picks) pick = b_.resize(IrType::I32, pick, false);
  return vector_shuffle(expr.type, first, second, expr.args[0]->type, picks);
}

// No value, and nothing evaluated, if the call has to be made.
Value FunctionLowering::expand_library_call(const Function& function, const CallExpr& call) {
  constexpr u64 kLargestExpansion = 64;
  const FunctionType& type = function.signature();
  if (!type.flags.has_prototype || call.args.size() != type.params.size()) return {};
  switch (function.builtin) {
  case Builtin::Memcpy:
  case Builtin::Memset: {
    const std::optional<u64> size = literal(call.args[2]);
    if (!size || *size > kLargestExpansion) return {};
    const Value to = scalar(*call.args[0]), from = scalar(*call.args[1]);
    if (*size == 0) return to;
    if (function.builtin == Builtin::Memcpy) {
      b_.copy_memory(to, from, *size, 1);
    } else {
      b_.emit(Op::MemSet, IrType::Void, to, b_.resize(IrType::I8, from, false), word(*size));
    }
    return to;
  }
  case Builtin::Abs:
  case Builtin::Labs:
  case Builtin::Llabs:
  case Builtin::Imaxabs: {
    const Value operand = scalar(*call.args[0]);
    const Value is_negative = b_.compare(Cond::SLt, operand, b_.zero(b_.type_of(operand)));
    return b_.select(is_negative, b_.unary(Op::Neg, operand, signed_flags_), operand);
  }
  default: return {};
  }
}

}  // namespace quern::lower
