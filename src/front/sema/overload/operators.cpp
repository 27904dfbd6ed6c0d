// Operators whose operands may have operator functions ([over.match.oper]).
#include "diag/overload_diags.h"
#include "front/eval/evaluator.h"
#include "front/sema/classes/special_members.h"
#include "front/sema/cxx/expressions.h"
#include "front/sema/cxx/state.h"
#include "front/sema/expressions.h"
#include "front/sema/overload/candidates.h"
#include "front/sema/overload/operations.h"
#include "front/sema/overload/three_way.h"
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
  if (op == Operator::CoAwait) return operands[0];
  if (op == Operator::Spaceship) return build_builtin_three_way(s, operands[0], operands[1], loc);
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

using Rewriting = Candidate::Rewriting;

// Which candidates a comparison has.
enum class Candidates : u8 { All, Plain, Rewritten };

// False after an error.
bool add_members_of(Sema& s, CandidateSet& candidates, QualType object, Name* name, SourceLoc loc) {
  if (!object->is_record() || !(is_complete(s, object, loc) || object.record()->is_being_defined)) return true;
  Lookup members;
  lookup_qualified(s, *object.record(), name, members);
  if (!check_unambiguous(s, members, name, loc)) return false;
  candidates.add_members(members.found, members.found_in);
  return true;
}

// The functions named after `op`, and with `adds_reversed` the same again for the operands swapped.
bool add_operator_functions(Sema& s, CandidateSet& candidates, Operator op, bool adds_reversed, SourceLoc loc) {
  const std::span<Expr*> operands = candidates.operands();
  Name* name = operator_name(s, op);
  if (!add_members_of(s, candidates, operands[0]->type, name, loc)) return false;
  if (must_be_member(op)) return true;
  Lookup others;
  lookup_unqualified(s, name, others, LookupKind::Operator);
  lookup_by_arguments(s, name, operands, operands[0]->loc, others.found);
  candidates.add_functions(others.found);
  // With like operands, a function that takes them reversed takes them as they are at least as well.
  if (!adds_reversed || (operands[0]->type == operands[1]->type && operands[0]->category == operands[1]->category &&
                         operands[0]->kind != ExprKind::Integer)) {
    return true;
  }
  candidates.set_rewriting(Rewriting::Reversed);
  candidates.add_functions(others.found);
  return add_members_of(s, candidates, operands[1]->type, name, loc);
}

bool add_operator_candidates(Sema& s, CandidateSet& candidates, Operator op, Candidates wanted, SourceLoc loc) {
  const std::span<Expr*> operands = candidates.operands();
  if (!operands[0]->type->is_record() && !operands.back()->type->is_record()) candidates.require_enum_parameter();
  const bool rewrites = wanted != Candidates::Plain && s.language.year >= 2020;
  const bool is_primary = op == Operator::Equal || op == Operator::Spaceship;
  if (wanted != Candidates::Rewritten) {
    if (!add_operator_functions(s, candidates, op, rewrites && is_primary, loc)) return false;
    candidates.add_builtin_operators(op);
  }
  if (!rewrites || !is_comparison(op) || is_primary) return true;
  candidates.set_rewriting(Rewriting::Rewritten);
  return add_operator_functions(s, candidates, op == Operator::NotEqual ? Operator::Equal : Operator::Spaceship, true,
                                loc);
}

Expr* resolve_operator(Sema& s, Operator op, std::span<Expr*> operands, SourceLoc loc,
                       Candidates wanted = Candidates::All);

Expr* call_rewritten(Sema& s, Operator op, const Candidate& chosen, std::span<Expr*> operands, SourceLoc loc) {
  const bool is_reversed = chosen.rewriting == Rewriting::Reversed;
  if (is_reversed) std::swap(operands[0], operands[1]);
  Expr* result = call_operator(s, op, chosen, operands, loc);
  if (result->is_error()) return result;
  if (chosen.function->op == Operator::Equal) {
    if (!result->type->is_bool()) return s.error(loc, Diag::RewrittenEqualityNotBool, chosen.function);
    return op == Operator::Equal ? result : build_builtin_unary(s, Operator::LogicalNot, result, loc);
  }
  Expr* compared[] = {result, make_literal_zero(s, loc)};
  if (is_reversed) std::swap(compared[0], compared[1]);
  return has_user_type(result) ? resolve_operator(s, op, compared, loc, Candidates::Plain)
                               : build_builtin(s, op, compared, loc);
}

// A postfix operator has a zero as its second operand.
Expr* resolve_operator(Sema& s, Operator op, std::span<Expr*> operands, SourceLoc loc, Candidates wanted) {
  CandidateSet candidates(s, operands, loc);
  if (!add_operator_candidates(s, candidates, op, wanted, loc)) return s.make_error(loc);

  const Selection::Outcome outcome = candidates.select();
  if (outcome == Selection::Outcome::Chosen) {
    const Candidate& best = candidates.best();
    if (best.rewriting != Rewriting::None) return call_rewritten(s, op, best, operands, loc);
    if (best.function) return call_operator(s, op, best, operands, loc);
    if (!is_logical(op) && !convert_for_builtin(s, best, operands)) return s.make_error(loc);
    return build_builtin(s, op, operands, loc);
  }
  const bool has_class = operands[0]->type->is_record() || operands.back()->type->is_record();
  const bool falls_back = !has_class || op == Operator::Comma || op == Operator::AddressOf || op == Operator::CoAwait;
  if (outcome == Selection::Outcome::NoViable && falls_back) return build_builtin(s, op, operands, loc);
  return candidates.report(Diag::NoMatchingOperator, Diag::AmbiguousOperator, operator_name(s, op));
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

bool has_operator_for(Sema& s, Operator op, Expr* left, Expr* right, SourceLoc loc) {
  Expr* operands[] = {left, right};
  CandidateSet candidates(s, operands, loc);
  return add_operator_candidates(s, candidates, op, Candidates::All, loc) &&
         candidates.select() != Selection::Outcome::NoViable;
}

Expr* build_rewritten_comparison(Sema& s, Operator op, Expr* left, Expr* right, SourceLoc loc) {
  Expr* operands[] = {left, right};
  return resolve_operator(s, op, operands, loc, Candidates::Rewritten);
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
    return build_builtin(s, op, {&operand, 1}, loc);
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
  // A copy that is assigned has been made before the left operand can change its source.
  const bool is_copy = right->type->is_record() && !right->is_glvalue() &&
                       (right->kind == ExprKind::Convert || right->kind == ExprKind::Comma);
  if (!may_be_overloaded && op == Operator::Assign && is_copy && has_side_effects(*left))
    operands[1] = materialize(s, right);
  return may_be_overloaded ? resolve_operator(s, op, operands, loc) : build_builtin(s, op, operands, loc);
}

}  // namespace quern
