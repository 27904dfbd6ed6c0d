// Lambdas ([expr.prim.lambda]). A closure gains a field for each capture as its body is read, and is laid out after it.
// The body of a generic lambda is first read as a template, and captures then whatever an instance might use.
#include "diag/expressions_diags.h"
#include "front/sema/classes/classes.h"
#include "front/sema/cxx/captures.h"
#include "front/sema/cxx/deferred.h"
#include "front/sema/cxx/expression_state.h"
#include "front/sema/cxx/members.h"
#include "front/sema/expressions.h"
#include "front/sema/templates/constraints.h"
#include "front/sema/templates/template_state.h"
#include "front/sema/templates/templates.h"

namespace quern {

namespace {

using Capture = LambdaState::Capture;

Capture* find_capture(LambdaState& lambda, const Variable* variable) {
  const auto found = std::find_if(lambda.captures.begin(), lambda.captures.end(),
                                  [&](const Capture& capture) { return capture.variable == variable; });
  return found == lambda.captures.end() ? nullptr : found;
}

// `type` is that of the field.
Capture& add_capture(Sema& s, LambdaState& lambda, Capture capture, QualType type, SourceLoc loc) {
  if (!lambda.closure->is_templated && !capture.source->is_error() && !type->is_error()) {
    const FreshPosition outside_templates(s);
    const Name* name = capture.variable ? capture.variable->name : nullptr;
    const std::string text = name ? "__" + std::string(name->text()) : capture.variable ? "__" : "__this";
    Field& field =
        s.make_decl<Field>(s.names.intern(text + '.' + std::to_string(lambda.captures.size())), loc, lambda.closure);
    field.type = type;
    field.access = Access::Private;
    field.is_implicit = true;
    add_member(s, *lambda.closure, field);
    capture.field = &field;
  }
  return lambda.captures.push_back(capture);
}

Capture& capture_variable(Sema& s, LambdaState& lambda, Variable& variable, Expr* source, bool by_reference,
                          SourceLoc loc) {
  QualType type = variable.type.non_reference();
  if (type->traits & kVariablyModified) {
    // The bound stays behind in the enclosing function.
    const bool is_simple = by_reference && source->type->is_array() && !(type.element()->traits & kVariablyModified);
    if (!is_simple) source = s.error(loc, Diag::NotImplemented, "capturing a variably modified type in this way");
    if (is_simple) type = s.types.lvalue_reference_to(s.types.unbounded_array_of(source->type.element()));
  } else if (by_reference || type->is_function()) {
    type = s.types.lvalue_reference_to(source->type);
    by_reference = true;
  }
  return add_capture(s, lambda, {&variable, nullptr, source, by_reference, false}, type, loc);
}

// The capture as the body of `call_operator` names it.
Expr* captured(Sema& s, const Function& call_operator, const Capture& capture, SourceLoc loc) {
  if (!capture.field) return capture.source;
  Expr* closure = s.make_dereference(s.make_this(call_operator.this_type(), loc), loc);
  return refer_to_field(s, closure, *capture.field, loc);
}

bool may_add_captures(const LambdaState& lambda) {
  return !lambda.is_finished && lambda.by_default != CaptureDefault::None;
}

Expr* reach_variable(Sema& s, const Function* function, Variable& variable, SourceLoc loc) {
  if (variable.parent == function) {
    const auto& stand_ins = expression_state(s).stand_ins;
    if (const auto found = variable.is_implicit ? stand_ins.find(&variable) : stand_ins.end();
        found != stand_ins.end()) {
      const NamedExpr& binding = found->second->as<NamedExpr>();
      return refer_to_bound_part(s, binding, refer_to_variable(s, *binding.object, loc), loc);
    }
    if (!variable.type->is_dependent()) return refer_to_variable(s, variable, loc);
    return make_dependent(s, dependent_node(Form::Opaque, loc));
  }
  LambdaState* lambda = lambda_of(function);
  if (!lambda) return s.error(loc, Diag::LocalOfOtherFunction, variable);
  const Capture* capture = find_capture(*lambda, &variable);
  if (!capture) {
    if (!may_add_captures(*lambda)) return s.error(loc, Diag::NotCaptured, variable);
    Expr* source = reach_variable(s, lambda->enclosing, variable, loc);
    capture = &capture_variable(s, *lambda, variable, source, lambda->by_default == CaptureDefault::Reference, loc);
  }
  if (capture->field || !capture->is_initializer) return captured(s, *function, *capture, loc);
  return make_dependent(s, dependent_node(Form::Opaque, loc));
}

bool can_reach(const Function* function, const Variable* variable) {
  for (LambdaState* lambda; (lambda = lambda_of(function)); function = lambda->enclosing) {
    if ((variable && variable->parent == function) || find_capture(*lambda, variable)) return true;
    if (!may_add_captures(*lambda)) return false;
  }
  return !variable || variable->parent == function;
}

// Whether some lambda on the way has, or would have, a copy that it may not change.
bool is_constant_copy(const Function* function, const Variable& variable) {
  for (LambdaState* lambda; variable.parent != function && (lambda = lambda_of(function));
       function = lambda->enclosing) {
    const Capture* capture = find_capture(*lambda, &variable);
    const bool is_copy = capture ? !capture->by_reference : lambda->by_default == CaptureDefault::Copy;
    if (is_copy) return function->signature().flags.this_qualifiers & kConst;
  }
  return false;
}

// `type` is what `this` points at in `function`.
Expr* reach_this(Sema& s, const Function* function, QualType type, SourceLoc loc) {
  LambdaState* lambda = lambda_of(function);
  if (!lambda) return s.make_this(type, loc);
  const Capture* capture = find_capture(*lambda, nullptr);
  if (!capture) {
    if (!may_add_captures(*lambda)) return s.error(loc, Diag::NotCaptured, "this");
    Expr* source = reach_this(s, lambda->enclosing, lambda->this_type, loc);
    capture = &add_capture(s, *lambda, {nullptr, nullptr, source, true, true}, source->type, loc);
  }
  Expr* value = captured(s, *function, *capture, loc);
  if (value->is_error()) return value;
  if (capture->by_reference) return rvalue(s, value);
  return s.make_unary(ExprKind::AddressOf, Category::PRValue, s.types.pointer_to(value->type), loc, value);
}

void capture_this(Sema& s, LambdaState& lambda, const CaptureSyntax& syntax) {
  const SourceLoc loc = syntax.loc;
  if (!s.this_type) return static_cast<void>(s.report(loc, Diag::ThisUnavailable));
  if (find_capture(lambda, nullptr)) return static_cast<void>(s.report(loc, Diag::CapturedTwice, "this"));
  Expr* source = reach_this(s, lambda.enclosing, s.this_type, loc);
  if (!syntax.by_reference && !source->is_error())
    source = s.make_unary(ExprKind::Deref, Category::LValue, s.this_type, loc, source);
  add_capture(s, lambda, {nullptr, nullptr, source, syntax.by_reference, syntax.by_reference}, source->type, loc);
}

void capture_by_initializer(Sema& s, LambdaState& lambda, const CaptureSyntax& syntax) {
  const SourceLoc loc = syntax.loc;
  Variable& variable = s.make_decl<Variable>(syntax.name, loc, lambda.closure);
  variable.is_defined = true;
  const QualType placeholder = s.types.auto_type();
  Expr* source = nullptr;
  if (syntax.initializer.is_dependent()) {
    variable.type = s.types.basic(TypeKind::Unknown);
    const bool is_valid = s.in_template() || check_substituted(s, kDependent | syntax.initializer.args[0]->traits, loc);
    source = is_valid ? make_dependent(s, dependent_node(Form::Opaque, loc)) : s.make_error(loc);
  } else {
    variable.type = deduce_placeholder(s, syntax.by_reference ? s.types.lvalue_reference_to(placeholder) : placeholder,
                                       syntax.initializer, loc);
    source = variable.type->is_error()
                 ? s.make_error(loc)
                 : initialize_cxx(s, variable.type, syntax.initializer, {InitTarget::Kind::Member});
  }
  add_capture(s, lambda, {&variable, nullptr, source, syntax.by_reference, true}, variable.type, loc);
}

// `...name = pattern`. Each element is a capture, and only the pack is bound to the name.
void capture_pack_by_initializer(Sema& s, LambdaState& lambda, const CaptureSyntax& syntax) {
  SmallVector<Expr*, 8> values;
  if (!syntax.is_expanded && syntax.initializer.args.size() != 1)
    return void(s.report(syntax.loc, Diag::NotImplemented, "this initializer of a captured pack"));
  syntax.is_expanded ? values.append(syntax.initializer.args)
                     : expand_pack(s, syntax.initializer.args[0], values, syntax.loc);
  if (any_dependent(values)) {
    capture_by_initializer(s, lambda, syntax);
    Variable& pack = *lambda.captures.back().variable;
    pack.type = s.types.expansion(pack.type);
    return;
  }
  ParamPack& pack = *lambda.packs.push_back(&s.make_decl<ParamPack>(syntax.name, syntax.loc, lambda.closure));
  pack.elements = s.arena.make_array<Variable*>(values.size());
  for (u32 index = 0; index < values.size(); ++index) {
    CaptureSyntax element = syntax;
    element.initializer.args = {&values[index], 1};
    capture_by_initializer(s, lambda, element);
    pack.elements[index] = lambda.captures.back().variable;
  }
}

void capture_by_name(Sema& s, LambdaState& lambda, const CaptureSyntax& syntax) {
  const SourceLoc loc = syntax.loc;
  Lookup lookup;
  lookup_unqualified(s, syntax.name, lookup);
  if (lookup.empty()) return static_cast<void>(report_undeclared(s, syntax.name, loc));
  Decl& decl = *lookup.found[0].decl;
  SmallVector<Variable*> variables;
  if (const ParamPack* pack = decl.try_as<ParamPack>()) {
    variables.append(pack->elements);
  } else if (NamedExpr* binding = decl.try_as<NamedExpr>()) {
    Variable* hidden = variable_to_capture(s, *binding);
    if (hidden && !find_capture(lambda, hidden)) variables.push_back(hidden);
  } else if (decl.is<Variable>() && decl.as<Variable>().is_automatic()) {
    variables.push_back(&decl.as<Variable>());
  } else {
    s.report(loc, Diag::CannotCapture, decl);
  }
  if (lambda.by_default == (syntax.by_reference ? CaptureDefault::Reference : CaptureDefault::Copy)) {
    s.report(loc, Diag::CaptureRepeatsDefault, syntax.name);
  }
  for (Variable* variable : variables) {
    if (find_capture(lambda, variable)) {
      s.report(loc, Diag::CapturedTwice, syntax.name);
      continue;
    }
    capture_variable(s, lambda, *variable, reach_variable(s, lambda.enclosing, *variable, loc), syntax.by_reference,
                     loc);
  }
}

// What a closure outside any function is named after: a variable, a field, or a parameter of a member function.
Decl* naming_context(Sema& s) {
  Decl* initialized = s.initialized_decl;
  if (initialized && initialized->name && (initialized->is<Field>() || initialized->is<Variable>())) return initialized;
  Function* function = s.access_context ? s.access_context->try_as<Function>() : nullptr;
  for (u32 index = 0; function && function->owner() && index < function->params.size(); ++index) {
    Variable& param = *function->params[index];
    const bool is_being_parsed = param.initializer && param.initializer->kind == ExprKind::Uninitialized;
    if (!is_being_parsed) continue;
    param.parent = function;
    param.discriminator = index;
    return &param;
  }
  return nullptr;
}

}  // namespace

LambdaState* lambda_of(const Function* function) {
  const Record* owner = function && function->op == Operator::Call ? function->owner() : nullptr;
  return owner && owner->info ? owner->info->lambda : nullptr;
}

// Each binding is captured by itself, unless it has no address.
Variable* variable_to_capture(Sema& s, NamedExpr& binding) {
  Variable* object = binding.object;
  if (binding.holder || !binding.declared_type || !object->is_automatic())
    return binding.holder ? binding.holder : object;
  if (binding.member ? binding.member->as<Field>().is_bit_field : !object->type.non_reference()->is_array())
    return object;
  auto& stand_ins = expression_state(s).stand_ins;
  if (const auto found = stand_ins.find(&binding); found != stand_ins.end()) return &found->second->as<Variable>();
  Variable& part = s.make_decl<Variable>(binding.name, binding.loc, object->parent);
  part.type = binding.declared_type;
  part.is_templated = object->is_templated;
  part.is_defined = part.is_implicit = true;
  stand_ins[&binding] = &part;
  stand_ins[&part] = &binding;
  return &part;
}

Expr* refer_to_outer_local(Sema& s, Variable& variable, SourceLoc loc) {
  const Function* function = s.current_function();
  // A constant reference is captured where it can be, as with g++.
  const bool is_constant = variable.value && !(variable.type->is_reference() && can_reach(function, &variable));
  if (!s.is_unevaluated && !is_constant) return reach_variable(s, function, variable, loc);
  Expr* plain = refer_to_variable(s, variable, loc);
  if (!plain->is_error() && !plain->type->is_function() && is_constant_copy(function, variable)) {
    plain->type = plain->type.with(kConst);
  }
  if (s.is_unevaluated || plain->is_error() || !can_reach(function, &variable)) return plain;
  // Reading a constant does not capture it, and whether its address is taken is known only later.
  void* room = s.nodes.allocate(sizeof(MemberExpr), alignof(MemberExpr));
  Expr* node = new (room) VariableExpr(plain->as<VariableExpr>());
  LambdaState& lambda = *lambda_of(function);
  const bool is_first = std::none_of(lambda.constants.begin(), lambda.constants.end(),
                                     [&](const LambdaState::ConstantUse& use) { return use.variable == &variable; });
  lambda.constants.push_back({node, &variable, is_first && variable.is_address_taken});
  if (is_first) variable.is_address_taken = false;
  // A mutable member is no part of the constant.
  if (const Record* record = variable.type.base_element().record())
    variable.is_address_taken |= record->has_mutable_member;
  return node;
}

void capture_used_constants(Sema& s) {
  const Function* function = s.current_function();
  const SmallVector<LambdaState::ConstantUse, 4> uses = std::move(lambda_of(function)->constants);
  for (const LambdaState::ConstantUse& use : uses) {
    if (!use.variable->is_address_taken) continue;
    const Expr* member = reach_variable(s, function, *use.variable, use.node->loc);
    if (member->kind == ExprKind::Member) new (use.node) MemberExpr(member->as<MemberExpr>());
  }
  for (const LambdaState::ConstantUse& use : uses) use.variable->is_address_taken |= use.was_address_taken;
}

Expr* refer_to_this(Sema& s, SourceLoc loc) {
  return reach_this(s, s.is_unevaluated ? nullptr : s.current_function(), s.this_type, loc);
}

bool can_reach_this(Sema& s) { return s.is_unevaluated || can_reach(s.current_function(), nullptr); }

QualType this_type_in_lambda(const Function& call_operator) {
  LambdaState& lambda = *lambda_of(&call_operator);
  const Capture* capture = find_capture(lambda, nullptr);
  const bool is_copy = capture && !capture->by_reference;
  return is_copy ? lambda.this_type.with(call_operator.signature().flags.this_qualifiers) : lambda.this_type;
}

Record& begin_lambda(Sema& s, CaptureDefault by_default, std::span<const CaptureSyntax> captures, SourceLoc loc) {
  if (s.is_unevaluated && !s.language.cxx_at_least(2020)) s.report(loc, Diag::UnevaluatedLambda);
  if (by_default != CaptureDefault::None && !s.function && !s.this_type) s.report(loc, Diag::NonLocalCaptureDefault);
  ExpressionState& state = expression_state(s);
  Function* enclosing = s.current_function();
  Record& closure = make_record(s, RecordKey::Struct, nullptr, enclosing ? *enclosing : *s.context(), loc);
  s.check_context_depth(*closure.parent, loc);
  closure.is_implicit = true;
  if (!enclosing) closure.closure_context = naming_context(s);
  if (!closure.is_templated) {
    closure.discriminator =
        state.discriminators[{closure.closure_context ? closure.closure_context : closure.parent, nullptr}]++;
  }
  LambdaState& lambda = *state.lambdas.emplace_back(new LambdaState{&closure, enclosing, s.this_type, by_default});
  closure.info->lambda = &lambda;
  begin_class(s, closure);
  for (const CaptureSyntax& capture : captures) {
    if (!capture.name) {
      capture_this(s, lambda, capture);
    } else if (capture.initializer.style != InitStyle::Default) {
      (capture.is_expansion ? capture_pack_by_initializer : capture_by_initializer)(s, lambda, capture);
    } else {
      capture_by_name(s, lambda, capture);
    }
  }
  return closure;
}

void declare_call_operator(Sema& s, Record& closure, Decl& call_operator) {
  Function& function = *function_of(&call_operator);
  function.function_kind = FunctionKind::Operator;
  function.op = Operator::Call;
  function.has_this = function.is_inline = true;
  function.is_constexpr |= s.language.cxx_at_least(2017);
  closure.call_operator = &function;
  add_member(s, closure, call_operator);
  const LambdaState& lambda = *closure.info->lambda;
  for (const Capture& capture : lambda.captures) {
    if (!capture.variable || capture.variable->parent != &closure || !capture.variable->name) continue;
    const auto is_its_pack = [&](const ParamPack* pack) { return pack->name == capture.variable->name; };
    if (std::none_of(lambda.packs.begin(), lambda.packs.end(), is_its_pack)) bind(s, *s.scope, *capture.variable);
  }
  for (ParamPack* pack : lambda.packs) bind(s, *s.scope, *pack);
}

Expr* finish_lambda(Sema& s, Record& closure, Deferred* text, SourceLoc loc) {
  LambdaState& lambda = *closure.info->lambda;
  lambda.is_finished = true;
  if (closure.is_templated) {
    DependentExpr opaque = dependent_node(Form::Opaque, loc);
    opaque.decl = &closure;
    if ((lambda.text = text)) {
      opaque.template_args = own_arguments(s, parameters_in_scope(*text));
      const Context* home = closure.parent->is<Enum>() ? closure.parent->parent : closure.parent;
      if (const Record* owner = home->try_as<Record>(); owner && owner->is_templated) opaque.operand_type = owner->type;
    }
    return make_dependent(s, opaque);
  }
  if (!closure.call_operator) return s.make_error(loc);
  if (lambda.captures.empty() && lambda.by_default == CaptureDefault::None && is_satisfied(s, *closure.call_operator))
    declare_conversion_to_pointer(s, closure, loc);
  complete_class(s, closure);
  SmallVector<InitListExpr::Element> elements;
  for (const Capture& capture : lambda.captures) {
    if (!capture.field) return s.make_error(loc);
    Expr* value = capture.source;
    if (!capture.is_initializer && !capture.by_reference) {
      value = initialize_by_copy(s, capture.field->type, value, {InitTarget::Kind::Member});
    }
    if (value->is_error() || !use_destructor(s, capture.field->type, loc)) return s.make_error(loc);
    elements.push_back({capture.field->index, 1, value});
  }
  return s.make_expr<InitListExpr>(ExprKind::InitList, Category::PRValue, closure.type, loc, s.nodes.copy(elements),
                                   nullptr);
}

}  // namespace quern
