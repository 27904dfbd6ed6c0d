#include "front/sema/types.h"

#include "diag/cxx_diags.h"
#include "front/layout/layout.h"
#include "front/sema/attributes.h"
#include "front/sema/conversions.h"
#include "front/sema/cxx/members.h"
#include "front/sema/expressions.h"
#include "front/sema/templates/templates.h"
#include "front/warn/extensions.h"

namespace quern {

namespace {

constexpr u64 kLargestObject = ~u64{0} >> 1;

// Whether a function with this prototype may also be declared without one (C17 6.7.6.3p15).
bool survives_promotion(Sema& s, const FunctionType& prototype) {
  return !prototype.flags.is_variadic &&
         std::all_of(prototype.params.begin(), prototype.params.end(),
                     [&](QualType type) { return are_compatible(s, promoted_argument_type(s, type), type); });
}

bool are_compatible_functions(Sema& s, const FunctionType& a, const FunctionType& b) {
  if (!are_compatible(s, a.result, b.result)) return false;
  if (!a.flags.has_prototype) return !b.flags.has_prototype || survives_promotion(s, b);
  if (!b.flags.has_prototype) return survives_promotion(s, a);
  const auto accepts = [&](QualType transparent, QualType other) {
    const Record* record = transparent.record();
    return record && record->has(Attr::TransparentUnion) &&
           std::any_of(record->fields.begin(), record->fields.end(),
                       [&](const Field* field) { return are_compatible(s, field->type.unqualified(), other); });
  };
  return a.flags.is_variadic == b.flags.is_variadic &&
         std::equal(a.params.begin(), a.params.end(), b.params.begin(), b.params.end(),
                    [&](QualType x, QualType y) { return are_compatible(s, x, y) || accepts(x, y) || accepts(y, x); });
}

// C23 makes two definitions of one tag with the same members compatible. Those members may be of untagged types, and
// may lead back to the tag. Any difference fails the whole comparison, so a pair that has been met counts as alike.
bool have_same_members(Sema& s, const Record& a, const Record& b) {
  const bool is_outermost = s.compared_records.empty();
  if ((!a.name && is_outermost) || a.name != b.name || a.key != b.key || !a.is_complete || !b.is_complete) return false;
  const std::array pair{&a, &b};
  if (contains(s.compared_records, pair)) return true;
  s.check_stack(a.loc);
  s.compared_records.push_back(pair);
  const bool are_same = std::ranges::equal(a.fields, b.fields, [&](const Field* x, const Field* y) {
    return x->name == y->name && x->bit_width == y->bit_width && x->offset == y->offset &&
           are_compatible(s, x->type, y->type);
  });
  if (is_outermost) s.compared_records.clear();
  return are_same;
}

// Their order does not matter.
bool have_same_enumerators(const Enum& a, const Enum& b) {
  if (!a.name || a.name != b.name || a.underlying != b.underlying || !a.is_complete || !b.is_complete) return false;
  const auto sorted = [](const Enum& enumeration) {
    std::vector<std::pair<std::string_view, i128>> all;
    for (const Enumerator* each = enumeration.first; each; each = each->next)
      all.emplace_back(each->name->text(), each->value);
    std::ranges::sort(all);
    return all;
  };
  return sorted(a) == sorted(b);
}

QualType build_variable_array(Sema& s, QualType element, Expr* size, const Declarator& declarator) {
  const bool is_in_function = s.function || s.scope->kind == ScopeKind::Prototype;
  if (declarator.use == DeclaratorUse::Member) return s.type_error(size->loc, Diag::VariableLengthMember);
  if (!is_in_function && declarator.use != DeclaratorUse::TypeName) {
    return s.type_error(size->loc, Diag::VariableLengthAtFileScope);
  }
  if (!s.language.c_at_least(1999)) s.report(size->loc, Diag::VariableLengthExtension);
  Expr* count = finish_full_expression(s, convert_scalar(s, size, s.types.size_type()));
  Variable& bound = make_hidden_variable(s, s.types.size_type(), count, size->loc);
  s.pending_bounds.push_back(&bound);
  return s.types.variable_array_of(element, &bound);
}

bool check_element_type(Sema& s, QualType element, SourceLoc loc) {
  if (element->is_function() || element->is_void() || element->is_reference()) {
    s.report(loc, Diag::BadArrayElement, element);
    return false;
  }
  // C++ allows an array of an incomplete class until an object is defined.
  if (s.cxx && (element.base_element()->is_record() || element->is_dependent()) && !has_unknown_bound(element)) {
    return true;
  }
  return !element->is_error() && require_complete(s, element, loc, "array element");
}

QualType apply_array(Sema& s, QualType element, const DeclaratorPart& part, const Declarator& declarator) {
  const bool decays = declarator.use == DeclaratorUse::Parameter && &part == declarator.parts.begin();
  if ((part.has_static || part.qualifiers) && !decays) s.report(part.loc, Diag::ArrayQualifierOutsideParameter);
  if (!check_element_type(s, element, part.loc)) return s.types.error();
  if (s.is_pedantic && element->is_record() && element.record()->has_flexible_array)
    note_extension(s, part.loc, "an array of a struct with a flexible array member");
  if (part.has_static || part.qualifiers || part.has_star)
    note_feature(s, part.loc, "this form of array parameter", 1999);
  if (part.has_star) {
    if (s.scope->kind != ScopeKind::Prototype) return s.type_error(part.loc, Diag::StarOutsidePrototype);
    return s.types.variable_array_of(element, nullptr);
  }
  if (!part.size) return s.types.unbounded_array_of(element);

  Expr* size = rvalue(s, part.size);
  if (!is_integral(size->type)) return s.type_error(size->loc, Diag::ArraySizeNotInteger, size->type);
  std::optional<i128> count = integer_constant(s, size);
  const bool must_be_constant = declarator.use == DeclaratorUse::Member || !s.scope->is_local();
  if (!count && must_be_constant && (count = fold_integer(s, size))) s.report(size->loc, Diag::ArraySizeFolded);
  if (!count) return build_variable_array(s, element, size, declarator);
  if (*count < 0 && size->type->is_signed) return s.type_error(size->loc, Diag::ArraySizeNegative);
  if (static_cast<u128>(*count) > kLargestObject) return s.type_error(size->loc, Diag::ArrayTooLarge);
  if (*count == 0) s.report(size->loc, Diag::ArraySizeZero);
  return build_array_type(s, element, *count, part.loc);
}

QualType apply_function(Sema& s, QualType result, const DeclaratorPart& part) {
  if (result->is_function() || result->is_array()) return s.type_error(part.loc, Diag::BadResultType, result);
  SmallVector<QualType, 8> params;
  if (part.flags.has_prototype) {
    for (const Variable* param : part.params) params.push_back(param->type.without(kConst | kVolatile | kRestrict));
  }
  return s.types.function(result.without(kConst | kVolatile | kRestrict), params, part.flags);
}

QualType apply_cxx_array(Sema& s, QualType element, const DeclaratorPart& part, const Declarator& declarator) {
  if (!part.size) return build_cxx_array_type(s, element, {}, part.loc);
  Expr* size = part.size->is_dependent() ? part.size : convert_to_integer(s, part.size);
  const bool may_vary =
      s.function && !s.in_template() && declarator.use != DeclaratorUse::Member && s.scope->kind != ScopeKind::Class;
  if (may_vary && !size->is_dependent() && is_integral(size->type) && !integer_constant(s, size)) {
    return check_element_type(s, element, part.loc) ? build_variable_array(s, element, size, declarator)
                                                    : s.types.error();
  }
  if (s.function && s.in_template() && !size->is_dependent() && !integer_constant(s, size))
    return s.types.basic(TypeKind::Unknown);
  if (!size->is_dependent() && size->type->is_signed && fold_integer(s, size) < 0 && fold_integer(s, size)) {
    return s.type_error(size->loc, Diag::ArraySizeNegative);
  }
  if (size->kind == ExprKind::Integer && size->as<IntegerExpr>().value() == 0) s.report(size->loc, Diag::ArraySizeZero);
  return build_cxx_array_type(s, element, constant_argument(s, size, s.types.size_type()), part.loc);
}

QualType apply_cxx_function(Sema& s, QualType result, const DeclaratorPart& part) {
  if (part.type && result != s.types.auto_type()) return s.type_error(part.loc, Diag::TrailingResultNeedsAuto);
  SmallVector<QualType, 8> params;
  for (const Variable* param : part.params) {
    if (params.push_back(param->type)->traits & kVariablyModified)
      return s.type_error(param->loc, Diag::BadParameterType, param->type);
  }
  return build_function_type(s, part.type ? part.type : result, params, part.flags, part.noexcept_argument, part.loc);
}

}  // namespace

bool are_compatible(Sema& s, QualType a, QualType b) {
  if (a == b || a->is_error() || b->is_error()) return true;
  if (a.qualifiers() != b.qualifiers()) return false;
  if (a->is_array() && b->is_array()) {
    const ArrayType &x = a->as<ArrayType>(), &y = b->as<ArrayType>();
    if (x.bound == ArrayBound::Fixed && y.bound == ArrayBound::Fixed && x.count != y.count) return false;
    return s.cxx ? x.inner == y.inner : are_compatible(s, x.inner, y.inner);
  }
  if (s.cxx) return false;
  if (a->kind != b->kind) {
    if (b->is_enum()) std::swap(a, b);
    return a->is_enum() && a.enumeration()->underlying == b.unqualified();
  }
  switch (a->kind) {
  case TypeKind::Pointer: return are_compatible(s, a.pointee(), b.pointee());
  case TypeKind::Function: return are_compatible_functions(s, a->as<FunctionType>(), b->as<FunctionType>());
  case TypeKind::Record: return s.language.c_at_least(2023) && have_same_members(s, *a.record(), *b.record());
  case TypeKind::Enum: return s.language.c_at_least(2023) && have_same_enumerators(*a.enumeration(), *b.enumeration());
  default: return false;
  }
}

QualType composite_type(Sema& s, QualType a, QualType b) {
  if (a == b || a->kind != b->kind) return a;
  switch (a->kind) {
  case TypeKind::Pointer: return s.types.pointer_to(composite_type(s, a.pointee(), b.pointee())).with(a.qualifiers());
  case TypeKind::Array: {
    const ArrayType &x = a->as<ArrayType>(), &y = b->as<ArrayType>();
    const bool takes_second = x.bound == ArrayBound::Unknown || y.bound == ArrayBound::Fixed;
    return s.types.rebuild_array(takes_second ? y : x, composite_type(s, a.element(), b.element()));
  }
  case TypeKind::Function: {
    const FunctionType &x = a->as<FunctionType>(), &y = b->as<FunctionType>();
    const FunctionType& known = x.flags.has_prototype ? x : y;
    SmallVector<QualType, 8> params(known.params);
    if (x.flags.has_prototype && y.flags.has_prototype) {
      for (u32 i = 0; i < params.size(); ++i) params[i] = composite_type(s, x.params[i], y.params[i]);
    }
    return s.types.function(composite_type(s, x.result, y.result), params, known.flags);
  }
  default: return a;
  }
}

bool is_complete(Sema& s, QualType type, SourceLoc loc) {
  if (type->is_array() && type->as<ArrayType>().has_unknown_bound) return false;
  type = type.base_element();
  if (type->alignment != 0) return !type->is_void();
  if (type->is_dependent()) return true;
  if (Record* record = type.record(); record && record->instance) instantiate_class(s, *record, loc);
  return type->alignment != 0;
}

void lay_out_record(Sema& s, Record& record) {
  if (!lay_out(record, s.arena, s.cxx, s.target)) s.report(record.loc, Diag::TypeTooLarge, record.type);
  if (record.depth > limits::kRecordDepth) s.diags.fatal(record.loc, Diag::RecordTooDeep, limits::kRecordDepth);
}

bool require_complete(Sema& s, QualType type, SourceLoc loc, std::string_view what) {
  if (is_complete(s, type, loc)) return true;
  const QualType element = type.base_element();
  if (s.report(loc, Diag::IncompleteType, what, type) && element->is_record() && !element.record()->is_complete) {
    s.report(element.record()->loc,
             element.record()->is_being_defined ? Diag::NoteBeingDefined : Diag::NoteNeverDefined,
             element.unqualified());
  }
  return false;
}

bool is_character(QualType type) { return type->between(TypeKind::Char, TypeKind::UChar); }

QualType add_qualifiers(Sema& s, QualType type, Qualifiers qualifiers, SourceLoc loc) {
  if (qualifiers == 0 || type->is_function() || type->is_error()) return type;
  if (type->is_reference()) return type;
  const QualType element = type.base_element();
  if ((qualifiers & kRestrict) && !type->is_dependent() &&
      (!element->is_pointer() || element.pointee()->is_function())) {
    s.report(loc, Diag::RestrictNotPointer, type);
    qualifiers &= ~kRestrict;
  }
  if ((qualifiers & kAtomic) && type->is_array()) return s.type_error(loc, Diag::BadAtomicType, type);
  return type.with(qualifiers);
}

QualType build_array_type(Sema& s, QualType element, u64 count, SourceLoc loc) {
  if (u128{size_of(element)} * count > kLargestObject) return s.type_error(loc, Diag::ArrayTooLarge);
  return s.types.array_of(element, count);
}

QualType build_vector_type(Sema& s, QualType element, TemplateArg bytes, SourceLoc loc) {
  constexpr u64 kLargestVector = 1 << 16;
  if (element->is_dependent() || bytes->is_dependent()) {
    return s.types.dependent_array_of(TypeKind::Vector, element, bytes);
  }
  if (!element->is_real() || element->is_bool() || element->alignment == 0) {
    return s.type_error(loc, Diag::BadVectorElement, element);
  }
  const i128 size = bytes->as<ValueType>().value;
  if (size <= 0 || size > kLargestVector || size % element->size != 0 || !std::has_single_bit(static_cast<u64>(size))) {
    return s.type_error(loc, Diag::BadVectorSize, kLargestVector);
  }
  return s.types.vector_of(element, size / element->size);
}

QualType build_atomic_type(Sema& s, QualType type, SourceLoc loc) {
  if (type->is_array() || type->is_function() || type.qualifiers()) return s.type_error(loc, Diag::BadAtomicType, type);
  return type.with(kAtomic);
}

QualType type_of_expression(Sema& s, Expr* expr) {
  if (expr->is_dependent()) return s.types.of_expression(TypeKind::Decltype, expr);
  if (expr->kind == ExprKind::Member && expr->as<MemberExpr>().field->is_bit_field) {
    return s.type_error(expr->loc, Diag::AppliedToBitField, "typeof");
  }
  if ((expr->type->traits & kVariablyModified) && s.function) {
    // The operand is evaluated, since it may hold the bounds.
    Expr* zero = s.make_integer(s.types.int_type(), 0, expr->loc);
    Expr* evaluation = build_builtin_binary(s, Operator::Comma, expr, zero, expr->loc);
    s.pending_bounds.push_back(&make_hidden_variable(s, zero->type, evaluation, expr->loc));
  }
  return expr->type;
}

QualType type_of_declarator(Sema& s, const DeclSpec& spec, const Declarator& declarator) {
  QualType type = spec.type;
  if (spec.attributes.changes_type()) type = apply_type_attributes(s, type, spec.attributes);
  const bool has_late_attributes = declarator.attributes.changes_type();
  const bool mode_is_pointer_size = has_late_attributes && declarator.attributes.mode && !declarator.parts.empty();
  if (has_late_attributes && !mode_is_pointer_size) type = apply_type_attributes(s, type, declarator.attributes);

  for (u32 i = declarator.parts.size(); i-- > 0 && !type->is_error();) {
    const DeclaratorPart& part = declarator.parts[i];
    switch (part.kind) {
    case DeclaratorPart::Kind::Pointer:
      type = add_qualifiers(s, s.cxx ? build_pointer_type(s, type, part.loc) : s.types.pointer_to(type),
                            part.qualifiers, part.loc);
      break;
    case DeclaratorPart::Kind::Array:
      type = s.cxx ? apply_cxx_array(s, type, part, declarator) : apply_array(s, type, part, declarator);
      break;
    case DeclaratorPart::Kind::Function:
      type = s.cxx ? apply_cxx_function(s, type, part) : apply_function(s, type, part);
      break;
    case DeclaratorPart::Kind::MemberPointer:
      type = add_qualifiers(s, build_member_pointer_type(s, type, part.type, part.loc), part.qualifiers, part.loc);
      break;
    case DeclaratorPart::Kind::LValueRef:
    case DeclaratorPart::Kind::RValueRef:
      if (type->is_reference() && i + 1 != declarator.parts.size())
        return s.type_error(part.loc, Diag::BadReferenceTarget, type);
      type = build_reference_type(s, type, part.kind == DeclaratorPart::Kind::RValueRef, part.loc);
      break;
    }
  }
  if (mode_is_pointer_size) type = apply_type_attributes(s, type, declarator.attributes);
  if (declarator.use == DeclaratorUse::Parameter && (type->is_array() || type->is_function())) {
    type = s.types.decay(type).with(declarator.parts.empty() ? 0 : declarator.parts[0].qualifiers);
  }
  return type;
}

bool keeps_alignment(const Declarator& declarator) {
  return std::all_of(declarator.parts.begin(), declarator.parts.end(),
                     [](const DeclaratorPart& part) { return part.kind == DeclaratorPart::Kind::Array; });
}

u32 typedef_alignment(const DeclSpec& spec, const Declarator& declarator) {
  const u32 alignment = spec.typedef_decl ? spec.typedef_decl->attr_values->alignment : 0;
  if (alignment == 0 || !keeps_alignment(declarator)) return 0;
  // An atomic object needs its natural alignment, whatever the typedef says.
  return spec.type.is_atomic() && spec.named_typedef() && !spec.named_typedef()->type.is_atomic()
             ? std::max(alignment, align_of(spec.type))
             : alignment;
}

TypeName type_of_name(Sema& s, const DeclSpec& spec, const Declarator& declarator) {
  TypeName name{type_of_declarator(s, spec, declarator), typedef_alignment(spec, declarator)};
  for (const Attributes* attributes : {&spec.attributes, &declarator.attributes}) {
    if (attributes->values && attributes->values->alignment) name.alignment = attributes->values->alignment;
    if (attributes->has(Attr::MayAlias)) allow_aliasing(spec.type);
  }
  return name;
}

}  // namespace quern
