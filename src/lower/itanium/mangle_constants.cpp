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
      put_constant(inner);
    }
    return put('E');
  }
  const Relocation* address = part.address();
  if (!address) return type->is_floating() ? put_floating(type, part.bits()) : put_literal(type, part.bits());
  if (!type->is_reference()) put("ad");
  const bool is_inside = address->addend != 0;
  if (is_inside) {
    put("so");
    put_type(type.pointee());
  }
  address->kind == Relocation::Kind::Variable ? put_entity(*address->variable) : put_entity(*address->function);
  if (!is_inside) return;
  put_signed(address->addend);
  put('E');
}

void Mangler::put_parameter_object(const Variable& object) { put_constant({object.value, object.type}); }

}  // namespace quern::lower
