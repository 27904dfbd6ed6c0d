// The mangling of template arguments of class type, as braced lists of their parts.
#include "ast/constant_parts.h"
#include "lower/itanium/mangler.h"

namespace quern::lower {

namespace {

// How many subobjects of the class could be meant by the step's member name or base class alone.
u32 count_alike(const Record& record, const SubobjectPath::Step& step) {
  u32 count = std::count_if(record.fields.begin(), record.fields.end(),
                            [&](const Field* field) { return step.field && field->name == step.field->name; });
  for (const Base& base : record.bases)
    count += (step.base && base.type == step.base->type) + count_alike(base.record(), step);
  return count;
}

// g++ leaves out the steps to bases. False if the rest would not tell this part of `whole` from every other.
bool drop_base_steps(QualType whole, SubobjectPath& path) {
  SmallVector<SubobjectPath::Step, 4> kept;
  for (const SubobjectPath::Step& step : path.steps) {
    if (step.base && &step != &path.steps.back()) continue;
    if (step.field && !step.field->name) return false;
    if (whole->is_record() && count_alike(*whole.record(), step) > 1) return false;
    if (step.base) break;
    kept.push_back(step);
    whole = step.field ? step.field->type : whole.element();
  }
  path.steps = kept;
  return true;
}

// g++ gives a bit-field that is narrower than its type the smallest integer type that holds it.
std::string_view narrowed_type_code(const Field* field) {
  if (!field || !field->is_bit_field || field->type->is_bool() || field->bit_width >= 8 * field->type->size) return {};
  const u32 rank = std::bit_width((field->bit_width - 1) / 8);
  return std::string_view(field->type->is_signed ? "asiln" : "htjmo").substr(rank, 1);
}

}  // namespace

void Mangler::put_constant(const ConstantPart& part) {
  const QualType type = part.type.unqualified();
  if (type->is_record() || type->is_array()) {
    put("tl");
    put_type(type);
    for (const ConstantPart& inner : part.parts()) {
      if (type->is_record() && type.record()->is_union() && inner.field->name) {
        put("di");
        put_source_name(inner.field->name->text());
      }
      // g++ spells an array of characters as a string, whose bytes have no sign.
      const bool is_character =
          type->is_array() && inner.type->is_integer() && inner.type->size == 1 && !inner.type->is_enum();
      is_character ? put_literal(inner.type, static_cast<u8>(inner.bits())) : put_constant(inner);
    }
    return put('E');
  }
  const Relocation* address = part.address();
  if (address) {
    if (address->kind == Relocation::Kind::Variable)
      return put_address(type, *address->variable, address->addend, true);
    return put_address(type, *address->function, 0);
  }
  if (type->is_member_pointer()) {
    if (part.is_zero()) return put_literal(type, 0);
    const Record& owner = *type->as<MemberPointerType>().owner.record();
    if (const Field* field = field_at(owner, part.bits(), type.pointee())) return put_address(type, *field, 0);
  }
  type->is_floating() ? put_floating(type, part.bits())
                      : put_literal(type, part.bits(), narrowed_type_code(part.field));
}

void Mangler::put_address(QualType type, const Decl& target, i64 offset, bool is_type_implied) {
  if (!type->is_reference()) put("ad");
  SubobjectPath path;
  const bool is_inner = path.find_inner(target, offset, type);
  if (is_inner && !path.steps.empty() && (is_type_implied || !path.steps.back().base) &&
      drop_base_steps(target.as<Variable>().type, path)) {
    for (u32 index = path.steps.size(); index-- > 0;) put(path.steps[index].field ? "dt" : "ix");
    put_entity(target);
    for (const SubobjectPath::Step& step : path.steps) {
      if (step.field) {
        put_source_name(step.field->name->text());
      } else {
        put("Ll"), put_number(step.index), put('E');
      }
    }
    return;
  }
  if (offset == 0 && !is_inner) return put_entity(target);
  put("so");
  put_type(type.pointee());
  put_entity(target);
  if (offset != 0) put_signed(offset);
  put('E');
}

void Mangler::put_parameter_object(const Variable& object) { put_constant({object.value, object.type}); }

}  // namespace quern::lower
