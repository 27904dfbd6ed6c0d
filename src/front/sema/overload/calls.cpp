// Calls in C++: of overload sets, members, objects and pointers.
#include "diag/front_diags.h"
#include "diag/overload_diags.h"
#include "front/eval/evaluator.h"
#include "front/sema/builtins.h"
#include "front/sema/classes/classes.h"
#include "front/sema/cxx/deferred.h"
#include "front/sema/cxx/expressions.h"
#include "front/sema/cxx/immediate.h"
#include "front/sema/cxx/state.h"
#include "front/sema/cxx/statements.h"
#include "front/sema/expressions.h"
#include "front/sema/overload/candidates.h"
#include "front/sema/overload/operations.h"
#include "front/sema/templates/constraints.h"
#include "front/sema/templates/templates.h"
#include "front/sema/types.h"

namespace quern {

namespace {

using Operands = SmallVector<Expr*, 8>;

Operands prepend(Expr* first, std::span<Expr*> rest) {
  Operands all{first};
  all.append(rest);
  return all;
}

bool is_member_set(const OverloadsExpr& set) {
  const Function* first = set.functions.empty() ? nullptr : function_of(set.functions[0].decl);
  return first && first->owner() && first->function_kind != FunctionKind::DeductionGuide;
}

// Gathers the candidates of a call, and gives the set to `use`.
template <class Use>
auto with_candidates(Sema& s, const OverloadsExpr& set, std::span<const Found> functions, std::span<Expr*> args,
                     Use use) {
  const bool has_object = is_member_set(set);
  Operands operands = has_object ? prepend(set.object, args) : Operands();
  CandidateSet candidates(s, has_object ? std::span<Expr*>(operands) : args, set.loc, set.explicit_args);
  if (has_object) {
    candidates.hide_object();
    candidates.add_members(functions, set.found_in);
  } else {
    candidates.add_functions(functions);
  }
  return use(candidates);
}

// Whether the call is in a template, and would use a default argument that the function got only afterwards.
bool needs_later_default(Sema& s, const OverloadsExpr& set, const Decl& decl, u32 count) {
  const Function* function = decl.try_as<Function>();
  if (!function || count >= function->params.size() || function->owner()) return false;
  const u32 horizon = horizon_of_call(s, set.name, set.loc);
  const Deferred* text = function->params[count]->deferred;
  return text && text->horizon >= horizon && text->scope->parent->kind == ScopeKind::Namespace;
}

// A cast to a fixed type is kept as a dependent tree, though its type is known.
bool has_fixed_type(const Expr* arg) {
  if (arg->kind != ExprKind::Dependent) return !arg->is_dependent();
  const auto& node = arg->as<DependentExpr>();
  return node.form >= Form::CStyleCast && node.form <= Form::Construct &&
         !(node.operand_type->traits & (kDependent | kHasAuto));
}

SmallVector<Found, 4> visible_functions(Sema& s, const OverloadsExpr& set, std::span<Expr*> args) {
  SmallVector<Found, 4> functions(set.functions);
  if (set.needs_adl) lookup_by_arguments(s, set.name, args, set.loc, functions);
  for (u32 index = functions.size(); index-- > 0 && functions.size() > 1;) {
    if (needs_later_default(s, set, *functions[index].decl, args.size())) functions.erase(index);
  }
  return functions;
}

Selection selection_of(CandidateSet& candidates) {
  const Selection::Outcome outcome = candidates.select();
  if (outcome != Selection::Outcome::Chosen) return {outcome};
  return {outcome, candidates.best().function, candidates.best().found.access};
}

// Whether the function is certain to be the final overrider for this object.
bool is_final_for(const Function& function, const Expr& object) {
  return function.is_final || function.owner()->is_final ||
         (object.kind == ExprKind::Variable && object.as<VariableExpr>().variable->type.record() == function.owner());
}

// The object as the class that declares the member, by way of the classes that lookup passed.
Expr* convert_object(Sema& s, Expr* object, Record& naming_class, Record& found_in, SourceLoc loc) {
  object = convert_to_base(s, materialize(s, object), naming_class, true, loc);
  return object->is_error() ? object : convert_to_base(s, object, found_in, false, loc);
}

Expr* call_chosen(Sema& s, const OverloadsExpr& set, const Candidate& chosen, std::span<Expr*> args, SourceLoc loc) {
  Function& function = *chosen.function;
  Expr* object = set.object;
  if (function.has_this && !object) return s.error(loc, Diag::MemberCallWithoutObject, function);
  if (set.naming_class && set.found_in) {
    Record* object_class = function.has_this ? object->type.record() : nullptr;
    if (!check_access(s, *set.naming_class, *set.found_in, {&function, chosen.found.access}, object_class, set.loc)) {
      return s.make_error(loc);
    }
    if (function.has_this) object = convert_object(s, object, *set.naming_class, *set.found_in, loc);
  }
  return build_direct_call(s, function, function.has_this || !set.has_implicit_object ? object : nullptr, args,
                           set.is_qualified, loc);
}

Expr* call_overloads(Sema& s, const OverloadsExpr& set, std::span<Expr*> args, SourceLoc loc) {
  const SmallVector<Found, 4> functions = visible_functions(s, set, args);
  if (functions.empty()) return report_undeclared(s, set.name, set.loc);
  Function* lone = functions.size() == 1 && !set.explicit_args ? functions[0].decl->try_as<Function>() : nullptr;
  if (lone && !lone->owner() && !constraints_of(*lone)) return build_direct_call(s, *lone, nullptr, args, false, loc);
  return with_candidates(s, set, functions, args, [&](CandidateSet& candidates) {
    if (candidates.select() == Selection::Outcome::Chosen) return call_chosen(s, set, candidates.best(), args, loc);
    const MessageArg subject = is_member_set(set) ? MessageArg(function_of(functions[0].decl)) : MessageArg(set.name);
    return candidates.report(Diag::NoMatchingCall, Diag::AmbiguousCall, subject);
  });
}

// [over.call.object]
Expr* call_object(Sema& s, Expr* object, std::span<Expr*> args, SourceLoc loc) {
  if (!require_complete(s, object->type, loc, "the called object")) return s.make_error(loc);
  Name* name = operator_name(s, Operator::Call);
  Lookup lookup;
  lookup_qualified(s, *object->type.record(), name, lookup);
  if (!check_unambiguous(s, lookup, name, loc)) return s.make_error(loc);
  Operands operands = prepend(object, args);
  CandidateSet candidates(s, operands, loc);
  candidates.hide_object();
  candidates.add_members(lookup.found, lookup.found_in);
  candidates.add_surrogates();
  if (candidates.select() != Selection::Outcome::Chosen) {
    return candidates.report(Diag::NoMatchingCall, Diag::AmbiguousCall, object->type);
  }
  const Candidate& best = candidates.best();
  const bool is_surrogate = best.role == Candidate::Role::Surrogate;
  Expr* call = call_member(s, *best.function, best.found.access, *best.found_in, object,
                           is_surrogate ? std::span<Expr*>() : args, loc);
  return is_surrogate ? build_cxx_call(s, call, args, loc) : call;
}

CallExpr* make_call(Sema& s, Expr* callee, Expr* object, QualType result, std::span<Expr*> args, SourceLoc loc) {
  const Expr shape = result_of_type(result);
  return s.make_expr<CallExpr>(ExprKind::Call, shape.category, shape.type, loc, callee, object, args);
}

// In an unevaluated operand the result may stay incomplete, and so uninstantiated, until something needs it.
bool check_result(Sema& s, QualType result, SourceLoc loc) {
  if (result->traits & kHasError) return false;
  return !result->is_record() || s.is_unevaluated || require_complete(s, result, loc, "the result");
}

Expr* call_indirectly(Sema& s, Expr* callee, const FunctionType& signature, std::span<Expr*> args, SourceLoc loc) {
  const std::optional<std::span<Expr*>> converted = convert_arguments(s, nullptr, signature, args, loc);
  if (!converted || !check_result(s, signature.result, loc)) return s.make_error(loc);
  return make_call(s, callee, nullptr, signature.result, *converted, loc);
}

Expr* assign_trivially(Sema& s, Expr* object, Expr* source, SourceLoc loc) {
  const QualType type = object->type.unqualified();
  Expr* assignment = s.make_binary(ExprKind::Assign, Operator::Assign, type, loc, object,
                                   s.make_convert(Conversion::Load, source, type));
  assignment->category = Category::LValue;
  return assignment;
}

}  // namespace

std::optional<std::span<Expr*>> convert_arguments(Sema& s, Function* function, const FunctionType& signature,
                                                  std::span<Expr*> args, SourceLoc loc) {
  const std::span<const QualType> params = signature.params;
  const bool has_defaults =
      function && args.size() < function->params.size() && has_default_argument(*function->params[args.size()]);
  if (args.size() < params.size() ? !has_defaults : args.size() > params.size() && !signature.flags.is_variadic) {
    report_argument_count(s, function, signature, args.size(), loc);
    return std::nullopt;
  }
  const std::span<Expr*> converted = s.nodes.make_array<Expr*>(std::max(args.size(), params.size()));
  for (u32 i = 0; i < converted.size(); ++i) {
    if (i >= args.size()) {
      converted[i] = default_argument(s, *function, i, loc);
    } else if (i < params.size()) {
      converted[i] = convert_implicitly(s, args[i], params[i], {Purpose::Kind::Argument, i, function});
    } else {
      converted[i] = promote_argument(s, args[i]);
    }
    if (converted[i]->is_error()) return std::nullopt;
  }
  return converted;
}

Expr* build_direct_call(Sema& s, Function& named, Expr* object, std::span<Expr*> args, bool is_qualified,
                        SourceLoc loc) {
  Function& function = entity_of(named);
  if (object && object->is_error()) return object;
  if (object && !function.has_this) {
    Expr* call = build_direct_call(s, function, nullptr, args, is_qualified, loc);
    return has_side_effects(*object) ? build_builtin_binary(s, Operator::Comma, object, call, loc) : call;
  }
  const bool is_trivial_assignment = function.is_trivial && function.op == Operator::Assign && !function.is_deleted;
  if (!is_trivial_assignment && !use_function(s, function, loc)) return s.make_error(loc);
  const bool is_virtual = function.is_virtual && object && !is_qualified && !is_final_for(function, *object);
  if (object) {
    object = convert_to_base(s, materialize(s, object), *function.owner(), false, loc);
    if (object->is_error()) return object;
    take_address(s, object, loc);
  }
  const FunctionType& signature = function.signature();
  const std::optional<std::span<Expr*>> converted = convert_arguments(s, &named, signature, args, loc);
  if (!converted || !check_result(s, signature.result, loc)) return s.make_error(loc);
  if (is_trivial_assignment) return assign_trivially(s, object, converted->front(), loc);
  Expr* callee = s.make_expr<FunctionExpr>(ExprKind::Function, Category::LValue, function.type, loc, &function);
  CallExpr* call = make_call(s, callee, object, signature.result, *converted, loc);
  call->is_virtual = is_virtual;
  if (function.is_consteval) return evaluate_immediate_call(s, call, function);
  return function.builtin != Builtin::None ? refine_library_call(s, *call) : call;
}

Expr* call_member(Sema& s, Function& function, Access access, Record& found_in, Expr* object, std::span<Expr*> args,
                  SourceLoc loc) {
  Record& record = *object->type.record();
  if (!check_access(s, record, found_in, {&function, access}, &record, loc)) return s.make_error(loc);
  return build_direct_call(s, function, convert_object(s, object, record, found_in, loc), args, false, loc);
}

Expr* build_cxx_call(Sema& s, Expr* callee, std::span<Expr*> args, SourceLoc loc) {
  if (callee->is_error() || std::any_of(args.begin(), args.end(), [](const Expr* arg) { return arg->is_error(); })) {
    return s.make_error(loc);
  }
  if (callee->is_dependent() || any_dependent(args)) {
    if (callee->kind == ExprKind::Overloads && std::all_of(args.begin(), args.end(), has_fixed_type))
      horizon_of_call(s, callee->as<OverloadsExpr>().name, callee->loc);
    return make_dependent_form(s, Form::Call, Operator::None, {}, prepend(callee, args), loc);
  }
  if (callee->kind == ExprKind::Overloads) return call_overloads(s, callee->as<OverloadsExpr>(), args, loc);
  if (callee->kind == ExprKind::Function) {
    return build_direct_call(s, *callee->as<FunctionExpr>().function, nullptr, args, false, loc);
  }
  if (callee->kind == ExprKind::MemberPointerAccess && callee->as<BinaryExpr>().right->type.pointee()->is_function()) {
    return call_indirectly(s, callee, callee->as<BinaryExpr>().right->type.pointee()->as<FunctionType>(), args, loc);
  }
  if (callee->type->is_record()) return call_object(s, callee, args, loc);
  callee = rvalue(s, callee);
  if (!is_function_pointer(callee->type)) {
    return s.error(loc, Diag::NotCallable, callee->type);
  }
  return call_indirectly(s, callee, callee->type.pointee()->as<FunctionType>(), args, loc);
}

Expr* build_member_call(Sema& s, Expr* object, Name* name, std::span<Expr*> args, SourceLoc loc) {
  Expr* member = build_member_access(s, object, false, {.name = name, .loc = loc}, NameUse::Call);
  return build_cxx_call(s, member, args, loc);
}

Selection select_function(Sema& s, const OverloadsExpr& set, std::span<Expr*> args) {
  return with_candidates(s, set, visible_functions(s, set, args), args, selection_of);
}

Selection select_constructor(Sema& s, Record& record, std::span<Expr*> args, SourceLoc loc) {
  CandidateSet candidates(s, args, loc);
  candidates.add_constructors(record, true);
  return selection_of(candidates);
}

}  // namespace quern
