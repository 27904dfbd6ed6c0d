// Folding the operations of builtins.def, and the library functions that gcc folds.
#include "front/eval/interpreter.h"
#include "front/eval/math.h"

namespace quern::eval {
namespace {

// An integer of either signedness, as a sign and a magnitude. `is_huge` marks a magnitude that overflowed.
struct ExactInteger {
  u128 magnitude;
  bool is_negative;
  bool is_huge = false;
};

ExactInteger exact(Value value, QualType type) {
  const IntegerFormat format = integer_format(type);
  return {format.magnitude(value.bits), format.is_negative(value.bits)};
}

ExactInteger exact_result(Builtin operation, ExactInteger a, ExactInteger b) {
  ExactInteger result{0, a.is_negative};
  b.is_negative ^= operation == Builtin::SubOverflow;
  if (operation == Builtin::MulOverflow) {
    result.is_huge = __builtin_mul_overflow(a.magnitude, b.magnitude, &result.magnitude);
    result.is_negative ^= b.is_negative;
  } else if (a.is_negative == b.is_negative) {
    result.is_huge = __builtin_add_overflow(a.magnitude, b.magnitude, &result.magnitude);
  } else if (a.magnitude >= b.magnitude) {
    result.magnitude = a.magnitude - b.magnitude;
  } else {
    result = {b.magnitude - a.magnitude, b.is_negative};
  }
  return result;
}

Value signed_value(i64 number) { return {static_cast<u128>(i128{number})}; }

std::optional<Rounding> rounding_of(Builtin operation) {
  switch (operation) {
  case Builtin::Ceil: return Rounding::Up;
  case Builtin::Floor: return Rounding::Down;
  case Builtin::Trunc: return Rounding::TowardZero;
  case Builtin::Round:
  case Builtin::Lround:
  case Builtin::Llround: return Rounding::NearestAway;
  case Builtin::Roundeven: return Rounding::NearestEven;
  default: return std::nullopt;
  }
}

}  // namespace

bool Interpreter::plain_arguments(std::span<Expr* const> args, SmallVector<Value, 4>& values) {
  for (const Expr* arg : args) {
    Value value;
    if (!fits_in_value(arg->type)) return fail(arg->loc, Diag::EvalUnsupported);
    if (!evaluate(*arg, value)) return false;
    if (value.object && !arg->type->is_pointer()) return fail(arg->loc, Diag::EvalAddressAsNumber);
    values.push_back(value);
  }
  return true;
}

bool Interpreter::builtin(const BuiltinExpr& expr, Value& value) {
  const auto yield = [&](u128 bits) {
    value = {bits};
    return true;
  };
  switch (expr.builtin) {
  case Builtin::Shuffle: return shuffle(expr, value);
  case Builtin::IsConstantEvaluated: return rules_.is_required ? yield(1) : fail(expr.loc, Diag::EvalRunTimeBuiltin);
  case Builtin::ConstantP: {
    const u32 bindings = bindings_.size();
    if (is_constant(*expr.args[0])) return yield(1);
    bindings_.truncate(bindings);
    return rules_.is_required ? yield(0) : fail(expr.loc, Diag::EvalRunTimeBuiltin);
  }
  case Builtin::ObjectSize:
    if (!rules_.is_required) return fail(expr.loc, Diag::EvalRunTimeBuiltin);
    return yield(expr.args[1]->as<IntegerExpr>().low < 2 ? ~u64{0} : 0);
  case Builtin::Expect: return discard(*expr.args[1]) && evaluate(*expr.args[0], value);
  case Builtin::AddOverflow:
  case Builtin::SubOverflow:
  case Builtin::MulOverflow: return checked_arithmetic(expr, value);
  default:
    if (expr.builtin < Builtin::Clz || expr.builtin > Builtin::SignBit) return fail(expr.loc, Diag::EvalRunTimeBuiltin);
  }

  SmallVector<Value, 4> args;
  if (!plain_arguments(expr.args, args)) return false;
  const QualType type = expr.args[0]->type;
  const u128 bits = args[0].bits;
  const unsigned width = integer_format(type).width;
  switch (expr.builtin) {
  case Builtin::Clz: return yield(count_leading_zeros(bits, width));
  case Builtin::Ctz: return yield(count_trailing_zeros(bits, width));
  case Builtin::Popcount: return yield(count_ones(bits, width));
  case Builtin::Parity: return yield(count_ones(bits, width) % 2);
  case Builtin::Ffs: return yield(bits ? count_trailing_zeros(bits, width) + 1 : 0);
  case Builtin::Clrsb: return yield(count_leading_zeros(static_cast<i128>(bits) < 0 ? ~bits : bits, width) - 1);
  case Builtin::ByteSwap: return yield(swap_bytes(bits, width));
  case Builtin::FloatAbs: return yield(real_of(args[0], type).abs().bits());
  case Builtin::CopySign: return yield(real_of(args[0], type).with_sign(real_of(args[1], type).is_negative()).bits());
  case Builtin::SignBit: return yield(real_of(args[0], type).is_negative());
  default: QUERN_UNREACHABLE("an operation on numbers is not folded");
  }
}

bool Interpreter::checked_arithmetic(const BuiltinExpr& expr, Value& value) {
  SmallVector<Value, 4> args;
  if (!plain_arguments(expr.args, args)) return false;
  const ExactInteger result =
      exact_result(expr.builtin, exact(args[0], expr.args[0]->type), exact(args[1], expr.args[1]->type));
  const IntegerFormat format = integer_format(expr.type_operand);
  value = {result.is_huge || result.magnitude > (result.is_negative ? format.magnitude(format.min()) : format.max())};
  const u128 wrapped = format.wrap(result.is_negative ? -result.magnitude : result.magnitude);
  return args.size() == 2 || store(args[2], expr.type_operand, expr.loc, {wrapped});
}

bool Interpreter::read_string(Value pointer, u64 unit, SourceLoc loc, std::string& text) {
  for (const QualType type = types_.integer_of_size(unit, false);; pointer = pointer.at(unit)) {
    Value character;
    if (!load(pointer, type, loc, character)) return false;
    if (character.bits == 0) return true;
    text.append(reinterpret_cast<const char*>(&character.bits), unit);
  }
}

// The arguments are two pointers, and perhaps a limit.
bool Interpreter::compare_memory(std::span<const Value> args, QualType unit, bool stops_at_zero, SourceLoc loc,
                                 Value& value) {
  value = {};
  for (u64 index = 0; args.size() == 2 || index < args[2].bits; ++index) {
    Value a;
    Value b;
    if (!load(args[0].at(index * unit->size), unit, loc, a) || !load(args[1].at(index * unit->size), unit, loc, b)) {
      return false;
    }
    if (a.bits != b.bits) value = signed_value(integer_format(unit).less(a.bits, b.bits) ? -1 : 1);
    if (a.bits != b.bits || (stops_at_zero && a.bits == 0)) break;
  }
  return true;
}

// The arguments are a pointer, a character, and perhaps a limit.
bool Interpreter::search_memory(std::span<const Value> args, QualType unit, bool stops_at_zero, SourceLoc loc,
                                Value& value) {
  value = {};
  for (u64 index = 0; args.size() == 2 || index < args[2].bits; ++index) {
    Value character;
    if (!load(args[0].at(index * unit->size), unit, loc, character)) return false;
    if (character.bits == integer_format(unit).wrap(args[1].bits)) value = args[0].at(index * unit->size);
    if (value.object || (stops_at_zero && character.bits == 0)) break;
  }
  return true;
}

bool Interpreter::search_string(Builtin builtin, std::span<const Value> args, SourceLoc loc, Value& value) {
  std::string text;
  std::string other;
  if (!read_string(args[0], 1, loc, text)) return false;
  if (builtin != Builtin::Strrchr && !read_string(args[1], 1, loc, other)) return false;
  std::size_t found = 0;
  switch (builtin) {
  case Builtin::Strrchr: found = (text + '\0').rfind(static_cast<char>(args[1].bits)); break;
  case Builtin::Strstr: found = text.find(other); break;
  case Builtin::Strspn: found = text.find_first_not_of(other); break;
  default: found = text.find_first_of(other); break;
  }
  if (builtin == Builtin::Strspn || builtin == Builtin::Strcspn) {
    value = {std::min(found, text.size())};
  } else {
    value = found == std::string::npos ? Value{} : args[0].at(found);
  }
  return true;
}

bool Interpreter::library_call(const Function& function, const CallExpr& expr, Value& value) {
  // A declaration may have given the name another meaning, or no prototype.
  const BuiltinInfo& info = builtin_info(function.builtin);
  if (!matches_signature(function.builtin, expr, types_)) return fail(expr.loc, Diag::EvalNotConstexpr, &function);
  if (info.real != TypeKind::Void) return math_call(function, expr, value);
  if (!(info.flags & (BuiltinInfo::kPure | BuiltinInfo::kConst)))
    return fail(expr.loc, Diag::EvalNotConstexpr, &function);

  SmallVector<Value, 4> args;
  if (!plain_arguments(expr.args, args)) return false;
  const QualType byte = types_.basic(TypeKind::UChar);
  const QualType wide = types_.character(TypeKind::WChar);
  switch (function.builtin) {
  case Builtin::Strlen:
  case Builtin::Wcslen: {
    const u64 unit = function.builtin == Builtin::Wcslen ? wide->size : 1;
    std::string text;
    if (!read_string(args[0], unit, expr.loc, text)) return false;
    value = {text.size() / unit};
    return true;
  }
  case Builtin::Strcmp:
  case Builtin::Strncmp: return compare_memory(args, byte, true, expr.loc, value);
  case Builtin::Memcmp: return compare_memory(args, byte, false, expr.loc, value);
  case Builtin::Wmemcmp: return compare_memory(args, wide, false, expr.loc, value);
  case Builtin::Strchr: return search_memory(args, byte, true, expr.loc, value);
  case Builtin::Memchr: return search_memory(args, byte, false, expr.loc, value);
  case Builtin::Wmemchr: return search_memory(args, wide, false, expr.loc, value);
  case Builtin::Strrchr:
  case Builtin::Strstr:
  case Builtin::Strpbrk:
  case Builtin::Strspn:
  case Builtin::Strcspn: return search_string(function.builtin, args, expr.loc, value);
  case Builtin::Abs:
  case Builtin::Labs:
  case Builtin::Llabs:
  case Builtin::Imaxabs:
    value = args[0];
    return static_cast<i128>(value.bits) >= 0 || unary(Operator::Negate, expr.type, expr.loc, value);
  default: return fail(expr.loc, Diag::EvalNotConstexpr, &function);
  }
}

// A call that would set errno or raise an exception is left for run time.
bool Interpreter::math_call(const Function& function, const CallExpr& expr, Value& value) {
  constexpr i128 kWidestScale = 1 << 20;
  const Builtin operation = builtin_info(function.builtin).operation;
  const auto refuse = [&] { return fail(expr.loc, Diag::EvalNotConstexpr, &function); };
  const QualType type = expr.args[0]->type;
  SmallVector<Value, 4> args;
  if (!type->is_floating()) return refuse();
  if (!plain_arguments(expr.args, args)) return false;
  const Real x = real_of(args[0], type);

  std::optional<Real> result;
  if (const std::optional<Rounding> rounding = rounding_of(operation)) {
    result = x.round_to_integral(*rounding);
  } else if (operation == Builtin::Ldexp || operation == Builtin::Scalbn || operation == Builtin::Scalbln) {
    RealStatus status;
    const i128 exponent = std::clamp(static_cast<i128>(args[1].bits), -kWidestScale, kWidestScale);
    result = x.scale(static_cast<int>(exponent), &status);
    if (status.overflow || status.underflow) return refuse();
  } else {
    SmallVector<Real, 4> reals;
    for (u32 index = 0; index < args.size(); ++index) {
      if (expr.args[index]->type.type() != type.type()) return refuse();
      reals.push_back(real_of(args[index], type));
    }
    result = fold_math(operation, reals);
  }
  if (!result) return refuse();
  if (expr.type->is_floating()) {
    value = {result->bits()};
    return true;
  }
  const IntegerResult integer = result->to_integer(integer_format(expr.type));
  value = {integer.value};
  return !integer.overflow || refuse();
}

}  // namespace quern::eval
