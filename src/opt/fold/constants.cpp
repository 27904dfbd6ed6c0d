// All arithmetic goes through base's exact routines, so results do not depend on the host.
#include "opt/fold/constants.h"

#include "base/bytes.h"

namespace quern::opt {
namespace {

template <bool kRoundingMath>
Bits fold_real(const Inst& inst, Type result, Type type, u128 a_bits, u128 b_bits) {
  using enum Op;
  RealStatus status;
  const auto unless_rounded = [&](const Real& value) {
    return status.overflow || (status.inexact && kRoundingMath) ? Bits() : value.bits();
  };
  if (inst.op == SIToF || inst.op == UIToF) {
    const IntegerFormat from{bits_of(type), inst.op == SIToF};
    return unless_rounded(Real::from_integer(format_of(result), from.wrap(a_bits), from.is_signed, &status));
  }
  const Real a = Real::from_bits(format_of(type), a_bits);
  const Real b = Real::from_bits(format_of(type), b_bits);
  const auto unless_exceptional = [&](const Real& value) {
    const bool raises = value.is_nan() || (value.is_infinite() && a.is_finite() && b.is_finite());
    return raises || kRoundingMath ? Bits() : value.bits();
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
  const std::array types{body.type_of(inst.args[0]), count > 1 ? body.type_of(inst.args[1]) : Type::Void};
  const Bits result = evaluate_bits(inst, types, bits, body.options.rounding_math ? fold_real<true> : fold_real<false>);
  return result ? constant_from_bits(body, inst.type, *result) : Value();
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
  std::string_view text = as_text(data->bytes);
  text.remove_prefix(std::min<u64>(place.offset, text.size()));
  text = text.substr(0, text.find('\0'));
  if (place.offset + text.size() == body.module[place.base.global()].size) return std::nullopt;
  return text;
}

}  // namespace quern::opt
