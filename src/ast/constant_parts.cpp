#include "ast/constant_parts.h"

namespace quern {

SmallVector<ConstantPart, 8> ConstantPart::parts() const {
  SmallVector<ConstantPart, 8> all;
  const Record* record = type.record();
  if (!record) {
    const u64 stride = size_of(type.element());
    for (u64 index = 0; index < type->as<ArrayType>().count; ++index)
      all.push_back({whole, type.element(), offset + index * stride});
  } else if (record->is_union()) {
    for (const ActiveMember& member : whole->active_members) {
      if (member.offset == offset && member.field->parent == record)
        all.push_back({whole, member.field->type, offset, member.field});
    }
    if (!all.empty() && all[0].field->index != 0) return all;
  } else {
    for (const Base& base : record->bases) all.push_back({whole, base.type, offset + base.offset});
    for (const Field* field : record->fields) {
      if (field->name || !field->is_bit_field) all.push_back({whole, field->type, offset + field->offset, field});
    }
  }
  while (!all.empty() && all.back().is_zero()) all.pop_back();
  return all;
}

bool ConstantPart::is_zero() const {
  if (type->is_record() || type->is_array()) return parts().empty();
  return !address() && bits() == (type->is_member_pointer() && !type.pointee()->is_function() ? -1 : 0);
}

i128 ConstantPart::bits() const {
  constexpr u32 kWidest = 128;
  const bool is_bit_field = field && field->is_bit_field;
  const u32 width = is_bit_field ? field->bit_width : std::min<u64>(size_of(type) * 8, kWidest);
  u128 value = 0;
  for (u32 bit = 0; bit < width; ++bit) {
    const u64 position = offset * 8 + (is_bit_field ? field->bit_offset : 0) + bit;
    if (position / 8 < whole->bytes.size())
      value |= static_cast<u128>(whole->bytes[position / 8] >> position % 8 & 1) << bit;
  }
  const bool is_signed = type->is_signed || type->is_member_pointer();
  return is_signed ? static_cast<i128>(value << (kWidest - width)) >> (kWidest - width) : static_cast<i128>(value);
}

const Relocation* ConstantPart::address() const {
  for (const Relocation& relocation : whole->relocations) {
    if (relocation.offset == offset) return &relocation;
  }
  return nullptr;
}

bool SubobjectPath::find(QualType whole, u64 offset, QualType wanted) {
  if (offset == 0 && (wanted->is_void() || whole.type() == wanted.type())) return true;
  const auto enter = [&](Step step, QualType type, u64 start) {
    if (offset < start || offset - start > size_of(type)) return false;
    steps.push_back(step);
    return find(type, offset - start, wanted) || (steps.pop_back(), false);
  };
  // An address is taken as the start of one part before it is taken as the end of another.
  if (const u64 stride = whole->is_array() ? size_of(whole.element()) : 0) {
    const u64 index = offset / stride;
    const bool is_past = offset != 0 && offset == size_of(whole) && whole.element().type() != wanted.type();
    return enter({.index = index - is_past}, whole.element(), (index - is_past) * stride);
  }
  const Record* record = whole.record();
  if (!record) return false;
  for (auto at = record->fields.rbegin(); at != record->fields.rend(); ++at) {
    Field* field = *at;
    if (!field->is_bit_field && !field->type->is_reference() && enter({field}, field->type, field->offset)) return true;
  }
  return std::any_of(record->bases.begin(), record->bases.end(), [&](const Base& base) {
    return !base.is_virtual && enter({.base = &base}, base.type, base.offset);
  });
}

bool SubobjectPath::find_inner(const Decl& target, u64 offset, QualType pointer) {
  if (!target.is<Variable>() || !find(target.as<Variable>().type, offset, pointer.pointee())) return false;
  const bool is_decay = steps.size() == 1 && target.as<Variable>().type->is_array() && pointer->is_pointer();
  return offset != 0 || (!steps.empty() && !is_decay);
}

Field* field_at(const Record& record, u64 offset, QualType type) {
  for (Field* field : record.fields) {
    if (field->is_bit_field || field->offset > offset) continue;
    if (field->offset == offset && field->type.type() == type.type()) return field;
    if (!field->is_anonymous()) continue;
    if (Field* inner = field_at(*field->type.record(), offset - field->offset, type)) return inner;
  }
  for (const Base& base : record.bases) {
    if (base.is_virtual || base.offset > offset) continue;
    if (Field* inner = field_at(base.record(), offset - base.offset, type)) return inner;
  }
  return nullptr;
}

}  // namespace quern
