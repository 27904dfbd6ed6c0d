// Making C++'s compound types, and the declarations that everything else starts from.
#include "diag/cxx_diags.h"
#include "front/sema/classes/classes.h"
#include "front/sema/cxx/members.h"
#include "front/sema/types.h"

namespace quern {

namespace {

// Such a type can only be that of a member function.
bool is_qualified_function(QualType type) {
  const auto* function = type->try_as<FunctionType>();
  return function && (function->flags.this_qualifiers || function->flags.ref_qualifier != RefQualifier::None);
}

QualType adjust_parameter(Sema& s, QualType type) {
  if (type->kind == TypeKind::Expansion) return s.types.expansion(adjust_parameter(s, type.pointee()));
  return s.types.decay(type).unqualified();
}

}  // namespace

Function& make_function(Sema& s, Name* name, QualType type, Context& parent, SourceLoc loc) {
  Function& function = s.make_decl<Function>(name, loc, &parent);
  function.type = type;
  function.info = s.arena.make<FunctionInfo>();
  const std::span<const QualType> types = function.signature().params;
  function.params = s.arena.make_array<Variable*>(types.size());
  function.info->required_args = types.size();
  for (u32 i = 0; i < types.size(); ++i) {
    Variable& param = *(function.params[i] = &s.make_decl<Variable>(nullptr, loc, &function));
    param.type = types[i];
    param.storage = Storage::Parameter;
    param.discriminator = i;
    param.is_defined = true;
  }
  return function;
}

Record& make_record(Sema& s, RecordKey key, Name* name, Context& parent, SourceLoc loc) {
  Record& record = s.make_decl<Record>(name, loc, &parent);
  record.key = key;
  record.info = s.arena.make<ClassInfo>();
  s.types.make_type_of(record);
  return record;
}

QualType build_pointer_type(Sema& s, QualType pointee, SourceLoc loc) {
  if (pointee->is_error()) return pointee;
  if (pointee->is_reference() || is_qualified_function(pointee))
    return s.type_error(loc, Diag::BadPointerTarget, pointee);
  return s.types.pointer_to(pointee);
}

QualType build_reference_type(Sema& s, QualType referred, bool is_rvalue, SourceLoc loc) {
  if (referred->is_error()) return referred;
  if (referred->is_void() || is_qualified_function(referred))
    return s.type_error(loc, Diag::BadReferenceTarget, referred);
  return is_rvalue ? s.types.rvalue_reference_to(referred) : s.types.lvalue_reference_to(referred);
}

QualType build_member_pointer_type(Sema& s, QualType pointee, QualType owner, SourceLoc loc) {
  if (pointee->is_error() || owner->is_error()) return s.types.error();
  if (!owner->is_record() && !owner->is_dependent()) return s.type_error(loc, Diag::NotAClass, owner);
  if (pointee->is_reference() || pointee->is_void()) return s.type_error(loc, Diag::BadPointerTarget, pointee);
  return s.types.member_pointer(pointee, owner.unqualified());
}

QualType build_cxx_array_type(Sema& s, QualType element, TemplateArg count, SourceLoc loc) {
  if (element->is_error() || (count && count->is_error())) return s.types.error();
  const bool is_unbounded = has_unknown_bound(element);
  if (element->is_function() || element->is_void() || element->is_reference() || is_unbounded ||
      (element->traits & kHasAuto)) {
    return s.type_error(loc, Diag::BadArrayElement, element);
  }
  if (!count) return s.types.unbounded_array_of(element);
  if (count->is_dependent()) return s.types.dependent_array_of(TypeKind::Array, element, count);
  const i128 size = count->as<ValueType>().value;
  if (size < 0) return s.type_error(loc, Diag::ArraySizeNegative);
  // The extension would make substitutions succeed that are meant to fail.
  if (size == 0 && s.trap) return s.type_error(loc, Diag::BadArrayElement, element);
  if (size >> 63) return s.type_error(loc, Diag::ArrayTooLarge);
  return build_array_type(s, element, size, loc);
}

QualType build_function_type(Sema& s, QualType result, std::span<const QualType> params, FunctionFlags flags,
                             TemplateArg noexcept_argument, SourceLoc loc) {
  if (result->is_function() || result->is_array()) return s.type_error(loc, Diag::BadResultType, result);
  SmallVector<QualType, 8> adjusted;
  for (const QualType param : params) {
    if (param->is_void() || is_qualified_function(param)) return s.type_error(loc, Diag::BadParameterType, param);
    adjusted.push_back(adjust_parameter(s, param));
  }
  if (noexcept_argument && !noexcept_argument->is_dependent()) {
    flags.is_noexcept = !noexcept_argument->is_error() && noexcept_argument->as<ValueType>().value != 0;
    noexcept_argument = {};
  }
  if (s.language.year < 2017) {
    flags.is_noexcept = false;
    noexcept_argument = {};
  }
  return s.types.function(result, adjusted, flags, noexcept_argument);
}

QualType build_underlying_type(Sema& s, QualType enumeration, SourceLoc loc) {
  if (enumeration->is_dependent()) return s.types.underlying_type_of(enumeration);
  if (!enumeration->is_enum()) return s.type_error(loc, Diag::InvalidOperand, "__underlying_type", enumeration);
  return require_complete(s, enumeration, loc, "the operand") ? enumeration.enumeration()->underlying : s.types.error();
}

}  // namespace quern
