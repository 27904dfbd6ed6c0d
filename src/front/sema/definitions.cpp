#include "front/sema/definitions.h"

#include "diag/front_diags.h"
#include "front/sema/types.h"
#include "front/warn/warnings.h"

namespace quern {

namespace {

// C17 6.7.4p7, or its opposite in GNU C89.
bool is_only_for_inlining(const Sema& s, const Function& function) {
  if (!function.is_inline || function.linkage == Linkage::Internal) return false;
  if (function.has(Attr::GnuInline) || s.language.gnu89_inline) return function.is_extern_inline;
  return !function.has_external_declaration;
}

}  // namespace

Decl* find_symbol(Sema& s, std::string_view text) {
  const Name* name = s.names.find(text);
  for (const Binding* binding = name ? name->global : nullptr; binding; binding = binding->next) {
    if (binding->decl->is<Function>() || binding->decl->is<Variable>()) return binding->decl;
  }
  return nullptr;
}

void Definitions::begin() {
  if (sink_) sink_->begin(*this, s_.types);
}

void Definitions::hand_over(Function& function) {
  if (function.is_emitted) return;
  function.is_emitted = true;
  if (is_open()) sink_->define(function);
}

void Definitions::hand_over(Variable& variable) {
  if (variable.is_emitted) return;
  variable.is_emitted = true;
  if (is_open()) sink_->define(variable);
}

void Definitions::add(Function& function) {
  if (s_.cxx) return add_cxx(function);
  // An alias may name it by its asm label, which finish_alias cannot look up.
  const bool has_label = !function.attr_values->asm_label.empty();
  const bool waits = function.linkage == Linkage::Internal
                         ? function.is_inline && !function.is_needed && !is_kept_unasked(function) && !has_label
                         : is_only_for_inlining(s_, function);
  if (!waits) {
    hand_over(function);
    function.body = nullptr;
    function.params = {};
    return;
  }
  s_.keep_nodes();
  if (function.linkage != Linkage::Internal) inline_functions_.push_back(&function);
}

void Definitions::add(Variable& variable) { s_.cxx ? add_cxx(variable) : hand_over(variable); }

void Definitions::add_assembly(std::string_view text, SourceLoc loc) {
  if (is_open()) sink_->assemble(text, loc);
}

void Definitions::redeclared(const Decl& decl) {
  const auto is_known = [](const auto& entity) { return entity.is_needed || entity.is_emitted; };
  if (is_open() && (decl.is<Function>() ? is_known(decl.as<Function>()) : is_known(decl.as<Variable>()))) {
    sink_->redeclare(decl);
  }
}

void Definitions::need(Function& function) {
  if (function.is_needed) return;
  function.is_needed = true;
  if (s_.cxx) return need_cxx(function);
  if (function.body && (function.linkage == Linkage::Internal || is_at_end_)) asked_.push_back(&function);
}

void Definitions::hand_over_asked() {
  for (u32 i = 0; i < asked_.size(); ++i) hand_over(*asked_[i]);
  asked_.clear();
}

void Definitions::finish_tentative(Variable& variable) {
  if (!variable.is_tentative || variable.is_invalid || !variable.attr_values->alias.empty()) return;
  if (has_unknown_bound(variable.type)) {
    s_.report(variable.loc, Diag::ArrayAssumedOneElement, variable);
    variable.type = s_.types.array_of(variable.type.element(), 1);
  }
  if (require_complete(s_, variable.type, variable.loc, "the variable")) hand_over(variable);
}

void Definitions::finish_alias(Decl& decl) {
  const AttrValues& values = *decl.attr_values;
  const std::string_view symbol = values.alias.empty() ? values.ifunc : values.alias;
  if (Decl* target = find_symbol(s_, symbol); target && !decl.has(Attr::WeakRef)) {
    const bool is_defined =
        target->is<Function>() ? target->as<Function>().is_defined : target->as<Variable>().is_defined;
    const bool is_alias = !target->attr_values->alias.empty() || !target->attr_values->ifunc.empty();
    if (!is_defined && !is_alias) s_.report(decl.loc, Diag::AliasOfUndefined, decl, symbol);
    target->is<Function>() ? need(target->as<Function>()) : need(target->as<Variable>());
  }
  if (decl.is<Function>()) return hand_over(decl.as<Function>());
  hand_over(decl.as<Variable>());
}

void Definitions::finish() {
  is_at_end_ = true;
  for (Variable* variable : tentative_) finish_tentative(*variable);
  for (Function* function : inline_functions_) {
    if (function->is_emitted || !function->body) continue;
    const bool is_external = !is_only_for_inlining(s_, *function);
    if (!is_external) function->linkage = Linkage::InlineOnly;
    if (!is_external && !s_.cxx) warn_about_inline_definition(s_, *function);
    if (is_external || function->is_needed) asked_.push_back(function);
  }
  for (Decl* decl : aliases_) finish_alias(*decl);
  if (s_.cxx) finish_cxx();
  do {
    hand_over_asked();
    if (is_open()) sink_->drain();
  } while (!asked_.empty());
  if (is_open()) sink_->finish();
}

}  // namespace quern
