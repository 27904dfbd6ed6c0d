// The conditional operator of C++ ([expr.cond]).
#include "diag/front_diags.h"
#include "diag/overload_diags.h"
#include "front/sema/expressions.h"
#include "front/sema/overload/candidates.h"
#include "front/sema/overload/operations.h"
#include "front/sema/types.h"

namespace quern {

namespace {

// The type that `from` would be converted to in order to match `other`, or null.
QualType matching_type(Sema& s, Expr* from, const Expr& other) {
  if (other.is_glvalue()) {
    const QualType reference =
        other.is_lvalue() ? s.types.lvalue_reference_to(other.type) : s.types.rvalue_reference_to(other.type);
    if (from->is_lvalue() == other.is_lvalue() && find_direct_binding(s, *from, reference)) return reference;
    if (from->type->is_record() && !is_reference_related(s, other.type, from->type)) {
      CandidateSet set(s, {&from, 1}, from->loc);
      set.add_reference_conversions(reference, other.is_lvalue(), false);
      if (set.has_viable()) return reference;
    }
  }
  if (is_same_or_derived(s, from->type, other.type)) {
    return has_qualifiers_of(other.type, from->type) ? other.type : QualType();
  }
  if (is_proper_base(s, from->type, other.type) || (!from->type->is_record() && !other.type->is_record())) return {};
  const QualType type = other.type->is_record() ? other.type : other.type.unqualified();
  return find_sequence(s, from, type) ? type : QualType();
}

Expr* convert_to_match(Sema& s, Expr* expr, QualType type) {
  const Expr shape = result_of_type(type);
  if (shape.is_glvalue() && bit_field_of(expr)) return rvalue(s, expr);
  return retype(s, copy_initialize(s, type, expr), shape.type, shape.category);
}

// Converts one branch to the other's type where that is possible. False after an error.
bool match_branches(Sema& s, Expr*& a, Expr*& b, SourceLoc loc) {
  const QualType for_a = matching_type(s, a, *b), for_b = matching_type(s, b, *a);
  if (for_a && for_b) return s.report(loc, Diag::ConditionalAmbiguous, a->type, b->type), false;
  if (for_a) a = convert_to_match(s, a, for_a);
  if (for_b) b = convert_to_match(s, b, for_b);
  return !a->is_error() && !b->is_error();
}

// Classes that convert to some other common type. False after an error.
bool convert_classes(Sema& s, Expr*& a, Expr*& b, SourceLoc loc) {
  Expr* operands[] = {a, b};
  CandidateSet set(s, operands, loc);
  // The built-in candidates have the parameters that those of `==` have.
  set.add_builtin_operators(Operator::Equal);
  if (set.select() != Selection::Outcome::Chosen) {
    return s.report(loc, Diag::ConditionalIncompatible, a->type, b->type), false;
  }
  if (!convert_for_builtin(s, set.best(), operands)) return false;
  a = operands[0];
  b = operands[1];
  return true;
}

Expr* make_conditional(Sema& s, const Expr& shape, Expr* condition, Expr* a, Expr* b, SourceLoc loc) {
  if (a->is_error() || b->is_error()) return s.make_error(loc);
  return s.make_expr<ConditionalExpr>(ExprKind::Conditional, shape.category, shape.type, loc, condition, a, b);
}

Expr* choose_between_values(Sema& s, Expr* condition, Expr* a, Expr* b, SourceLoc loc) {
  if (a->type.type() != b->type.type() && (a->type->is_record() || b->type->is_record())) {
    if (!convert_classes(s, a, b, loc)) return s.make_error(loc);
  }
  if (a->type->is_record()) {
    const QualType type = a->type.with(b->type.qualifiers());
    return make_conditional(s, result_of_type(type), condition, convert_to_match(s, a, type),
                            convert_to_match(s, b, type), loc);
  }
  a = rvalue(s, a);
  b = rvalue(s, b);
  if (a->type == b->type) return make_conditional(s, *a, condition, a, b, loc);
  a = promote(s, a);
  b = promote(s, b);
  const QualType type = is_arithmetic(a->type) && is_arithmetic(b->type) ? common_arithmetic_type(s, a->type, b->type)
                                                                         : composite_pointer_type(s, *a, *b);
  if (!type) return s.error(loc, Diag::ConditionalIncompatible, a->type, b->type);
  return make_conditional(s, result_of_type(type), condition, copy_initialize(s, type, a), copy_initialize(s, type, b),
                          loc);
}

Expr* select_lanes(Sema& s, Expr* masks, Expr* a, Expr* b, SourceLoc loc) {
  masks = rvalue(s, masks);
  a = rvalue(s, a);
  b = rvalue(s, b);
  const QualType type = a->type->is_vector() || b->type->is_vector() ? unify_vectors(s, a, b) : QualType();
  const bool fits = type && masks->type.element()->is_integer() && type->size == masks->type->size &&
                    type.element()->size == masks->type.element()->size;
  return fits ? make_conditional(s, *a, masks, a, b, loc)
              : s.error(loc, Diag::ConditionalIncompatible, a->type, b->type);
}

// GNU's `a ?: b`.
Expr* reuse_condition(Sema& s, Expr* condition, Expr* if_false, SourceLoc loc) {
  Expr* value = condition->type->is_record() ? materialize(s, condition) : condition;
  if (!value->is_glvalue() || bit_field_of(value)) value = rvalue(s, value);
  if (value->is_error()) return value;
  const QualType type = value->is_glvalue() ? s.types.lvalue_reference_to(value->type) : value->type;
  Variable& saved = make_hidden_variable(s, type, value, loc);
  Expr* use = s.make_variable(saved, loc);
  return build_let(s, saved, build_cxx_conditional(s, use, value->is_lvalue() ? use : rvalue(s, use), if_false, loc));
}

}  // namespace

Expr* build_cxx_conditional(Sema& s, Expr* condition, Expr* if_true, Expr* if_false, SourceLoc loc) {
  if (condition->is_dependent() || (if_true && if_true->is_dependent()) || if_false->is_dependent()) {
    Expr* operands[] = {condition, if_true, if_false};
    return make_dependent_form(s, Form::Conditional, Operator::None, {}, operands, loc);
  }
  if (!if_true) return reuse_condition(s, condition, if_false, loc);
  if (condition->type->is_vector()) return select_lanes(s, condition, if_true, if_false, loc);
  condition = convert_to_condition(s, condition);
  Expr *a = resolve_lone_function(s, if_true), *b = resolve_lone_function(s, if_false);
  if (condition->is_error() || a->is_error() || b->is_error()) return s.make_error(loc);

  if (a->kind == ExprKind::Throw || b->kind == ExprKind::Throw) {
    return make_conditional(s, a->kind == ExprKind::Throw ? *b : *a, condition, a, b, loc);
  }
  const bool may_match =
      a->type->is_record() || b->type->is_record() || (a->is_glvalue() && a->category == b->category);
  if (a->type != b->type && may_match && !match_branches(s, a, b, loc)) return s.make_error(loc);
  if (a->type == b->type && a->category == b->category) return make_conditional(s, *a, condition, a, b, loc);
  return choose_between_values(s, condition, a, b, loc);
}

}  // namespace quern
