// All arithmetic goes through base's exact routines, so results do not depend on the host.
#include "opt/fold/constants.h"

namespace quern::opt {
namespace {

using Bits = std::optional<u128>;

FloatFormat format_of(Type type) {
  return static_cast<FloatFormat>(static_cast<u8>(type) - static_cast<u8>(Type::F16));
}

Bits evaluate_integer(const Inst& inst, Type type, u128 a, u128 b) {
  const u32 width = bits_of(type);
  const IntegerFormat as_signed{width, true};
  const IntegerFormat as_unsigned{width, false};
  const u128 signed_a = as_signed.wrap(a);
  const u128 signed_b = as_signed.wrap(b);
  const u32 count = static_cast<u32>(std::min<u128>(b, width));
  const auto unless_overflow = [](IntegerResult result) { return result.overflow ? Bits() : result.value; };
  using enum Op;
  switch (inst.op) {
  case Add: return a + b;
  case Sub: return a - b;
  case Mul: return a * b;
  case And: return a & b;
  case Or: return a | b;
  case Xor: return a ^ b;
  case Shl: return as_unsigned.shift_left(a, count).value;
  case LShr: return as_unsigned.shift_right(a, count);
  case AShr: return as_signed.shift_right(signed_a, count);
  case RotL: return as_unsigned.rotate_left(a, b % width);
  case RotR: return as_unsigned.rotate_left(a, width - b % width);
  case SDiv: return b ? unless_overflow(as_signed.divide(signed_a, signed_b)) : Bits();
  case SRem: return b ? unless_overflow(as_signed.remainder(signed_a, signed_b)) : Bits();
  case UDiv: return b ? as_unsigned.divide(a, b).value : Bits();
  case URem: return b ? as_unsigned.remainder(a, b).value : Bits();
  case SMulHigh: return signed_a * signed_b >> width;
  case UMulHigh: return a * b >> width;
  case Neg: return -a;
  case Not: return ~a;
  case Clz: return count_leading_zeros(a, width);
  case Ctz: return count_trailing_zeros(a, width);
  case Popcount: return count_ones(a, width);
  case ByteSwap: return swap_bytes(a, width);
  case SAddOverflow: return as_signed.add(signed_a, signed_b).overflow;
  case UAddOverflow: return as_unsigned.add(a, b).overflow;
  case SSubOverflow: return as_signed.subtract(signed_a, signed_b).overflow;
  case USubOverflow: return as_unsigned.subtract(a, b).overflow;
  case SMulOverflow: return as_signed.multiply(signed_a, signed_b).overflow;
  case UMulOverflow: return as_unsigned.multiply(a, b).overflow;
  case Trunc:
  case ZExt: return a;
  case SExt: return signed_a;
  case ICmp: {
    const bool less = is_signed(inst.cond()) ? as_signed.less(signed_a, signed_b) : a < b;
    return holds(inst.cond(), a == b ? RealOrder::Equal : less ? RealOrder::Less : RealOrder::Greater);
  }
  default: return std::nullopt;
  }
}

// `result` and `type` are the lane types of the result and of the first operand.
Bits evaluate_real(const Body& body, const Inst& inst, Type result, Type type, u128 a_bits, u128 b_bits) {
  using enum Op;
  RealStatus status;
  const auto unless_rounded = [&](const Real& value) {
    return status.overflow || (status.inexact && body.options.rounding_math) ? Bits() : value.bits();
  };
  if (inst.op == SIToF || inst.op == UIToF) {
    const IntegerFormat from{bits_of(type), inst.op == SIToF};
    return unless_rounded(Real::from_integer(format_of(result), from.wrap(a_bits), from.is_signed, &status));
  }
  const Real a = Real::from_bits(format_of(type), a_bits);
  const Real b = Real::from_bits(format_of(type), b_bits);
  const auto unless_exceptional = [&](const Real& value) {
    const bool raises = value.is_nan() || (value.is_infinite() && a.is_finite() && b.is_finite());
    return raises || body.options.rounding_math ? Bits() : value.bits();
  };
  switch (inst.op) {
  case FAdd: return unless_exceptional(a + b);
  case FSub: return unless_exceptional(a - b);
  case FMul: return unless_exceptional(a * b);
  case FDiv: return unless_exceptional(a / b);
  case FSqrt: return unless_exceptional(a.sqrt());
  case FNeg: return (-a).bits();
  case FAbs: return a.abs().bits();
  case FCmp: return holds(inst.cond(), a.compare(b));
  case FConvert: return a.is_signaling() ? Bits() : unless_rounded(a.convert(format_of(result), &status));
  case FToSI:
  case FToUI: {
    const IntegerResult whole = a.to_integer({bits_of(result), inst.op == FToSI});
    return whole.overflow ? Bits() : whole.value;
  }
  default: return std::nullopt;
  }
}

u128 lane_of(u128 bits, Type type, u32 lane) {
  const u32 width = bits_of(lane_type(type));
  return quern::zero_extend(bits >> (lane * width), width);
}

Bits evaluate_lane(const Body& body, const Inst& inst, const std::array<u128, 3>& bits, u32 lane) {
  const Type type = body.type_of(inst.args[0]);
  switch (inst.op) {
  case Op::Splat: return lane_of(bits[0], type, 0);
  case Op::ExtractLane: return lane_of(bits[0], type, inst.imm);
  case Op::InsertLane: return lane == static_cast<u32>(inst.imm) ? bits[1] : lane_of(bits[0], type, lane);
  case Op::Shuffle: {
    const u32 source = static_cast<u32>(lane_of(bits[2], Type::I8x16, lane));
    return lane_of(bits[source >= lane_count(type)], type, source % lane_count(type));
  }
  default: break;
  }
  const u128 a = lane_of(bits[0], type, lane);
  const u128 b = operand_count(inst.op) > 1 ? lane_of(bits[1], body.type_of(inst.args[1]), lane) : 0;
  const Bits result = is_float(lane_type(type)) || is_float(lane_type(inst.type))
                          ? evaluate_real(body, inst, lane_type(inst.type), lane_type(type), a, b)
                          : evaluate_integer(inst, lane_type(type), a, b);
  return result && is_vector(type) && is_compare(inst.op) ? -*result : result;
}

Value constant_from_bits(Body& body, Type type, u128 bits) {
  if (is_word(type)) return body.integer(type, static_cast<i64>(bits));
  return body.function.constant(type, bits & low_mask(bytes_accessed(type) * 8));
}

const Data* contents_at(const Body& body, const Place& place) {
  return place.base.is_global() && is_always_readable(body, place) ? body.facts[place.base.global()].contents : nullptr;
}

// The first reference that ends after `offset`.
std::span<const DataReference> references_from(const Data& data, u64 offset) {
  const auto end_of = [](const DataReference& reference) { return reference.offset + reference.size; };
  return {std::ranges::upper_bound(data.references, offset, {}, end_of), data.references.end()};
}

}  // namespace

bool holds(Cond cond, RealOrder order) {
  // For each even condition, the orders that satisfy it: Less, Equal, Greater and Unordered, from bit 0 up.
  constexpr u8 kOrders[] = {0b0010, 0b0001, 0b0100, 0b0001, 0b0100, 0b0010, 0b0001, 0b0100, 0b0011, 0b0110, 0b0111};
  const u8 index = static_cast<u8>(cond);
  return (kOrders[index / 2] >> static_cast<u8>(order) & 1) != index % 2;
}

Value evaluate(Body& body, const Inst& inst) {
  const u32 count = operand_count(inst.op);
  if (!has_trait(inst.op, kPure) || count == 0) return {};
  std::array<u128, 3> bits = {};
  for (u32 index = 0; index < count; ++index) {
    if (!inst.args[index].is_constant()) return {};
    bits[index] = body.function.constant_bits(inst.args[index]);
  }
  if (inst.op == Op::Select) return inst.args[bits[0] ? 1 : 2];
  if (inst.op == Op::IsConstant) return body.integer(inst.type, 1);
  u128 result = bits[0];
  if (inst.op != Op::Bitcast) {
    result = 0;
    const u32 width = bits_of(lane_type(inst.type));
    for (u32 lane = 0; lane < lane_count(inst.type); ++lane) {
      const Bits value = evaluate_lane(body, inst, bits, lane);
      if (!value) return {};
      result |= quern::zero_extend(*value, width) << (lane * width);
    }
  }
  return constant_from_bits(body, inst.type, result);
}

Value filled_with(Body& body, Value byte, Type type) {
  return constant_from_bits(body, type, ~u128{0} / 255 * static_cast<u8>(byte.small_value()));
}

Real real_value(const Body& body, Value value) {
  return Real::from_bits(format_of(body.type_of(value)), body.function.constant_bits(value));
}

ConstantContents read_constant(Body& body, const Place& place, Type type) {
  const Data* data = contents_at(body, place);
  if (!data) return {};
  const u64 offset = place.offset;
  const std::span<const DataReference> references = references_from(*data, offset);
  if (!references.empty() && references[0].offset < offset + place.size) {
    const DataReference& reference = references[0];
    if (type != kPointer || reference.offset != offset || reference.size != size_of(type) || reference.minus ||
        body.module[reference.target].kind == GlobalKind::Label) {
      return {};
    }
    return {body.facts[reference.target].target, reference.addend};
  }
  u128 bits = 0;
  for (u64 at = std::min<u64>(offset + place.size, data->bytes.size()); at > offset; --at) {
    bits = bits << 8 | data->bytes[at - 1];
  }
  return {constant_from_bits(body, type, bits)};
}

std::optional<std::string_view> read_string(Body& body, Value pointer) {
  const Place place = place_at(body, pointer, 0, 1);
  const Data* data = contents_at(body, place);
  if (!data || !references_from(*data, place.offset).empty()) return std::nullopt;
  std::string_view text(reinterpret_cast<const char*>(data->bytes.data()), data->bytes.size());
  text.remove_prefix(std::min<u64>(place.offset, text.size()));
  text = text.substr(0, text.find('\0'));
  if (place.offset + text.size() == body.module[place.base.global()].size) return std::nullopt;
  return text;
}

}  // namespace quern::opt
