// Overriding, and abstract classes ([class.virtual], [class.abstract]).
#include "ast/overriders.h"
#include "ast/shared_bases.h"
#include "ast/type_printer.h"
#include "diag/classes_diags.h"
#include "diag/front_diags.h"
#include "front/sema/classes/special_members.h"
#include "front/sema/types.h"

namespace quern {
namespace {

bool has_same_signature(const Function& a, const Function& b) {
  const FunctionType& first = a.signature();
  const FunctionType& second = b.signature();
  return a.name == b.name && have_equal_parameters(first, second) &&
         first.flags.is_variadic == second.flags.is_variadic &&
         ((first.flags.this_qualifiers ^ second.flags.this_qualifiers) & ~kRestrict) == 0 &&
         first.flags.ref_qualifier == second.flags.ref_qualifier &&
         (a.function_kind != FunctionKind::Conversion || first.result == second.result);
}

// The nearest virtual function that `accepts` takes on each path through the bases.
template <class Accepts>
SmallVector<Function*, 4> find_in_bases(const Record& record, Accepts accepts) {
  SmallVector<Function*, 4> found;
  SharedBases shared;
  const auto search = [&](const auto& self, const Record& derived) -> void {
    for (const Base& base : derived.bases) {
      if (base.type->is_dependent() || !base.record().is_polymorphic || !shared.is_new(base)) continue;
      const std::span<Function*> candidates = base.record().virtual_functions;
      const auto match = std::find_if(candidates.begin(), candidates.end(), accepts);
      if (match == candidates.end()) {
        self(self, base.record());
      } else if (!contains(found, *match)) {
        found.push_back(*match);
      }
    }
  };
  search(search, record);
  return found;
}

bool is_covariant(Sema& s, Function& function, QualType result, QualType base_result) {
  if (result->kind != base_result->kind || (!result->is_pointer() && !result->is_reference())) return false;
  Record* derived = result.pointee().record();
  Record* base = base_result.pointee().record();
  if (!derived || !base || result.qualifiers() != base_result.qualifiers() ||
      (result.pointee().qualifiers() & ~base_result.pointee().qualifiers())) {
    return false;
  }
  if (derived == base) return true;
  if (!is_derived_from(s, *derived, *base)) return false;
  const ScopedValue rights(s.access_context, &function);
  find_base_path(s, *derived, *base, true, function.loc);
  return true;
}

void check_overrider(Sema& s, Function& function, Function& base) {
  const QualType result = function.signature().result;
  const QualType base_result = base.signature().result;
  // A condition may not have been parsed yet, and an implied specification may depend on one.
  const bool may_throw = function.throws == Throws::May && base.throws == Throws::Never && !function.is_deleted;
  bool is_reported = false;
  if (!function.has_this) {
    is_reported = s.report(function.loc, Diag::OverriderIsStatic, function);
  } else if (base.is_final) {
    is_reported = s.report(function.loc, Diag::OverridesFinal, function);
  } else if (result != base_result && !is_covariant(s, function, result, base_result)) {
    is_reported = s.report(function.loc, Diag::OverriderResultDiffers, function, result, base_result);
  } else if (function.is_deleted != base.is_deleted) {
    is_reported = s.report(function.loc, Diag::OverriderDiffers, function, "deleted");
  } else if (function.is_consteval != base.is_consteval) {
    is_reported = s.report(function.loc, Diag::OverriderDiffers, function, "consteval");
  } else if (may_throw) {
    is_reported = s.report(function.loc, Diag::OverriderMayThrow, function);
  }
  if (is_reported) s.report(base.loc, Diag::NoteDeclaredHere, base);
}

void check_virtual_specifiers(Sema& s, const Record& record, const Function& function) {
  if (function.info->is_override && function.overridden.empty() && !record.is_invalid) {
    s.report(function.loc, Diag::OverridesNothing, function);
  } else if (!function.is_virtual) {
    if ((function.is_final || function.is_pure) && !record.is_invalid) {
      s.report(function.loc, Diag::OnlyForVirtual, function, function.is_final ? "final" : "= 0");
    }
  } else if (record.is_union()) {
    s.report(function.loc, Diag::VirtualInUnion);
  } else if (function.signature().result->traits & kHasAuto) {
    s.report(function.loc, Diag::VirtualWithDeducedResult);
  }
}

}  // namespace

bool may_override(Sema&, Record& record, Name* name) {
  return !find_in_bases(record, [&](const Function* candidate) { return candidate->name == name; }).empty();
}

void find_overridden(Sema& s, Record& record, Function& function) {
  if (function.function_kind == FunctionKind::Constructor) return;
  const SmallVector<Function*, 4> found =
      find_in_bases(record, [&](const Function* candidate) { return has_same_signature(function, *candidate); });
  function.overridden = s.arena.copy(found);
  function.is_virtual |= !found.empty() && function.has_this;
}

void check_virtual_functions(Sema& s, Record& record) {
  // Implicit members that are virtual may turn out deleted.
  if (record.destructor && record.destructor->is_virtual) destructor_of(s, record);
  if (record.info->has_early_assignments) declare_implicit_members(s, record, operator_name(s, Operator::Assign));
  // Checking a result type can instantiate classes, and so add members.
  for (u32 index = 0; index < record.info->members.size(); ++index) {
    Function* function = record.info->members[index]->try_as<Function>();
    if (!function) continue;
    check_virtual_specifiers(s, record, *function);
    for (Function* base : function->overridden) check_overrider(s, *function, *base);
  }
  if (!record.is_polymorphic) return;
  const auto is_pure = [](const Function* function) { return function->is_pure; };
  const auto is_abstract = [](const Base& base) { return base.record().is_abstract; };
  record.is_abstract =
      std::any_of(record.virtual_functions.begin(), record.virtual_functions.end(), is_pure) ||
      (std::any_of(record.bases.begin(), record.bases.end(), is_abstract) && Overriders(record).first_pure());
  if (record.bases.size() < 2) return;
  if (const Overrider found = Overriders(record).first_ambiguous(); found.function) {
    s.report(record.loc, Diag::NoUniqueOverrider, record, found.function, found.rival);
  }
}

bool require_not_abstract(Sema& s, QualType type, SourceLoc loc) {
  Record* record = type->is_dependent() ? nullptr : type.base_element().record();
  if (!record || !is_complete(s, record->type, loc) || !record->is_abstract) return true;
  if (s.report(loc, Diag::AbstractObject, record->type)) {
    const Function& pure = *Overriders(*record).first_pure();
    s.report(pure.loc, Diag::NoteIsPure, declaration_to_string(pure, true));
  }
  return false;
}

}  // namespace quern
