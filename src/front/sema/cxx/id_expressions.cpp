// Expressions that name a declaration or a member ([expr.prim.id], [expr.ref], [expr.mptr.oper]), and decltype.
#include "diag/cxx_diags.h"
#include "diag/expressions_diags.h"
#include "diag/overload_diags.h"
#include "front/eval/evaluator.h"
#include "front/sema/classes/classes.h"
#include "front/sema/cxx/captures.h"
#include "front/sema/cxx/expression_state.h"
#include "front/sema/cxx/expressions.h"
#include "front/sema/cxx/immediate.h"
#include "front/sema/cxx/state.h"
#include "front/sema/expressions.h"
#include "front/sema/overload/overloads.h"
#include "front/sema/suggestions.h"
#include "front/sema/templates/constraints.h"
#include "front/sema/templates/templates.h"
#include "front/sema/types.h"

namespace quern {

namespace {

DependentExpr node_for_name(Form form, const QualifiedName& name) {
  DependentExpr node = dependent_node(form, name.loc);
  node.name = name.name;
  node.operand_type = name.qualifier.type;
  node.template_args = name.args;
  if (name.kind == FunctionKind::Conversion) node.conversion_type = name.type;
  return node;
}

Expr* dependent_local(Sema& s, Decl& decl, SourceLoc loc) {
  DependentExpr node = dependent_node(Form::Local, loc);
  node.decl = &decl;
  node.name = decl.name;
  return make_dependent(s, node);
}

bool has_dependent_parts(const QualifiedName& name) {
  return (name.args && name.args->is_dependent()) ||
         (name.kind == FunctionKind::Conversion && name.type->is_dependent());
}

bool is_dependent_class(QualType type) {
  return type->is_dependent() || (type.record() && type.record()->is_templated);
}

bool has_dependent_type_or_value(const Variable& variable) {
  if (variable.type->is_dependent()) return true;
  const bool may_be_constant = variable.is_constexpr || variable.type.is_const() || variable.type->is_reference();
  return may_be_constant && variable.initializer && variable.initializer->is_dependent();
}

bool is_parameter_of_body(const Variable& param) {
  const Function* function = param.parent->try_as<Function>();
  return function && param.discriminator < function->params.size() && function->params[param.discriminator] == &param &&
         function->is_defined;
}

// A parameter named in the declarator that declares it; null if the position is not in that declarator.
Expr* refer_to_parameter_in_signature(Sema& s, Variable& param, SourceLoc loc) {
  DependentExpr node = dependent_node(Form::FunctionParam, loc);
  for (const Scope* scope = s.scope; scope && scope->is_local(); scope = scope->parent) {
    if (scope->kind != ScopeKind::Prototype) continue;
    for (const Binding* binding = scope->newest; binding; binding = binding->previous_in_scope) {
      if (binding->decl != &param) continue;
      const bool is_pack = param.type->kind == TypeKind::Expansion;
      node.index = param.discriminator;
      node.operand_type = is_pack ? param.type.pointee() : param.type;
      return make_dependent(s, node);
    }
    ++node.level;
  }
  return nullptr;
}

// For decltype(auto), which asks as soon as the name has been read.
Expr* with_declared_type(Sema& s, Expr* name, QualType declared) {
  ExpressionState& state = expression_state(s);
  state.latest_name = name;
  state.latest_declared_type = declared;
  return name;
}

Expr* refer_to_binding(Sema& s, NamedExpr& binding, SourceLoc loc) {
  binding.is_used = true;
  if (binding.is_invalid) return s.make_error(loc);
  if (!binding.declared_type) {
    return s.in_template() ? dependent_local(s, binding, loc) : s.error(loc, Diag::UsedBeforeDeduction, binding);
  }
  // This stands in so that decltype finds the declared type.
  if (s.is_unevaluated) return refer_to_variable(s, make_hidden_variable(s, binding.declared_type, nullptr, loc), loc);
  const bool is_outer = s.function && s.function->function != binding.object->parent;
  Variable* variable = is_outer ? variable_to_capture(s, binding) : binding.holder ? binding.holder : binding.object;
  Expr* object = refer_to_local(s, *variable, loc);
  if (object->is_error()) return object;
  return with_declared_type(s, variable != binding.object ? object : refer_to_bound_part(s, binding, object, loc),
                            binding.declared_type);
}

Expr* dereference(Sema& s, Expr* pointer, SourceLoc loc) {
  if (pointer->is_error()) return pointer;
  return s.make_dereference(pointer, loc);
}

bool this_has_members_of(Sema& s, Record& record) {
  Record* own = s.this_type ? s.this_type.record() : nullptr;
  return own && (own == &record || is_derived_from(s, *own, record));
}

// A member of an anonymous union that is not in a class.
bool is_variant_of_variable(const Decl& decl) {
  return decl.is<IndirectField>() && decl.as<IndirectField>().outer->is<Variable>();
}

Record& owner_of_field(Decl& member) {
  return member.is<IndirectField>() ? owner_of_field(*member.as<IndirectField>().outer) : member.as<Field>().record();
}

Expr* build_field_pointer(Sema& s, Decl& member, SourceLoc loc) {
  u64 offset = 0;
  Decl* inner = &member;
  for (; inner->is<IndirectField>(); inner = inner->as<IndirectField>().inner) {
    offset += inner->as<IndirectField>().outer->as<Field>().offset;
  }
  Field& field = inner->as<Field>();
  if (field.is_bit_field || field.type->is_reference()) {
    return s.error(loc, Diag::PointerToUnaddressableMember, field, field.is_bit_field ? "bit-field" : "reference");
  }
  const QualType type = s.types.member_pointer(field.type, owner_of_field(member).type);
  return s.make_expr<MemberAddressExpr>(ExprKind::MemberAddress, Category::PRValue, type, loc, &field,
                                        offset + field.offset);
}

// `object` is a glvalue of the naming class or of one derived from it.
Expr* select_field(Sema& s, Expr* object, const Lookup& lookup, SourceLoc loc) {
  if (object->is_error()) return object;
  const Found& found = lookup.found[0];
  if (!check_access(s, *lookup.naming_class, *lookup.found_in, found, object->type.record(), loc))
    return s.make_error(loc);
  object = convert_to_base(s, object, *lookup.naming_class, true, loc);
  for (Record* step : {lookup.found_in, &owner_of_field(*found.decl)}) {
    if (!object->is_error()) object = convert_to_base(s, object, *step, false, loc);
  }
  return refer_to_field(s, object, *found.decl, loc);
}

Expr* refer_to_implicit_field(Sema& s, const QualifiedName& name, const Lookup& lookup, NameUse use) {
  const SourceLoc loc = name.loc;
  const Found& found = lookup.found[0];
  if (use == NameUse::Address && name.qualifier) {
    if (!check_access(s, *lookup.naming_class, *lookup.found_in, found, lookup.naming_class, loc))
      return s.make_error(loc);
    return build_field_pointer(s, *found.decl, loc);
  }
  Expr* object = nullptr;
  if (this_has_members_of(s, *lookup.naming_class)) {
    object = dereference(s, refer_to_this(s, loc), loc);
  } else if (s.is_unevaluated) {
    // The mangler knows a member of this null object as one that was named alone.
    object = dereference(s, s.make_integer(s.types.pointer_to(lookup.naming_class->type), 0, loc), loc);
  } else {
    return s.error(loc, Diag::FieldNeedsObject, found.decl);
  }
  Expr* member = select_field(s, object, lookup, loc);
  return use == NameUse::Address ? build_unary(s, Operator::AddressOf, member, loc) : member;
}

// `operator T` names only the conversion functions that give T.
void keep_conversions_to(Sema& s, Lookup& lookup, QualType type, SourceLoc loc) {
  SmallVector<Found, 4> exact, deduced;
  for (const Found& found : lookup.found) {
    if (Template* templ = found.decl->try_as<Template>()) {
      Function* instance = deduce_for_conversion(s, *templ, type, loc);
      if (instance && instance->signature().result == type) deduced.push_back({instance, found.access});
    } else if (found.decl->as<Function>().signature().result == type) {
      exact.push_back(found);
    }
  }
  lookup.found = exact.empty() ? deduced : exact;
}

// `object` is what `.` was applied to, if anything.
Expr* refer_to_functions(Sema& s, const QualifiedName& name, const Lookup& lookup, Expr* object, NameUse use) {
  const SourceLoc loc = name.loc;
  Function* lone = lookup.single() && !name.args ? lookup.single()->try_as<Function>() : nullptr;
  // In `(f)()` the set keeps the default arguments that a block gave the function.
  if (lone && lone != &entity_of(*lone) && use != NameUse::Address) lone = nullptr;
  if (lone && !lone->has_this && use != NameUse::Call && !object) {
    if (lookup.naming_class &&
        !check_access(s, *lookup.naming_class, *lookup.found_in, lookup.found[0], nullptr, loc)) {
      return s.make_error(loc);
    }
    if (!is_satisfied(s, *lone)) return s.error(loc, Diag::UnresolvedOverloads, name.name);
    if (!check_not_immediate(s, *lone, loc)) return s.make_error(loc);
    Expr* function = refer_to_function(s, *lone, loc);
    return use == NameUse::Address ? build_builtin_unary(s, Operator::AddressOf, function, loc) : function;
  }

  OverloadsExpr* set = make_overloads(s, lookup, name.name, loc);
  set->object = object;
  set->is_qualified = static_cast<bool>(name.qualifier);
  set->needs_adl = use == NameUse::Call && !object && !name.qualifier && !lookup.blocks_adl;
  set->has_address = use == NameUse::Address;
  const auto has_this = [](const Found& found) { return function_of(found.decl)->has_this; };
  if (!object && lookup.naming_class && use != NameUse::Address &&
      std::any_of(lookup.found.begin(), lookup.found.end(), has_this) && this_has_members_of(s, *lookup.naming_class) &&
      (can_reach_this(s) || std::all_of(lookup.found.begin(), lookup.found.end(), has_this))) {
    set->object = dereference(s, refer_to_this(s, loc), loc);
    set->has_implicit_object = true;
    if (set->object->is_error()) return set->object;
  }
  if (name.args && name.args->is_dependent()) {
    DependentExpr node = dependent_node(Form::Name, loc);
    node.name = name.name;
    node.template_args = name.args;
    Expr* operand = set;
    return make_dependent(s, node, {&operand, 1});
  }
  set->explicit_args = name.args;
  return lone && set->has_address ? resolve_lone_function(s, set) : set;
}

Expr* refer_to_variable_template(Sema& s, Template& templ, const QualifiedName& name) {
  if (!templ.pattern || !templ.pattern->is<Variable>()) return s.error(name.loc, Diag::NameIsNotValue, templ);
  if (!name.args) return s.error(name.loc, Diag::VariableTemplateNeedsArguments, templ);
  if (templ.is_concept) return build_concept_id(s, templ, name.args, name.loc);
  if (name.args->is_dependent()) {
    DependentExpr node = node_for_name(Form::Name, name);
    node.operand_type = {};
    node.decl = &templ;
    return make_dependent(s, node);
  }
  Variable* instance = specialize_variable(s, templ, name.args, name.loc);
  return instance ? refer_to_variable(s, *instance, name.loc) : s.make_error(name.loc);
}

// Anything but a function or a member that needs an object.
Expr* refer_to_entity(Sema& s, const QualifiedName& name, const Lookup& lookup) {
  const SourceLoc loc = name.loc;
  Decl& decl = *lookup.found[0].decl;
  if (lookup.naming_class && !check_access(s, *lookup.naming_class, *lookup.found_in, lookup.found[0], nullptr, loc)) {
    return s.make_error(loc);
  }
  if (decl.attrs) warn_if_deprecated(s, decl, loc);
  if (name.args && !decl.is<Template>()) return s.error(loc, Diag::NotATemplate, decl);
  switch (decl.kind) {
  case DeclKind::Variable: return refer_to_local(s, decl.as<Variable>(), loc);
  case DeclKind::Enumerator: {
    const Enumerator& enumerator = decl.as<Enumerator>();
    if (enumerator.is_templated && (enumerator.dependent_value || enumerator.type->is_dependent())) {
      return dependent_local(s, decl, loc);
    }
    decl.is_used = true;
    return s.make_integer(enumerator.type, enumerator.value, loc);
  }
  case DeclKind::TemplateParam:
    if (decl.as<TemplateParam>().parameter_kind != ParameterKind::Value) break;
    return expression_for_argument(s, decl.as<TemplateParam>().arg, loc);
  case DeclKind::Template: return refer_to_variable_template(s, decl.as<Template>(), name);
  case DeclKind::NamedExpr: return refer_to_binding(s, decl.as<NamedExpr>(), loc);
  case DeclKind::ParamPack:
    // A generic lambda has to capture now what its instances will use.
    if (s.in_template() && s.function && !s.is_unevaluated) {
      for (Variable* element : decl.as<ParamPack>().elements) refer_to_local(s, *element, loc);
    }
    return dependent_local(s, decl, loc);
  case DeclKind::IndirectField: {
    IndirectField& variant = decl.as<IndirectField>();
    Expr* object = refer_to_local(s, variant.outer->as<Variable>(), loc);
    return object->is_dependent() ? object : refer_to_field(s, object, *variant.inner, loc);
  }
  default: break;
  }
  return s.error(loc, Diag::NameIsNotValue, decl);
}

bool needs_object(const Decl& decl) {
  return decl.is<Field>() || (decl.is<IndirectField>() && !is_variant_of_variable(decl));
}

// The class in whose instances the name has to be looked up again; null if its meaning is known.
QualType dependent_scope_of(const Sema& s, const QualifiedName& name, const Lookup& lookup, NameUse use) {
  if (name.qualifier.is_dependent()) return name.qualifier.type;
  // Whether `Class::member` is a member of `*this` is not known before the bases are.
  const auto may_need_this = [](const Found& found) {
    return needs_object(*found.decl) || (function_of(found.decl) && function_of(found.decl)->has_this);
  };
  if (lookup.naming_class && s.this_type && is_dependent_class(s.this_type) &&
      !(use == NameUse::Address && name.qualifier) &&
      std::any_of(lookup.found.begin(), lookup.found.end(), may_need_this)) {
    return lookup.naming_class->type;
  }
  if (lookup.naming_class && (lookup.naming_class->is_templated || (name.type && has_dependent_parts(name)))) {
    return lookup.naming_class->type;
  }
  for (const Found& found : lookup.found) {
    if (const Using* declaration = found.decl->try_as<Using>()) return declaration->qualifier;
  }
  return {};
}

Expr* dependent_member(Sema& s, DependentExpr node, Expr* object, bool is_arrow) {
  node.op = is_arrow ? Operator::Arrow : Operator::None;
  return make_dependent(s, node, {&object, 1});
}

// The class that a member's name is looked up in; null after an error.
Record* naming_class_of(Sema& s, Record& record, const QualifiedName& name) {
  if (!name.qualifier) return &record;
  Record* named = name.qualifier.type ? name.qualifier.type.record() : nullptr;
  if (named && (named == &record || is_derived_from(s, record, *named))) return named;
  if (name.qualifier.type) {
    s.report(name.loc, Diag::QualifierIsNotBase, name.qualifier.type, record.type);
  } else {
    s.report(name.loc, Diag::NoSuchMember, record.type, name.name);
  }
  return nullptr;
}

}  // namespace

Expr* refer_to_bound_part(Sema& s, const NamedExpr& binding, Expr* object, SourceLoc loc) {
  if (binding.member) {
    return refer_to_field(s, convert_to_base(s, object, binding.member->parent->as<Record>(), false, loc),
                          *binding.member, loc);
  }
  if (object->type->is_complex())
    return build_builtin_unary(s, binding.index ? Operator::ImagPart : Operator::RealPart, object, loc);
  return build_builtin_binary(s, Operator::Subscript, object, s.make_integer(s.types.size_type(), binding.index, loc),
                              loc);
}

Expr* build_id_expression(Sema& s, const QualifiedName& name, Lookup& lookup, NameUse use) {
  const SourceLoc loc = name.loc;
  if (name.qualifier.is_error() || (name.args && (name.args->traits & kHasError))) return s.make_error(loc);
  const auto finish = [&](Expr* expr) {
    return use == NameUse::Address ? build_unary(s, Operator::AddressOf, expr, loc) : expr;
  };
  if (const QualType scope = dependent_scope_of(s, name, lookup, use)) {
    DependentExpr node = node_for_name(Form::Name, name);
    node.operand_type = scope;
    Expr* expr = make_dependent(s, node);
    // Only `&C::m` makes a pointer to a member.
    expr->is_parenthesized = use == NameUse::Address && !name.qualifier;
    return finish(expr);
  }
  if (!check_unambiguous(s, lookup, name.name, loc)) return s.make_error(loc);
  if (name.kind == FunctionKind::Conversion) keep_conversions_to(s, lookup, name.type, loc);
  if (lookup.has_functions() || (lookup.empty() && use == NameUse::Call && !name.qualifier)) {
    return refer_to_functions(s, name, lookup, nullptr, use);
  }
  if (lookup.empty()) {
    report_not_found(s, name);
    return s.make_error(loc);
  }
  if (needs_object(*lookup.found[0].decl)) return refer_to_implicit_field(s, name, lookup, use);
  return finish(refer_to_entity(s, name, lookup));
}

Expr* refer_to_local(Sema& s, Variable& variable, SourceLoc loc) {
  const Function* current = s.current_function();
  const bool is_own = !variable.is_automatic() || (current && variable.parent == current);
  if (s.in_template() || variable.type->is_dependent()) {
    variable.is_used = true;
    if (variable.storage == Storage::Parameter && !is_parameter_of_body(variable)) {
      if (Expr* param = refer_to_parameter_in_signature(s, variable, loc)) return param;
    }
    if (has_dependent_type_or_value(variable)) {
      if (!is_own && lambda_of(current) && !s.is_unevaluated) refer_to_outer_local(s, variable, loc);
      return dependent_local(s, variable, loc);
    }
  }
  if (is_own) return refer_to_variable(s, variable, loc);
  Expr* outer = refer_to_outer_local(s, variable, loc);
  // As with g++, the copy of what a reference refers to counts as what it is.
  return variable.type->is_reference() ? outer : with_declared_type(s, outer, variable.type);
}

Expr* build_this(Sema& s, SourceLoc loc) {
  if (!s.this_type) return s.error(loc, Diag::ThisUnavailable);
  if (!is_dependent_class(s.this_type)) return refer_to_this(s, loc);
  DependentExpr node = dependent_node(Form::This, loc);
  node.operand_type = s.this_type;
  return make_dependent(s, node);
}

Expr* begin_member_access(Sema& s, Expr* operand, bool& is_arrow, SourceLoc loc) {
  constexpr u32 kLongestArrowChain = 256;
  if (operand->is_dependent() || (s.in_template() && is_dependent_class(operand->type))) return operand;
  operand = resolve_lone_function(s, operand);
  if (std::exchange(is_arrow, false)) {
    const QualType first = operand->type;
    for (u32 steps = 0; operand->type->is_record(); ++steps) {
      if (steps == kLongestArrowChain) return s.error(loc, Diag::EndlessArrow, first);
      if (!require_complete(s, operand->type, loc, "the object")) return s.make_error(loc);
      Lookup arrows;
      lookup_qualified(s, *operand->type.record(), operator_name(s, Operator::Arrow), arrows);
      if (arrows.empty()) return s.error(loc, Diag::ArrowOnObject, operand->type);
      operand = build_member_call(s, materialize(s, operand), operator_name(s, Operator::Arrow), {}, loc);
    }
    operand = rvalue(s, operand);
    if (!operand->type->is_pointer()) return s.error(loc, Diag::ArrowOnNonPointer, operand->type);
    operand = dereference(s, operand, loc);
  }
  Record* record = operand->type.record();
  if (!record) return operand;
  // In a trailing result type, the members declared so far can be named.
  if (!record->is_being_defined && !require_complete(s, operand->type, loc, "the object")) return s.make_error(loc);
  return materialize(s, operand);
}

Expr* build_member_access(Sema& s, Expr* object, bool is_arrow, const QualifiedName& name, NameUse use) {
  const SourceLoc loc = name.loc;
  object = begin_member_access(s, object, is_arrow, loc);
  if (object->is_error() || name.qualifier.is_error()) return s.make_error(loc);
  if (object->is_dependent() || is_dependent_class(object->type) || name.qualifier.is_dependent() ||
      has_dependent_parts(name)) {
    return dependent_member(s, node_for_name(Form::Member, name), object, is_arrow);
  }
  Record* record = object->type.record();
  if (!record) {
    const bool wants_arrow = object->type->is_pointer() && object->type.pointee()->is_record();
    return s.error(loc, wants_arrow ? Diag::DotOnPointer : Diag::MemberOfNonClass, name.name, object->type);
  }
  const bool is_enumerator = name.qualifier.type && name.qualifier.type->is_enum();
  Context* scope = is_enumerator ? name.qualifier.context : naming_class_of(s, *record, name);
  if (!scope) return s.make_error(loc);
  Lookup lookup;
  lookup_qualified(s, *scope, name.name, lookup);
  if (!check_unambiguous(s, lookup, name.name, loc)) return s.make_error(loc);
  if (name.kind == FunctionKind::Conversion) keep_conversions_to(s, lookup, name.type, loc);
  if (lookup.empty()) {
    if (!record->is_invalid && s.report(loc, Diag::NoSuchMember, record->type, name.name))
      suggest_member(s, *record, name.name, loc);
    return s.make_error(loc);
  }
  if (needs_object(*lookup.found[0].decl)) return select_field(s, object, lookup, loc);

  const Function* lone = lookup.single() ? lookup.single()->try_as<Function>() : nullptr;
  if (lookup.has_functions() && (use == NameUse::Call || !lone || lone->has_this)) {
    return refer_to_functions(s, name, lookup, object, use == NameUse::Call ? use : NameUse::Value);
  }
  Expr* member = lone ? refer_to_functions(s, name, lookup, nullptr, NameUse::Value) : refer_to_entity(s, name, lookup);
  return after_object(s, object, member, loc);
}

Expr* after_object(Sema& s, Expr* object, Expr* member, SourceLoc loc) {
  if (member->is_error() || s.is_unevaluated || !has_side_effects(*object)) return member;
  Expr* both = s.make_binary(ExprKind::Comma, Operator::Comma, member->type, loc, object, member);
  both->category = member->category;
  return both;
}

Expr* build_destructor_call(Sema& s, Expr* object, bool is_arrow, const QualifiedName& name) {
  const SourceLoc loc = name.loc;
  object = begin_member_access(s, object, is_arrow, loc);
  if (object->is_error() || name.qualifier.is_error() || (name.type && name.type->is_error())) return s.make_error(loc);
  if (object->is_dependent() || is_dependent_class(object->type) || name.type->is_dependent()) {
    DependentExpr node = dependent_node(Form::Destructor, loc);
    node.operand_type = name.type;
    Expr* callee = dependent_member(s, node, object, is_arrow);
    return make_dependent(s, dependent_node(Form::Call, loc), {&callee, 1});
  }
  Record* record = object->type.record();
  Record* named = name.type.record();
  const bool is_base = name.qualifier && record && named && is_derived_from(s, *record, *named);
  if (object->type.type() != name.type.type() && !is_base)
    return s.error(loc, Diag::WrongDestructorName, object->type, name.type);
  if (!record) {
    if (!object->type->is_scalar() && !object->type->is_vector())
      return s.error(loc, Diag::MemberOfNonClass, "~", object->type);
    return s.make_convert(Conversion::ToVoid, object, s.types.void_type());
  }
  if (!named->info) return s.make_convert(Conversion::ToVoid, object, s.types.void_type());
  Function& destructor = destructor_of(s, *named);
  if (!check_access(s, *named, *named, {&destructor, destructor.access}, record, loc)) return s.make_error(loc);
  // A destructor applies to an object however that is qualified.
  object = s.make_convert(Conversion::NoOp, object, record->type, Category::LValue);
  return build_direct_call(s, destructor, object, {}, static_cast<bool>(name.qualifier), loc);
}

Expr* build_member_pointer_access(Sema& s, Operator op, Expr* object, Expr* member, SourceLoc loc) {
  if (object->is_dependent() || member->is_dependent()) {
    DependentExpr node = dependent_node(Form::Binary, loc);
    node.op = op;
    Expr* const operands[] = {object, member};
    return make_dependent(s, node, operands);
  }
  member = rvalue(s, resolve_lone_function(s, member));
  if (op == Operator::ArrowStar) {
    object = rvalue(s, object);
    if (!object->type->is_pointer()) return s.error(loc, Diag::ArrowOnNonPointer, object->type);
    object = dereference(s, object, loc);
  }
  if (!member->type->is_member_pointer()) return s.error(loc, Diag::NotMemberPointer, spelling(op), member->type);
  Record* record = object->type.record();
  Record& owner = *member->type->as<MemberPointerType>().owner.record();
  const auto refuse = [&] { return s.error(loc, Diag::ObjectLacksMember, member->type, object->type); };
  if (!record || (record != &owner && !is_derived_from(s, *record, owner))) return refuse();
  const bool is_lvalue = object->is_lvalue();
  const Qualifiers qualifiers = object->type.qualifiers() & (kConst | kVolatile);
  QualType type = member->type.pointee();
  if (const auto* function = type->try_as<FunctionType>()) {
    const FunctionFlags flags = function->flags;
    const bool takes_rvalue = flags.ref_qualifier != RefQualifier::LValue || flags.this_qualifiers == kConst;
    const bool fits = is_lvalue ? flags.ref_qualifier != RefQualifier::RValue : takes_rvalue;
    if (!fits || (qualifiers & ~flags.this_qualifiers)) return refuse();
  } else {
    type = type.with(qualifiers);
  }
  object = convert_to_base(s, materialize(s, object), owner, true, loc);
  if (object->is_error()) return object;
  Expr* access = s.make_binary(ExprKind::MemberPointerAccess, Operator::DotStar, type, loc, object, member);
  if (!type->is_function()) access->category = is_lvalue ? Category::LValue : Category::XValue;
  return access;
}

QualType build_decltype(Sema& s, Expr* operand) {
  if (operand->is_dependent()) return s.types.of_expression(TypeKind::Decltype, operand);
  const bool is_name = !operand->is_parenthesized;
  if (operand->kind == ExprKind::Braces) return s.type_error(operand->loc, Diag::ResultDeducedFromBraces);
  operand = resolve_lone_function(s, operand);
  if (is_name) {
    if (const ExpressionState& state = expression_state(s); operand == state.latest_name && !operand->is_error())
      return state.latest_declared_type;
    if (operand->kind == ExprKind::Variable) {
      const Variable& variable = *operand->as<VariableExpr>().variable;
      return variable.is_parameter_object ? variable.type.unqualified() : variable.type;
    }
    if (operand->kind == ExprKind::Member) return operand->as<MemberExpr>().field->type;
    if (operand->kind == ExprKind::Function) return operand->type;
  }
  if (operand->is_error() || !operand->is_glvalue()) return operand->type;
  return operand->is_lvalue() ? s.types.lvalue_reference_to(operand->type) : s.types.rvalue_reference_to(operand->type);
}

}  // namespace quern
