#include "front/sema/cxx/immediate.h"

#include "ast/constant_parts.h"
#include "base/bytes.h"
#include "base/pointer_set.h"
#include "diag/expressions_diags.h"
#include "front/eval/evaluator.h"
#include "front/sema/classes/classes.h"
#include "front/sema/definitions.h"
#include "front/sema/expressions.h"
#include "front/sema/overload/overloads.h"
#include "front/sema/templates/template_state.h"

namespace quern {

namespace {

bool is_immediate_context(const Sema& s) {
  if (s.is_unevaluated || s.in_template() || s.is_discarded) return true;
  // Outside a body, the rights are a function's only in its default arguments and signature.
  const Decl* owner = s.function ? s.function->function : s.access_context;
  return owner && owner->is<Function>() && owner->as<Function>().is_consteval;
}

bool may_be_immediate(const Expr* callee) {
  if (callee && callee->kind == ExprKind::Function) return callee->as<FunctionExpr>().function->is_consteval;
  if (!callee || callee->kind != ExprKind::Overloads) return false;
  const std::span<const Found> set = callee->as<OverloadsExpr>().functions;
  return std::any_of(set.begin(), set.end(), [](const Found& found) {
    const Function* function = function_of(found.decl);
    return function && function->is_consteval;
  });
}

// It has no value if the initializer is not constant, and is not yet given to Definitions.
Variable& make_constant(Sema& s, QualType type, const Expr& initializer) {
  Variable& variable = s.make_decl<Variable>(nullptr, initializer.loc, s.global);
  variable.type = type->is_reference() ? type : type.with(kConst);
  variable.storage = Storage::Static;
  variable.linkage = Linkage::Internal;
  variable.is_templated = false;
  variable.is_implicit = variable.is_defined = variable.is_constexpr = true;
  variable.value = s.evaluator->initial_value(variable, initializer);
  return variable;
}

template <class T>
void append_bytes(std::string& key, const T& value) {
  key.append(representation_of(value));
}

// Equal for the values that are the same template argument. Like a mangled name, it leaves out padding.
void append_identity(std::string& key, const ConstantPart& part) {
  if (part.type->is_record() || part.type->is_array()) {
    const auto parts = part.parts();
    append_bytes(key, parts.size());
    for (const ConstantPart& inner : parts) {
      if (inner.field) append_bytes(key, inner.field->index);
      append_identity(key, inner);
    }
    return;
  }
  append_bytes(key, part.bits());
  const Relocation* address = part.address();
  append_bytes(key, address ? reinterpret_cast<std::uintptr_t>(address->variable) : 0);
  if (address) append_bytes(key, address->addend);
}

}  // namespace

Expr* evaluate_immediate_call(Sema& s, Expr* call, const Function& function) {
  if (is_immediate_context(s)) return call;
  const SourceLoc loc = call->loc;
  const QualType type = call->type.unqualified();
  const auto refuse = [&] {
    const bool is_known = s.evaluator->failed_on_error() && s.diags.has_errors() && !s.trap;
    if (!is_known && s.report(loc, Diag::ImmediateCallNotConstant, function)) s.evaluator->explain(s.diags);
    return s.make_error(loc);
  };
  if (type->is_void()) {
    Expr* zero = s.make_integer(s.types.int_type(), 0, loc);
    const Expr* whole = s.make_binary(ExprKind::Comma, Operator::Comma, zero->type, loc, call, zero);
    return s.evaluator->integer(*whole) ? s.make_convert(Conversion::ToVoid, zero, type) : refuse();
  }
  if (type->is_integer() && !call->is_glvalue()) {
    const std::optional<i128> value = s.evaluator->integer(*call);
    return value ? s.make_integer(type, *value, loc) : refuse();
  }
  Variable& result = make_constant(s, call->is_glvalue() ? s.types.lvalue_reference_to(call->type) : type, *call);
  if (!result.value) return refuse();
  bool points_to_itself = false;
  for (const Relocation& address : result.value->relocations) {
    points_to_itself |= address.kind == Relocation::Kind::Variable && address.variable == &result;
    const bool is_function =
        address.kind == Relocation::Kind::Function || address.kind == Relocation::Kind::VirtualMember;
    if (is_function && !check_not_immediate(s, *address.function, loc)) return s.make_error(loc);
  }
  // Such an object cannot be moved as bytes, so it is made again in its place.
  if (!call->is_glvalue() && points_to_itself) return call;
  s.definitions->add(result);
  Expr* object = refer_to_variable(s, result, loc);
  return s.make_convert(call->is_glvalue() ? Conversion::NoOp : Conversion::Load, object, call->type, call->category);
}

bool check_not_immediate(Sema& s, const Function& function, SourceLoc loc) {
  if (!function.is_consteval || is_immediate_context(s) || may_be_immediate(s.callee)) return true;
  s.report(loc, Diag::ImmediateFunctionNotCalled, function);
  return false;
}

static bool is_structural(Sema& s, QualType type, PointerSet& checked) {
  type = type.base_element();
  if (!type->is_record()) return (type->is_scalar() && !type->is_complex()) || type->kind == TypeKind::LValueRef;
  const Record& record = *type.record();
  if (!checked.add(&record)) return true;
  const auto is_open_base = [&](const Base& base) {
    return base.access == Access::Public && is_structural(s, base.type, checked);
  };
  const auto is_open_field = [&](const Field* field) {
    return field->access == Access::Public && !field->is_mutable && is_structural(s, field->type, checked);
  };
  return is_literal_type(s, type) && std::all_of(record.bases.begin(), record.bases.end(), is_open_base) &&
         std::all_of(record.fields.begin(), record.fields.end(), is_open_field);
}

bool is_structural(Sema& s, QualType type) {
  PointerSet checked;
  return is_structural(s, type, checked);
}

TemplateArg class_template_argument(Sema& s, const Expr& value) {
  const QualType type = value.type.unqualified();
  Variable& made = make_constant(s, type, value);
  if (!made.value) return {};
  for (const Relocation& address : made.value->relocations) {
    if (address.kind >= Relocation::Kind::String && address.kind <= Relocation::Kind::TypeInfo)
      return s.type_error(value.loc, Diag::TemplateArgumentPointsToTemporary, type);
  }
  PairTable& table = template_state(s).derived;
  std::string key = "<object>";
  append_identity(key, {made.value, type});
  const Name* identity = s.names.intern(key);
  Variable* object = table.find<Variable>(type.type(), identity);
  if (!object) {
    table.set(type.type(), identity, object = &made);
    object->linkage = Linkage::Vague;
    object->is_parameter_object = object->is_inline = true;
    s.definitions->add(*object);
  }
  return s.types.value(type, 0, object);
}

}  // namespace quern
