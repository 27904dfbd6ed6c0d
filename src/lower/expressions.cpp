// The values of prvalues, and assignment.
#include "lower/function_lowering.h"

namespace quern::lower {
namespace {

// The binary operations whose operands are both evaluated as values, from left to right.
bool is_strict_binary(const Expr& expr) {
  return expr.kind == ExprKind::Arithmetic || expr.kind == ExprKind::Compare || expr.kind == ExprKind::PointerOffset;
}

// Nothing ever stores to a `register char* sp asm("rsp")`: programs just read it.
bool is_stack_pointer(const Variable& variable) {
  std::string_view name = variable.attr_values->asm_label;
  name.remove_prefix(name.starts_with('%'));
  return (name == "rsp" || name == "esp" || name == "sp") && ir::is_word(scalar_type(variable.type));
}

}  // namespace

RValue FunctionLowering::value(const Expr& expr) {
  check_nesting();
  switch (expr.kind) {
  case ExprKind::Integer: return constant(scalar_type(expr.type), expr.as<IntegerExpr>().value());
  case ExprKind::Floating: return real(scalar_type(expr.type), expr.as<FloatingExpr>().value);
  case ExprKind::Convert: {
    const auto& convert = expr.as<ConvertExpr>();
    return convert.conversion == Conversion::Load ? read(*convert.operand) : conversion(convert);
  }
  case ExprKind::Arithmetic:
  case ExprKind::Compare:
  case ExprKind::PointerOffset:
  case ExprKind::PointerDiff:
  case ExprKind::MakeComplex: return binary_chain(expr.as<BinaryExpr>());
  case ExprKind::AddressOf: return address(*expr.as<UnaryExpr>().operand);
  case ExprKind::Unary: return unary(expr.as<UnaryExpr>());
  case ExprKind::Logical: return logical(expr.as<BinaryExpr>());
  case ExprKind::Comma: return value(skip_commas(expr));
  case ExprKind::Assign:
  case ExprKind::Update: return assign(expr.as<BinaryExpr>(), nullptr);
  case ExprKind::Conditional:
    if (!is_branching(expr)) return vector_conditional(expr.as<ConditionalExpr>());
    return shape_of(expr.type) == Shape::Memory ? materialize(expr) : conditional(expr.as<ConditionalExpr>(), false);
  case ExprKind::Call:
    if (b_.function().insts.size() > limits::kFunctionInstructions) unit_.refuse_size(expr.loc);
    return call(expr.as<CallExpr>(), nullptr);
  case ExprKind::Builtin: return builtin(expr.as<BuiltinExpr>());
  case ExprKind::LabelAddress: return Value(label_address(*expr.as<LabelAddressExpr>().label));
  case ExprKind::InitList: return expr.type->is_vector() ? vector_literal(expr.as<InitListExpr>()) : materialize(expr);
  case ExprKind::Zero:
  case ExprKind::Uninitialized: return shape_of(expr.type) == Shape::Memory ? materialize(expr) : zero_value(expr.type);
  case ExprKind::Bytes:
  case ExprKind::Construct:
  case ExprKind::ArrayCopy: return materialize(expr);
  case ExprKind::Let: bind_hidden(*expr.as<LetExpr>().variable); return value(*expr.as<LetExpr>().body);
  case ExprKind::Statements:
    return shape_of(expr.type) == Shape::Memory ? materialize(expr)
                                                : statements_value(expr.as<StatementsExpr>(), nullptr);
  case ExprKind::This: return this_;
  case ExprKind::FullExpression: {
    if (shape_of(expr.type) == Shape::Memory) return materialize(expr);
    const u32 depth = cleanups_.size();
    const ScopedValue unconditional(conditional_start_, BlockId());
    const RValue result = value(*expr.as<UnaryExpr>().operand);
    end_full_expression(depth);
    return result;
  }
  case ExprKind::MemberAddress:
    return member_address(expr.as<MemberAddressExpr>().member, expr.as<MemberAddressExpr>().offset);
  case ExprKind::New: return new_expression(expr.as<NewExpr>());
  case ExprKind::Delete: delete_expression(expr.as<DeleteExpr>()); return {};
  case ExprKind::Throw: throw_expression(expr.as<ThrowExpr>()); return {};
  case ExprKind::Deref:
    // In C, `*p` of a pointer to void is not an lvalue.
    QUERN_CHECK(expr.type->is_void());
    discard(*expr.as<UnaryExpr>().operand);
    return {};
  default: QUERN_UNREACHABLE("an expression that has no value");
  }
}

void FunctionLowering::discard(const Expr& expr) {
  check_nesting();
  if (!reachable_) return;
  switch (expr.kind) {
  case ExprKind::Comma: return discard(skip_commas(expr));
  case ExprKind::Variable:
    // Merely naming a thread_local variable has it initialized.
    if (const Variable& variable = *expr.as<VariableExpr>().variable; variable.storage == Storage::Thread && is_cxx_)
      run_thread_initializer(variable);
    return;
  case ExprKind::Function:
  case ExprKind::Bytes: return;
  case ExprKind::Conditional:
    if (is_branching(expr)) {
      BlockId done;
      for_each_arm(expr.as<ConditionalExpr>(), [&](const Expr& arm) {
        discard(arm);
        jump(done);
      });
      return enter(done);
    }
    break;
  default: break;
  }
  if (expr.is_glvalue()) {
    locate(expr);
  } else {
    value(expr);
  }
}

// Evaluates all operands of a chain of commas but the last, which it returns.
const Expr& FunctionLowering::skip_commas(const Expr& expr) {
  const u32 bottom = spine_.size();
  const Expr* operand = &expr;
  for (; operand->kind == ExprKind::Comma; operand = operand->as<BinaryExpr>().left) {
    spine_.push_back(&operand->as<BinaryExpr>());
  }
  for (; spine_.size() > bottom; operand = spine_.pop_back()->right) discard(*operand);
  return *operand;
}

RValue FunctionLowering::binary_chain(const BinaryExpr& expr) {
  const u32 bottom = spine_.size();
  const BinaryExpr* step = &expr;
  for (; is_strict_binary(*step->left); step = &step->left->as<BinaryExpr>()) spine_.push_back(step);
  RValue result = value(*step->left);
  for (;; step = spine_.pop_back()) {
    result = binary(*step, result, value(*step->right));
    if (spine_.size() == bottom) return result;
  }
}

RValue FunctionLowering::binary(const BinaryExpr& expr, RValue left, RValue right) {
  switch (expr.kind) {
  case ExprKind::Arithmetic: return arithmetic(expr.op, expr.type, left, right, expr.right->type);
  case ExprKind::Compare: return compare(expr.op, expr.left->type, left, right, expr.type);
  case ExprKind::PointerOffset: return pointer_offset(expr.op, left.first, expr.type, right.first, expr.right->type);
  case ExprKind::PointerDiff: {
    const Value bytes = b_.binary(Op::Sub, left.first, right.first);
    const Value size = size_value(expr.left->type.pointee());
    const u64 known = size.is_constant() ? b_.function().integer_value(size) : 0;
    if (size.is_constant() && known <= 1) return bytes;
    if (std::has_single_bit(known)) return b_.binary(Op::AShr, bytes, word(std::countr_zero(known)), ir::kExact);
    return b_.binary(Op::SDiv, bytes, size, ir::kExact);
  }
  default: return {left.first, right.first};
  }
}

RValue FunctionLowering::unary(const UnaryExpr& expr) {
  const QualType type = expr.operand->type;
  if (type->is_vector()) return vector_unary(expr.op, type, value(*expr.operand), expr.type);
  if (expr.op == Operator::LogicalNot) return truth(*expr.operand, scalar_type(expr.type), Cond::Eq);
  const RValue operand = expr.operand->is_glvalue() ? read(*expr.operand) : value(*expr.operand);
  if (expr.op == Operator::RealPart) return operand.first;
  if (expr.op == Operator::ImagPart) return operand.second ? operand.second : zero_value(type).first;
  if (expr.op == Operator::Plus) return operand;
  if (!operand.second) return real_unary(expr.op, *type.type(), operand.first);
  const Type& part = *type.pointee().type();
  const Value real_part = expr.op == Operator::Negate ? real_unary(expr.op, part, operand.first) : operand.first;
  return {real_part, real_unary(Operator::Negate, part, operand.second)};
}

Value FunctionLowering::size_value(QualType type) {
  if (!(type->traits & kVariablyModified) || !type->is_array()) return word(size_of(type));
  const Value count = element_count(type->as<ArrayType>());
  return b_.binary(Op::Mul, count, size_value(type.element()));
}

Value FunctionLowering::element_count(const ArrayType& array) {
  const Variable* count = array.count_variable;
  if (!count) return word(array.count);
  if (count->parent == function_ && count->lowered) return load(locate_variable(*count), size_type_).first;
  unit_.refuse(count->loc, "using this variable bound outside its function");
  return word(0);
}

Value FunctionLowering::pointer_offset(Operator op, Value pointer, QualType type, Value index, QualType index_type) {
  const Value size = size_value(type.pointee());
  Value bytes = index_value(index, index_type);
  if (size != word(1)) bytes = b_.binary(Op::Mul, bytes, size, index_type->is_signed ? signed_flags_ : 0);
  return b_.offset(pointer, op == Operator::Sub ? b_.unary(Op::Neg, bytes) : bytes);
}

RValue FunctionLowering::conversion(const ConvertExpr& expr) {
  const Expr& operand = *expr.operand;
  switch (expr.conversion) {
  case Conversion::Decay: return address(operand);
  case Conversion::NoOp: return value(operand);
  case Conversion::Arithmetic: return convert(value(operand), operand.type, expr.type);
  case Conversion::ToBool: return truth(operand, IrType::I8);
  case Conversion::ToVoid: discard(operand); return {};
  // gcc extends a pointer by its sign.
  case Conversion::PointerToInteger: return b_.resize(scalar_type(expr.type), scalar(operand), true);
  case Conversion::IntegerToPointer: return index_value(scalar(operand), operand.type);
  case Conversion::Null: discard(operand); return zero_value(expr.type);
  case Conversion::BitCast: return bit_cast(value(operand), operand.type.unqualified(), expr.type.unqualified());
  case Conversion::Splat: return splat(scalar(operand), expr.type);
  default: return class_conversion(expr);
  }
}

// The value of the object that a glvalue stands for.
RValue FunctionLowering::read(const Expr& glvalue) {
  check_nesting();
  switch (glvalue.kind) {
  case ExprKind::Variable:
    // In C++, reading a constant does not use it: it needs no definition, and a lambda need not capture it.
    if (const Variable& variable = *glvalue.as<VariableExpr>().variable; variable.value && is_cxx_) {
      if (const std::optional<u128> bits = constant_bits(variable)) return constant(scalar_type(glvalue.type), *bits);
    } else if (variable.is_register && is_stack_pointer(variable)) {
      return b_.resize(scalar_type(glvalue.type), b_.emit(Op::StackSave, kPointer), false);
    }
    break;
  case ExprKind::Conditional:
    if (shape_of(glvalue.type) != Shape::Memory) return conditional(glvalue.as<ConditionalExpr>(), true);
    break;
  case ExprKind::Comma: return read(skip_commas(glvalue));
  case ExprKind::Convert:
    if (const auto& convert = glvalue.as<ConvertExpr>();
        convert.conversion == Conversion::NoOp && convert.operand->type.with(kConst) == glvalue.type.with(kConst)) {
      return read(*convert.operand);
    }
    break;
  case ExprKind::Assign:
  case ExprKind::Update: return assign(glvalue.as<BinaryExpr>(), nullptr);
  case ExprKind::Throw: return value(glvalue);
  default: break;
  }
  const Place place = locate(glvalue);
  // The bytes of a nullptr_t are all padding.
  return glvalue.type->is_nullptr() ? zero_value(glvalue.type) : load(place, glvalue.type);
}

// An Assign or an Update. The place of the left operand goes to `target`, if that is given.
RValue FunctionLowering::assign(const BinaryExpr& expr, Place* target) {
  return assign_to(expr, *expr.left, value(*expr.right), target);
}

RValue FunctionLowering::assign_to(const BinaryExpr& expr, const Expr& left, RValue right, Place* target) {
  // Each branch gets its own store, because a bit-field has no address to choose.
  if (left.kind == ExprKind::Conditional && !right.second && left.type->is_integer()) {
    Merge merge;
    for_each_arm(left.as<ConditionalExpr>(), [&](const Expr& arm) {
      if (arm.kind == ExprKind::Throw) return discard(arm);
      Place place;
      const Value stored = assign_to(expr, arm, right, &place).first;
      arrive(merge, {stored, address(place)});
    });
    const RValue joined = join(merge, left.type);
    if (target) *target = {joined.second ? joined.second : word(0), 1};
    return joined.first;
  }
  Place place = locate(left);
  if (target) *target = place;
  if (expr.kind == ExprKind::Assign) {
    if (is_cxx_) place.flags |= Place::kOverlaps;
    return store(right, place, left.type);
  }
  const auto& update = expr.as<UpdateExpr>();
  if (left.type.is_atomic()) return atomic_update(update, place, right);
  RValue old = load(place, left.type);
  if (update.yields_old_value && shape_of(left.type) == Shape::Memory) old = in_memory(old, left.type).base;
  const RValue stored = store(updated(update, old, right), place, left.type);
  return update.yields_old_value ? old : stored;
}

RValue FunctionLowering::updated(const UpdateExpr& expr, RValue old, RValue right) {
  const QualType type = expr.left->type;
  if (type->is_pointer()) return pointer_offset(expr.op, old.first, type, right.first, expr.right->type);
  const QualType wide = expr.operation_type;
  // A real left operand of a complex operation stays real, as in Arithmetic.
  const QualType left_type = wide->is_complex() && !type->is_complex() ? wide.pointee() : wide;
  const RValue result = arithmetic(expr.op, wide, convert(old, type, left_type), right, expr.right->type);
  return convert(result, wide, type);
}

RValue FunctionLowering::statements_value(const StatementsExpr& expr, const Place* destination) {
  const ScopedValue unconditional(conditional_start_, BlockId());
  const Scope scope = open_scope();
  statements(*expr.block);
  RValue result;
  if (!reachable_ || !expr.result) {
    result = zero_value(expr.type);
  } else if (destination) {
    initialize(*destination, expr.type.unqualified(), *expr.result);
  } else {
    result = value(*expr.result);
  }
  close_scope(scope);
  return result;
}

RValue FunctionLowering::materialize(const Expr& expr) {
  const Place place = temporary(expr.type);
  initialize(place, expr.type.unqualified(), expr);
  return place.base;
}

}  // namespace quern::lower
