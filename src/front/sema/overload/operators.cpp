// Operators whose operands may have operator functions ([over.match.oper]).
#include "diag/overload_diags.h"
#include "front/sema/classes/special_members.h"
#include "front/sema/cxx/expressions.h"
#include "front/sema/cxx/state.h"
#include "front/sema/expressions.h"
#include "front/sema/overload/candidates.h"
#include "front/sema/overload/operations.h"
#include "front/sema/templates/templates.h"
#include "front/sema/types.h"

namespace quern {

namespace {

bool has_user_type(const Expr* operand) { return operand->type->is_record() || operand->type->is_enum(); }
bool must_be_member(Operator op) {
  return op == Operator::Assign || op == Operator::Subscript || op == Operator::Arrow;
}
bool is_logical(Operator op) {
  return op == Operator::LogicalNot || op == Operator::LogicalAnd || op == Operator::LogicalOr;
}

Expr* build_builtin(Sema& s, Operator op, std::span<Expr*> operands, SourceLoc loc) {
  if (op >= Operator::Plus) return build_builtin_unary(s, op, operands[0], loc);
  if (op == Operator::ArrowStar || op == Operator::DotStar) {
    return build_member_pointer_access(s, op, operands[0], operands[1], loc);
  }
  return build_builtin_binary(s, op, operands[0], operands[1], loc);
}

Expr* call_operator(Sema& s, Operator op, const Candidate& chosen, std::span<Expr*> operands, SourceLoc loc) {
  Expr* call = chosen.has_object() ? call_member(s, *chosen.function, chosen.found.access, *chosen.found_in,
                                                 operands[0], operands.subspan(1), loc)
                                   : build_direct_call(s, *chosen.function, nullptr, operands, false, loc);
  if (call->kind == ExprKind::Call) {
    call->as<CallExpr>().is_right_to_left = op == Operator::Assign || is_compound_assignment(op);
  }
  return call;
}

// A postfix operator has a zero as its second operand.
Expr* resolve_operator(Sema& s, Operator op, std::span<Expr*> operands, SourceLoc loc) {
  Name* name = operator_name(s, op);
  const QualType left = operands[0]->type;
  const bool has_class = left->is_record() || operands.back()->type->is_record();
  CandidateSet candidates(s, operands, loc);
  if (!has_class) candidates.require_enum_parameter();
  if (left->is_record() && (is_complete(s, left, loc) || left.record()->is_being_defined)) {
    Lookup members;
    lookup_qualified(s, *left.record(), name, members);
    if (!check_unambiguous(s, members, name, loc)) return s.make_error(loc);
    candidates.add_members(members.found, members.found_in);
  }
  if (!must_be_member(op)) {
    Lookup others;
    lookup_unqualified(s, name, others, LookupKind::Operator);
    lookup_by_arguments(s, name, operands, others.found);
    candidates.add_functions(others.found);
  }
  candidates.add_builtin_operators(op);
  const Selection::Outcome outcome = candidates.select();
  if (outcome == Selection::Outcome::Chosen) {
    const Candidate& best = candidates.best();
    if (best.function) return call_operator(s, op, best, operands, loc);
    if (!is_logical(op) && !convert_for_builtin(s, best, operands)) return s.make_error(loc);
    return build_builtin(s, op, operands, loc);
  }
  const bool falls_back = !has_class || op == Operator::Comma || op == Operator::AddressOf;
  if (outcome == Selection::Outcome::NoViable && falls_back) return build_builtin(s, op, operands, loc);
  return candidates.report(Diag::NoMatchingOperator, Diag::AmbiguousOperator, name);
}

// Assigning a class that is like a C struct needs no operator function to be declared.
bool is_plain_assignment(const Expr& left, const Expr& right) {
  const Record* record = left.type.record();
  return record && record->is_complete && is_plain(*record) && left.is_lvalue() && left.type.qualifiers() == 0 &&
         right.type.without(kConst) == left.type;
}

Expr* address_of_overloads(Sema& s, const OverloadsExpr& set) {
  auto* address = s.nodes.make<OverloadsExpr>(set);
  address->has_address = true;
  address->is_qualified &= !set.is_parenthesized;
  address->is_parenthesized = false;
  const bool is_lone = set.functions.size() == 1 && set.functions[0].decl->is<Function>();
  return is_lone ? resolve_lone_function(s, address) : address;
}

}  // namespace

Expr* make_dependent_form(Sema& s, Form form, Operator op, QualType type, std::span<Expr* const> operands,
                          SourceLoc loc) {
  DependentExpr node{};
  node.form = form;
  node.op = op;
  node.loc = loc;
  node.operand_type = type;
  return make_dependent(s, node, operands);
}

bool convert_for_builtin(Sema& s, const Candidate& candidate, std::span<Expr*> operands) {
  for (u32 i = 0; i < operands.size(); ++i) {
    if (operands[i]->type->is_record()) operands[i] = copy_initialize(s, candidate.builtin_params[i], operands[i]);
    if (operands[i]->is_error()) return false;
  }
  return true;
}

Expr* build_cxx_unary(Sema& s, Operator op, Expr* operand, SourceLoc loc) {
  if (operand->is_dependent()) return make_dependent_form(s, Form::Unary, op, {}, {&operand, 1}, loc);
  if (operand->kind == ExprKind::Overloads) {
    const OverloadsExpr& set = operand->as<OverloadsExpr>();
    if (op == Operator::AddressOf && !set.has_address) return address_of_overloads(s, set);
    operand = resolve_lone_function(s, operand);
  }
  if (!has_user_type(operand) || op == Operator::RealPart || op == Operator::ImagPart) {
    return build_builtin_unary(s, op, operand, loc);
  }
  const bool is_postfix = op == Operator::PostIncrement || op == Operator::PostDecrement;
  Expr* operands[] = {operand, is_postfix ? s.make_integer(s.types.int_type(), 0, loc) : nullptr};
  return resolve_operator(s, op, std::span(operands, is_postfix ? 2 : 1), loc);
}

Expr* build_cxx_binary(Sema& s, Operator op, Expr* left, Expr* right, SourceLoc loc) {
  Expr* operands[] = {left, right};
  if (left->is_error() || right->is_error()) return s.make_error(loc);
  if (left->is_dependent() || right->is_dependent()) return make_dependent_form(s, Form::Binary, op, {}, operands, loc);
  const bool may_be_overloaded = op == Operator::Assign
                                     ? left->type->is_record() && !is_plain_assignment(*left, *right)
                                     : op != Operator::DotStar && (has_user_type(left) || has_user_type(right));
  return may_be_overloaded ? resolve_operator(s, op, operands, loc) : build_builtin(s, op, operands, loc);
}

}  // namespace quern
