// Objects of _Atomic type, and the atomic builtins. An object whose size the processor has no instruction for goes
// through libatomic.
#include "ast/builtins.h"
#include "lower/function_lowering.h"

namespace quern::lower {
namespace {

constexpr u8 kSequential = static_cast<u8>(ir::MemoryOrder::Sequential);

// The integer type that an atomic object is accessed as, or Void.
IrType bits_type(QualType type) {
  constexpr u64 kWidest = 16;
  return std::has_single_bit(type->size) && type->size <= kWidest ? ir::integer_type(type->size) : IrType::Void;
}

std::optional<ir::AtomicOp> atomic_operation(Operator op) {
  switch (op) {
  case Operator::Add: return ir::AtomicOp::Add;
  case Operator::Sub: return ir::AtomicOp::Sub;
  case Operator::BitAnd: return ir::AtomicOp::And;
  case Operator::BitOr: return ir::AtomicOp::Or;
  case Operator::BitXor: return ir::AtomicOp::Xor;
  case Operator::BitNot: return ir::AtomicOp::Nand;
  default: return std::nullopt;
  }
}

}  // namespace

// What stands for the value in an atomic operation: an integer, or for libatomic the address of a copy.
Value TypedBuilder::to_bits(RValue value, QualType type) {
  if (bits_type(type) == IrType::Void) return in_memory(value, type).base;
  return bit_cast(value, type, unit_.type_table().integer_of_size(type->size, false)).first;
}

RValue TypedBuilder::from_bits(Value bits, QualType type) {
  if (bits_type(type) != IrType::Void) {
    return bit_cast(bits, unit_.type_table().integer_of_size(type->size, false), type);
  }
  Place place(bits, align_of(type));
  place.flags = Place::kAliasesAll;
  return load(place, type);
}

Value TypedBuilder::atomic_load_bits(Value address, QualType type) {
  const IrType bits = bits_type(type);
  if (bits != IrType::Void) return b_.emit(Op::AtomicLoad, bits, address, {}, {}, 0, kSequential);
  const Value result = temporary(type).base;
  call_library("__atomic_load", IrType::Void, {word(type->size), address, result, int32(kSequential)});
  return result;
}

void TypedBuilder::atomic_store(RValue value, Value address, QualType type) {
  const Value bits = to_bits(value, type);
  if (bits_type(type) != IrType::Void) {
    b_.emit(Op::AtomicStore, IrType::Void, address, bits, {}, 0, kSequential);
  } else {
    call_library("__atomic_store", IrType::Void, {word(type->size), address, bits, int32(kSequential)});
  }
}

Value TypedBuilder::atomic_modify(Operator op, Value address, Value operand, u8 order, bool yields_old) {
  const i32 operation = static_cast<i32>(*atomic_operation(op));
  const Value old = b_.emit(Op::AtomicRmw, b_.type_of(operand), address, operand, {}, operation, order);
  if (yields_old) return old;
  if (op == Operator::BitNot) return b_.unary(Op::Not, b_.binary(Op::And, old, operand));
  return real_arithmetic(op, *size_type_.type(), old, operand);
}

RValue FunctionLowering::atomic_update(const UpdateExpr& expr, Place place, RValue right) {
  const QualType type = expr.left->type.unqualified();
  const Value object = address(place);
  if (type->is_pointer()) {
    const Value bytes = pointer_offset(Operator::Add, word(0), type, right.first, expr.right->type);
    return atomic_modify(expr.op, object, bytes, kSequential, expr.yields_old_value);
  }
  if (type->is_integer() && !type->is_bool() && expr.operation_type->is_integer() && atomic_operation(expr.op)) {
    const Value operand = convert_real(right.first, expr.right->type, type);
    return atomic_modify(expr.op, object, operand, kSequential, expr.yields_old_value);
  }

  const IrType bits = bits_type(type);
  const Value first = atomic_load_bits(object, type);
  const Value expected = bits == IrType::Void ? first : spill(first);
  BlockId retry = enter_new_block(), done;
  const Value old_bits = bits == IrType::Void ? expected : b_.load(bits, expected);
  const RValue old = from_bits(old_bits, type);
  const RValue result = updated(expr, old, right);
  const Value new_bits = to_bits(result, type);
  Value succeeded;
  if (bits == IrType::Void) {
    const Value order = int32(kSequential);
    succeeded = call_library("__atomic_compare_exchange", IrType::I8,
                             {word(type->size), object, expected, new_bits, order, order});
  } else {
    const Value found = b_.emit(Op::AtomicCas, bits, object, old_bits, new_bits, 0, kSequential);
    b_.store(found, expected);
    succeeded = b_.compare(Cond::Eq, found, old_bits);
  }
  branch(succeeded, done, retry);
  enter(done);
  return expr.yields_old_value ? old : result;
}

RValue FunctionLowering::atomic_builtin(const BuiltinExpr& expr) {
  const u8 order = expr.args.back()->as<IntegerExpr>().low;
  Value operands[3];
  for (u32 index = 0; index + 1 < expr.args.size(); ++index) operands[index] = scalar(*expr.args[index]);
  const auto emit = [&](Op op, bool has_result, i32 imm = 0) -> RValue {
    const IrType type = has_result ? scalar_type(expr.type_operand) : IrType::Void;
    const Value result = b_.emit(op, type, operands[0], operands[1], operands[2], imm, order);
    return has_result ? result : Value();
  };
  switch (expr.builtin) {
  case Builtin::AtomicLoad: return emit(Op::AtomicLoad, true);
  case Builtin::AtomicStore: return emit(Op::AtomicStore, false);
  case Builtin::AtomicExchange: return emit(Op::AtomicRmw, true, static_cast<i32>(ir::AtomicOp::Exchange));
  case Builtin::AtomicCompareSwap: return emit(Op::AtomicCas, true);
  case Builtin::ThreadFence: return emit(Op::Fence, false);
  case Builtin::SignalFence: return emit(Op::Fence, false, 1);
  default:
    return atomic_modify(expr.op, operands[0], operands[1], order, expr.builtin == Builtin::AtomicFetchThenUpdate);
  }
}

}  // namespace quern::lower
