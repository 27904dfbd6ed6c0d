// Variables, parameters, labels and static functions that nothing uses.
#include "front/warn/checks.h"

#include "front/sema/classes/classes.h"
#include "front/sema/own_declarations.h"

namespace quern {
namespace {

bool is_unused(const Decl& decl) {
  constexpr u32 kExcuses =
      attr_bit(Attr::Unused) | attr_bit(Attr::Used) | attr_bit(Attr::Constructor) | attr_bit(Attr::Destructor);
  const AttrValues& values = *decl.attr_values;
  return decl.name && !decl.is_used && !decl.is_implicit && !(decl.attrs & kExcuses) && !values.cleanup &&
         values.alias.empty() && values.asm_label.empty();
}

// An object may exist only for what its constructor or destructor does.
bool exists_for_effect(Sema& s, const Variable& variable) {
  const QualType type = variable.type.non_reference().base_element();
  if (type->is_enum()) return type.enumeration()->has(Attr::Unused);
  const Record* record = type.record();
  return record && (record->has(Attr::Unused) || (s.cxx && (!record->is_complete || !is_trivial(s, type))));
}

// Headers define constants for whoever may want them, and an initializer that runs may be there to register something.
bool is_plain_state(const Variable& variable) {
  return !variable.type.qualifiers() && !variable.type->is_reference() && (variable.value || !variable.initializer);
}

}  // namespace

void warn::check_unused(Sema& s, const Variable& variable) {
  if (!is_unused(variable) || variable.is_decomposed) return;
  const bool is_parameter = variable.storage == Storage::Parameter;
  const DiagInfo& diag = variable.is_assigned ? (is_parameter ? Diag::WarnParameterOnlySet : Diag::WarnVariableOnlySet)
                                              : (is_parameter ? Diag::WarnUnusedParameter : Diag::WarnUnusedVariable);
  if (s.diags.is_enabled(diag, variable.loc) && (is_parameter || !exists_for_effect(s, variable))) {
    s.report(variable.loc, diag, variable.name);
  }
}

void note_assignment_statement(const BinaryExpr& assignment) {
  const Expr* target = assignment.left;
  while (target->kind != ExprKind::Variable) {
    if (target->kind == ExprKind::Member && target->as<MemberExpr>().field->type->is_reference()) return;
    target = target->kind == ExprKind::Member ? target->as<MemberExpr>().object : warn::indexed_array(*target);
    if (!target) return;
  }
  Variable& variable = *target->as<VariableExpr>().variable;
  if (variable.is_read || !variable.is_automatic() || variable.type->is_reference() ||
      assignment.left->type.is_volatile())
    return;
  variable.is_used = false;
  variable.is_assigned = true;
}

void warn_about_unused_labels(Sema& s, const FunctionState& state) {
  const Function& function = *state.function;
  if (!s.diags.is_enabled(Diag::WarnUnusedLabel, function.loc) || s.in_template() || !warn::is_examined(s, function))
    return;
  std::vector<bool> is_used(function.label_count);
  for (const FunctionState::Jump& jump : state.jumps) {
    if (jump.label) is_used[jump.label->index] = true;
  }
  for (const FunctionState::ShadowedLabel& entry : state.labels) {
    const Label& label = *entry.label;
    if (!is_used[label.index] && !label.is_address_taken) s.report(label.loc, Diag::WarnUnusedLabel, label.name);
  }
}

void warn_about_unused_statics(Sema& s) {
  if (s.diags.has_true_errors() ||
      (!s.diags.is_enabled(Diag::WarnUnusedFunction) && !s.diags.is_enabled(Diag::WarnUnusedVariable))) {
    return;
  }
  SmallVector<const Decl*> unused;
  for (const Decl* decl : own_namespace_members(s)) {
    const auto is_idle = [](const auto* entity) {
      return entity && entity->linkage == Linkage::Internal && entity->is_defined && !entity->is_inline &&
             !entity->is_needed;
    };
    const auto* function = decl->try_as<Function>();
    const auto* variable = decl->try_as<Variable>();
    if (is_unused(*decl) &&
        ((is_idle(function) && !function->is_deleted) || (is_idle(variable) && is_plain_state(*variable)))) {
      unused.push_back(decl);
    }
  }
  std::stable_sort(unused.begin(), unused.end(),
                   [&](const Decl* a, const Decl* b) { return s.sources.is_before(a->loc, b->loc); });
  for (const Decl* decl : unused) {
    decl->is<Function>() ? void(s.report(decl->loc, Diag::WarnUnusedFunction, decl->name))
                         : warn::check_unused(s, decl->as<Variable>());
  }
}

}  // namespace quern
