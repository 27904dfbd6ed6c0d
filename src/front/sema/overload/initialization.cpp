// Initialization from anything but a braced list, and carrying out implicit conversions ([dcl.init], [conv]).
#include "diag/front_diags.h"
#include "diag/overload_diags.h"
#include "front/sema/classes/special_members.h"
#include "front/sema/cxx/immediate.h"
#include "front/sema/cxx/statements.h"
#include "front/sema/expressions.h"
#include "front/sema/initializers.h"
#include "front/sema/overload/candidates.h"
#include "front/sema/overload/operations.h"
#include "front/sema/templates/constraints.h"
#include "front/sema/types.h"

namespace quern {

namespace {

using TargetKind = InitTarget::Kind;

Expr* make_zero(Sema& s, QualType type, SourceLoc loc) {
  return s.make_expr<Expr>(ExprKind::Zero, Category::PRValue, type.unqualified(), loc);
}

Expr* fill_array(Sema& s, QualType array, Expr* element, SourceLoc loc) {
  if (!element || element->is_error()) return element;
  if (element->kind == ExprKind::Zero) return make_zero(s, array, loc);
  if (!use_destructor(s, array, loc)) return s.make_error(loc);
  return s.make_expr<InitListExpr>(ExprKind::InitList, Category::PRValue, array.unqualified(), loc,
                                   std::span<InitListExpr::Element>(), element);
}

// With no arguments this is value-initialization.
Expr* construct(Sema& s, Record& record, Function& chosen, Access access, std::span<Expr*> args,
                const InitTarget& target, SourceLoc loc) {
  Record* object_class = target.kind == TargetKind::Base ? nullptr : &record;
  if (access != Access::Public && !check_access(s, record, record, {&chosen, access}, object_class, loc)) {
    return s.make_error(loc);
  }
  Function& constructor = chosen.owner() == &record ? chosen : inheriting_constructor(s, record, chosen);
  const std::span<const QualType> params = chosen.signature().params;
  Expr* source = args.size() == 1 ? args[0] : nullptr;
  if (source && source->type->is_record() && is_copy_or_move_constructor(chosen) &&
      !is_same_or_derived(s, source->type, record.type)) {
    // The conversion function may be explicit, and a prvalue from it is the object itself.
    source = direct_initialize(s, params[0], source);
    if (source->is_error()) return source;
    if (source->kind == ExprKind::Temporary && target.kind != TargetKind::Base) return source->as<UnaryExpr>().operand;
    args = {&source, 1};
  }
  const bool is_trivial = constructor.is_trivial && !constructor.is_deleted;
  if (!is_trivial && !use_function(s, constructor, loc)) return s.make_error(loc);
  const std::optional<std::span<Expr*>> converted = convert_arguments(s, &chosen, chosen.signature(), args, loc);
  if (!converted) return s.make_error(loc);
  if (is_trivial) {
    return params.empty() ? make_zero(s, record.type, loc)
                          : s.make_convert(Conversion::Load, converted->front(), record.type);
  }
  const bool zero_first = args.empty() && constructor.is_defaulted && !constructor.info->is_user_provided;
  Expr* made = s.make_expr<ConstructExpr>(ExprKind::Construct, Category::PRValue, record.type, loc, &constructor,
                                          *converted, zero_first);
  return chosen.is_consteval ? evaluate_immediate_call(s, made, chosen) : made;
}

Expr* construct_from(Sema& s, Record& record, std::span<Expr*> args, bool is_direct, const InitTarget& target,
                     SourceLoc loc) {
  if (args.size() == 1 && args[0]->type.record() == &record) {
    // A base may be laid out unlike a complete object, so a prvalue cannot be built in its place.
    if (!args[0]->is_glvalue() && target.kind != TargetKind::Base) return args[0];
    if (is_plain(record) && !args[0]->type.is_volatile()) {
      return s.make_convert(Conversion::Load, materialize(s, args[0]), record.type);
    }
  }
  if (args.empty() && is_plain(record)) return make_zero(s, record.type, loc);
  CandidateSet set(s, args, loc);
  set.add_constructors(record, is_direct);
  if (is_direct && !args.empty() && s.language.year >= 2020 && is_aggregate(s, record.type) &&
      set.select() == Selection::Outcome::NoViable) {
    QualType type = record.type;
    return initialize_aggregate_from_parentheses(s, type, args, loc);
  }
  return construct_with_best(s, record, set, target, loc);
}

Expr* default_initialize(Sema& s, QualType type, const InitTarget& target, SourceLoc loc) {
  if (type->is_array()) return fill_array(s, type, default_initialize(s, type.element(), {}, loc), loc);
  if (!type->is_record()) return nullptr;
  Expr* value = construct_from(s, *type.record(), {}, true, target, loc);
  if (value->kind == ExprKind::Construct) value->as<ConstructExpr>().zero_first = false;
  return value->kind == ExprKind::Zero ? nullptr : value;
}

// A standard conversion that is known to exist, to a type that is no class or reference.
Expr* convert_value(Sema& s, Expr* expr, QualType to) {
  Expr* value = rvalue(s, expr);
  const QualType from = value->type;
  if (from == to || value->is_error()) return value;
  if (to->is_vector()) return s.make_convert(Conversion::BitCast, value, to);
  if (from->is_member_pointer() && to->is_member_pointer()) {
    return convert_along_path(s, Conversion::MemberPointerToDerived, value, to, true, expr->loc);
  }
  if (from->is_pointer() && to->is_pointer()) {
    if (!has_qualifiers_of(to.pointee(), from.pointee())) s.report(expr->loc, Diag::WritableString, to);
    if (to.pointee()->is_record()) value = convert_to_base(s, value, *to.pointee().record(), true, expr->loc);
  }
  return convert_scalar(s, value, to);
}

// What is left of a reference binding once any user-defined conversion has been done.
Expr* bind_reference(Sema& s, Expr* expr, QualType reference) {
  const QualType referred = reference.pointee();
  const Field* bit_field = expr->is_glvalue() ? bit_field_of(expr) : nullptr;
  if (bit_field && reference->kind == TypeKind::LValueRef && !referred.is_const()) {
    return s.error(expr->loc, Diag::ReferenceToBitField, reference, bit_field);
  }
  if (bit_field || (!referred->is_record() && !find_direct_binding(s, *expr, reference))) {
    expr = convert_value(s, expr, referred.unqualified());
  }
  if (!expr->is_glvalue()) {
    expr = materialize(s, expr);
    if (expr->is_error()) return expr;
    expr->type = expr->type.with(referred.qualifiers());
  }
  take_address(s, expr, expr->loc);
  if (expr->type.type() == referred.type()) return expr;
  return referred->is_record() ? convert_to_base(s, expr, *referred.record(), true, expr->loc)
                               : retype(s, expr, referred, expr->category);
}

[[gnu::cold]] Expr* report_no_conversion(Sema& s, Expr* expr, QualType type, const Sequence& sequence, bool is_direct,
                                         const Purpose& purpose) {
  if (s.trap && !s.trap->wants_reason) return s.error(expr->loc, Diag::IncompatibleTypes, "", expr->type, type);
  if (sequence.is_ambiguous) {
    CandidateSet set(s, {&expr, 1}, expr->loc);
    set.add_user_conversions(type.non_reference(), is_direct);
    set.select();
    return set.report(Diag::NoConversionFunction, Diag::AmbiguousUserConversion, type);
  }
  if (expr->kind == ExprKind::Overloads) {
    expr = resolve_overloads(s, expr->as<OverloadsExpr>(), type.non_reference());
    if (expr->is_error()) return expr;
  }
  if (expr->type->is_void()) return s.error(expr->loc, Diag::VoidValueUsed);
  if (type->is_reference()) {
    return s.error(expr->loc, Diag::CannotBindReference, describe(purpose), type, describe_operand(*expr));
  }
  return s.error(expr->loc, Diag::IncompatibleTypes, describe(purpose), expr->type, type);
}

// Initializes from one expression through an implicit conversion sequence. A class is not made from its own kind here.
Expr* convert(Sema& s, Expr* expr, QualType type, bool is_direct, const InitTarget& target) {
  const Sequence sequence = find_sequence(s, expr, type, {.is_direct = is_direct});
  if (!sequence || sequence.is_ambiguous)
    return report_no_conversion(s, expr, type, sequence, is_direct, target.purpose);
  const SourceLoc loc = expr->loc;
  if (Function* function = sequence.function; !function) {
    if (expr->kind == ExprKind::Overloads) expr = resolve_overloads(s, expr->as<OverloadsExpr>(), type.non_reference());
  } else if (function->function_kind == FunctionKind::Constructor) {
    if (type->is_reference() && !require_not_abstract(s, type.pointee(), loc)) return s.make_error(loc);
    expr = construct(s, *sequence.found_in, *function, sequence.access, {&expr, 1}, target, loc);
    if (!type->is_reference()) return expr;
  } else {
    expr = call_member(s, *function, sequence.access, *sequence.found_in, expr, {}, loc);
  }
  if (expr->is_error()) return expr;
  if (type->is_reference()) return bind_reference(s, expr, type);
  if (type->is_record()) return construct_from(s, *type.record(), {&expr, 1}, true, target, loc);
  return convert_value(s, expr, type.unqualified());
}

Expr* move_if_possible(Sema& s, Expr* local, QualType type) {
  if (local->type.type() == type.type() && is_plain(*type.record())) return local;
  Expr* moved = retype(s, local, local->type, Category::XValue);
  if (!is_same_or_derived(s, local->type, type)) {
    const Sequence sequence = find_sequence(s, moved, type);
    return sequence && !sequence.is_ambiguous ? moved : local;
  }
  CandidateSet set(s, {&moved, 1}, local->loc);
  set.add_constructors(*type.record(), false);
  return set.select() == Selection::Outcome::Chosen ? moved : local;
}

Expr* initialize_class(Sema& s, QualType type, const Initializer& init, const InitTarget& target) {
  Record& record = *type.record();
  if (init.style == InitStyle::Direct) return construct_from(s, record, init.args, true, target, init.loc);
  Expr* source = init.args[0];
  const bool is_leaving = target.kind == TargetKind::Result || target.kind == TargetKind::Exception;
  if (is_leaving && may_move_from(s, *source, target.kind)) source = move_if_possible(s, source, type);
  if (!is_same_or_derived(s, source->type, type)) return convert(s, source, type, false, target);
  return construct_from(s, record, {&source, 1}, false, target, source->loc);
}

Expr* initialize_array(Sema& s, QualType& type, Expr* source) {
  if (is_string_for(s, type, source)) return initialize_from_string(s, type, source->as<BytesExpr>());
  if (!source->is_glvalue() && source->type.type() == type.type()) return source;
  return s.error(source->loc, Diag::BadArrayInitializer, type, source->type);
}

Expr* initialize_object(Sema& s, QualType& type, const Initializer& init, const InitTarget& target) {
  if (init.args.empty()) {
    if (init.style != InitStyle::Default || type->is_reference()) return value_initialize(s, type, target, init.loc);
    if (type.is_const() && !is_const_default_constructible(s, type)) s.report(init.loc, Diag::ConstNeedsValue, type);
    return default_initialize(s, type, target, init.loc);
  }
  Expr* first = init.args[0];
  const bool has_parentheses = init.style == InitStyle::Direct;
  if (type->is_record() && (has_parentheses || first->kind != ExprKind::Braces)) {
    return initialize_class(s, type, init, target);
  }
  if (type->is_array() && has_parentheses && s.language.year >= 2020 && !is_string_for(s, type, first))
    return initialize_aggregate_from_parentheses(s, type, init.args, init.loc);
  if (init.args.size() > 1) return s.error(init.args[1]->loc, Diag::TooManyInitializers, type);
  if (first->kind == ExprKind::Braces) {
    return list_initialize(s, type, first->as<BracesExpr>(), init.style == InitStyle::DirectList, target);
  }
  return type->is_array() ? initialize_array(s, type, first) : convert(s, first, type, has_parentheses, target);
}

template <class Accepts>
Expr* convert_contextually(Sema& s, Expr* expr, Accepts accepts) {
  if (!expr->type->is_record() || expr->is_dependent()) return rvalue(s, expr);
  QualType type;
  for (const ConversionFunction& conversion : conversion_functions(s, expr->type, expr->loc)) {
    Function* function = conversion.found.decl->try_as<Function>();
    if (!function || function->is_explicit || !is_satisfied(s, *function) || !settle_result(s, *function, expr->loc))
      continue;
    const QualType result = function->signature().result.non_reference().unqualified();
    if (!accepts(result)) continue;
    if (type && type != result) return s.error(expr->loc, Diag::AmbiguousUserConversion, result, expr->type);
    type = result;
  }
  return type ? copy_initialize(s, type, expr) : expr;
}

}  // namespace

bool may_move_from(const Sema& s, const Expr& expr, TargetKind kind) {
  if (expr.kind != ExprKind::Variable || !s.function) return false;
  const Variable& variable = *expr.as<VariableExpr>().variable;
  const bool is_object =
      !variable.type->is_reference() || (variable.type->kind == TypeKind::RValueRef && s.language.year >= 2020);
  if (!variable.is_automatic() || !is_object || expr.type.is_volatile()) return false;
  if (kind == TargetKind::Result) return true;
  for (const Region* region = s.function->region; region && region != variable.region; region = region->outer) {
    if (region->kind == Region::Kind::Try) return false;
  }
  return variable.storage != Storage::Parameter || s.language.year >= 2020;
}

Expr* retype(Sema& s, Expr* expr, QualType type, Category category) {
  if (expr->is_error() || (expr->type == type && expr->category == category)) return expr;
  return s.make_convert(Conversion::NoOp, expr, type, category);
}

Expr* convert_along_path(Sema& s, Conversion conversion, Expr* expr, QualType type, bool checks_access, SourceLoc loc) {
  const auto class_of = [](QualType t) {
    return t->is_member_pointer() ? t->as<MemberPointerType>().owner : t->is_pointer() ? t.pointee() : t;
  };
  Record *base = class_of(expr->type).record(), *derived = class_of(type).record();
  if (base == derived) return retype(s, expr, type, expr->category);
  if (conversion == Conversion::MemberPointerToBase) std::swap(base, derived);
  const std::optional<BasePath> path = find_base_path(s, *derived, *base, checks_access, loc);
  if (!path) return s.make_error(loc);
  if (path->virtual_base) {
    return s.error(loc, type->is_member_pointer() ? Diag::MemberPointerThroughVirtualBase : Diag::CastFromVirtualBase,
                   expr->type, type);
  }
  const Expr shape{.kind = ExprKind::Convert, .category = expr->category, .loc = loc, .type = type};
  return s.nodes.make<PathConvertExpr>(ConvertExpr{{shape, expr}, conversion}, nullptr, path->offset);
}

Expr* construct_with_best(Sema& s, Record& record, CandidateSet& set, const InitTarget& target, SourceLoc loc) {
  if (set.select() == Selection::Outcome::Chosen) {
    return construct(s, record, *set.best().function, set.best().found.access, set.operands(), target, loc);
  }
  if (record.is_invalid && !s.trap) return s.make_error(loc);
  return set.report(Diag::NoMatchingConstructor, Diag::AmbiguousConstructor, record.type);
}

Expr* value_initialize(Sema& s, QualType type, const InitTarget& target, SourceLoc loc) {
  if (type->is_reference()) return s.error(loc, Diag::ReferenceNeedsValue, type);
  if (type->is_array()) return fill_array(s, type, value_initialize(s, type.element(), {}, loc), loc);
  return type->is_record() ? construct_from(s, *type.record(), {}, true, target, loc) : make_zero(s, type, loc);
}

Expr* initialize_cxx(Sema& s, QualType& type, const Initializer& init, const InitTarget& target) {
  const auto is_error = [](const Expr* arg) { return arg->is_error(); };
  if ((type->traits & kHasError) || std::any_of(init.args.begin(), init.args.end(), is_error)) {
    return s.make_error(init.loc);
  }
  const QualType element = type.base_element();
  if (element->is_record() || element->is_void() || element->alignment == 0) {
    if (!require_complete(s, element, init.loc, "the object")) return s.make_error(init.loc);
    if (target.kind != TargetKind::Base && !require_not_abstract(s, element, init.loc)) return s.make_error(init.loc);
  }
  Expr* value = initialize_object(s, type, init, target);
  if (!value || value->is_error()) return value;
  if (target.variable && !type->is_scalar()) extend_lifetimes(s, value, *target.variable);
  if (target.kind == TargetKind::Argument && !note_temporary(s, type, init.loc)) return s.make_error(init.loc);
  return value;
}

Expr* copy_initialize(Sema& s, QualType type, Expr* expr, const InitTarget& target) {
  if (type->is_scalar() && expr->type.type() == type.type()) return rvalue(s, expr);
  return initialize_cxx(s, type, {InitStyle::Copy, {&expr, 1}, expr->loc}, target);
}

Expr* direct_initialize(Sema& s, QualType type, Expr* expr, const InitTarget& target) {
  return initialize_cxx(s, type, {InitStyle::Direct, {&expr, 1}, expr->loc}, target);
}

Expr* convert_constant(Sema& s, Expr* expr, QualType type) {
  if (expr->is_dependent() || type->is_dependent()) return expr;
  if (type->is_integer() && (expr->type->is_floating() || expr->type->is_pointer())) {
    return s.error(expr->loc, Diag::NotConvertedConstant, expr->type, type);
  }
  Expr* value =
      type->is_bool() && expr->type->is_record() ? direct_initialize(s, type, expr) : copy_initialize(s, type, expr);
  return check_narrowing(s, expr, value) ? value : s.make_error(expr->loc);
}

Expr* convert_to_integer(Sema& s, Expr* expr) {
  return convert_contextually(s, expr, [](QualType type) { return type->is_integer(); });
}

Expr* convert_to_pointer(Sema& s, Expr* expr) {
  return convert_contextually(s, expr,
                              [](QualType type) { return type->is_pointer() && !type.pointee()->is_function(); });
}

}  // namespace quern
