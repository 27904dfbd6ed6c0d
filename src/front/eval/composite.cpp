// Operators on the scalars that take more than one Value: complex numbers, vectors and pointers to member functions.
#include "front/eval/interpreter.h"

namespace quern::eval {
namespace {

QualType part_of(QualType type) { return type->is_complex() || type->is_vector() ? type.pointee() : type; }

}  // namespace

bool Interpreter::load_complex(Value address, QualType type, SourceLoc loc, ComplexValue& value) {
  const QualType part = part_of(type);
  return load(address, part, loc, value.real) &&
         (!type->is_complex() || load(address.at(part->size), part, loc, value.imaginary));
}

bool Interpreter::store_complex(Value address, QualType type, SourceLoc loc, ComplexValue value) {
  const QualType part = part_of(type);
  return store(address, part, loc, value.real) &&
         (!type->is_complex() || store(address.at(part->size), part, loc, value.imaginary));
}

// A real operand leaves the imaginary part zero.
bool Interpreter::complex_of(const Expr& expr, ComplexValue& value) {
  Value address;
  return materialize(expr, address) && load_complex(address, expr.type, expr.loc, value);
}

bool Interpreter::convert_complex(QualType from, QualType to, SourceLoc loc, ComplexValue& value) {
  return convert_number(part_of(from), part_of(to), loc, value.real) &&
         convert_number(part_of(from), part_of(to), loc, value.imaginary);
}

// A real operand is not treated as one with a zero part, which would lose signed zeros and infinities (C G.5).
bool Interpreter::complex_arithmetic(Operator op, QualType part, SourceLoc loc, ComplexValue& left, bool left_is_real,
                                     ComplexValue right, bool right_is_real) {
  const bool is_additive = op == Operator::Add || op == Operator::Sub;
  if (right_is_real) {
    return arithmetic(op, part, loc, left.real, right.real) &&
           (is_additive || arithmetic(op, part, loc, left.imaginary, right.real));
  }
  if (left_is_real && op != Operator::Div) {
    left.imaginary = right.imaginary;
    if (op == Operator::Mul && !arithmetic(op, part, loc, left.imaginary, left.real)) return false;
    if (op == Operator::Sub && !unary(Operator::Negate, part, loc, left.imaginary)) return false;
    return arithmetic(op, part, loc, left.real, right.real);
  }
  if (is_additive) {
    return arithmetic(op, part, loc, left.real, right.real) &&
           arithmetic(op, part, loc, left.imaginary, right.imaginary);
  }

  // The widest format keeps the products from rounding and overflowing.
  const QualType wide = part->is_floating() ? types_.basic(TypeKind::Float128) : part;
  if (!convert_complex(part, wide, loc, left) || !convert_complex(part, wide, loc, right)) return false;
  const auto products = [&](Value a, Value b, Operator joint, Value c, Value d, Value& result) {
    result = a;
    return arithmetic(Operator::Mul, wide, loc, result, b) && arithmetic(Operator::Mul, wide, loc, c, d) &&
           arithmetic(joint, wide, loc, result, c);
  };
  const auto [a, b] = left;
  const auto [c, d] = right;
  const bool divides = op == Operator::Div;
  if (!products(a, c, divides ? Operator::Add : Operator::Sub, b, d, left.real) ||
      !products(b, c, divides ? Operator::Sub : Operator::Add, a, d, left.imaginary)) {
    return false;
  }
  Value norm;
  if (divides && !(products(c, c, Operator::Add, d, d, norm) && arithmetic(op, wide, loc, left.real, norm) &&
                   arithmetic(op, wide, loc, left.imaginary, norm))) {
    return false;
  }
  return convert_complex(wide, part, loc, left);
}

bool Interpreter::complex_binary(const BinaryExpr& expr, Value address) {
  ComplexValue left;
  ComplexValue right;
  return complex_of(*expr.left, left) && complex_of(*expr.right, right) &&
         complex_arithmetic(expr.op, expr.type.pointee(), expr.loc, left, !expr.left->type->is_complex(), right,
                            !expr.right->type->is_complex()) &&
         store_complex(address, expr.type, expr.loc, left);
}

bool Interpreter::complex_conversion(const ConvertExpr& expr, Value& value) {
  ComplexValue number;
  if (!complex_of(*expr.operand, number) || !convert_complex(expr.operand->type, expr.type, expr.loc, number)) {
    return false;
  }
  if (expr.type->is_complex()) return store_complex(value, expr.type, expr.loc, number);
  value = number.real;
  return true;
}

bool Interpreter::complex_part(const UnaryExpr& expr, Value& value) {
  const bool is_real = expr.op == Operator::RealPart;
  if (expr.operand->is_glvalue()) {
    if (!evaluate(*expr.operand, value)) return false;
    value = value.at(is_real ? 0 : expr.type->size);
    return expr.is_glvalue() || load(value, expr.type, expr.loc, value);
  }
  ComplexValue number;
  if (!complex_of(*expr.operand, number)) return false;
  value = is_real ? number.real : number.imaginary;
  return true;
}

bool Interpreter::composite_unary(const UnaryExpr& expr, Value address) {
  if (expr.type->is_vector()) return vector_operation(expr, address);
  const QualType part = expr.type.pointee();
  ComplexValue number;
  return complex_of(*expr.operand, number) &&
         (expr.op == Operator::BitNot || unary(Operator::Negate, part, expr.loc, number.real)) &&
         unary(Operator::Negate, part, expr.loc, number.imaginary) &&
         store_complex(address, expr.type, expr.loc, number);
}

bool Interpreter::composite_update(const UpdateExpr& expr, Value& value) {
  const QualType type = expr.left->type;
  const QualType wide = expr.operation_type;
  if (wide->is_vector() || !expr.is_glvalue()) return fail(expr.loc, Diag::EvalUnsupported);
  ComplexValue left;
  ComplexValue right;
  return complex_of(*expr.right, right) && locate(*expr.left, Use::Read, value) &&
         load_complex(value, type, expr.loc, left) && convert_complex(type, wide, expr.loc, left) &&
         complex_arithmetic(expr.op, wide.pointee(), expr.loc, left, !type->is_complex(), right,
                            !expr.right->type->is_complex()) &&
         convert_complex(wide, type, expr.loc, left) && store_complex(value, type, expr.loc, left);
}

// A pointer to member function is read as a pair of words: the function, then the adjustment of `this`.
bool Interpreter::pair_of(const Expr& expr, ComplexValue& pair) {
  Value address;
  const QualType type = expr.type->is_member_pointer() ? types_.complex_of(types_.size_type()) : expr.type;
  if (!materialize(expr, address) || !load_complex(address, type, expr.loc, pair)) return false;
  if (expr.type->is_member_pointer() && pair.real == Value{}) pair.imaginary = {};
  return true;
}

bool Interpreter::composite_compare(const BinaryExpr& expr, Value& value) {
  if (expr.type->is_vector()) return vector_operation(expr, value);
  const QualType part = expr.left->type->is_member_pointer() ? types_.size_type() : part_of(expr.left->type);
  ComplexValue left;
  ComplexValue right;
  bool first = false;
  bool second = false;
  if (!pair_of(*expr.left, left) || !pair_of(*expr.right, right) ||
      !compare(Operator::Equal, part, expr.loc, left.real, right.real, first) ||
      !compare(Operator::Equal, part, expr.loc, left.imaginary, right.imaginary, second)) {
    return false;
  }
  value = {(first && second) == (expr.op == Operator::Equal)};
  return true;
}

bool Interpreter::composite_truth(const Expr& expr, bool& result) {
  if (!expr.type->is_scalar()) return discard(expr) && fail(expr.loc, Diag::EvalUnsupported);
  const QualType part = expr.type->is_complex() ? expr.type.pointee() : types_.size_type();
  ComplexValue pair;
  return pair_of(expr, pair) && truth(pair.real, part, expr.loc, result) &&
         (result || truth(pair.imaginary, part, expr.loc, result));
}

// Appends the lanes of a vector, or `count` copies of a scalar.
bool Interpreter::lanes_of(const Expr& expr, u64 count, SmallVector<Value>& lanes) {
  const QualType lane = part_of(expr.type);
  const u64 stride = expr.type->is_vector() ? lane->size : 0;
  if (stride) count = expr.type->as<ArrayType>().count;
  Value address;
  if (!materialize(expr, address)) return false;
  for (u64 index = 0; index < count; ++index) {
    if (!load(address.at(index * stride), lane, expr.loc, lanes.push_back({}))) return false;
  }
  return true;
}

bool Interpreter::store_lanes(Value address, const Expr& expr, std::span<const Value> lanes) {
  const QualType lane = expr.type.pointee();
  for (u64 index = 0; index < lanes.size(); ++index) {
    if (!store(address.at(index * lane->size), lane, expr.loc, lanes[index])) return false;
  }
  return true;
}

// Any operator or conversion that works lane by lane.
bool Interpreter::vector_operation(const Expr& expr, Value address) {
  SmallVector<const Expr*, 3> operands;
  if (expr.kind == ExprKind::Conditional) {
    const auto& choice = expr.as<ConditionalExpr>();
    operands = {choice.condition, choice.if_true, choice.if_false};
  } else if (expr.kind == ExprKind::Arithmetic || expr.kind == ExprKind::Compare) {
    operands = {expr.as<BinaryExpr>().left, expr.as<BinaryExpr>().right};
  } else {
    operands = {expr.as<UnaryExpr>().operand};
  }
  const u64 count = expr.type->as<ArrayType>().count;
  SmallVector<Value> lanes;
  for (const Expr* operand : operands) {
    if (!lanes_of(*operand, count, lanes)) return false;
  }

  const QualType from = part_of(operands[0]->type);
  const QualType to = expr.type.pointee();
  const auto operate = [&](Value& lane, u64 index) {
    bool flag = false;
    switch (expr.kind) {
    case ExprKind::Convert: return convert_number(from, to, expr.loc, lane);
    case ExprKind::Arithmetic: return arithmetic(expr.op, to, expr.loc, lane, lanes[count + index]);
    case ExprKind::Conditional: lane = lanes[(lane.bits ? count : 2 * count) + index]; return true;
    case ExprKind::Compare:
      if (!compare(expr.op, from, expr.loc, lane, lanes[count + index], flag)) return false;
      break;
    default:
      if (expr.op != Operator::LogicalNot) return unary(expr.op, to, expr.loc, lane);
      if (!compare(Operator::Equal, from, expr.loc, lane, {}, flag)) return false;
    }
    lane = {flag ? ~u128{0} : 0};
    return true;
  };
  for (u64 index = 0; index < count; ++index) {
    if (!operate(lanes[index], index)) return false;
  }
  return store_lanes(address, expr, {lanes.data(), count});
}

bool Interpreter::shuffle(const BuiltinExpr& expr, Value address) {
  SmallVector<Value> sources;
  SmallVector<Value> lanes;
  for (const Expr* source : expr.args.first(expr.args.size() - 1)) {
    if (!lanes_of(*source, 0, sources)) return false;
  }
  if (!lanes_of(*expr.args.back(), 0, lanes)) return false;
  for (Value& lane : lanes) lane = sources[lane.offset() % sources.size()];
  return store_lanes(address, expr, lanes);
}

}  // namespace quern::eval
