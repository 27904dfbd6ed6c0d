// The mangling of template arguments of class type, as braced lists of their parts.
#include "ast/constant_parts.h"
#include "lower/itanium/mangler.h"

namespace quern::lower {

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
    if (address->kind == Relocation::Kind::Variable) return put_address(type, *address->variable, address->addend);
    return put_address(type, *address->function, 0);
  }
  if (type->is_member_pointer()) {
    if (part.is_zero()) return put_literal(type, 0);
    const Record& owner = *type->as<MemberPointerType>().owner.record();
    if (const Field* field = field_at(owner, part.bits(), type.pointee())) return put_address(type, *field, 0);
  }
  type->is_floating() ? put_floating(type, part.bits()) : put_literal(type, part.bits());
}

void Mangler::put_address(QualType type, const Decl& target, i64 offset) {
  if (!type->is_reference()) put("ad");
  SubobjectPath path;
  const auto is_plain = [](const SubobjectPath::Step& step) {
    return step.field ? step.field->name != nullptr : !step.base;
  };
  if (path.find_inner(target, offset, type.pointee()) && std::all_of(path.steps.begin(), path.steps.end(), is_plain)) {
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
  if (offset == 0) return put_entity(target);
  put("so");
  put_type(type.pointee());
  put_entity(target);
  put_signed(offset);
  put('E');
}

void Mangler::put_parameter_object(const Variable& object) { put_constant({object.value, object.type}); }

}  // namespace quern::lower
