#include "front/sema/overload/three_way.h"

#include "diag/front_diags.h"
#include "diag/overload_diags.h"
#include "front/sema/conversions.h"
#include "front/sema/cxx/lookup.h"
#include "front/sema/definitions.h"
#include "front/sema/expressions.h"
#include "front/sema/overload/operations.h"
#include "front/sema/overload/sequences.h"
#include "front/sema/types.h"

namespace quern {

namespace {

constexpr std::string_view kOrderingNames[] = {"partial_ordering", "weak_ordering", "strong_ordering"};

// The number in one of a category's constants, like `less`.
Expr* ordering_constant(Sema& s, Record& category, std::string_view name, SourceLoc loc) {
  Lookup lookup;
  lookup_qualified(s, category, s.names.intern(name), lookup);
  Variable* constant = lookup.single() ? lookup.single()->try_as<Variable>() : nullptr;
  const Field* number = category.fields.size() == 1 ? category.fields[0] : nullptr;
  if (!constant || !constant->value || !number || !number->type->is_integer() || number->type->size != 1)
    return s.error(loc, Diag::OrderingMalformed, category.type);
  const std::string_view bytes = constant->value->bytes;
  const u8 byte = bytes.empty() ? 0 : bytes[0];
  return s.make_integer(number->type, number->type->is_signed ? i128{static_cast<i8>(byte)} : byte, loc);
}

// [expr.spaceship]: the type in which two promoted operands are compared, or null.
QualType three_way_operand_type(Sema& s, const Expr& left, const Expr& right, Expr* promoted_left,
                                Expr* promoted_right) {
  const QualType a = left.type.unqualified(), b = right.type.unqualified();
  if (a->is_bool() != b->is_bool()) return {};
  if (a->is_enum() && b->is_enum()) return a == b ? a.enumeration()->underlying : QualType();
  if ((a->is_enum() && !is_integral(b)) || (b->is_enum() && !is_integral(a))) return {};
  const QualType x = promoted_left->type, y = promoted_right->type;
  if (is_arithmetic(x) && is_arithmetic(y))
    return x->is_real() && y->is_real() ? common_arithmetic_type(s, x, y) : QualType();
  const QualType composite =
      x->is_pointer() && y->is_pointer() ? composite_pointer_type(s, *promoted_left, *promoted_right) : QualType();
  return composite && !composite.pointee()->is_function() ? composite : QualType();
}

}  // namespace

QualType ordering_type(Sema& s, Ordering ordering, SourceLoc loc) {
  const Decl* found = find_in_std(s, kOrderingNames[static_cast<u8>(ordering)]);
  const bool is_defined = found && found->is<Record>() && found->as<Record>().is_complete;
  return is_defined ? found->as<Record>().type : s.type_error(loc, Diag::OrderingUndeclared);
}

std::optional<Ordering> ordering_of(QualType type) {
  const Record* record = type.record();
  if (!record || !record->name || !is_in_std(*record)) return std::nullopt;
  const auto* found = std::find(std::begin(kOrderingNames), std::end(kOrderingNames), record->name->text());
  return found == std::end(kOrderingNames) ? std::nullopt
                                           : std::optional(static_cast<Ordering>(found - kOrderingNames));
}

Expr* make_ordering(Sema& s, Ordering ordering, Expr* is_equal, Expr* is_less, Expr* is_greater, SourceLoc loc) {
  const QualType type = ordering_type(s, ordering, loc);
  if (type->is_error()) return s.make_error(loc);
  const auto constant = [&](std::string_view name) { return ordering_constant(s, *type.record(), name, loc); };
  const auto choose = [&](Expr* condition, Expr* a, Expr* b) {
    if (a->is_error() || b->is_error()) return s.make_error(loc);
    return static_cast<Expr*>(
        s.make_expr<ConditionalExpr>(ExprKind::Conditional, Category::PRValue, a->type, loc, condition, a, b));
  };
  Expr* number = constant("equivalent");
  if (is_equal) {
    Expr* rest = is_greater ? choose(is_greater, constant("greater"), constant("unordered")) : constant("greater");
    number = choose(is_equal, number, choose(is_less, constant("less"), rest));
  }
  if (number->is_error()) return number;
  const InitListExpr::Element member{0, 1, number};
  return s.make_expr<InitListExpr>(ExprKind::InitList, Category::PRValue, type, loc,
                                   s.nodes.copy(std::span(&member, 1)), nullptr);
}

Expr* make_literal_zero(Sema& s, SourceLoc loc) {
  Expr* zero = s.make_integer(s.types.int_type(), 0, loc);
  zero->is_folded = false;
  return zero;
}

Expr* build_builtin_three_way(Sema& s, Expr* left, Expr* right, SourceLoc loc) {
  Expr* operands[] = {promote(s, left), promote(s, right)};
  const bool are_arrays = left->type->is_array() && right->type->is_array();
  const QualType common = are_arrays ? QualType() : three_way_operand_type(s, *left, *right, operands[0], operands[1]);
  if (!common) return s.error(loc, Diag::InvalidOperands, "<=>", left->type, right->type);

  Variable* saved[2];
  for (u32 index = 0; index < 2; ++index) {
    Expr* source = operands[index];
    Expr* value = common->is_pointer() ? copy_initialize(s, common, source) : convert_scalar(s, source, common);
    if (common->is_integer() && !common->is_signed && source->type->is_signed && !source->type->is_enum()) {
      const std::optional<i128> constant = fold_integer(s, source);
      const bool fits = constant ? *constant >= 0 : !(index ? right : left)->type->is_signed;
      if (!fits) return s.error(loc, Diag::ThreeWayNarrows, source->type, common);
    }
    if (value->is_error()) return value;
    saved[index] = &make_hidden_variable(s, common, value, loc);
  }
  const auto test = [&](Operator op) {
    return build_builtin_binary(s, op, refer_to_variable(s, *saved[0], loc), refer_to_variable(s, *saved[1], loc), loc);
  };
  const bool is_partial = common->is_floating();
  Expr* result = make_ordering(s, is_partial ? Ordering::Partial : Ordering::Strong, test(Operator::Equal),
                               test(Operator::Less), is_partial ? test(Operator::Greater) : nullptr, loc);
  return result->is_error() ? result : build_let(s, *saved[0], build_let(s, *saved[1], result));
}

}  // namespace quern
