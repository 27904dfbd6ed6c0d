// Reading and writing the object at a place.
#include "lower/typed_builder.h"

namespace quern::lower {
namespace {

// Calls visit(offset, type, position) for the words that make up a bit-field's unit. `position` is that of the word's
// lowest bit, counted from the field's.
template <class Visit>
void for_each_word(const Place& place, Visit visit) {
  for (u32 offset = 0; offset < place.unit_size;) {
    const u32 size = std::bit_floor(std::min<u32>(place.unit_size - offset, kPointerSize));
    visit(offset, ir::integer_type(size), static_cast<int>(offset * 8) - place.bit_shift);
    offset += size;
  }
}

}  // namespace

// A typedef can lower the alignment of what a pointer points to and leave no trace in the type, so only classes are
// trusted with more than that of a word.
Place TypedBuilder::pointee_place(Value pointer, QualType type) {
  const u32 alignment = type->is_array() ? align_of(type) : type->alignment;
  return {pointer, type->is_record() ? alignment : std::min<u32>(alignment, kPointerSize)};
}

Place TypedBuilder::locate_element(Place array, QualType element, Value index) {
  const u64 size = size_of(element);
  if (index.is_constant()) return advance(array, static_cast<u64>(b_.function().integer_value(index)) * size);
  array.base = b_.offset(array.base, size == 1 ? index : b_.binary(Op::Mul, index, word(size), signed_flags_));
  array.limit_alignment(size);
  return array;
}

Place TypedBuilder::advance(Place place, i64 bytes) {
  place.limit_alignment(bytes);
  const i64 offset = static_cast<u64>(bytes) + place.offset;
  // Room is left for the small offsets that are added to a place when it is accessed in parts.
  constexpr i64 kFarthest = i64{1} << 30;
  if (offset > -kFarthest && offset < kFarthest) [[likely]] {
    place.offset = static_cast<i32>(offset);
  } else {
    place.base = b_.offset(place.base, offset);
    place.offset = 0;
  }
  return place;
}

// The address of a new slot that holds the value.
Value TypedBuilder::spill(Value value) {
  const u32 size = ir::size_of(b_.type_of(value));
  const Value slot = b_.add_slot(size, size);
  b_.store(value, slot);
  return slot;
}

// A new object that holds the value.
Place TypedBuilder::in_memory(RValue value, QualType type) {
  Place place = temporary(type);
  place.flags = Place::kAliasesAll;
  store(value, place, type.unqualified());
  return place;
}

RValue TypedBuilder::load_special(Place place, QualType type) {
  if (place.is_bit_field()) return load_bit_field(place, type);
  if (type.is_atomic()) return from_bits(atomic_load_bits(address(place), type.unqualified()), type.unqualified());
  switch (shape_of(type)) {
  case Shape::Pair: {
    const QualType part = (type->is_complex() ? type.pointee() : size_type_).with(type.qualifiers());
    const Value first = load(place, part).first;
    return {first, load(advance(place, part->size), part).first};
  }
  case Shape::Memory: {
    const bool is_usable = !type.is_volatile() && place.alignment() >= align_of(type);
    if (is_usable) return address(place);
    const Place aligned = temporary(type);
    copy(aligned, place, size_of(type), type.is_volatile());
    return aligned.base;
  }
  default: return {};
  }
}

RValue TypedBuilder::store_special(RValue value, Place place, QualType type) {
  if (place.is_bit_field()) return store_bit_field(value.first, place, type);
  if (type.is_atomic()) {
    atomic_store(value, address(place), type.unqualified());
  } else if (value.second) {
    const QualType part = (type->is_complex() ? type.pointee() : size_type_).with(type.qualifiers());
    store(value.first, place, part);
    store(value.second, advance(place, part->size), part);
  } else if (value.first) {
    copy(place, {value.first, align_of(type)}, stored_size(place, type), type.is_volatile());
  }
  return value;
}

// How many bytes may be written when the whole object is.
u64 TypedBuilder::stored_size(Place place, QualType type) const {
  const Record* record = type.record();
  if (!record || !is_cxx_) return size_of(type);
  if (record->is_empty) return 0;
  if (place.flags & Place::kBaseObject) return record->non_virtual_size;
  return place.flags & Place::kOverlaps ? record->data_size : type->size;
}

void TypedBuilder::copy(Place to, Place from, u64 size, bool is_volatile) {
  if (size == 0) return;
  const Value target = address(to);
  b_.copy_memory(target, address(from), size, std::min(to.alignment(), from.alignment()), is_volatile);
}

// Extends the low `width` bits over the rest of the value.
Value TypedBuilder::fit_to_width(Value value, u32 width, bool is_signed) {
  const IrType type = b_.type_of(value);
  const u32 spare = ir::bits_of(type) - width;
  if (spare == 0) return value;
  if (!is_signed && ir::is_word(type)) return b_.binary(Op::And, value, b_.integer(type, low_mask64(width)));
  return b_.binary(is_signed ? Op::AShr : Op::LShr, b_.binary(Op::Shl, value, int32(spare)), int32(spare));
}

Value TypedBuilder::load_bit_field(Place place, QualType type) {
  const IrType whole = scalar_type(type);
  Value result;
  for_each_word(place, [&](u32 offset, IrType unit, int position) {
    const Place at = advance(place, offset);
    Value bits = b_.load(unit, at.base, at.offset, {at.alignment(), 0, type.is_volatile()});
    if (position < 0) bits = b_.binary(Op::LShr, bits, int32(-position));
    bits = b_.resize(whole, bits, false);
    if (position > 0) bits = b_.binary(Op::Shl, bits, int32(position));
    result = result ? b_.binary(Op::Or, result, bits) : bits;
  });
  return fit_to_width(result, place.bit_width, type->is_signed);
}

Value TypedBuilder::store_bit_field(Value value, Place place, QualType type) {
  for_each_word(place, [&](u32 offset, IrType unit, int position) {
    const Place at = advance(place, offset);
    const ir::Access access{at.alignment(), 0, type.is_volatile()};
    const u128 field_mask = low_mask(place.bit_width);
    const u64 mask = ir::zero_extend(unit, position < 0 ? field_mask << -position : field_mask >> position);
    Value bits = b_.resize(unit, position > 0 ? b_.binary(Op::LShr, value, int32(position)) : value, false);
    if (position < 0) bits = b_.binary(Op::Shl, bits, int32(-position));
    if (mask != ir::zero_extend(unit, -1)) {
      bits = b_.binary(Op::And, bits, b_.integer(unit, mask));
      const Value kept = b_.binary(Op::And, b_.load(unit, at.base, at.offset, access), b_.integer(unit, ~mask));
      bits = b_.binary(Op::Or, kept, bits);
    }
    b_.store(bits, at.base, at.offset, access);
  });
  return fit_to_width(value, place.bit_width, type->is_signed);
}

}  // namespace quern::lower
