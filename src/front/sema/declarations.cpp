// C's rules for declarations (C17 6.2.2, 6.7, 6.9).
#include "front/sema/declarations.h"

#include "diag/front_diags.h"
#include "front/eval/evaluator.h"
#include "front/sema/attributes.h"
#include "front/sema/conversions.h"
#include "front/sema/definitions.h"
#include "front/sema/expressions.h"
#include "front/sema/initializers.h"
#include "front/sema/library.h"
#include "front/sema/statements.h"
#include "front/sema/types.h"
#include "front/warn/warnings.h"

namespace quern {

namespace {

Linkage linkage_of(const Decl& decl) {
  if (const auto* function = decl.try_as<Function>()) return function->linkage;
  return decl.is<Variable>() ? decl.as<Variable>().linkage : Linkage::None;
}

void note_earlier(Sema& s, const Decl& earlier) { s.report(earlier.loc, Diag::NoteDeclaredHere, earlier); }

// The visible declaration of the name in the current scope.
Decl* find_in_this_scope(Sema& s, const Name* name) {
  const Binding* binding = name->local || name->global ? find_in_scope(*s.scope, name, false) : nullptr;
  const bool is_placeholder = binding && binding->decl->is_invalid && binding->decl->is_implicit;
  return binding && !binding->is_hidden && !is_placeholder ? binding->decl : nullptr;
}

// The declaration that a new one with linkage would be a redeclaration of.
Decl* find_linked(Sema& s, const Name* name) {
  if (Decl* same_scope = find_in_this_scope(s, name)) return same_scope;
  for (const Binding& binding : ScopeBindings(*s.global, name)) {
    if (linkage_of(*binding.decl) != Linkage::None) return binding.decl;
  }
  return nullptr;
}

// Makes a function or variable with linkage visible here, and findable from other blocks.
void bind_linked(Sema& s, Decl& decl, bool is_new) {
  if (is_new) bind_member(s, *s.global, decl).is_hidden = s.scope->is_local();
  if (s.scope->is_local()) {
    if (find_in_this_scope(s, decl.name) != &decl) bind(s, *s.scope, decl);
    return;
  }
  for (Binding& binding : ScopeBindings(*s.global, decl.name)) {
    if (binding.decl == &decl) binding.is_hidden = false;
  }
}

bool check_same_type(Sema& s, const Decl& earlier, QualType old_type, QualType type, SourceLoc loc) {
  if (are_compatible(s, old_type, type)) return true;
  if (s.report(loc, Diag::ConflictingTypes, earlier, type, old_type)) note_earlier(s, earlier);
  return false;
}

void check_not_function_specifiers(Sema& s, const DeclSpec& spec, const Declarator& declarator) {
  if (spec.is_inline || spec.is_noreturn) {
    s.report(declarator.loc, Diag::FunctionSpecifierOnObject, spec.is_inline ? "inline" : "_Noreturn");
  }
}

Decl* declare_typedef(Sema& s, const DeclSpec& spec, const Declarator& declarator, QualType type) {
  check_not_function_specifiers(s, spec, declarator);
  if (spec.attributes.has_alignas) s.report(declarator.loc, Diag::AlignasNotAllowed, "a typedef");
  if (spec.is_thread_local || spec.is_constexpr) s.report(declarator.loc, Diag::MultipleStorageClasses);
  if (Decl* earlier = find_in_this_scope(s, declarator.name)) {
    if (!earlier->is<Typedef>() || (type->traits & kVariablyModified)) {
      report_redeclaration(s, *earlier, declarator.loc);
    } else {
      check_same_type(s, *earlier, earlier->as<Typedef>().type, type, declarator.loc);
    }
  }
  Typedef& decl = make_typedef(s, spec, declarator, type);
  bind(s, *s.scope, decl);
  return &decl;
}

// Gives the earlier declaration what the new one adds to its type. False if they conflict.
bool merge_function_type(Sema& s, Function& function, QualType type, const Declarator& declarator, Sequel sequel) {
  const FunctionType &old_type = function.signature(), &new_type = type->as<FunctionType>();
  const bool is_old_style = sequel == Sequel::Body && !new_type.flags.has_prototype;
  if (function.is_implicit && (old_type.flags.has_prototype || new_type.result->is_void()) &&
      (is_old_style || !are_compatible(s, function.type, type))) {
    if (!old_type.flags.has_prototype) s.report(declarator.loc, Diag::ConflictsWithImplicit, function);
    function.builtin = Builtin::None;
    function.type = type;
    return true;
  }
  // The parameters of an old-style definition are compared with the prototype once they have been declared.
  if (is_old_style && old_type.flags.has_prototype && are_compatible(s, old_type.result, new_type.result)) return true;
  if (!check_same_type(s, function, function.type, type, declarator.loc)) return false;
  function.type = composite_type(s, type, function.type);
  if (function.body && !old_type.flags.has_prototype && new_type.flags.has_prototype && sequel != Sequel::Body)
    check_against_prototype(s, function);
  return true;
}

Function* merge_function(Sema& s, Decl& earlier, const DeclSpec& spec, const Declarator& declarator, QualType type,
                         Sequel sequel) {
  Function* function = earlier.try_as<Function>();
  if (!function) return report_redeclaration(s, earlier, declarator.loc), nullptr;
  if (!merge_function_type(s, *function, type, declarator, sequel)) return nullptr;
  const bool is_replaceable = (function->has(Attr::GnuInline) || s.language.gnu89_inline) && function->is_extern_inline;
  if (spec.storage == StorageClass::Static && function->linkage != Linkage::Internal) {
    if (!is_replaceable && s.report(declarator.loc, Diag::StaticAfterNonStatic, function)) note_earlier(s, earlier);
    function->linkage = Linkage::Internal;
    s.definitions->redeclared(*function);
  }
  if (sequel == Sequel::Body && function->is_defined) {
    if (!is_replaceable || (spec.is_inline && spec.storage == StorageClass::Extern)) {
      if (s.report(declarator.loc, Diag::Redefinition, function)) s.report(earlier.loc, Diag::NotePreviousDefinition);
      return nullptr;
    }
    function->attrs &= ~attr_bit(Attr::AlwaysInline);
    function->is_inline = false;
  }
  if (function->is_implicit) function->loc = declarator.loc;
  function->is_implicit = false;
  return function;
}

Decl* declare_function(Sema& s, const DeclSpec& spec, const Declarator& declarator, QualType type, Sequel sequel) {
  const bool is_local = s.scope->is_local();
  if (spec.is_thread_local || spec.is_constexpr ||
      spec.storage >= (is_local ? StorageClass::Static : StorageClass::Auto)) {
    s.report(declarator.loc, Diag::BadStorageClass, "function", declarator.name);
  }
  if (spec.attributes.has_alignas) s.report(declarator.loc, Diag::AlignasNotAllowed, "a function");
  Decl* earlier = find_linked(s, declarator.name);
  Function* function = earlier ? merge_function(s, *earlier, spec, declarator, type, sequel) : nullptr;
  const bool is_new = !function;
  if (is_new) {
    function = &s.make_decl<Function>(declarator.name, declarator.loc, s.global);
    function->type = type;
    function->has_c_linkage = true;
    function->linkage = spec.storage == StorageClass::Static && !is_local ? Linkage::Internal : Linkage::External;
    if (function->linkage == Linkage::External) recognize_library_function(s, *function);
  }
  // In GNU C89, one declaration that is inline but not extern asks for the code, before the definition or after it.
  const bool was_plainly_inline = function->is_inline && !function->is_extern_inline;
  function->is_inline |= spec.is_inline;
  if (!is_local && (!spec.is_inline || spec.storage == StorageClass::Extern)) function->has_external_declaration = true;
  if (sequel == Sequel::Body) function->loc = declarator.loc;
  const bool is_extern_inline = spec.is_inline && spec.storage == StorageClass::Extern;
  if (sequel == Sequel::Body || (spec.is_inline && !(is_extern_inline && function->is_defined)))
    function->is_extern_inline = is_extern_inline && !was_plainly_inline;
  apply_symbol_attributes(s, *function, spec, declarator);
  if (function->has(Attr::NoThrow)) function->throws = Throws::Never;
  if (function->body && is_kept_unasked(*function)) s.definitions->need(*function);
  bind_linked(s, *function, is_new);
  return function;
}

Variable* merge_variable(Sema& s, Decl& earlier, const DeclSpec& spec, const Declarator& declarator, QualType type,
                         Sequel sequel) {
  Variable* variable = earlier.try_as<Variable>();
  if (!variable || variable->linkage == Linkage::None || ((type->traits | variable->type->traits) & kHasAuto)) {
    return report_redeclaration(s, earlier, declarator.loc), nullptr;
  }
  if (!check_same_type(s, earlier, variable->type, type, declarator.loc)) return nullptr;
  const DiagInfo* problem = nullptr;
  if (spec.storage == StorageClass::Static && variable->linkage != Linkage::Internal)
    problem = &Diag::StaticAfterNonStatic;
  if (spec.storage == StorageClass::None && variable->linkage == Linkage::Internal)
    problem = &Diag::NonStaticAfterStatic;
  if (spec.is_thread_local != (variable->storage == Storage::Thread)) problem = &Diag::ThreadLocalMismatch;
  if (sequel == Sequel::Initializer && variable->is_defined && !variable->is_tentative) problem = &Diag::Redefinition;
  if (problem) {
    if (s.report(declarator.loc, *problem, variable)) note_earlier(s, earlier);
    return nullptr;
  }
  variable->type = composite_type(s, variable->type, type);
  return variable;
}

Decl* declare_linked_variable(Sema& s, const DeclSpec& spec, const Declarator& declarator, QualType type,
                              Sequel sequel) {
  const bool has_initializer = sequel == Sequel::Initializer;
  if (spec.storage == StorageClass::Register && declarator.attributes.values) {
    s.report(declarator.loc, Diag::NotImplemented, "a global register variable");
  } else if (spec.storage >= StorageClass::Auto) {
    s.report(declarator.loc, Diag::BadStorageClass, "file-scope variable", declarator.name);
  }
  if (has_initializer && spec.storage == StorageClass::Extern) {
    s.report(declarator.loc, s.scope->is_local() ? Diag::LocalExternInitialized : Diag::ExternInitialized,
             declarator.name);
  }
  if (type->traits & kVariablyModified)
    type = s.type_error(declarator.loc, Diag::VariablyModifiedWithLinkage, declarator.name);

  Decl* earlier = find_linked(s, declarator.name);
  Variable* variable = earlier ? merge_variable(s, *earlier, spec, declarator, type, sequel) : nullptr;
  const bool is_new = !variable;
  if (is_new) {
    variable =
        &make_variable(s, spec, declarator, type, spec.is_thread_local ? Storage::Thread : Storage::Static, s.global);
    variable->linkage =
        spec.storage == StorageClass::Static || spec.is_constexpr ? Linkage::Internal : Linkage::External;
  }
  if (has_initializer) {
    variable->loc = declarator.loc;
    variable->is_defined = true;
    variable->is_tentative = false;
  } else if (spec.storage != StorageClass::Extern && !variable->is_defined) {
    variable->loc = declarator.loc;
    variable->is_defined = variable->is_tentative = true;
    s.definitions->add_tentative(*variable);
  }
  apply_symbol_attributes(s, *variable, spec, declarator);
  bind_linked(s, *variable, is_new);
  return variable;
}

Decl* declare_local_variable(Sema& s, const DeclSpec& spec, const Declarator& declarator, QualType type) {
  const bool is_static = spec.storage == StorageClass::Static;
  if (spec.is_thread_local && !is_static) s.report(declarator.loc, Diag::LocalThreadLocal, declarator.name);
  if (is_static && is_variable_length(type))
    type = s.type_error(declarator.loc, Diag::StaticVariableLength, declarator.name);
  if (const Decl* earlier = find_in_this_scope(s, declarator.name)) report_redeclaration(s, *earlier, declarator.loc);
  const Storage storage = !is_static ? Storage::Automatic : spec.is_thread_local ? Storage::Thread : Storage::Static;
  Variable& variable = make_variable(s, spec, declarator, type, storage, s.context());
  variable.is_defined = true;
  apply_attributes(s, variable, spec, declarator);
  if (spec.attributes.has_alignas && variable.is_register)
    s.report(declarator.loc, Diag::AlignasNotAllowed, "a register variable");
  if (!is_static && !variable.attr_values->section.empty()) s.report(declarator.loc, Diag::SectionOnLocal, variable);
  bind(s, *s.scope, variable);
  return &variable;
}

Decl* declare_variable(Sema& s, const DeclSpec& spec, const Declarator& declarator, QualType type, Sequel sequel) {
  check_not_function_specifiers(s, spec, declarator);
  if (spec.is_constexpr) type = type.with(kConst);
  if ((type->traits & kHasAuto) && (sequel != Sequel::Initializer || !declarator.parts.empty())) {
    type = s.type_error(declarator.loc, Diag::AutoNeedsInitializer, declarator.name);
  }
  if (spec.is_constexpr && sequel != Sequel::Initializer)
    s.report(declarator.loc, Diag::ConstexprNeedsInitializer, declarator.name);
  if (spec.attributes.has_alignas && spec.attributes.values && spec.attributes.values->alignment < align_of(type)) {
    s.report(declarator.loc, Diag::AlignasTooSmall, type);
  }
  const bool has_linkage = !s.scope->is_local() || spec.storage == StorageClass::Extern;
  return has_linkage ? declare_linked_variable(s, spec, declarator, type, sequel)
                     : declare_local_variable(s, spec, declarator, type);
}

bool initializes_flexible_array(const Expr* value) {
  const Record* record = value->type.record();
  if (!record || !record->has_flexible_array || value->kind != ExprKind::InitList) return false;
  const std::span<const InitListExpr::Element> elements = value->as<InitListExpr>().elements;
  return !elements.empty() && elements.back().index + 1 == record->fields.size() &&
         size_of(elements.back().value->type) != 0;
}

void set_initializer(Sema& s, Variable& variable, Expr* value) {
  if (variable.is_automatic()) {
    variable.initializer = value;
    if (initializes_flexible_array(value)) s.report(value->loc, Diag::AutomaticFlexibleArray);
    const bool is_named_constant = variable.type.qualifiers() == kConst && value->kind == ExprKind::Integer;
    if (!variable.is_constexpr && !is_named_constant) return;
  }
  if (value->is_error()) {
    variable.is_invalid = true;
  } else if (!(variable.value = s.evaluator->initial_value(variable, *value))) {
    report_not_constant(s, value->loc, "the initializer");
    variable.is_invalid = true;
  } else if (!variable.is_automatic()) {
    warn_about_constant(s, *value);
  }
}

}  // namespace

void report_redeclaration(Sema& s, const Decl& earlier, SourceLoc loc) {
  if (s.report(loc, Diag::Redeclaration, earlier)) note_earlier(s, earlier);
}

void apply_symbol_attributes(Sema& s, Decl& decl, const DeclSpec& spec, const Declarator& declarator) {
  const auto is_alias = [&] { return !decl.attr_values->alias.empty() || !decl.attr_values->ifunc.empty(); };
  const Decl before = decl;
  const bool was_alias = is_alias();
  if (decl.visibility == Visibility::Unspecified) decl.visibility = declarator.pragma_visibility;
  apply_attributes(s, decl, spec, declarator);
  if (decl.attrs != before.attrs || decl.attr_values != before.attr_values || decl.visibility != before.visibility) {
    s.definitions->redeclared(decl);
  }
  if (decl.has(Attr::Weak) && linkage_of(decl) <= Linkage::Internal)
    s.report(declarator.loc, Diag::WeakNotPublic, decl);
  if (is_alias() && !was_alias && decl.is<Variable>() && spec.storage == StorageClass::None)
    s.report(declarator.loc, Diag::AliasIsDefined, decl);
  if (is_alias() && !was_alias) s.definitions->add_alias(decl);
}

Typedef& make_typedef(Sema& s, const DeclSpec& spec, const Declarator& declarator, QualType type) {
  Typedef& decl = s.make_decl<Typedef>(declarator.name, declarator.loc, s.context());
  decl.type = type;
  apply_attributes(s, decl, spec, declarator);
  if (decl.has(Attr::MayAlias)) allow_aliasing(type);
  if (decl.has(Attr::TransparentUnion) && type->is_record()) type.record()->attrs |= attr_bit(Attr::TransparentUnion);
  if (spec.tag && !spec.tag->name && !spec.tag->typedef_name && type.unqualified() == spec.tag->type) {
    spec.tag->typedef_name = decl.name;
  }
  if ((type->traits & kVariablyModified) && s.function) open_region(s, Region::Kind::Variable, &decl, decl.loc);
  return decl;
}

Variable& make_variable(Sema& s, const DeclSpec& spec, const Declarator& declarator, QualType type, Storage storage,
                        Context* parent) {
  const bool is_automatic = storage <= Storage::Parameter;
  Variable& variable =
      s.make_decl<Variable>(declarator.name, declarator.loc, parent, is_automatic ? &s.nodes : &s.arena);
  variable.type = type;
  variable.written_with = spec.named_typedef();
  variable.storage = storage;
  variable.has_c_linkage = !s.cxx;
  variable.is_register = spec.storage == StorageClass::Register;
  variable.is_constexpr = spec.is_constexpr;
  return variable;
}

void check_cleanup(Sema& s, Variable& variable) {
  Function& cleanup = *variable.attr_values->cleanup;
  if (!variable.is_automatic()) {
    s.report(variable.loc, Diag::AttributeIgnored, "cleanup");
    edit_values(s, variable).cleanup = nullptr;
    return;
  }
  Expr* address =
      build_builtin_unary(s, Operator::AddressOf, refer_to_variable(s, variable, variable.loc), variable.loc);
  if (build_call(s, refer_to_function(s, cleanup, variable.loc), {&address, 1}, variable.loc)->is_error()) return;
  // Lowering passes the address as it is, and nothing else.
  const std::span<const QualType> params = cleanup.signature().params;
  if (params.size() > 1 || (params.size() == 1 && !params[0]->is_pointer()))
    s.report(variable.loc, Diag::NotImplemented, "a cleanup function that takes anything but one pointer");
}

Decl* declare(Sema& s, const DeclSpec& spec, const Declarator& declarator, Sequel sequel) {
  const u32 first_bound = s.pending_bounds.size();
  const QualType type = type_of_declarator(s, spec, declarator);
  if (s.pending_bounds.size() != first_bound) declare_pending_bounds(s, first_bound);
  if (!spec.has_type && s.language.c_at_least(1999)) s.report(declarator.loc, Diag::ImplicitInt, declarator.name);
  if (spec.storage != StorageClass::Typedef && !type->is_function())
    return declare_variable(s, spec, declarator, type, sequel);
  if (type->traits & kHasAuto) return s.report(declarator.loc, Diag::AutoNeedsInitializer, declarator.name), nullptr;
  if (sequel == Sequel::Initializer) s.report(declarator.loc, Diag::CannotBeInitialized, declarator.name);
  if (spec.storage == StorageClass::Typedef) return declare_typedef(s, spec, declarator, type);
  return declare_function(s, spec, declarator, type, sequel);
}

void finish_variable(Sema& s, Variable& variable, Expr* init) {
  const bool is_local = variable.linkage == Linkage::None;
  if (init && (variable.type->traits & kHasAuto)) {
    if (init->kind == ExprKind::Braces) init = s.error(init->loc, Diag::AutoNeedsInitializer, variable.name);
    init = rvalue(s, init);
    variable.type = init->type.with(variable.type.qualifiers());
  }
  const bool needs_storage_now = init ? !variable.type->is_array() : is_local;
  if (needs_storage_now && !require_complete(s, variable.type, variable.loc, "the variable"))
    variable.type = s.types.error();
  if (init) set_initializer(s, variable, initialize(s, variable.type, init));
  if (!is_local) {
    if (init) s.definitions->add(variable);
    return;
  }
  if (variable.attr_values->cleanup) check_cleanup(s, variable);
  if (!s.function) return;
  if (variable.attr_values->cleanup || (variable.type->traits & kVariablyModified)) {
    variable.region = open_region(s, Region::Kind::Variable, &variable, variable.loc);
  }
  s.statements.push_back(s.make_stmt<DeclareStmt>(StmtKind::Declare, variable.loc, &variable));
}

void check_empty_declaration(Sema& s, const DeclSpec& spec) {
  if (spec.is_inline || spec.is_noreturn || (!s.scope->is_local() && spec.storage >= StorageClass::Auto)) {
    s.report(spec.loc, Diag::SpecifierInEmptyDeclaration);
  } else if (!spec.is_empty && (!spec.tag || (!spec.tag->name && spec.tag->is<Record>()))) {
    s.report(spec.loc, Diag::DeclaresNothing);
  }
}

Variable& declare_parameter(Sema& s, const DeclSpec& spec, const Declarator& declarator) {
  if ((spec.storage != StorageClass::None && spec.storage != StorageClass::Register) || spec.is_thread_local ||
      spec.is_constexpr) {
    s.report(declarator.loc, Diag::StorageClassOnParameter);
  }
  if (spec.attributes.has_alignas) s.report(declarator.loc, Diag::AlignasNotAllowed, "a parameter");
  check_not_function_specifiers(s, spec, declarator);
  QualType type = type_of_declarator(s, spec, declarator);
  if (type->traits & kHasAuto) type = s.type_error(declarator.loc, Diag::AutoNotAllowed);
  Variable& param = make_variable(s, spec, declarator, type, Storage::Parameter, s.context());
  param.is_defined = true;
  // A scalar is copied to a place of its own, which can be as aligned as its typedef asks.
  if (const u32 alignment = typedef_alignment(spec, declarator); alignment > type->alignment && type->is_real())
    edit_values(s, param).alignment = alignment;
  param.has_star_bound = !declarator.parts.empty() && declarator.parts[0].has_star;
  param.attrs = spec.attributes.flags | declarator.attributes.flags;
  if (!param.name) return param;
  if (!spec.has_type && s.language.c_at_least(1999)) s.report(declarator.loc, Diag::ImplicitInt, param.name);
  if (const Decl* earlier = param.name->local ? find_in_this_scope(s, param.name) : nullptr) {
    report_redeclaration(s, *earlier, declarator.loc);
  }
  bind(s, *s.scope, param);
  return param;
}

void declare_invalid_name(Sema& s, Name* name, SourceLoc loc) {
  if (!s.scope->is_local()) return;
  Variable& variable = make_hidden_variable(s, s.types.error(), nullptr, loc);
  variable.name = name;
  variable.is_invalid = true;
  Scope* scope = s.scope;
  while (scope->parent->is_local()) scope = scope->parent;
  bind(s, *scope, variable);
}

Variable& define_unnamed_static(Sema& s, QualType type, Expr* value, SourceLoc loc, u32 alignment, Storage storage) {
  Variable& variable = s.make_decl<Variable>(nullptr, loc, s.global);
  variable.type = type;
  variable.storage = storage;
  variable.linkage = Linkage::Internal;
  variable.is_implicit = variable.is_defined = true;
  if (alignment) edit_values(s, variable).alignment = alignment;
  set_initializer(s, variable, value);
  s.definitions->add(variable);
  return variable;
}

}  // namespace quern
