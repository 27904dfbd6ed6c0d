// The casts of C++, and `T(args)` ([expr.static.cast] and its neighbours). Each try_ function gives null, with nothing
// reported, if its kind of cast does not apply.
#include "diag/front_diags.h"
#include "diag/overload_diags.h"
#include "front/sema/classes/classes.h"
#include "front/sema/expressions.h"
#include "front/sema/overload/operations.h"
#include "front/sema/templates/templates.h"
#include "front/sema/types.h"

namespace quern {

namespace {

std::string_view keyword_of(Form form) {
  switch (form) {
  case Form::StaticCast: return "static_cast";
  case Form::DynamicCast: return "dynamic_cast";
  case Form::ConstCast: return "const_cast";
  case Form::ReinterpretCast: return "reinterpret_cast";
  default: return "a cast";
  }
}

bool is_indirect(QualType type) { return type->is_pointer() || type->is_member_pointer(); }

// Of what two pointers point at ([expr.const.cast]p7).
bool casts_away_qualifiers(QualType from, QualType to) {
  for (bool is_behind_const = true;; from = from.pointee(), to = to.pointee()) {
    if (from->is_function() || to->is_function()) return false;
    if (!has_qualifiers_of(to, from) || (!is_behind_const && !has_qualifiers_of(from, to))) return true;
    is_behind_const &= to.is_const();
    if (!is_indirect(from) || !is_indirect(to)) return false;
  }
}

// The result of a cast has exactly the type and category that were asked for, and is no name, literal or bit-field.
Expr* finish_cast(Sema& s, QualType type, Expr* value) {
  if (value->is_error()) return value;
  const Expr shape = result_of_type(type);
  if (value->kind == ExprKind::Integer) return s.make_integer(shape.type, value->as<IntegerExpr>().value(), value->loc);
  if (!shape.is_glvalue() && !shape.type->is_integer()) return retype(s, value, shape.type, shape.category);
  Expr* result = s.make_convert(Conversion::NoOp, value, shape.type, shape.category);
  result->is_explicit = true;
  return result;
}

class Cast {
 public:
  Cast(Sema& s, Form form, QualType type, Expr* operand, SourceLoc loc)
      : s_(s), form_(form), type_(type->is_record() ? type : type.unqualified()), operand_(operand), loc_(loc) {}

  Expr* build();

 private:
  bool is_c_style() const { return form_ == Form::CStyleCast; }
  bool category_suits_reference() const { return operand_->is_lvalue() || type_->kind == TypeKind::RValueRef; }
  Expr* as_operand(Expr* value) { return value->type->is_record() ? materialize(s_, value) : value; }
  Expr* keeping_qualifiers(QualType from, QualType to, Expr* result);
  Expr* convert_in_hierarchy(Expr* value, QualType from, QualType to);
  Expr* try_const();
  Expr* try_static();
  Expr* try_static_reference();
  Expr* try_static_value();
  Expr* try_reinterpret();
  Expr* try_dynamic();

  Sema& s_;
  Form form_;
  QualType type_;
  Expr* operand_;
  SourceLoc loc_;
};

Expr* Cast::keeping_qualifiers(QualType from, QualType to, Expr* result) {
  if (is_c_style() || !casts_away_qualifiers(from, to)) return result;
  return s_.error(loc_, Diag::CastsAwayQualifiers, keyword_of(form_), operand_->type, type_);
}

// `value` is a glvalue of the class `from`, or a pointer to it.
Expr* Cast::convert_in_hierarchy(Expr* value, QualType from, QualType to) {
  if (is_same_or_derived(s_, from, to)) {
    return keeping_qualifiers(from, to, convert_to_base(s_, as_operand(value), *to.record(), !is_c_style(), loc_));
  }
  if (!is_proper_base(s_, from, to)) return nullptr;
  return keeping_qualifiers(
      from, to,
      convert_along_path(s_, Conversion::ToDerived, as_operand(value), type_.non_reference(), !is_c_style(), loc_));
}

Expr* Cast::try_const() {
  if (type_->is_reference()) {
    const bool has_object = operand_->is_glvalue() ? !bit_field_of(operand_) : operand_->type->is_record();
    const bool fits = has_object && category_suits_reference() && are_similar(operand_->type, type_.pointee());
    return fits ? materialize(s_, operand_) : nullptr;
  }
  const bool fits =
      is_indirect(type_) && !type_.pointee()->is_function() && are_similar(s_.types.decay(operand_->type), type_);
  return fits ? rvalue(s_, operand_) : nullptr;
}

Expr* Cast::try_static_reference() {
  const QualType from = operand_->type, to = type_.pointee();
  if (category_suits_reference()) {
    if (Expr* converted = convert_in_hierarchy(operand_, from, to)) return converted;
    if (operand_->is_glvalue() && !bit_field_of(operand_) && is_reference_compatible(s_, to, from)) return operand_;
    if (operand_->is_glvalue() && type_->kind == TypeKind::RValueRef && from.type() == to.type() &&
        bit_field_of(operand_)) {
      return direct_initialize(s_, type_, rvalue(s_, operand_));
    }
  }
  return find_sequence(s_, operand_, type_, {.is_direct = true}) ? direct_initialize(s_, type_, operand_) : nullptr;
}

Expr* Cast::try_static_value() {
  if (operand_->kind == ExprKind::Overloads && type_->is_member_pointer()) {
    operand_ = resolve_overloads(s_, operand_->as<OverloadsExpr>(), type_);
    if (operand_->is_error()) return operand_;
  }
  const QualType from = s_.types.decay(operand_->type);
  if (from->is_real() && type_->is_real()) return convert_scalar(s_, rvalue(s_, operand_), type_);
  if (from->is_complex() && type_->is_real() && is_c_style()) return convert_scalar(s_, rvalue(s_, operand_), type_);
  if (from->is_pointer() && type_->is_pointer()) {
    const QualType source = from.pointee(), target = type_.pointee();
    if (source->is_void() && !target->is_function()) return keeping_qualifiers(source, target, rvalue(s_, operand_));
    if (Expr* converted = convert_in_hierarchy(rvalue(s_, operand_), source, target)) return converted;
  }
  if (from->is_member_pointer() && type_->is_member_pointer()) {
    const QualType source = from->as<MemberPointerType>().owner, target = type_->as<MemberPointerType>().owner;
    const bool is_to_base = is_proper_base(s_, target, source);
    if ((is_to_base || is_proper_base(s_, source, target)) &&
        pointee_converts(s_, from.pointee().unqualified(), type_.pointee())) {
      const Conversion conversion = is_to_base ? Conversion::MemberPointerToBase : Conversion::MemberPointerToDerived;
      return keeping_qualifiers(from.pointee(), type_.pointee(),
                                convert_along_path(s_, conversion, rvalue(s_, operand_), type_, !is_c_style(), loc_));
    }
  }
  return find_sequence(s_, operand_, type_, {.is_direct = true}) ? direct_initialize(s_, type_, operand_) : nullptr;
}

Expr* Cast::try_static() {
  if (type_->is_void()) {
    Expr* discarded = discard(s_, operand_);
    return discarded->is_error() ? discarded : s_.make_convert(Conversion::ToVoid, discarded, type_);
  }
  if (type_->is_record()) return direct_initialize(s_, type_, operand_);
  return type_->is_reference() ? try_static_reference() : try_static_value();
}

Expr* Cast::try_reinterpret() {
  operand_ = resolve_lone_function(s_, operand_);
  if (operand_->is_error()) return operand_;
  if (type_->is_reference()) {
    if (!operand_->is_glvalue() || bit_field_of(operand_)) return nullptr;
    take_address(s_, operand_, loc_);
    return keeping_qualifiers(operand_->type, type_.pointee(), operand_);
  }
  if (operand_->type->is_record()) return nullptr;
  Expr* value = rvalue(s_, operand_);
  const QualType from = value->type;
  if (from->is_vector() || type_->is_vector()) return build_cast(s_, type_, value, loc_);
  if (is_indirect(from) && from->kind == type_->kind) {
    const bool fits = from->is_pointer() || from.pointee()->is_function() == type_.pointee()->is_function();
    return fits ? keeping_qualifiers(from.pointee(), type_.pointee(), value) : nullptr;
  }
  if ((from->is_pointer() || from->is_nullptr()) && type_->is_integer() && (!type_->is_enum() || is_c_style())) {
    if (type_->size < from->size) s_.report(loc_, Diag::CastLosesPrecision, from, type_);
    return convert_scalar(s_, value, type_);
  }
  if (!from->is_integer()) return nullptr;
  return type_->is_pointer() || type_ == from ? convert_scalar(s_, value, type_) : nullptr;
}

Expr* Cast::try_dynamic() {
  const bool is_pointer = type_->is_pointer();
  if (!is_pointer && !(type_->is_reference() && (category_suits_reference() || type_.pointee().is_const())))
    return nullptr;
  Expr* value = is_pointer ? rvalue(s_, operand_) : materialize(s_, operand_);
  if (value->type->is_pointer() != is_pointer) return nullptr;
  const QualType from = is_pointer ? value->type.pointee() : value->type, to = type_.pointee();
  if (!from->is_record() || !(to->is_record() || (is_pointer && to->is_void()))) return nullptr;
  if (!require_complete(s_, from, loc_, "the operand of dynamic_cast") ||
      (to->is_record() && !require_complete(s_, to, loc_, "the target of dynamic_cast"))) {
    return s_.make_error(loc_);
  }
  if (is_same_or_derived(s_, from, to)) return convert_in_hierarchy(value, from, to);
  if (!from.record()->is_polymorphic) return s_.error(loc_, Diag::DynamicCastNotPolymorphic, from);
  if (!s_.language.rtti && !to->is_void()) return s_.error(loc_, Diag::DynamicCastWithoutRtti);
  const Expr shape = result_of_type(type_);
  return keeping_qualifiers(from, to, s_.make_convert(Conversion::DynamicCast, value, shape.type, shape.category));
}

Expr* Cast::build() {
  Expr* result = nullptr;
  switch (form_) {
  case Form::StaticCast: result = try_static(); break;
  case Form::DynamicCast: result = try_dynamic(); break;
  case Form::ConstCast: result = try_const(); break;
  case Form::ReinterpretCast: result = try_reinterpret(); break;
  default:
    result = try_const();
    if (!result) result = try_static();
    if (!result) result = try_reinterpret();
  }
  if (result) return finish_cast(s_, type_, result);
  if (operand_->kind == ExprKind::Overloads) {
    return s_.error(loc_, Diag::NoOverloadOfType, operand_->as<OverloadsExpr>().name, type_);
  }
  return s_.error(loc_, Diag::InvalidNamedCast, keyword_of(form_), operand_->type, type_);
}

}  // namespace

Expr* build_cxx_cast(Sema& s, Form form, QualType type, Expr* operand, SourceLoc loc) {
  if (operand->is_error() || (type->traits & kHasError)) return s.make_error(loc);
  if (operand->is_dependent() || type->is_dependent()) {
    return make_dependent_form(s, form, Operator::None, type, {&operand, 1}, loc);
  }
  if (operand->kind == ExprKind::Braces) return s.error(operand->loc, Diag::BracesAsOperand);
  if (type->is_enum() && !require_complete(s, type, loc, "the target")) return s.make_error(loc);
  return Cast(s, form, type, operand, loc).build();
}

Expr* build_construction(Sema& s, QualType type, const Initializer& init, SourceLoc loc) {
  const auto is_error = [](const Expr* arg) { return arg->is_error(); };
  if ((type->traits & kHasError) || std::any_of(init.args.begin(), init.args.end(), is_error)) return s.make_error(loc);
  const bool has_braces = init.style == InitStyle::DirectList;
  if (type->is_dependent() || init.is_dependent()) {
    DependentExpr node{};
    node.form = Form::Construct;
    node.loc = loc;
    node.operand_type = type;
    node.has_braces = has_braces;
    return make_dependent(s, node, init.args);
  }
  if (type->traits & kHasAuto) type = deduce_placeholder(s, type, init, loc);
  if (init.args.size() == 1 && init.args[0]->kind != ExprKind::Braces) {
    return build_cxx_cast(s, Form::CStyleCast, type, init.args[0], loc);
  }
  if (type->is_void() && (init.args.empty() || (has_braces && init.args[0]->as<BracesExpr>().items.empty()))) {
    return s.make_void(loc);
  }
  if (type->is_function()) return s.error(loc, Diag::BadCompoundLiteral, type);
  Expr* value = initialize_cxx(s, type, {has_braces ? InitStyle::DirectList : InitStyle::Direct, init.args, loc});
  if (!value->is_error() && !use_destructor(s, type, loc)) return s.make_error(loc);
  if (value->kind == ExprKind::Zero && type->is_integer()) return s.make_integer(type.unqualified(), 0, loc);
  return finish_cast(s, type, value);
}

}  // namespace quern
