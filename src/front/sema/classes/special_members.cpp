// Declaring the special members that a class does not declare itself, and the constructors that it inherits.
#include "front/sema/classes/special_members.h"

#include "diag/classes_diags.h"
#include "front/sema/cxx/declarations.h"
#include "front/sema/cxx/members.h"
#include "front/sema/cxx/statements.h"
#include "front/sema/templates/constraints.h"
#include "front/sema/templates/templates.h"
#include "front/sema/types.h"

namespace quern {

struct InheritingConstructor {
  Function* function;
  InheritingConstructor* next;
};

namespace {

Name* name_of(const Sema& s, Special kind) {
  if (is_assignment(kind)) return operator_name(s, Operator::Assign);
  return kind == Special::Destructor ? s.cxx_state->destructor_name : s.cxx_state->constructor_name;
}

Function& make_implicit(Sema& s, Record& record, FunctionKind kind, Name* name, QualType type) {
  const ScopedValue outside_templates(s.template_depth, 0);
  Function& function = make_function(s, name, type, record, record.loc);
  function.function_kind = kind;
  function.throws = Throws::Unresolved;
  function.has_this = true;
  function.is_implicit = true;
  function.is_inline = true;
  function.is_defined = true;
  function.is_defaulted = true;
  function.info->is_user_provided = false;
  function.info->required_args = function.params.size();
  return function;
}

// X(const X&) takes a plain X& if any subobject's can take nothing else.
bool implicitly_copies_from_const(Sema& s, Record& record, Special kind) {
  if (is_plain(record)) return true;
  const SmallVector<Part> parts = parts_of(record, is_assignment(kind));
  return std::all_of(parts.begin(), parts.end(), [&](const Part& part) {
    if (!part.type->is_record() || is_plain(*part.type.record())) return true;
    const auto copiers = special_members(s, *part.type.record(), kind);
    return copiers.empty() ||
           std::any_of(copiers.begin(), copiers.end(), [](Function* f) { return copies_from_const(*f); });
  });
}

Function& declare_implicit(Sema& s, Record& record, Special kind) {
  SmallVector<QualType, 1> params;
  if (is_move(kind)) {
    params.push_back(s.types.rvalue_reference_to(record.type));
  } else if (kind == Special::CopyConstructor || kind == Special::CopyAssignment) {
    params.push_back(
        s.types.lvalue_reference_to(record.type.with(implicitly_copies_from_const(s, record, kind) ? kConst : 0)));
  }
  const QualType result = is_assignment(kind) ? s.types.lvalue_reference_to(record.type) : s.types.void_type();
  const FunctionKind function_kind = is_assignment(kind)    ? FunctionKind::Operator
                                     : is_constructor(kind) ? FunctionKind::Constructor
                                                            : FunctionKind::Destructor;
  Function& function = make_implicit(s, record, function_kind, name_of(s, kind), s.types.function(result, params));
  if (is_assignment(kind)) function.op = Operator::Assign;
  add_member(s, record, function);
  return function;
}

// Which kinds the program itself declared.
class DeclaredKinds {
 public:
  DeclaredKinds(Sema& s, Record& record) {
    if (is_plain(record)) return;
    for (const Special group : {Special::CopyConstructor, Special::CopyAssignment, Special::Destructor}) {
      for (const Function* function : declared_special_members(s, record, name_of(s, group))) {
        if (!function->is_implicit) bits_ |= 1 << static_cast<u8>(special_kind(*function));
      }
    }
  }
  bool has(Special kind) const { return bits_ >> static_cast<u8>(kind) & 1; }
  bool suppresses_moves() const { return bits_ >> static_cast<u8>(Special::CopyConstructor); }

 private:
  u8 bits_ = 0;
};

bool has_same_parameters(Sema& s, Decl& a, Decl& b) {
  if (a.kind != b.kind || !have_same_constraints(s, constraints_of(a), constraints_of(b))) return false;
  if (a.is<Template>() && !are_equivalent(s, a.as<Template>().params, b.as<Template>().params)) return false;
  const FunctionType& first = function_of(&a)->signature();
  const FunctionType& second = function_of(&b)->signature();
  return first.flags.is_variadic == second.flags.is_variadic &&
         std::equal(first.params.begin(), first.params.end(), second.params.begin(), second.params.end(),
                    [&](QualType x, QualType y) { return x == y || (a.is<Template>() && are_equivalent(s, x, y)); });
}

void bind_inherited_constructors(Sema& s, Record& record) {
  Name* name = s.cxx_state->constructor_name;
  const Binding* const own = member_bindings(record, name);
  for (Record* base : record.info->constructor_sources) {
    for (const Binding* source = class_bindings(s, *base, name); source; source = source->next) {
      const Function* function = function_of(source->decl);
      if (!function) continue;
      bool is_hidden =
          source->decl->is<Function>() && is_copy_or_move_constructor(*function) && function->params.size() == 1;
      for (const Binding* mine = own; mine && !is_hidden; mine = mine->next) {
        is_hidden = has_same_parameters(s, *mine->decl, *source->decl);
      }
      if (is_hidden) continue;
      Binding& binding = bind_member(s, record, *source->decl, name);
      binding.is_using = true;
      binding.access = source->access;
    }
  }
}

// `copy` is CopyConstructor or CopyAssignment.
void declare_missing(Sema& s, Record& record, Special copy) {
  const bool is_closure = record.info->lambda;
  const bool is_stateless_closure = is_closure && s.language.cxx_at_least(2020) && record.fields.empty();
  const DeclaredKinds declared(s, record);
  if (is_constructor(copy) && !record.info->declares_constructor && (!is_closure || is_stateless_closure)) {
    declare_implicit(s, record, Special::DefaultConstructor);
  }
  if (!declared.has(copy)) declare_implicit(s, record, copy);
  const bool has_moves = s.language.cxx_at_least(2011) && (!is_closure || is_stateless_closure || is_constructor(copy));
  if (has_moves && !declared.suppresses_moves()) {
    declare_implicit(s, record, is_constructor(copy) ? Special::MoveConstructor : Special::MoveAssignment);
  }
  if (is_constructor(copy)) bind_inherited_constructors(s, record);
}

// Why a function with this signature cannot be defaulted; empty if it can.
std::string_view defaulting_obstacle(const Function& function) {
  const Special kind = special_kind(function);
  if (kind == Special::None) return "it is not a special member function";
  const FunctionType& signature = function.signature();
  const std::size_t count = kind == Special::DefaultConstructor || kind == Special::Destructor ? 0 : 1;
  if (signature.params.size() != count || function.info->required_args != count || signature.flags.is_variadic) {
    return "it has a default argument or an ellipsis";
  }
  if (count == 0) return {};
  const QualType param = signature.params[0];
  if (!param->is_reference() || param.pointee().is_volatile() || (is_move(kind) && param.pointee().is_const())) {
    return "its parameter is not the reference that the implicit one would take";
  }
  const QualType result = signature.result;
  const bool returns_self = result->kind == TypeKind::LValueRef && result.pointee() == function.owner()->type;
  if (is_assignment(kind) && (!returns_self || signature.flags.this_qualifiers)) {
    return "it must be unqualified and return a reference to its class";
  }
  return {};
}

}  // namespace

Special special_kind(const Function& function) {
  const bool is_constructor = function.function_kind == FunctionKind::Constructor;
  if (function.function_kind == FunctionKind::Destructor) return Special::Destructor;
  if (!is_constructor && (function.function_kind != FunctionKind::Operator || function.op != Operator::Assign)) {
    return Special::None;
  }
  if (!function.owner() || function.inherited_constructor || function.info->described_template ||
      (function.instance && function.instance->primary)) {
    return Special::None;
  }
  const std::span<const QualType> params = function.signature().params;
  const bool takes_own_class = !params.empty() && params[0].non_reference().unqualified() == function.owner()->type;
  if (takes_own_class && function.info->required_args <= 1) {
    const bool moves = params[0]->kind == TypeKind::RValueRef;
    if (!is_constructor) return moves ? Special::MoveAssignment : Special::CopyAssignment;
    if (params[0]->is_reference()) return moves ? Special::MoveConstructor : Special::CopyConstructor;
  }
  return is_constructor && function.info->required_args == 0 ? Special::DefaultConstructor : Special::None;
}

bool is_copy_or_move_constructor(const Function& function) {
  const Special kind = special_kind(function);
  return kind == Special::CopyConstructor || kind == Special::MoveConstructor;
}

bool is_ignored_move(const Function& function) {
  return function.is_deleted && function.is_defaulted && is_move(special_kind(function));
}

bool copies_from_const(const Function& function) {
  const QualType param = function.signature().params[0];
  return !param->is_reference() || param.pointee().is_const();
}

SmallVector<Function*, 4> declared_special_members(Sema& s, Record& record, Name* name) {
  if (record.info && record.info->lazy_members) instantiate_members_named(s, record, name);
  SmallVector<Function*, 4> found;
  for (const Binding& binding : ScopeBindings(record, name)) {
    Function* function = binding.decl->try_as<Function>();
    if (function && !binding.is_using && special_kind(*function) != Special::None) found.push_back(function);
  }
  return found;
}

SmallVector<Function*, 4> special_members(Sema& s, Record& record, Special kind) {
  declare_implicit_members(s, record, name_of(s, kind));
  SmallVector<Function*, 4> found = declared_special_members(s, record, name_of(s, kind));
  found.truncate(std::remove_if(found.begin(), found.end(),
                                [&](Function* f) { return special_kind(*f) != kind || !is_eligible(s, *f); }) -
                 found.begin());
  return found;
}

bool is_eligible(Sema& s, Function& function) {
  if (!is_satisfied(s, function)) return false;
  for (const Binding& binding : ScopeBindings(*function.owner(), function.name)) {
    Function* rival = binding.is_using ? nullptr : binding.decl->try_as<Function>();
    if (rival && rival != &function && constraints_of(*rival) && have_same_parameters(s, *rival, function) &&
        is_satisfied(s, *rival) && is_more_constrained(s, constraints_of(*rival), constraints_of(function))) {
      return false;
    }
  }
  return true;
}

Function& ensure_destructor(Sema& s, Record& record) {
  if (!record.destructor) record.destructor = &declare_implicit(s, record, Special::Destructor);
  return *record.destructor;
}

void declare_assignments_early(Sema& s, Record& record) {
  record.info->has_early_assignments = true;
  declare_missing(s, record, Special::CopyAssignment);
}

void declare_implicit_members(Sema& s, Record& record, Name* name) {
  if (!record.is_complete || record.is_templated) return;
  if (!record.info) record.info = s.arena.make<ClassInfo>(ClassInfo{.is_plain = true});
  ClassInfo& info = *record.info;
  const bool is_destructor = name == s.cxx_state->destructor_name;
  const bool is_constructor = name == s.cxx_state->constructor_name;
  bool& is_done = is_destructor    ? info.has_settled_destructor
                  : is_constructor ? info.has_all_constructors
                                   : info.has_all_assignments;
  if (std::exchange(is_done, true)) return;

  const FreshPosition fresh(s);
  if (is_destructor) {
    ensure_destructor(s, record);
  } else if (is_constructor || !info.has_early_assignments) {
    declare_missing(s, record, is_constructor ? Special::CopyConstructor : Special::CopyAssignment);
  }
  for (Function* function : declared_special_members(s, record, name)) {
    if (function->is_defaulted && !function->info->is_user_provided) settle_defaulted(s, *function);
  }
}

Function& destructor_of(Sema& s, Record& record) {
  declare_implicit_members(s, record, s.cxx_state->destructor_name);
  if (record.destructor) return *record.destructor;
  // The class is a pattern, or is still being defined.
  const auto declared = declared_special_members(s, record, s.cxx_state->destructor_name);
  if (!declared.empty()) return *declared[0];
  Function& provisional = make_implicit(s, record, FunctionKind::Destructor, s.cxx_state->destructor_name,
                                        s.types.function(s.types.void_type(), {}));
  provisional.is_trivial = true;
  provisional.throws = Throws::Never;
  return provisional;
}

bool use_destructor(Sema& s, QualType type, SourceLoc loc) {
  Record* record = type->is_dependent() ? nullptr : type.base_element().record();
  if (!record || !is_complete(s, record->type, loc) || is_plain(*record)) return true;
  Function& destructor = destructor_of(s, *record);
  if (!check_access(s, *record, *record, {&destructor, destructor.access}, record, loc)) return false;
  return (destructor.is_trivial && !destructor.is_deleted) || use_function(s, destructor, loc);
}

void inherit_constructors(Sema& s, Record& record, Record& base, SourceLoc loc) {
  if (record.is_templated) return;
  if (std::none_of(record.bases.begin(), record.bases.end(), [&](const Base& b) { return b.type.record() == &base; })) {
    s.report(loc, Diag::ConstructorsFromNonBase, base.type, record.type);
    return;
  }
  SmallVector<Record*> sources(std::span<Record* const>(record.info->constructor_sources));
  sources.push_back(&base);
  record.info->constructor_sources = s.arena.copy(sources);
}

const Base& inheriting_base(Sema& s, const Function& constructor) {
  const Record& record = *constructor.owner();
  const Record& origin = *constructor.inherited_constructor->owner();
  for (Record* source : record.info->constructor_sources) {
    if (source != &origin && !is_derived_from(s, *source, origin)) continue;
    const auto is_source = [&](const Base& base) { return &base.record() == source; };
    const Base& direct = *std::find_if(record.bases.begin(), record.bases.end(), is_source);
    return direct.is_virtual ? *std::find_if(record.virtual_bases.begin(), record.virtual_bases.end(), is_source)
                             : direct;
  }
  QUERN_UNREACHABLE("a constructor is inherited through no base");
}

Function& inheriting_constructor(Sema& s, Record& record, Function& inherited) {
  ClassInfo& info = *record.info;
  for (const InheritingConstructor* known = info.inheriting_constructors; known; known = known->next) {
    if (known->function->inherited_constructor == &inherited) return *known->function;
  }
  const FreshPosition fresh(s);
  Function& function = make_implicit(s, record, FunctionKind::Constructor, inherited.name, inherited.type);
  function.inherited_constructor = &inherited;
  function.is_explicit = inherited.is_explicit;
  function.access = inherited.access;
  info.inheriting_constructors = s.arena.make<InheritingConstructor>(&function, info.inheriting_constructors);
  settle_defaulted(s, function);
  return function;
}

void define_as_defaulted(Sema& s, Function& function, bool is_first_declaration) {
  // In a pattern the class may be named in ways that only instantiation shows to be the same.
  const bool is_unclear =
      function.is_templated && function.owner() && function.params.size() == 1 && !function.info->described_template;
  const bool compares = is_defaulted_comparison(function);
  const std::string_view obstacle = compares     ? comparison_defaulting_obstacle(s, function)
                                    : is_unclear ? std::string_view()
                                                 : defaulting_obstacle(function);
  if (!obstacle.empty()) {
    s.report(function.loc, Diag::CannotBeDefaulted, function, obstacle);
    function.is_defaulted = false;
    function.is_invalid = true;
    return;
  }
  function.is_defaulted = true;
  function.is_defined = true;
  if (is_first_declaration) {
    function.is_inline = true;
    function.info->is_user_provided = false;
    if (!function.info->has_noexcept) function.throws = Throws::Unresolved;
  } else if (!function.is_templated) {
    if (compares) settle_comparison(s, function);
    if (compares ? !function.is_deleted : analyze_defaulted(s, function).obstacle.empty())
      return note_deferred_definition(s, function);
    if (s.report(function.loc, Diag::CannotBeDefaulted, function, "it would be deleted")) explain_deletion(s, function);
    function.is_invalid = true;
  }
}

}  // namespace quern
