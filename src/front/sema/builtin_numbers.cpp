// Builtins on numbers: checked arithmetic, floating constants and classification, complex numbers, <tgmath.h>.
#include "front/eval/evaluator.h"
#include "front/sema/builtin_call.h"
#include "front/sema/types.h"

namespace quern {
namespace {

constexpr std::string_view kFloating = "a real floating number";

bool holds_all_of(QualType outer, QualType inner) {
  return outer->is_signed == inner->is_signed ? outer->size >= inner->size
                                              : outer->is_signed && outer->size > inner->size;
}

// A result that fits in `type` is its wrapped value, which must then fit in `width` bits too.
Expr* overflows_field(BuiltinCall& call, QualType type, u32 width) {
  Sema& s = call.s;
  const Builtin operation = call.info.operation;
  Expr* a = call.share(call.args[0]);
  Expr* b = call.share(call.args[1]);
  const auto wide = [&](Expr* number) { return convert_scalar(s, number, s.types.basic(TypeKind::UInt128)); };
  const Operator op = operation == Builtin::AddOverflow   ? Operator::Add
                      : operation == Builtin::SubOverflow ? Operator::Sub
                                                          : Operator::Mul;
  const IntegerFormat field{width, type->is_signed};
  Expr* least = wide(s.make_integer(type, field.min(), call.loc));
  Expr* above_least = call.binary(Operator::Sub, call.binary(op, wide(a), wide(b)), least);
  Expr* is_outside =
      call.binary(Operator::Greater, above_least, s.make_integer(least->type, low_mask(width), call.loc));
  Expr* test =
      call.binary(Operator::LogicalOr, call.operation(operation, s.types.bool_type(), {a, b}, type), is_outside);
  return convert_scalar(s, test, s.types.bool_type());
}

Expr* check_overflow(BuiltinCall& call) {
  Sema& s = call.s;
  const std::span<Expr*> args = call.args;
  const bool only_tests = std::string_view(call.info.name).ends_with("_p");
  if (!call.takes(3) || !call.require(0, &Type::is_integer, "an integer") ||
      !call.require(1, &Type::is_integer, "an integer")) {
    return call.failed();
  }
  const Field* bit_field = only_tests ? bit_field_of(args[2]) : nullptr;
  args[2] = rvalue(s, args[2]);
  const QualType result = only_tests || !args[2]->type->is_pointer() ? args[2]->type : args[2]->type.pointee();
  if (only_tests == args[2]->type->is_pointer() || !result->is_integer() || result->is_bool() || result->is_enum() ||
      result.is_const() || result.is_atomic()) {
    return call.wrong_argument(2, only_tests ? "a plain integer" : "a pointer to a plain, modifiable integer");
  }
  const QualType type = result.unqualified();
  for (Expr*& operand : args.first(2)) {
    const bool fits =
        operand->kind == ExprKind::Integer
            ? !integer_format(type).convert(operand->as<IntegerExpr>().value(), integer_format(operand->type)).overflow
            : holds_all_of(type, operand->type);
    operand = fits ? convert_scalar(s, operand, type) : promote(s, operand);
  }
  Expr* test = bit_field
                   ? overflows_field(call, type, bit_field->bit_width)
                   : call.operation(call.info.operation, s.types.bool_type(), args.first(only_tests ? 2 : 3), type);
  return only_tests ? call.after(args[2], test) : test;
}

// Counts in an unsigned integer of any width. A second argument is the count of zeros in 0.
Expr* check_bit_count(BuiltinCall& call) {
  constexpr int kWordBits = 64;
  Sema& s = call.s;
  const bool counts_ones = call.builtin == Builtin::PopcountAny, is_leading = call.builtin == Builtin::ClzAny;
  if (!call.takes(1, counts_ones ? 1 : 2) || !call.require(0, &Type::is_integer, "an unsigned integer") ||
      (call.args.size() == 2 && !call.convert(1, s.types.int_type()))) {
    return call.failed();
  }
  const QualType type = call.args[0]->type;
  if (type->is_signed || type->is_bool() || type->is_enum()) return call.wrong_argument(0, "an unsigned integer");
  Expr* number = call.share(call.args[0]);
  Expr* for_zero = call.args.size() == 2 ? call.share(call.args[1]) : nullptr;
  const auto count = [&](Expr* word) {
    const Builtin operation = counts_ones ? Builtin::Popcount : is_leading ? Builtin::Clz : Builtin::Ctz;
    return call.operation(operation, s.types.int_type(), {word});
  };
  const int width = 8 * type->size;
  Expr* low = convert_scalar(s, number, s.types.size_type());
  Expr* result = count(low);
  if (width > kWordBits) {
    Expr* high = convert_scalar(s, call.binary(Operator::Shr, number, call.integer(kWordBits)), low->type);
    Expr *first = is_leading ? high : low, *second = is_leading ? low : high;
    result = counts_ones
                 ? call.binary(Operator::Add, result, count(high))
                 : call.choose(first, count(first), call.binary(Operator::Add, count(second), call.integer(kWordBits)));
  } else if (is_leading) {
    result = call.binary(Operator::Sub, result, call.integer(kWordBits - width));
  }
  return for_zero ? call.choose(number, result, for_zero) : result;
}

// The payload is written as strtoull would read it.
Expr* check_nan(BuiltinCall& call) {
  const std::optional<std::string> text = call.s.evaluator->fold_string(*call.args[0]);
  const bool is_signaling = call.info.operation == Builtin::Nans;
  char* end = nullptr;
  const u64 payload = text ? std::strtoull(text->c_str(), &end, 0) : 0;
  if (text && *end == '\0') {
    return call.real(call.result_type, Real::nan(call.s.types.float_format(call.result_type), payload, is_signaling));
  }
  if (is_signaling) return call.wrong_argument(0, "a string literal that holds a number");
  const std::string_view name = call.info.name;
  return call.call_runtime(name.substr(name.rfind('_') + 1), call.result_type, {call.args[0]});
}

// Spells the classification of one floating number with comparisons. A NaN must be kept from those that ask for an
// order, where it would raise "invalid".
class Classifier {
 public:
  Classifier(BuiltinCall& call, Expr* number)
      : call_(call), number_(call.share(number)), format_(call.s.types.float_format(number->type)) {}

  Expr* is_nan() { return call_.binary(Operator::NotEqual, number_, number_); }
  Expr* is_infinite() { return magnitude(Operator::Equal, Real::infinity(format_)); }
  Expr* is_finite() {
    if (has_plain_exponent()) return call_.binary(Operator::NotEqual, exponent(), call_.integer(top_exponent()));
    return is_number_and(magnitude(Operator::Less, Real::infinity(format_)));
  }
  Expr* is_normal() {
    if (!has_plain_exponent()) return call_.binary(Operator::LogicalAnd, is_finite(), is_at_least_normal());
    // The exponent 0 wraps around.
    return call_.binary(Operator::Less, call_.binary(Operator::Sub, exponent(), call_.integer(1)),
                        call_.integer(top_exponent() - 1));
  }
  Expr* is_zero() { return magnitude(Operator::Equal, Real::zero(format_)); }
  Expr* is_negative() { return call_.binary(Operator::Less, number_, call_.real(number_->type, Real::zero(format_))); }
  Expr* is_at_least_normal() {
    // The smallest normal number has exponent 1 and no fraction; the x87 stores its leading one.
    const u128 leading_one = u128{1} << (precision(format_) - 1);
    return magnitude(Operator::GreaterEqual,
                     Real::from_bits(format_, format_ == FloatFormat::X87 ? 3 * leading_one : leading_one));
  }

 private:
  // One test of its bits then does the work of two comparisons.
  bool has_plain_exponent() const { return format_ == FloatFormat::Single || format_ == FloatFormat::Double; }
  u128 top_exponent() const { return Real::infinity(format_).bits() >> (precision(format_) - 1); }
  Expr* exponent() {
    Sema& s = call_.s;
    Expr* bits = s.make_convert(Conversion::BitCast, number_, s.types.integer_of_size(number_->type->size, false));
    Expr* upper = call_.binary(Operator::Shr, bits, call_.integer(precision(format_) - 1));
    return call_.binary(Operator::BitAnd, upper, call_.integer(top_exponent()));
  }
  Expr* is_number_and(Expr* test) {
    return call_.binary(Operator::LogicalAnd, call_.binary(Operator::Equal, number_, number_), test);
  }
  Expr* magnitude(Operator op, Real limit) {
    const QualType type = number_->type;
    return call_.binary(op, call_.operation(Builtin::FloatAbs, type, {number_}), call_.real(type, limit));
  }

  BuiltinCall& call_;
  Expr* const number_;
  const FloatFormat format_;
};

Expr* check_classification(BuiltinCall& call) {
  constexpr u32 kClassCount = 5;
  const Builtin operation = call.info.operation;
  const u32 last = operation == Builtin::Fpclassify ? kClassCount : 0;
  if (!call.takes(last + 1)) return call.failed();
  // A suffix names the type that the argument is converted to.
  const bool has_type = call.info.real != TypeKind::Void && call.info.real != TypeKind::Double;
  if (has_type && !call.convert(0, call.s.types.basic(call.info.real))) return call.failed();
  if (!call.require(last, &Type::is_floating, kFloating)) return call.failed();
  if (operation == Builtin::SignBit) return call.operation(operation, call.s.types.int_type(), call.args);

  Classifier x(call, call.args[last]);
  switch (operation) {
  case Builtin::Isnan: return x.is_nan();
  case Builtin::Isinf: return x.is_infinite();
  case Builtin::Isfinite: return x.is_finite();
  case Builtin::Isnormal: return x.is_normal();
  case Builtin::IsinfSign:
    return call.choose(x.is_infinite(), call.choose(x.is_negative(), call.integer(-1), call.integer(1)),
                       call.integer(0));
  default: break;
  }
  for (u32 index = 0; index < kClassCount; ++index) {
    if (!call.require_constant(index, INT32_MIN, INT32_MAX)) return call.failed();
  }
  // The results are for NaN, infinite, normal, subnormal and zero.
  const std::span<Expr*> results = call.args;
  Expr* finite = call.choose(x.is_at_least_normal(), results[2], call.choose(x.is_zero(), results[4], results[3]));
  return call.choose(x.is_nan(), results[0], call.choose(x.is_infinite(), results[1], finite));
}

Expr* check_comparison(BuiltinCall& call) {
  const std::span<Expr*> args = call.args;
  if (!call.takes(2) || !call.require(0, &Type::is_real, kFloating) || !call.require(1, &Type::is_real, kFloating)) {
    return call.failed();
  }
  if (!args[0]->type->is_floating() && !args[1]->type->is_floating()) return call.wrong_argument(0, kFloating);
  Expr* a = call.share(args[0]);
  Expr* b = call.share(args[1]);
  const auto is_nan = [&](Expr* number) { return call.binary(Operator::NotEqual, number, number); };
  // With no branch between the two, the optimizer makes one comparison of them.
  Expr* is_unordered = call.binary(Operator::BitOr, is_nan(a), is_nan(b));
  // Unlike the operators, these do not raise "invalid" for a NaN.
  const auto quietly = [&](Operator op) {
    return call.binary(Operator::LogicalAnd, call.unary(Operator::LogicalNot, is_unordered), call.binary(op, a, b));
  };
  switch (call.builtin) {
  case Builtin::Isgreater: return quietly(Operator::Greater);
  case Builtin::Isgreaterequal: return quietly(Operator::GreaterEqual);
  case Builtin::Isless: return quietly(Operator::Less);
  case Builtin::Islessequal: return quietly(Operator::LessEqual);
  case Builtin::Islessgreater: return quietly(Operator::NotEqual);
  default: return is_unordered;
  }
}

Expr* check_complex(BuiltinCall& call) {
  const std::span<Expr*> args = call.args;
  if (!call.takes(2) || !call.require(0, &Type::is_floating, kFloating) ||
      !call.require(1, &Type::is_floating, kFloating)) {
    return call.failed();
  }
  if (args[0]->type != args[1]->type) return call.wrong_argument(1, "of the same type as the first");
  return call.s.make_binary(ExprKind::MakeComplex, Operator::None, call.s.types.complex_of(args[0]->type), call.loc,
                            args[0], args[1]);
}

const FunctionType* signature_of(const Expr* function) {
  const QualType type = function->type->is_pointer() ? function->type.pointee() : function->type;
  return type->try_as<FunctionType>();
}

QualType real_type_of(QualType type) { return type->is_complex() ? type.pointee() : type; }

// The functions come first, then the arguments. A parameter is generic if its type differs between the functions.
Expr* check_tgmath(BuiltinCall& call) {
  Sema& s = call.s;
  const FunctionType* first = call.args.empty() ? nullptr : signature_of(call.args[0]);
  const std::size_t arity = first ? first->params.size() : 0;
  if (!call.takes(arity + 2, std::max(arity + 2, call.args.size()))) return call.failed();
  const std::span<Expr*> functions = call.args.first(call.args.size() - arity);
  const std::span<Expr*> args = call.args.last(arity);
  for (u32 index = 0; index < functions.size(); ++index) {
    const FunctionType* signature = signature_of(functions[index]);
    if (!signature || arity == 0 || signature->params.size() != arity) {
      return call.wrong_argument(index, "a function with as many parameters as there are arguments");
    }
  }

  // When all the results have one floating type, the functions round to it from the narrowest type that will do.
  const bool narrows = first->result->is_floating() && std::all_of(functions.begin(), functions.end(), [&](Expr* f) {
                         return signature_of(f)->result == first->result;
                       });
  const auto is_extended = [](const Expr* arg) {
    const TypeKind kind = real_type_of(arg->type)->kind;
    return kind == TypeKind::Float32x || kind == TypeKind::Float64x;
  };
  const bool prefers_float_n =
      narrows && first->result->kind != TypeKind::Float && first->result->kind != TypeKind::Double;
  const QualType for_integers = s.types.basic(std::any_of(args.begin(), args.end(), is_extended) ? TypeKind::Float32x
                                              : prefers_float_n                                  ? TypeKind::Float64
                                                                                                 : TypeKind::Double);
  QualType real;
  bool is_complex = false;
  u32 generic = 0;
  for (u32 index = 0; index < arity; ++index) {
    const auto differs = [&](Expr* f) { return signature_of(f)->params[index] != first->params[index]; };
    if (std::none_of(functions.begin(), functions.end(), differs)) continue;
    if (!call.require(functions.size() + index, &Type::is_arithmetic, "a number")) return call.failed();
    const QualType part = real_type_of(args[index]->type);
    const QualType wanted = part->is_integer() ? for_integers : part;
    real = real ? common_arithmetic_type(s, real, wanted) : wanted;
    is_complex |= args[index]->type->is_complex();
    generic = index;
  }
  const auto parameter = [&](const Expr* f) { return signature_of(f)->params[generic]; };
  is_complex |= std::all_of(functions.begin(), functions.end(), [&](Expr* f) { return parameter(f)->is_complex(); });
  for (const bool is_exact : {true, false}) {
    for (Expr* function : functions) {
      const QualType part = real_type_of(parameter(function));
      if (!real || parameter(function)->is_complex() != is_complex || !part->is_floating()) continue;
      if (is_exact ? part == real : narrows && s.types.float_format(part) >= s.types.float_format(real)) {
        return build_call(s, function, args, call.loc);
      }
    }
  }
  return s.error(call.loc, Diag::NoTypeGenericMatch);
}

}  // namespace

Expr* check_numeric_builtin(BuiltinCall& call) {
  Sema& s = call.s;
  const auto as_int = [&](Expr* truth) {
    return truth->is_error() ? truth : convert_scalar(s, truth, s.types.int_type());
  };
  switch (call.info.operation) {
  case Builtin::AddOverflow:
  case Builtin::SubOverflow:
  case Builtin::MulOverflow: return check_overflow(call);
  case Builtin::Clz:
  case Builtin::Ctz:
  case Builtin::Popcount:
  case Builtin::Parity:
  case Builtin::Ffs:
  case Builtin::Clrsb:
  case Builtin::ByteSwap: {
    Expr* result = call.operation(call.info.operation, call.result_type, call.args);
    if (call.args[0]->kind != ExprKind::Integer) return result;
    return s.make_integer(call.result_type, *s.evaluator->fold_integer(*result), call.loc);
  }
  case Builtin::ClzAny:
  case Builtin::CtzAny:
  case Builtin::PopcountAny: return check_bit_count(call);
  case Builtin::HugeVal:
  case Builtin::Inf: return call.real(call.result_type, Real::infinity(s.types.float_format(call.result_type)));
  case Builtin::Nan:
  case Builtin::Nans: return check_nan(call);
  case Builtin::Powi: {
    const TypeKind kind = call.info.real;
    const char* widest = call.result_type->is_binary128 ? "__powitf2" : "__powixf2";
    const char* name = kind == TypeKind::Float ? "__powisf2" : kind == TypeKind::Double ? "__powidf2" : widest;
    return call.call_runtime(name, call.result_type, {call.args[0], call.args[1]});
  }
  case Builtin::SignBit:
  case Builtin::Isnan:
  case Builtin::Isinf:
  case Builtin::Isfinite:
  case Builtin::Isnormal:
  case Builtin::IsinfSign:
  case Builtin::Fpclassify: return as_int(check_classification(call));
  case Builtin::Isgreater:
  case Builtin::Isgreaterequal:
  case Builtin::Isless:
  case Builtin::Islessequal:
  case Builtin::Islessgreater:
  case Builtin::Isunordered: return as_int(check_comparison(call));
  case Builtin::Creal: return rvalue(s, call.unary(Operator::RealPart, call.args[0]));
  case Builtin::Cimag: return rvalue(s, call.unary(Operator::ImagPart, call.args[0]));
  case Builtin::Conj: return call.unary(Operator::BitNot, call.args[0]);
  case Builtin::Complex: return check_complex(call);
  case Builtin::Tgmath: return check_tgmath(call);
  default: return nullptr;
  }
}

}  // namespace quern
