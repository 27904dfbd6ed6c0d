// Gathering candidates, and testing whether they are viable.
#include "front/sema/overload/candidates.h"

#include "ast/shared_bases.h"
#include "front/sema/classes/special_members.h"
#include "front/sema/cxx/deferred.h"
#include "front/sema/cxx/state.h"
#include "front/sema/templates/constraints.h"
#include "front/sema/templates/templates.h"
#include "front/sema/types.h"

namespace quern {

namespace {

using Flaw = Candidate::Flaw;
using Rewriting = Candidate::Rewriting;
using Role = Candidate::Role;

void collect_conversions(Sema& s, Record& record, ConversionFunctions& found, SharedBases& shared) {
  if (!record.info) return;
  for (Binding* binding = class_bindings(s, record, s.cxx_state->conversion_name); binding; binding = binding->next) {
    const Function* function = function_of(binding->decl);
    if (!function) continue;
    const auto has_same_result = [&](const ConversionFunction& other) {
      return function_of(other.found.decl)->signature().result == function->signature().result;
    };
    const auto hides = [&](const ConversionFunction& other) {
      return other.found.decl == binding->decl ||
             (has_same_result(other) && is_proper_base(s, record.type, other.found_in->type));
    };
    if (std::any_of(found.begin(), found.end(), hides)) continue;
    // A virtual base may have been reached on another path before.
    for (u32 index = record.virtual_bases.empty() ? 0 : found.size(); index-- > 0;) {
      if (has_same_result(found[index]) && is_proper_base(s, found[index].found_in->type, record.type))
        found.erase(index);
    }
    found.push_back({{binding->decl, binding->access}, &record});
  }
  for (const Base& base : record.bases) {
    if (base.type->is_record() && shared.is_new(base)) collect_conversions(s, base.record(), found, shared);
  }
}

bool has_default_at(const Function& function, std::size_t index) {
  return index < function.params.size() && has_default_argument(*function.params[index]);
}

// The function may be a template's pattern, whose packs take any number.
bool takes_argument_count(const Function& function, std::size_t count) {
  const FunctionType& signature = function.signature();
  if (count == signature.params.size()) return true;
  for (const QualType param : signature.params.first(std::min(count + 1, signature.params.size()))) {
    if (param->kind == TypeKind::Expansion) return true;
  }
  return count > signature.params.size() ? signature.flags.is_variadic : has_default_at(function, count);
}

bool is_initializer_list_constructor(Sema& s, const Function& function) {
  const std::span<const QualType> params = function.signature().params;
  return !params.empty() && initializer_list_element(s, params[0].non_reference()) &&
         (params.size() == 1 || has_default_at(function, 1));
}

bool has_default_constructor(Binding* constructors) {
  for (; constructors; constructors = constructors->next) {
    const Function* function = function_of(constructors->decl);
    if (function && takes_argument_count(*function, 0)) return true;
  }
  return false;
}

}  // namespace

ConversionFunctions conversion_functions(Sema& s, QualType type, SourceLoc loc) {
  ConversionFunctions found;
  if (type->is_record() && (is_complete(s, type, loc) || type.record()->is_being_defined)) {
    SharedBases shared;
    collect_conversions(s, *type.record(), found, shared);
  }
  return found;
}

const FunctionType* surrogate_signature(const Function& conversion) {
  const QualType result = conversion.signature().result.non_reference();
  return (result->is_pointer() ? result.pointee() : result)->try_as<FunctionType>();
}

std::span<Expr*> CandidateSet::arguments(Role role) const {
  return role == Role::Function || role == Role::Constructor || role == Role::Builtin ? operands_
                                                                                      : operands_.subspan(1);
}

Flaw CandidateSet::match_object(const Candidate& candidate, const Function& function) {
  const Expr* object = operands_[0];
  if (!object || !function.has_this) {
    sequences_.push_back({.kind = Sequence::Kind::Any});
    return Flaw::None;
  }
  // A conversion function counts as a member of the object's own class.
  const Record* owner = candidate.role == Role::Member ? candidate.found_in : object->type.record();
  const Sequence sequence =
      find_object_sequence(*object, function.signature().flags, owner ? *owner : *function.owner());
  return sequences_.push_back(sequence) ? Flaw::None : Flaw::Object;
}

// [over.best.ics]p4 and [over.match.copy]p1.2.
ConversionRules CandidateSet::rules_for_first_argument(const Candidate& candidate, QualType param) const {
  if (constructing_ == Constructing::ByConversion) return {.allows_user = false};
  if (operands_.size() != 1 || param.non_reference().record() != candidate.found_in) return {};
  if (operands_[0]->kind == ExprKind::Braces) return {.allows_user = constructing_ != Constructing::FromItems};
  return {.is_direct = constructing_ != Constructing::ByCopy};
}

Flaw CandidateSet::match_arguments(Candidate& candidate, const FunctionType& signature) {
  const std::span<Expr*> args = arguments(candidate.role);
  for (u32 i = 0; i < args.size(); ++i) {
    if (i >= signature.params.size()) {
      sequences_.push_back({.kind = Sequence::Kind::Ellipsis});
      continue;
    }
    const QualType param = signature.params[i];
    const bool is_special = i == 0 && candidate.role == Role::Constructor;
    const ConversionRules rules = is_special ? rules_for_first_argument(candidate, param) : ConversionRules{};
    if (!sequences_.push_back(find_sequence(s_, args[i], param, rules))) {
      candidate.bad_argument = i;
      return Flaw::Argument;
    }
  }
  return Flaw::None;
}

// What the language leaves out of the set, whatever the conversions would be.
bool CandidateSet::is_excluded(const Candidate& candidate) const {
  const Function& function = *candidate.function;
  const std::span<const QualType> params = function.signature().params;
  if (function.is_deleted && is_ignored_move(function)) return true;
  if (needs_enum_parameter_) {
    for (u32 i = 0; i < params.size() && i < operands_.size(); ++i) {
      if (operands_[i]->type->is_enum() && params[i].non_reference().type() == operands_[i]->type.type()) return false;
    }
    return true;
  }
  if (candidate.role != Role::Constructor || operands_.size() != 1 || params.empty()) return false;
  // A template never gives X(X), and a base's way to copy is not inherited.
  if (params[0].record() == function.owner()) return true;
  return function.owner() != candidate.found_in && params[0]->is_reference() &&
         is_same_or_derived(s_, params[0].pointee(), function.owner()->type) &&
         is_same_or_derived(s_, candidate.found_in->type, params[0].pointee());
}

Flaw CandidateSet::examine(Candidate& candidate) {
  const std::span<Expr*> args = arguments(candidate.role);
  Function& declared = *function_of(candidate.found.decl);
  Template* templ = candidate.as_template();
  if (!templ && explicit_args_) return Flaw::Irrelevant;
  if (!takes_argument_count(declared, args.size())) return Flaw::ArgumentCount;
  const bool is_implicit = constructing_ == Constructing::ByCopy || constructing_ == Constructing::ByConversion;
  if (declared.is_explicit && is_implicit) return Flaw::Explicit;
  if (!templ && constraints_of(declared) && !is_satisfied(s_, declared)) return Flaw::Constraint;
  if (candidate.has_object() && match_object(candidate, declared) != Flaw::None) return Flaw::Object;
  candidate.function = templ ? deduce_for_call(s_, *templ, explicit_args_, args, loc_) : &declared;
  if (!candidate.function) return Flaw::Deduction;
  if (candidate.function->is_explicit && is_implicit) return Flaw::Explicit;
  if (templ && !takes_argument_count(*candidate.function, args.size())) return Flaw::ArgumentCount;
  return is_excluded(candidate) ? Flaw::Irrelevant : match_arguments(candidate, candidate.function->signature());
}

void CandidateSet::record_verdict(const Candidate& candidate) {
  if (candidate.flaw == Flaw::None) {
    viable_.push_back(candidate);
    return;
  }
  sequences_.truncate(candidate.first_sequence);
  if (candidate.flaw == Flaw::Irrelevant || candidate.rewriting == Rewriting::Reversed) return;
  rejected_.push_back(
      {candidate.found.decl, candidate.function, candidate.role, candidate.flaw, candidate.bad_argument});
}

void CandidateSet::consider(Candidate candidate) {
  candidate.first_sequence = sequences_.size();
  const bool is_reversed = candidate.rewriting == Rewriting::Reversed;
  if (is_reversed) std::swap(operands_[0], operands_[1]);
  candidate.flaw = examine(candidate);
  if (is_reversed) std::swap(operands_[0], operands_[1]);
  if (is_reversed && candidate.flaw == Flaw::None) std::swap(sequences_[candidate.first_sequence], sequences_.back());
  has_perfect_match_ = has_perfect_match_ || (candidate.flaw == Flaw::None && is_perfect(candidate));
  record_verdict(candidate);
}

// No conversion could be better than any of its own.
bool CandidateSet::is_perfect(const Candidate& candidate) const {
  for (u32 i = 0; i < operands_.size(); ++i) {
    const Sequence& sequence = sequences_[candidate.first_sequence + i];
    if (sequence.kind == Sequence::Kind::Any) continue;
    if (sequence.kind != Sequence::Kind::Standard || sequence.step != Sequence::Step::Identity ||
        sequence.adjusts_qualifiers || operands_[i]->kind == ExprKind::Braces) {
      return false;
    }
    const bool has_best_kind = sequence.is_unqualified_object || sequence.is_rvalue_reference == sequence.binds_rvalue;
    if (sequence.binds_reference && (sequence.from != sequence.to || !has_best_kind)) return false;
  }
  return true;
}

void CandidateSet::add(Role role, const Found& found, Record* found_in) {
  if (found.decl->is<Function>()) {
    consider({.role = role, .rewriting = rewriting_, .found = found, .found_in = found_in});
  } else if (function_of(found.decl)) {
    postponed_.push_back({found, found_in, role, rewriting_});
  }
}

void CandidateSet::add_functions(std::span<const Found> functions) {
  for (const Found& found : functions) add(Role::Function, found, nullptr);
}

void CandidateSet::add_members(std::span<const Found> functions, Record* found_in) {
  for (const Found& found : functions) add(Role::Member, found, found_in);
}

void CandidateSet::add_surrogates() {
  for (const ConversionFunction& conversion : conversion_functions(s_, operands_[0]->type, loc_)) {
    Function* function = conversion.found.decl->try_as<Function>();
    const FunctionType* signature =
        function && !function->is_explicit && is_satisfied(s_, *function) ? surrogate_signature(*function) : nullptr;
    if (!signature) continue;
    Candidate candidate{.role = Role::Surrogate,
                        .found = conversion.found,
                        .function = function,
                        .found_in = conversion.found_in,
                        .first_sequence = sequences_.size()};
    const std::size_t count = operands_.size() - 1;
    const bool fits =
        signature->flags.is_variadic ? count >= signature->params.size() : count == signature->params.size();
    candidate.flaw = fits ? match_object(candidate, *function) : Flaw::ArgumentCount;
    if (candidate.flaw == Flaw::None) {
      sequences_.back().kind = Sequence::Kind::User;
      sequences_.back().function = function;
      candidate.flaw = match_arguments(candidate, *signature);
    }
    record_verdict(candidate);
  }
}

void CandidateSet::add_constructors(Record& record, bool is_direct) {
  if (!is_direct && constructing_ == Constructing::Directly) constructing_ = Constructing::ByCopy;
  for (Binding* binding = class_bindings(s_, record, s_.cxx_state->constructor_name); binding;
       binding = binding->next) {
    add(Role::Constructor, {binding->decl, binding->access}, &record);
  }
}

bool CandidateSet::add_list_constructors(Record& record) {
  const BracesExpr& braces = operands_[0]->as<BracesExpr>();
  Binding* constructors = class_bindings(s_, record, s_.cxx_state->constructor_name);
  if (!braces.items.empty() || !has_default_constructor(constructors)) {
    for (Binding* binding = constructors; binding; binding = binding->next) {
      const Function* function = function_of(binding->decl);
      if (!function || !is_initializer_list_constructor(s_, *function)) continue;
      consider({.role = Role::Constructor, .found = {binding->decl, binding->access}, .found_in = &record});
    }
    if (has_viable()) return true;
    rejected_.clear();
  }
  operands_ = braces.items;
  constructing_ = Constructing::FromItems;
  add_constructors(record, true);
  return false;
}

void CandidateSet::add_conversion(const ConversionFunction& conversion, QualType target, bool is_direct) {
  Candidate candidate{.role = Role::Conversion,
                      .found = conversion.found,
                      .found_in = conversion.found_in,
                      .first_sequence = sequences_.size()};
  Function& declared = *function_of(conversion.found.decl);
  Template* templ = candidate.as_template();
  const auto examine_conversion = [&] {
    if (declared.is_explicit && !is_direct) return Flaw::Explicit;
    if (match_object(candidate, declared) != Flaw::None) return Flaw::Object;
    if (!is_satisfied(s_, declared)) return Flaw::Constraint;
    candidate.function = templ ? deduce_for_conversion(s_, *templ, target, loc_) : &declared;
    if (candidate.function && candidate.function->is_explicit && !is_direct) return Flaw::Explicit;
    if (!candidate.function || !settle_result(s_, *candidate.function, loc_)) return Flaw::Result;
    const Expr result = result_of_type(candidate.function->signature().result);
    candidate.result =
        target->is_reference() ? find_direct_binding(s_, result, target) : find_standard_sequence(s_, result, target);
    const bool must_be_exact = (candidate.function->is_explicit || templ) && !target.non_reference()->is_record();
    return !candidate.result || (must_be_exact && candidate.result.step != Sequence::Step::Identity) ? Flaw::Result
                                                                                                     : Flaw::None;
  };
  candidate.flaw = examine_conversion();
  record_verdict(candidate);
}

void CandidateSet::add_user_conversions(QualType to, bool is_direct) {
  constructing_ = Constructing::ByConversion;
  if (to->is_record() && is_complete(s_, to, loc_) && !is_plain(*to.record())) {
    add_constructors(*to.record(), false);
  }
  for (const ConversionFunction& conversion : conversion_functions(s_, operands_[0]->type, loc_)) {
    add_conversion(conversion, to.unqualified(), is_direct);
  }
}

void CandidateSet::add_reference_conversions(QualType reference, bool wants_lvalue, bool is_direct) {
  for (const ConversionFunction& conversion : conversion_functions(s_, operands_[0]->type, loc_)) {
    const QualType result = function_of(conversion.found.decl)->signature().result;
    if ((result->kind == TypeKind::LValueRef) != wants_lvalue) continue;
    add_conversion(conversion, reference, is_direct && (result->is_reference() || reference.pointee()->is_record()));
  }
}

void CandidateSet::add_builtin(QualType left, QualType right, bool is_direct) {
  const std::array<QualType, 2> params{left, right};
  if (std::any_of(viable_.begin(), viable_.end(), [&](const Candidate& c) { return c.builtin_params == params; }))
    return;
  const Candidate candidate{.role = Role::Builtin, .first_sequence = sequences_.size(), .builtin_params = params};
  for (u32 i = 0; i < operands_.size(); ++i) {
    if (!sequences_.push_back(find_sequence(s_, operands_[i], params[i], {.is_direct = is_direct}))) {
      return sequences_.truncate(candidate.first_sequence);
    }
  }
  viable_.push_back(candidate);
}

}  // namespace quern
