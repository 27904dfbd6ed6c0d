// What a C++ unit instantiates and emits.
//
// A template's instance is instantiated if the program uses it, so that its errors are found. It is emitted, like
// anything inline, only if the sink asks for it. Both wait for the end of the file, where all definitions have been
// seen, unless a type or a constant is needed sooner.
#include <tsl/robin_map.h>
#include <tsl/robin_set.h>

#include "ast/type_printer.h"
#include "base/hash.h"
#include "diag/expressions_diags.h"
#include "front/sema/classes/classes.h"
#include "front/sema/classes/special_members.h"
#include "front/sema/cxx/captures.h"
#include "front/sema/cxx/deferred.h"
#include "front/sema/cxx/statements.h"
#include "front/sema/definitions.h"
#include "front/sema/expressions.h"
#include "front/sema/templates/templates.h"
#include "front/sema/types.h"

namespace quern {

namespace {

struct PointerHash {
  std::size_t operator()(const void* pointer) const { return hash_words(pointer); }
};

// An explicit instantiation of a class applies to its members, apart from templates.
InstanceKind kind_of(const Instance& instance, const Context* parent) {
  if (instance.kind != InstanceKind::Implicit || instance.primary) return instance.kind;
  const Record* owner = parent->try_as<Record>();
  const bool is_extern =
      owner && owner->instance && kind_of(*owner->instance, owner->parent) == InstanceKind::ExternTemplate;
  return is_extern ? InstanceKind::ExternTemplate : InstanceKind::Implicit;
}

Linkage linkage_for(const Instance* instance, const Context* parent, bool is_inline) {
  const InstanceKind kind = instance ? kind_of(*instance, parent) : InstanceKind::ExplicitSpecialization;
  if (kind == InstanceKind::ExplicitSpecialization) return is_inline ? Linkage::Vague : Linkage::External;
  return kind == InstanceKind::ExternTemplate ? Linkage::InlineOnly : Linkage::Vague;
}

bool is_instantiated(const Instance* instance) {
  return instance && instance->kind != InstanceKind::ExplicitSpecialization;
}

bool is_synthesized(Function& function) {
  // The pattern may have been defaulted outside its class after the class was instantiated.
  if (is_instantiated(function.instance) && !function.instance->primary && function.instance->pattern) {
    const Function* pattern = function.instance->pattern->try_as<Function>();
    function.is_defaulted |= pattern && pattern->is_defaulted;
  }
  return !function.is_deleted && (function.is_defaulted || function.inherited_constructor);
}

bool counts_as_use(const Sema& s) { return !s.is_unevaluated && !s.in_template() && !s.is_discarded; }

bool is_root(const Function& function) {
  return function.linkage == Linkage::External || is_kept_unasked(function) ||
         (function.instance && function.instance->kind == InstanceKind::ExplicitInstantiation);
}

bool is_root(const Variable& variable) {
  const Record* record = variable.type.base_element().record();
  const bool has_effects = (variable.initializer && !variable.value) || (record && !record->has_trivial_destructor);
  return variable.linkage == Linkage::External || has_effects || variable.has(Attr::Used) ||
         (variable.instance && variable.instance->kind == InstanceKind::ExplicitInstantiation);
}

// [temp.explicit]p8: whether the explicit instantiation of a class covers the member.
bool is_defined_member(Sema& s, Decl& member, SourceLoc loc) {
  if (Function* function = member.try_as<Function>()) {
    if (!is_eligible(s, *function)) return false;
    return has_deferred_body(*function) || (is_synthesized(*function) && function->info->is_user_provided);
  }
  return !member.is<Record>() || is_complete(s, member.as<Record>().type, loc);
}

void apply_explicit_instantiation(Sema& s, Decl& decl, SourceLoc loc) {
  Instance& instance = *template_instance(decl);
  if (!instance.point) instance.point = loc;
  const bool is_definition = instance.kind == InstanceKind::ExplicitInstantiation;
  const auto request = [&](auto& entity) {
    s.definitions->settle_linkage(entity);
    if (!is_definition) return;
    s.definitions->redeclared(entity);
    s.definitions->need(entity);
  };
  if (Function* function = decl.try_as<Function>()) {
    if (is_definition) prepare_for_mangling(s, *function);
    return request(*function);
  }
  if (Variable* variable = decl.try_as<Variable>()) return request(*variable);
  Record& record = decl.as<Record>();
  if (!is_definition || !require_complete(s, record.type, loc, "the class")) return;
  if (record.is_dynamic) s.definitions->need_vtable(record);
  instantiate_all_members(s, record);
  for (u32 index = 0; index < record.info->members.size(); ++index) {
    Decl& member = *record.info->members[index];
    Instance* inner = member.is<Enum>() ? nullptr : template_instance(member);
    if (!is_instantiated(inner) || member.parent != &record || !is_defined_member(s, member, loc)) continue;
    inner->kind = InstanceKind::ExplicitInstantiation;
    apply_explicit_instantiation(s, member, loc);
  }
}

}  // namespace

struct Definitions::Cxx {
  struct Request {
    const Decl* instance;
    SourceLoc loc;
  };
  struct Vtable {
    const Function* key = nullptr;  // Itanium C++ ABI, 5.2.3
    bool is_asked = false;
  };

  tsl::robin_set<const Decl*, PointerHash> used;
  tsl::robin_set<const Variable*, PointerHash> finished;
  tsl::robin_map<const Record*, Vtable, PointerHash> vtables;
  FlatVector<Request> explicit_requests;
  FlatVector<Decl*> to_instantiate;
  FlatVector<Decl*> waiting;  // asked for, and not defined yet
  FlatVector<Variable*> asked_variables;
  FlatVector<Record*> asked_vtables;
  FlatVector<Record*> keyed_classes;
};

Definitions::Cxx& Definitions::cxx() {
  if (!cxx_) cxx_ = std::make_shared<Cxx>();
  return *cxx_;
}

// Lowering makes internal what involves a type that only this unit can name.
void Definitions::settle_linkage(Function& function) {
  if (function.linkage == Linkage::Internal) return;
  const bool is_implied = function.is_defaulted && (!function.info || !function.info->is_user_provided);
  Linkage linkage = linkage_for(function.instance, function.parent, function.is_inline || is_implied);
  if (is_implied) linkage = Linkage::Vague;
  if (function.is_inline && function.has(Attr::GnuInline)) linkage = Linkage::InlineOnly;
  if (std::exchange(function.linkage, linkage) != linkage) redeclared(function);
}

void Definitions::settle_linkage(Variable& variable) {
  if (variable.linkage <= Linkage::Internal) return;
  const Linkage linkage = linkage_for(variable.instance, variable.parent, variable.is_inline);
  if (std::exchange(variable.linkage, linkage) != linkage) redeclared(variable);
}

void Definitions::add_cxx(Function& function) {
  settle_linkage(function);
  // Lowering has to know whether an exception may leave it. An instance may have been made only for its type or value.
  if (function.body && !function.instance) is_noexcept(s_, function);
  function.is_needed |= is_root(function);
  if (function.is_needed) need_cxx(function);
}

void Definitions::add_cxx(Variable& variable) {
  cxx().finished.insert(&variable);
  settle_linkage(variable);
  if (variable.is_needed || is_root(variable)) hand_over(variable);
}

void Definitions::need_cxx(Function& function) {
  // What may have been left unparsed waits in any case, so that the output does not depend on whether it was.
  if (function.body && !function.is_inline && !function.instance) return static_cast<void>(asked_.push_back(&function));
  cxx().waiting.push_back(&function);
}

void Definitions::need(Variable& variable) {
  if (variable.is_needed) return;
  variable.is_needed = true;
  if (s_.cxx) cxx().waiting.push_back(&variable);
}

void Definitions::need_vtable(Record& record) {
  if (!std::exchange(cxx().vtables[&record].is_asked, true)) cxx().asked_vtables.push_back(&record);
}

void Definitions::note_use(Decl& instance) {
  if (!cxx().used.insert(&instance).second) return;
  remember_backtrace(s_, instance);
  cxx().to_instantiate.push_back(&instance);
}

void Definitions::note_explicit_instantiation(Decl& instance, SourceLoc loc) {
  if (!instance.is<Tag>()) cxx().explicit_requests.push_back({&instance, loc});
}

void Definitions::note_dynamic_class(Record& record) {
  if (is_instantiated(record.instance) || cxx().vtables.contains(&record)) return;
  const auto is_key = [](const Function* function) {
    return !function->is_pure && !function->is_inline && !function->is_implicit && !function->is_deleted &&
           !function->is_defaulted;
  };
  const auto key = std::find_if(record.virtual_functions.begin(), record.virtual_functions.end(), is_key);
  cxx().vtables[&record].key = key == record.virtual_functions.end() ? nullptr : *key;
  if (key != record.virtual_functions.end()) cxx().keyed_classes.push_back(&record);
}

void Definitions::require_body(Function& function) {
  if (s_.cxx) require_definition(s_, function, function.instance ? function.instance->point : function.loc);
}

void Definitions::require_value(Variable& variable) {
  if (!s_.cxx || variable.initializer || variable.is_invalid || cxx().finished.contains(&variable)) return;
  if (is_instantiated(variable.instance) || variable.deferred) {
    parse_deferred_initializer(s_, variable, variable.instance ? variable.instance->point : variable.loc);
  }
}

// Gives the function or variable its definition, if this unit has one for it. Returns whether it then has one.
bool Definitions::define(Decl& decl) {
  if (Function* function = decl.try_as<Function>()) {
    settle_linkage(*function);
    if (function->linkage != Linkage::InlineOnly || function->is_inline) require_body(*function);
    if (function->body) is_noexcept(s_, *function);
    return function->body;
  }
  Variable& variable = decl.as<Variable>();
  settle_linkage(variable);
  if (!cxx().finished.contains(&variable) && variable.linkage != Linkage::InlineOnly &&
      is_instantiated(variable.instance) && has_deferred_definition(variable)) {
    parse_deferred_initializer(s_, variable, variable.instance->point);
  }
  return cxx().finished.contains(&variable);
}

void Definitions::hand_over_vtable(Record& record) {
  Linkage linkage = Linkage::Vague;
  if (is_instantiated(record.instance)) {
    linkage = linkage_for(record.instance, record.parent, true);
  } else if (const Function* key = cxx().vtables[&record].key) {
    linkage = !key->is_defined ? Linkage::InlineOnly : key->is_inline ? Linkage::Vague : Linkage::External;
  }
  if (linkage == Linkage::InlineOnly) return;
  for (Function* function : record.virtual_functions) {
    if (function->is_pure || function->is_deleted) continue;
    settle_linkage(*function);
    if (is_instantiated(function->instance) || is_synthesized(*function)) define(*function);
  }
  if (is_open()) sink_->define_vtable(record, linkage);
}

// Returns whether there was anything to do.
bool Definitions::advance_cxx() {
  Cxx& state = cxx();
  for (Record* record : std::exchange(state.keyed_classes, {})) {
    const Function& key = *state.vtables[record].key;
    if (key.is_defined && !key.is_inline) need_vtable(*record);
  }
  bool has_advanced = !state.to_instantiate.empty() || !state.asked_vtables.empty() || !asked_.empty();
  FlatVector<Decl*> undefined;
  u32 instantiated = 0, answered = 0;
  // What is asked for comes first, so that code generation has work while the rest is checked.
  for (;; hand_over_asked()) {
    if (answered < state.waiting.size()) {
      Decl& decl = *state.waiting[answered++];
      if (!define(decl)) {
        undefined.push_back(&decl);
        continue;
      }
      has_advanced = true;
      decl.is<Function>() ? hand_over(decl.as<Function>()) : hand_over(decl.as<Variable>());
    } else if (!state.asked_vtables.empty()) {
      hand_over_vtable(*state.asked_vtables.pop_back());
    } else if (instantiated < state.to_instantiate.size()) {
      define(*state.to_instantiate[instantiated++]);
    } else if (asked_.empty()) {
      break;
    }
  }
  state.to_instantiate.clear();
  // A class that is instantiated later may yet define one of these, as a friend.
  state.waiting = std::move(undefined);
  return has_advanced;
}

void Definitions::finish_cxx() {
  advance_cxx();
  do {
    if (is_open()) sink_->drain();
  } while (advance_cxx());
  for (const auto [instance, loc] : cxx().explicit_requests) {
    const Function* function = instance->try_as<Function>();
    const bool is_defined =
        function ? function->is_defined || function->is_deleted : instance->as<Variable>().is_defined;
    if (!is_defined) s_.report(loc, Diag::InstantiatedWithoutDefinition, instance);
  }
}

bool use_function(Sema& s, Function& function, SourceLoc loc) {
  function.is_used = true;
  if (is_defaulted_comparison(function)) settle_comparison(s, function);
  if (function.is_deleted) {
    const bool is_quiet = s.trap && !s.trap->wants_reason;
    if (!s.report(loc, Diag::UseOfDeleted, is_quiet ? std::string() : declaration_to_string(function, true)))
      return false;
    function.is_defaulted ? explain_deletion(s, function)
                          : void(s.report(function.loc, Diag::NoteDeclaredHere, function));
    return false;
  }
  if (function.attrs) warn_if_deprecated(s, function, loc);
  if (function.is_templated) return true;
  if (function.instance && !function.instance->point) function.instance->point = loc;
  if (function.type->traits & kHasAuto) {
    require_definition(s, function, loc);
    if (function.type->traits & kHasAuto) return s.report(loc, Diag::ResultNotDeducedYet, function), false;
  }
  if (function.type->traits & kHasError) {
    if (s.trap) s.trap->failed = true;
    return false;
  }
  if (s.in_template()) return true;
  if (function.type->is_dependent()) return check_substituted(s, kDependent, loc);
  if (!s.is_unevaluated) s.definitions->settle_linkage(function);
  if (!counts_as_use(s)) return true;
  for (Function* named = &function; named; named = named->inherited_constructor) {
    if (named->instance && named->instance->primary && !named->instance->signature) prepare_for_mangling(s, *named);
  }
  // Outside a body, the class that the answer depends on may not be complete yet.
  if (function.throws == Throws::Unresolved && s.function) is_noexcept(s, function);
  if (function.body || function.is_trivial) return true;
  if (is_instantiated(function.instance) || is_synthesized(function)) {
    function.is_defined |= is_synthesized(function) || has_deferred_body(function);
    if (function.linkage != Linkage::InlineOnly) s.definitions->note_use(function);
  }
  return true;
}

bool use_variable(Sema& s, Variable& variable, SourceLoc loc) {
  variable.is_used = true;
  if (variable.is_templated || variable.parent->is<Function>()) return true;
  if (variable.instance && !variable.instance->point) variable.instance->point = loc;
  const QualType type = variable.type;
  const bool lacks_type = (type->traits & kHasAuto) || has_unknown_bound(type);
  // Lowering reads a constant without using the variable, which may have no definition.
  const bool may_be_read = counts_as_use(s) && (variable.is_constexpr || (type.is_const() && type->is_scalar()));
  if (lacks_type || may_be_read) s.definitions->require_value(variable);
  if (counts_as_use(s)) {
    s.definitions->settle_linkage(variable);
    if (is_instantiated(variable.instance) && !variable.value) s.definitions->note_use(variable);
  }
  return !(variable.type->traits & kHasError);
}

void require_definition(Sema& s, Function& function, SourceLoc loc) {
  if (function.body || function.is_deleted || function.is_templated || !function.info ||
      function.info->is_being_defined)
    return;
  if (is_closure_helper(function)) {
    synthesize_closure_helper(s, function);
  } else if (is_synthesized(function)) {
    synthesize_body(s, function);
  } else if (has_deferred_body(function)) {
    parse_deferred_body(s, function, loc);
  }
}

void instantiate_explicitly(Sema& s, Decl& decl, SourceLoc loc) {
  if (decl.is<Enum>()) return;
  if (template_instance(decl)->kind == InstanceKind::ExplicitInstantiation)
    s.definitions->note_explicit_instantiation(decl, loc);
  apply_explicit_instantiation(s, decl, loc);
}

void note_deferred_definition(Sema& s, Function& function) {
  function.is_defined = true;
  if (!function.is_templated) s.definitions->add(function);
}

void note_class_definition(Sema& s, Record& record) {
  if (record.is_dynamic && !record.is_templated) s.definitions->note_dynamic_class(record);
}

}  // namespace quern
