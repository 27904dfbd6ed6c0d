// The definitions of variables ([dcl.init], [basic.start.static]), and structured bindings ([dcl.struct.bind]).
#include "ast/shared_bases.h"
#include "diag/expressions_diags.h"
#include "front/sema/classes/classes.h"
#include "front/sema/cxx/captures.h"
#include "front/sema/cxx/expression_state.h"
#include "front/sema/cxx/statements.h"
#include "front/sema/declarations.h"
#include "front/sema/definitions.h"
#include "front/sema/expressions.h"
#include "front/sema/overload/overloads.h"
#include "front/sema/statements.h"
#include "front/sema/templates/templates.h"
#include "front/sema/types.h"
#include "front/warn/warnings.h"

namespace quern {

namespace {

bool is_local(const Variable& variable) { return variable.parent->is<Function>(); }

void invalidate(Sema& s, Variable& variable) {
  variable.is_invalid = true;
  if (variable.type->traits & kHasAuto) variable.type = s.types.error();
}

void check_in_constexpr_function(Sema& s, const Variable& variable) {
  const Function& function = *s.function->function;
  if (!function.is_constexpr || function.instance || lambda_of(&function) || variable.is_implicit ||
      variable.type->is_dependent() || variable.is_invalid) {
    return;
  }
  if (!variable.is_automatic()) {
    s.report(variable.loc, Diag::NotInConstexprFunction, "a static or thread_local variable");
  } else if (!variable.initializer && !variable.type->is_record() && !s.language.cxx_at_least(2020)) {
    s.report(variable.loc, Diag::NotInConstexprFunction, "an uninitialized variable");
  } else if (!function.is_templated && !is_literal_type(s, variable.type)) {
    s.report(variable.loc, Diag::NotInConstexprFunction, "a variable of a type that is not literal");
  }
}

void declare_local(Sema& s, Variable& variable) {
  if (!s.function) return;
  Function& function = *s.function->function;
  check_in_constexpr_function(s, variable);
  if (variable.attr_values->cleanup && !variable.type->is_dependent()) check_cleanup(s, variable);
  if (!variable.is_automatic()) {
    variable.linkage = function.linkage >= Linkage::Vague ? Linkage::Vague : Linkage::None;
    if (!s.in_template()) variable.discriminator = expression_state(s).discriminators[{&function, variable.name}]++;
  } else {
    const Record* record = variable.type.base_element().record();
    if (variable.initializer || (record && !record->has_trivial_destructor) || variable.attr_values->cleanup ||
        (variable.type->traits & kVariablyModified)) {
      open_region(s, Region::Kind::Variable, &variable, variable.loc);
    }
    variable.region = s.function->region;
  }
  s.statements.push_back(s.make_stmt<DeclareStmt>(StmtKind::Declare, variable.loc, &variable));
}

// Whether the glvalue is plainly a variable of static storage, or a part of one. Only such an initializer of a local
// reference is worth evaluating.
bool names_static_object(const Expr* expr) {
  while (expr->kind == ExprKind::Member || (expr->kind == ExprKind::Convert && expr->is_glvalue()))
    expr = expr->kind == ExprKind::Member ? expr->as<MemberExpr>().object : expr->as<ConvertExpr>().operand;
  const Variable* variable = expr->kind == ExprKind::Variable ? expr->as<VariableExpr>().variable : nullptr;
  return variable && (variable->storage == Storage::Static || (variable->value && variable->type->is_reference()));
}

void evaluate(Sema& s, Variable& variable) {
  const QualType type = variable.type;
  if (variable.is_constexpr && !is_literal_type(s, type)) {
    s.report(variable.loc, Diag::ConstexprNotLiteral, variable, type);
    return invalidate(s, variable);
  }
  const bool is_named_constant = type->is_reference()
                                     ? variable.initializer && names_static_object(variable.initializer)
                                     : type.qualifiers() == kConst && type->is_integer();
  if (variable.is_automatic() && !variable.is_constexpr && !is_named_constant) return;
  if (!variable.initializer && !variable.is_constexpr) return;
  const Expr nothing{.kind = ExprKind::Zero, .loc = variable.loc, .type = type};
  variable.value = s.evaluator->initial_value(variable, variable.initializer ? *variable.initializer : nothing);
  // The initializer in a class of a member that is not inline has to be constant too.
  const bool is_required =
      variable.is_constexpr || variable.is_constinit || (!variable.is_defined && !variable.is_inline);
  if (!is_required && !variable.parent->is<Function>()) warn_about_constant(s, *variable.initializer);
  if (variable.value || !is_required || s.is_discarded) return;
  report_not_constant(s, variable.initializer ? variable.initializer->loc : variable.loc,
                      variable.is_constinit ? "the initializer of a constinit variable" : "the initializer");
  invalidate(s, variable);
}

// False after an error.
bool settle_type(Sema& s, Variable& variable, const Initializer& init) {
  const SourceLoc loc = variable.loc;
  if (variable.type->traits & kHasAuto) variable.type = deduce_placeholder(s, variable.type, init, loc);
  const QualType type = variable.type;
  if (type->traits & kHasError) return false;
  if (type->is_reference()) return true;
  if (variable.is_constexpr) variable.type = type.with(kConst);
  if (type->is_void() || type->is_function()) return s.report(loc, Diag::BadVariableType, variable, type), false;
  const bool gets_bound = type->is_array() && init.style != InitStyle::Default;
  return require_complete(s, gets_bound ? type.element() : type, loc, "the variable") &&
         require_not_abstract(s, type, loc);
}

// The part of a definition that follows the checking of its initializer, which may be null.
void finish_definition(Sema& s, Variable& variable, Expr* value) {
  if (value) variable.initializer = finish_full_expression(s, value);
  if (value && value->is_error()) invalidate(s, variable);
  if (!variable.is_invalid && variable.is_defined && !use_destructor(s, variable.type, variable.loc))
    invalidate(s, variable);
  if (!variable.is_invalid && !variable.value) evaluate(s, variable);
  if (is_local(variable)) {
    declare_local(s, variable);
  } else if (variable.is_defined && !variable.is_templated) {
    s.definitions->add(variable);
  }
}

// Null unless std has a class template of this name.
QualType standard_trait(Sema& s, std::string_view name, std::span<const TemplateArg> args, SourceLoc loc) {
  Decl* trait = find_in_std(s, name);
  if (!trait || !trait->is<Template>()) return {};
  return specialize_type(s, s.types.template_name(&trait->as<Template>()), s.types.pack(args), loc);
}

class Decomposition {
 public:
  Decomposition(Sema& s, Variable& object, std::span<NamedExpr*> names)
      : s_(s), object_(object), names_(names), type_(object.type.non_reference()), loc_(object.loc) {}

  bool run() {
    if (type_->is_array() || type_->is_vector()) return bind_elements(type_->as<ArrayType>().count, type_.element());
    if (type_->is_complex()) return bind_elements(2, type_.pointee().with(type_.qualifiers()));
    if (!type_->is_record()) return refuse("it is not a class or an array");
    if (!require_complete(s_, type_, loc_, "the object")) return false;
    const QualType size = standard_trait(s_, "tuple_size", {&type_, 1}, loc_);
    if (size && size->is_record() && is_complete(s_, size, loc_)) {
      Lookup value;
      lookup_qualified(s_, *size.record(), s_.names.intern("value"), value);
      if (!value.empty()) return bind_tuple(size, value);
    }
    return bind_members();
  }

 private:
  bool refuse(std::string_view why) {
    s_.report(loc_, Diag::CannotDecompose, type_, why);
    return false;
  }

  bool check_count(u64 count) {
    if (count != names_.size()) s_.report(loc_, Diag::WrongBindingCount, names_.size(), type_, count);
    return count == names_.size();
  }

  bool bind_elements(u64 count, QualType element) {
    for (NamedExpr* name : names_) name->declared_type = element;
    return check_count(count);
  }

  // The classes in the hierarchy that have fields.
  static void find_holders(Record& record, SmallVector<Record*>& holders, SharedBases& shared) {
    const bool has_fields = std::any_of(record.fields.begin(), record.fields.end(), is_member);
    if (has_fields && !contains(holders, &record)) holders.push_back(&record);
    for (const Base& base : record.bases) {
      if (holders.size() < 2 && !base.record().is_empty && shared.is_new(base))
        find_holders(base.record(), holders, shared);
    }
  }
  static bool is_member(const Field* field) { return field->name || !field->is_bit_field; }

  bool bind_members() {
    Record& record = *type_.record();
    if (record.is_union() || record.call_operator) return refuse("it is a union or a closure");
    SmallVector<Record*> holders;
    SharedBases shared;
    find_holders(record, holders, shared);
    if (holders.size() > 1) return refuse("its members are not all in one class");
    SmallVector<Field*> fields;
    if (!holders.empty())
      std::copy_if(holders[0]->fields.begin(), holders[0]->fields.end(), std::back_inserter(fields), is_member);
    if (!check_count(fields.size())) return false;
    for (NamedExpr* name : names_) {
      Field& field = *fields[name->index];
      if (!field.name) return refuse("it has an anonymous member");
      if (!check_access(s_, record, *holders[0], {&field, field.access}, &record, loc_)) return false;
      name->member = &field;
      const Qualifiers inherited = type_.qualifiers() & (field.is_mutable ? kVolatile : kConst | kVolatile);
      name->declared_type = field.type->is_reference() ? field.type : field.type.with(inherited);
    }
    return true;
  }

  Expr* call_get(TemplateArg index) {
    Expr* object = refer_to_variable(s_, object_, loc_);
    if (object_.type->kind != TypeKind::LValueRef)
      object = s_.make_convert(Conversion::NoOp, object, type_, Category::XValue);
    const QualifiedName get{.name = s_.names.intern("get"), .loc = loc_, .args = s_.types.pack({&index, 1})};
    Lookup members;
    lookup_qualified(s_, *type_.record(), get.name, members);
    const bool is_member = std::any_of(members.found.begin(), members.found.end(), [](const Found& found) {
      const Template* templ = found.decl->try_as<Template>();
      return templ && !templ->params.empty() && templ->params[0]->parameter_kind == ParameterKind::Value;
    });
    if (is_member) return build_call(s_, build_member_access(s_, object, false, get, NameUse::Call), {}, loc_);
    Lookup nothing;
    return build_call(s_, build_id_expression(s_, get, nothing, NameUse::Call), {&object, 1}, loc_);
  }

  bool bind_tuple(QualType size, Lookup& value) {
    const QualifiedName value_name{.qualifier = {size.record(), size}, .name = s_.names.intern("value"), .loc = loc_};
    const std::optional<i128> count =
        require_integer_constant(s_, build_id_expression(s_, value_name, value, NameUse::Value), "the size of a tuple");
    if (!count || !check_count(*count)) return false;
    for (NamedExpr* name : names_) {
      const TemplateArg index = argument_from_expression(s_, s_.make_integer(s_.types.size_type(), name->index, loc_));
      const QualType trait = standard_trait(s_, "tuple_element", std::array{index, type_}, loc_);
      if (!trait) return refuse("std::tuple_element is not declared");
      const QualType element = member_type(s_, trait, s_.names.intern("type"), loc_);
      Expr* part = call_get(index);
      if (element->is_error() || part->is_error()) return false;
      Variable& holder = s_.make_decl<Variable>(name->name, name->loc, object_.parent);
      holder.type = part->is_lvalue() ? s_.types.lvalue_reference_to(element) : s_.types.rvalue_reference_to(element);
      holder.storage = object_.storage;
      holder.linkage = object_.linkage;
      holder.is_defined = holder.is_implicit = true;
      finish_cxx_variable(s_, holder, {InitStyle::Copy, {&part, 1}, loc_});
      name->holder = &holder;
      name->declared_type = element;
    }
    return true;
  }

  Sema& s_;
  Variable& object_;
  std::span<NamedExpr*> names_;
  QualType type_;
  SourceLoc loc_;
};

}  // namespace

void finish_cxx_variable(Sema& s, Variable& variable, const Initializer& init) {
  const ScopedValue initialized(s.initialized_decl, &variable);
  const Record* record = variable.type.base_element().record();
  if (variable.type->is_dependent() || init.is_dependent() || (record && record->is_templated)) {
    Traits traits = variable.type->traits & ~kUnexpandedPack;
    for (const Expr* arg : init.args) traits |= arg->traits;
    if (!check_substituted(s, traits, init.loc ? init.loc : variable.loc)) invalidate(s, variable);
    const bool lacks_bound = has_unknown_bound(variable.type);
    if (is_local(variable) && (lacks_bound || (variable.type->traits & kHasAuto)) &&
        variable.type->kind != TypeKind::Expansion) {
      variable.type = s.types.basic(TypeKind::Unknown);
    }
    if (init.style != InitStyle::Default)
      variable.initializer = make_dependent(s, dependent_node(Form::Opaque, init.loc));
    s.needs_cleanups = false;
    if (is_local(variable)) declare_local(s, variable);
    return;
  }
  // The definition of a static member whose initializer is in its class.
  if (init.style == InitStyle::Default && (variable.initializer || variable.value))
    return finish_definition(s, variable, nullptr);
  if (!settle_type(s, variable, init)) {
    variable.type = s.types.error();
    return finish_definition(s, variable, s.make_error(variable.loc));
  }
  Initializer located = init;
  if (!located.loc) located.loc = variable.loc;
  finish_definition(s, variable, initialize_cxx(s, variable.type, located, {InitTarget::Kind::Variable, &variable}));
}

void finish_structured_binding(Sema& s, Variable& object, std::span<NamedExpr*> names, const Initializer& init) {
  for (u32 index = 0; index < names.size(); ++index) {
    names[index]->object = &object;
    names[index]->index = index;
  }
  object.is_decomposed = true;
  Expr* source = init.args.size() == 1 ? init.args[0] : nullptr;
  if (source && source->kind == ExprKind::Braces && init.style == InitStyle::DirectList) {
    const std::span<Expr*> items = source->as<BracesExpr>().items;
    source = items.size() == 1 ? items[0] : nullptr;
  }
  if (source && !init.is_dependent() && source->type->is_array() && !object.type->is_reference()) {
    object.type = source->type.with(object.type.qualifiers());
    finish_definition(
        s, object,
        source->is_glvalue() ? initialize_by_copy(s, object.type, source, {InitTarget::Kind::Variable}) : source);
  } else {
    finish_cxx_variable(s, object, init);
  }
  if (object.type->is_dependent()) return;
  if (object.is_invalid || !Decomposition(s, object, names).run()) {
    for (NamedExpr* name : names) name->is_invalid = true;
  }
}

}  // namespace quern
