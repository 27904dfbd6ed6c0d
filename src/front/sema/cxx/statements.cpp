// Function bodies, `return`, the range-based `for`, `if constexpr` and handlers.
#include "front/sema/cxx/statements.h"

#include "diag/expressions_diags.h"
#include "front/sema/classes/classes.h"
#include "front/sema/cxx/captures.h"
#include "front/sema/cxx/coroutines.h"
#include "front/sema/cxx/expression_state.h"
#include "front/sema/cxx/expressions.h"
#include "front/sema/definitions.h"
#include "front/sema/expressions.h"
#include "front/sema/overload/overloads.h"
#include "front/sema/statements.h"
#include "front/sema/templates/constraints.h"
#include "front/sema/templates/templates.h"
#include "front/sema/types.h"
#include "front/warn/warnings.h"

namespace quern {

namespace {

void set_deduced_result(Sema& s, Function& function, QualType result, SourceLoc loc) {
  const FunctionType& signature = function.signature();
  if (!(signature.result->traits & kHasAuto)) {
    if (result != signature.result) s.report(loc, Diag::ResultDeducedDifferently, result, signature.result);
    return;
  }
  function.info->declared_type = function.type;
  function.type = s.types.function(result, signature.params, signature.flags);
}

void deduce_result(Sema& s, Function& function, Expr* value, SourceLoc loc) {
  const QualType declared = declared_result(function);
  QualType result = s.types.void_type();
  if (value && value->kind == ExprKind::Braces) {
    result = s.type_error(loc, Diag::ResultDeducedFromBraces);
  } else if (value && !value->type->is_void()) {
    result = deduce_placeholder(s, declared, {InitStyle::Copy, {&value, 1}, loc}, loc);
  } else if (declared->kind == TypeKind::Auto && declared->as<AutoType>().constraint) {
    require_satisfied(s, declared->as<AutoType>().constraint, result, loc);
  } else if (declared->kind != TypeKind::Auto) {
    result = s.type_error(loc, Diag::ResultDeducedAsVoid, declared);
  }
  if (result->traits & kVariablyModified) result = s.type_error(loc, Diag::BadResultType, result);
  set_deduced_result(s, function, result, loc);
}

// [class.copy.elision]p1: the local that could be built in the result's place, or null.
Variable* elidable_variable(const Function& function, const Expr* value) {
  if (!value || value->kind != ExprKind::Variable) return nullptr;
  Variable* variable = value->as<VariableExpr>().variable;
  const bool fits = variable->storage == Storage::Automatic && variable->parent == &function &&
                    variable->type->is_record() && !variable->type.is_volatile() &&
                    variable->type.type() == function.signature().result.type() && !variable->attr_values->cleanup;
  return fits ? variable : nullptr;
}

void check_definition_types(Sema& s, Function& function) {
  const auto check = [&](QualType type, SourceLoc loc, std::string_view what) {
    if (type->is_void() || type->is_reference() || (type->traits & (kDependent | kHasAuto | kHasError))) return true;
    // A template may name a class that is completed before it is instantiated.
    return s.in_template() || (require_complete(s, type, loc, what) && require_not_abstract(s, type, loc));
  };
  if (!check(function.signature().result, function.loc, "the result")) function.is_invalid = true;
  for (Variable* param : function.params) {
    if (!check(param->type, param->loc, "the parameter")) param->type = s.types.error();
  }
}

Variable& declare_hidden(Sema& s, QualType type, Expr* value, SourceLoc loc) {
  Variable& variable = make_hidden_variable(s, type, nullptr, loc);
  finish_cxx_variable(s, variable, {InitStyle::Copy, {&value, 1}, loc});
  return variable;
}

bool has_member(Sema& s, QualType type, Name* name) {
  if (!type->is_record()) return false;
  Lookup lookup;
  lookup_qualified(s, *type.record(), name, lookup);
  return !lookup.empty();
}

// [stmt.ranged]: begin-expr or end-expr.
Expr* range_bound(Sema& s, Variable& range, bool is_end, SourceLoc loc) {
  Expr* object = refer_to_variable(s, range, loc);
  const QualType type = object->type;
  if (type->is_array()) {
    if (!is_end) return rvalue(s, object);
    const auto& array = type->as<ArrayType>();
    Expr* count = array.count_variable ? refer_to_variable(s, *array.count_variable, loc)
                                       : s.make_integer(s.types.size_type(), array.count, loc);
    return build_builtin_binary(s, Operator::Add, object, count, loc);
  }
  Name* const names[] = {s.names.intern("begin"), s.names.intern("end")};
  const QualifiedName name{.name = names[is_end], .loc = loc};
  if (has_member(s, type, names[0]) && has_member(s, type, names[1])) {
    return build_call(s, build_member_access(s, object, false, name, NameUse::Call), {}, loc);
  }
  Lookup nothing;
  return build_call(s, build_id_expression(s, name, nothing, NameUse::Call), {&object, 1}, loc);
}

}  // namespace

void begin_cxx_function(Sema& s, FunctionState& state, Function& function) {
  expression_state(s).outside.push_back(
      {s.this_type, s.initialized_decl, s.is_unevaluated, s.is_discarded, s.needs_cleanups});
  state.function = &function;
  state.outer = std::exchange(s.function, &state);
  state.lambda = lambda_of(&function);
  s.initialized_decl = nullptr;
  s.is_unevaluated = s.is_discarded = s.needs_cleanups = false;
  s.this_type = {};
  if (state.lambda) {
    s.this_type = this_type_in_lambda(function);
  } else if (function.has_this) {
    s.this_type = function.this_type();
  }
  function.is_defined = function.info->is_being_defined = true;
  function.label_count = 0;
  for (u32 index = 0; index < function.params.size(); ++index) {
    function.params[index]->parent = &function;
    function.params[index]->discriminator = index;
  }
  check_definition_types(s, function);
  if (!s.in_template()) s.definitions->settle_linkage(function);
}

void finish_cxx_function(Sema& s, Stmt* body) {
  FunctionState& state = *s.function;
  Function& function = *state.function;
  if (function.coroutine) body = finish_coroutine(s, body);
  finish_labels(s);
  if (!s.in_template()) {
    if (function.signature().result->traits & kHasAuto) deduce_result(s, function, nullptr, function.loc);
    if (state.returned_variable) state.returned_variable->is_named_result = true;
  }
  if (state.lambda) capture_used_constants(s);
  function.body = body;
  function.info->is_being_defined = false;
  const ExpressionState::Outside outside = expression_state(s).outside.pop_back();
  s.function = state.outer;
  s.this_type = outside.this_type;
  s.initialized_decl = outside.initialized_decl;
  s.is_unevaluated = outside.is_unevaluated;
  s.is_discarded = outside.is_discarded;
  s.needs_cleanups = outside.needs_cleanups;
  if (s.in_template() || function.is_templated) return;
  if (!function.coroutine) warn_about_function(s, function);
  s.definitions->add(function);
}

Expr* check_returned_value(Sema& s, Expr* value, SourceLoc loc) {
  FunctionState& state = *s.function;
  Function& function = *state.function;
  if (declared_result(function)->traits & kHasAuto) {
    if (s.in_template() || s.is_discarded) return value ? finish_full_expression(s, value) : nullptr;
    deduce_result(s, function, value, loc);
  }
  QualType result = function.signature().result;
  Variable* named = elidable_variable(function, value);
  const bool is_first = !std::exchange(state.has_return, true);
  state.returned_variable = is_first || state.returned_variable == named ? named : nullptr;

  if (result->is_dependent() || (result->traits & kHasError) || function.is_invalid ||
      (value && value->is_dependent())) {
    return value ? finish_full_expression(s, value) : nullptr;
  }
  if (!value) {
    if (!result->is_void()) s.report(loc, Diag::ReturnNeedsValue, function, result);
    return nullptr;
  }
  if (!result->is_void()) {
    if (s.in_template() && result->is_record() && !is_complete(s, result, loc)) return finish_full_expression(s, value);
    const InitTarget target{InitTarget::Kind::Result, nullptr, {Purpose::Kind::Return}};
    return finish_full_expression(s, initialize_cxx(s, result, {InitStyle::Copy, {&value, 1}, loc}, target));
  }
  const bool has_result =
      function.function_kind != FunctionKind::Constructor && function.function_kind != FunctionKind::Destructor;
  if (value->is_error() || (value->type->is_void() && has_result)) return finish_full_expression(s, value);
  s.report(loc, Diag::ReturnOfValueFromVoid, function);
  if (value->kind == ExprKind::Braces) return nullptr;
  return finish_full_expression(s, s.make_convert(Conversion::ToVoid, discard(s, value), result));
}

RangeLoop begin_range_for(Sema& s, Expr* range, SourceLoc loc) {
  auto* loop = s.make_stmt<LoopStmt>(StmtKind::Loop, loc, nullptr, nullptr, nullptr, nullptr, true);
  const QualType placeholder = s.types.auto_type();
  Variable& whole = declare_hidden(s, s.types.rvalue_reference_to(placeholder), range, loc);
  if (whole.type->is_dependent()) return {loop, make_dependent(s, dependent_node(Form::Opaque, loc))};
  if (whole.is_invalid || !require_complete(s, whole.type.pointee(), loc, "the range"))
    return {loop, s.make_error(loc)};
  Variable& at = declare_hidden(s, placeholder, range_bound(s, whole, false, loc), loc);
  if (at.is_invalid) return {loop, s.make_error(loc)};
  Variable& end = declare_hidden(s, placeholder, range_bound(s, whole, true, loc), loc);
  const auto name = [&](Variable& variable) { return refer_to_local(s, variable, loc); };
  loop->condition = finish_condition(s, build_binary(s, Operator::NotEqual, name(at), name(end), loc));
  loop->step = finish_full_expression(s, discard(s, build_unary(s, Operator::Increment, name(at), loc)));
  return {loop, build_unary(s, Operator::Deref, name(at), loc)};
}

std::optional<bool> constexpr_condition(Sema& s, Expr* condition) {
  condition = finish_condition(s, condition);
  if (condition->is_dependent() || condition->is_error()) return std::nullopt;
  const std::optional<bool> value = s.evaluator->condition(*condition);
  if (!value) report_not_constant(s, condition->loc, "the condition of 'if constexpr'");
  return value;
}

TryStmt::Handler begin_handler(Sema& s, Variable* declared, SourceLoc loc) {
  TryStmt::Handler handler{.region = open_region(s, Region::Kind::Handler, nullptr, loc)};
  if (!declared) return handler;
  declared->storage = Storage::Automatic;
  declared->parent = s.function->function;
  declared->region = handler.region;
  if (declared->type->traits & (kDependent | kHasError)) return handler;
  QualType& type = declared->type = s.types.decay(declared->type);
  if (type->kind == TypeKind::RValueRef) s.report(loc, Diag::CatchByRvalueReference, type);
  const QualType caught = handler.caught = type.non_reference().unqualified();
  if (!check_exception_type(s, type, loc)) {
    type = s.types.error();
    return handler;
  }
  handler.exception = &make_hidden_variable(s, s.types.lvalue_reference_to(caught), nullptr, loc);
  handler.variable = declared;
  Expr* object = refer_to_variable(s, *handler.exception, loc);
  if (type->kind == TypeKind::RValueRef) return handler;
  declared->initializer = finish_full_expression(
      s, initialize_cxx(s, type, {InitStyle::Copy, {&object, 1}, loc}, {InitTarget::Kind::Variable}));
  use_destructor(s, type, loc);
  return handler;
}

}  // namespace quern
