#include "ir/divide.h"

namespace quern::ir {
namespace {

class Divider {
 public:
  Divider(Builder& builder, Value dividend)
      : builder_(builder), dividend_(dividend), type_(builder.type_of(dividend)), bits_(bits_of(type_)) {}

  Value with(Op op, Value a, u64 b) { return builder_.binary(op, a, builder_.integer(type_, static_cast<i64>(b))); }

  Value unsigned_quotient(u64 divisor) {
    const u32 log = std::bit_width(divisor) - 1;
    if (std::has_single_bit(divisor)) return with(Op::LShr, dividend_, log);
    const Reciprocal reciprocal = reciprocal_of(divisor, bits_ + log);
    if (reciprocal.error <= u64{1} << log)
      return with(Op::LShr, with(Op::UMulHigh, dividend_, reciprocal.rounded), log);
    // The multiplier has one bit too many. Its top bit is worth the dividend, which is added without overflowing.
    const Value high = with(Op::UMulHigh, dividend_, reciprocal.doubled);
    const Value half = with(Op::LShr, builder_.binary(Op::Sub, dividend_, high), 1);
    return with(Op::LShr, builder_.binary(Op::Add, half, high), log);
  }

  Value signed_quotient(u64 magnitude, bool is_exact) {
    const u32 log = std::bit_width(magnitude) - 1;
    if (std::has_single_bit(magnitude)) {
      if (is_exact || log == 0) return with(Op::AShr, dividend_, log);
      const Value bias = with(Op::LShr, with(Op::AShr, dividend_, log == 1 ? 0 : bits_ - 1), bits_ - log);
      return with(Op::AShr, builder_.binary(Op::Add, bias, dividend_), log);
    }
    const Reciprocal reciprocal = reciprocal_of(magnitude, bits_ - 1 + log);
    const bool fits = reciprocal.error < u64{1} << log;
    Value high = with(Op::SMulHigh, dividend_, fits ? reciprocal.rounded : reciprocal.doubled);
    if (!fits) high = builder_.binary(Op::Add, high, dividend_);
    const Value floor = with(Op::AShr, high, fits ? log - 1 : log);
    return builder_.binary(Op::Sub, floor, with(Op::AShr, dividend_, bits_ - 1));
  }

 private:
  struct Reciprocal {
    u64 rounded;  // 2^power / divisor, rounded up
    u64 error;    // rounded * divisor - 2^power
    u64 doubled;  // the low bits of 2^(power + 1) / divisor, rounded up
  };

  static Reciprocal reciprocal_of(u64 divisor, u32 power) {
    const u64 quotient = (u128{1} << power) / divisor;
    const u64 error = divisor - static_cast<u64>((u128{1} << power) % divisor);
    return {quotient + 1, error, quotient * 2 + (divisor - error >= error ? 2 : 1)};
  }

  Builder& builder_;
  Value dividend_;
  Type type_;
  u32 bits_;
};

}  // namespace

bool is_division_by_constant(const Function& function, const Inst& inst) {
  return inst.op >= Op::SDiv && inst.op <= Op::URem && (inst.type == Type::I32 || inst.type == Type::I64) &&
         inst.args[1].is_constant() && function.integer_value(inst.args[1]) != 0;
}

Value divide_by_constant(Builder& builder, Inst inst) {
  const bool is_signed = inst.op == Op::SDiv || inst.op == Op::SRem;
  const i64 divisor = builder.function().integer_value(inst.args[1]);
  const bool is_negative = is_signed && divisor < 0;
  const u64 magnitude = is_negative ? -static_cast<u64>(divisor) : zero_extend(inst.type, divisor);
  Divider divider(builder, inst.args[0]);
  if (inst.op == Op::URem && std::has_single_bit(magnitude)) return divider.with(Op::And, inst.args[0], magnitude - 1);
  const Value quotient =
      is_signed ? divider.signed_quotient(magnitude, inst.has(kExact)) : divider.unsigned_quotient(magnitude);
  if (inst.op == Op::SDiv || inst.op == Op::UDiv) return is_negative ? builder.unary(Op::Neg, quotient) : quotient;
  return builder.binary(Op::Sub, inst.args[0], divider.with(Op::Mul, quotient, magnitude));
}

}  // namespace quern::ir
