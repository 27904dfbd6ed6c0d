#include "front/sema/cxx/coroutines.h"

#include "ast/builtins.h"
#include "ast/coroutine.h"
#include "diag/expressions_diags.h"
#include "front/sema/classes/classes.h"
#include "front/sema/cxx/captures.h"
#include "front/sema/cxx/expressions.h"
#include "front/sema/cxx/state.h"
#include "front/sema/expressions.h"
#include "front/sema/overload/operations.h"
#include "front/sema/overload/overloads.h"
#include "front/sema/statements.h"
#include "front/sema/templates/templates.h"
#include "front/sema/types.h"

namespace quern {

namespace {

using Operands = SmallVector<Expr*, 8>;

// The steps that the parts of one coroutine are made of.
class CoroutineBuilder {
 public:
  CoroutineBuilder(Sema& s, SourceLoc loc) : s_(s), function_(*s.function->function), loc_(loc) {}

  // False if the function cannot be a coroutine, which has been reported.
  bool begin();
  bool promise_has(std::string_view name) { return has_member(promise_type(), s_.names.intern(name)); }
  Expr* call_promise(std::string_view name, std::span<Expr*> args = {}) {
    return call(refer_to_variable(s_, *coroutine().promise, loc_), name, args);
  }
  enum class Point : u8 { Initial, Ordinary, Final };
  Expr* await(Expr* awaitable, Point point);
  Stmt* leave(Expr* last_call);
  void check_start();
  Stmt* wrap(Stmt* body);

 private:
  Coroutine& coroutine() const { return *function_.coroutine; }
  QualType promise_type() const { return coroutine().promise->type; }
  QualType address_type() const { return s_.types.void_pointer(); }
  Expr* frame() { return rvalue(s_, refer_to_variable(s_, *coroutine().frame, loc_)); }
  Expr* boolean(bool value) { return s_.make_bool(value, loc_); }
  Expr* nothing() { return s_.make_convert(Conversion::ToVoid, boolean(false), s_.types.void_type()); }
  Expr* comma(Expr* left, Expr* right) { return build_builtin_binary(s_, Operator::Comma, left, right, loc_); }
  Expr* call(Expr* object, std::string_view name, std::span<Expr*> args = {}) {
    return object->is_error() ? object : build_member_call(s_, object, s_.names.intern(name), args, loc_);
  }
  Expr* operation(Builtin builtin, QualType type, std::span<Expr* const> args = {}) {
    return s_.make_expr<BuiltinExpr>(ExprKind::Builtin, Category::PRValue, type, loc_, builtin, s_.nodes.copy(args));
  }
  Stmt* statement(Expr* expr) {
    return s_.make_stmt<ExprStmt>(StmtKind::Expr, loc_, finish_full_expression(s_, discard(s_, expr)));
  }
  BlockStmt* block(std::initializer_list<Stmt*> statements) {
    return s_.make_stmt<BlockStmt>(StmtKind::Block, loc_,
                                   s_.nodes.copy(std::span(statements.begin(), statements.size())), loc_);
  }
  bool has_member(QualType type, Name* name);
  QualType standard_class(std::string_view name, std::span<const TemplateArg> args);
  Expr* call_static(QualType type, std::string_view name, std::span<Expr*> args);
  Operands parameters();
  Expr* suspension(Expr* awaiter, Point point);
  void check_allocation();
  void check_promise();
  void check_result();
  Expr* as_result(Expr* value);

  Sema& s_;
  Function& function_;
  const SourceLoc loc_;
};

bool CoroutineBuilder::has_member(QualType type, Name* name) {
  Lookup lookup;
  lookup_qualified(s_, *type.record(), name, lookup);
  return !lookup.empty();
}

QualType CoroutineBuilder::standard_class(std::string_view name, std::span<const TemplateArg> args) {
  Decl* found = find_in_std(s_, name);
  if (!found || !found->is<Template>()) return s_.type_error(loc_, Diag::CoroutineHeaderMissing);
  return specialize_type(s_, s_.types.template_name(&found->as<Template>()), s_.types.pack(args), loc_);
}

Expr* CoroutineBuilder::call_static(QualType type, std::string_view name, std::span<Expr*> args) {
  const QualifiedName written{.qualifier = qualifier_for(s_, type, loc_), .name = s_.names.intern(name), .loc = loc_};
  Lookup lookup;
  if (written.qualifier.context) lookup_qualified(s_, *written.qualifier.context, written.name, lookup);
  return build_call(s_, build_id_expression(s_, written, lookup, NameUse::Call), args, loc_);
}

// As lvalues, after the object of a member function.
Operands CoroutineBuilder::parameters() {
  Operands all;
  if (function_.has_this) all.push_back(s_.make_dereference(s_.make_this(function_.this_type(), loc_), loc_));
  for (Variable* param : function_.params) all.push_back(refer_to_variable(s_, *param, loc_));
  return all;
}

bool CoroutineBuilder::begin() {
  if (function_.coroutine) return !promise_type()->is_error();
  Coroutine& made = *(function_.coroutine = s_.arena.make<Coroutine>());
  made.frame = &make_hidden_variable(s_, address_type(), nullptr, loc_);
  made.promise = &make_hidden_variable(s_, s_.types.error(), nullptr, loc_);
  made.is_starting = &make_hidden_variable(s_, s_.types.bool_type(), boolean(true), loc_);
  made.final_await = &make_label(s_, nullptr, loc_);

  const FunctionType& signature = function_.signature();
  const bool is_lambda = lambda_of(&function_);
  const bool is_structor =
      function_.function_kind == FunctionKind::Constructor || function_.function_kind == FunctionKind::Destructor;
  const char* obstacle = is_structor ? "it is a constructor or destructor"
                         : function_.is_consteval || (function_.is_constexpr && !is_lambda) ? "it is constexpr"
                         : signature.flags.is_variadic                                      ? "it has an ellipsis"
                         : function_.info->declared_type || (signature.result->traits & kHasAuto)
                             ? "its result is to be deduced"
                         : function_.parent == s_.global && function_.name->text() == "main" ? "it is 'main'"
                                                                                             : nullptr;
  function_.is_constexpr = false;
  if (obstacle) return s_.report(loc_, Diag::CannotBeCoroutine, function_, obstacle), false;

  ArgList args{signature.result};
  if (function_.has_this) {
    const QualType object = function_.this_type();
    const bool is_rvalue = signature.flags.ref_qualifier == RefQualifier::RValue;
    args.push_back(is_rvalue ? s_.types.rvalue_reference_to(object) : s_.types.lvalue_reference_to(object));
  }
  args.append(signature.params);
  const QualType traits = standard_class("coroutine_traits", args);
  Name* name = s_.names.intern("promise_type");
  if (traits->is_error() || !require_complete(s_, traits, loc_, "the traits")) return false;
  if (!has_member(traits, name)) return s_.report(loc_, Diag::NoPromiseType, signature.result), false;
  const QualType promise = member_type(s_, traits, name, loc_);
  if (!promise->is_record()) return s_.report(loc_, Diag::NoPromiseType, signature.result), false;
  if (require_complete(s_, promise, loc_, "the promise")) made.promise->type = promise;
  return !promise_type()->is_error();
}

// The frame may be gone once await_suspend has been called, so nothing of this outlasts the call.
Expr* CoroutineBuilder::suspension(Expr* awaiter, Point point) {
  const ScopedValue own_cleanups(s_.needs_cleanups, false);
  const QualType promise = promise_type();
  Expr* address = frame();
  Expr* handle = call_static(standard_class("coroutine_handle", {&promise, 1}), "from_address", {&address, 1});
  Expr* outcome = handle->is_error() ? handle : call(awaiter, "await_suspend", {&handle, 1});
  const Record* next = outcome->type.record();
  if (next && next->name && next->name->text() == "coroutine_handle") {
    outcome = rvalue(s_, call(outcome, "address"));
  } else if (!outcome->type->is_void() && (!outcome->type->is_bool() || outcome->is_glvalue())) {
    return s_.error(loc_, Diag::BadSuspendResult, outcome->type);
  }
  if (outcome->is_error()) return outcome;
  Expr* const args[] = {finish_full_expression(s_, outcome), boolean(point == Point::Final)};
  return operation(Builtin::CoroSuspend, s_.types.void_type(), args);
}

Expr* CoroutineBuilder::await(Expr* awaitable, Point point) {
  Expr* value = awaitable->is_error() ? awaitable : build_unary(s_, Operator::CoAwait, awaitable, loc_);
  if (!value->type->is_record()) return s_.error(loc_, Diag::NotAwaitable, value->type);
  value = materialize(s_, value);
  if (value->is_error()) return value;
  Variable& held = make_hidden_variable(s_, s_.types.lvalue_reference_to(value->type), value, loc_);
  Expr* awaiter = refer_to_variable(s_, held, loc_);

  Expr* is_ready = convert_to_condition(s_, call(awaiter, "await_ready"));
  Expr* suspend = is_ready->is_error() ? is_ready : suspension(awaiter, point);
  if (suspend->is_error()) return suspend;
  Expr* wait = s_.make_expr<ConditionalExpr>(ExprKind::Conditional, Category::PRValue, suspend->type, loc_, is_ready,
                                             nothing(), suspend);
  if (point == Point::Initial)
    wait = comma(wait, build_builtin_binary(s_, Operator::Assign, refer_to_variable(s_, *coroutine().is_starting, loc_),
                                            boolean(false), loc_));
  return build_let(s_, held, comma(wait, call(awaiter, "await_resume")));
}

Stmt* CoroutineBuilder::leave(Expr* last_call) {
  return block({statement(last_call), s_.make_stmt<LabelStmt>(StmtKind::Goto, loc_, coroutine().final_await)});
}

Expr* CoroutineBuilder::as_result(Expr* value) {
  QualType type = function_.signature().result;
  if (type->is_void() || value->is_error()) return finish_full_expression(s_, discard(s_, value));
  const InitTarget target{InitTarget::Kind::Result, nullptr, {Purpose::Kind::Return}};
  return finish_full_expression(s_, initialize_cxx(s_, type, {InitStyle::Copy, {&value, 1}, loc_}, target));
}

void CoroutineBuilder::check_allocation() {
  constexpr std::string_view kOnFailure = "get_return_object_on_allocation_failure";
  Name* name = operator_name(s_, Operator::New);
  Lookup lookup;
  lookup_qualified(s_, *promise_type().record(), name, lookup);
  const bool is_own = !lookup.empty(), may_fail = promise_has(kOnFailure);
  if (!is_own) lookup_qualified(s_, *s_.global, name, lookup = {});
  OverloadsExpr* allocators = make_overloads(s_, lookup, name, loc_);
  allocators->is_qualified = true;

  Operands args{operation(Builtin::CoroFrameSize, s_.types.size_type())};
  Decl* nothrow = may_fail && !is_own ? find_in_std(s_, "nothrow") : nullptr;
  if (nothrow && nothrow->is<Variable>()) args.push_back(refer_to_variable(s_, nothrow->as<Variable>(), loc_));
  if (is_own) {
    args.append(parameters());
    if (select_function(s_, *allocators, args).outcome == Selection::Outcome::NoViable) args.truncate(1);
  }
  coroutine().allocation = finish_full_expression(s_, build_call(s_, allocators, args, loc_));
  if (may_fail) coroutine().result_without_frame = as_result(call_static(promise_type(), kOnFailure, {}));

  Function* deallocator = find_frame_deallocator(s_, *promise_type().record(), loc_);
  if (!deallocator) return;
  Operands freed{frame(), args[0]};
  freed.truncate(std::min<u32>(2, deallocator->params.size()));
  coroutine().deallocation = build_direct_call(s_, *deallocator, nullptr, freed, true, loc_);
}

void CoroutineBuilder::check_promise() {
  coroutine().copies = s_.nodes.make_array<Expr*>(function_.params.size());
  for (u32 index = 0; index < function_.params.size(); ++index) {
    Variable& param = *function_.params[index];
    const Category category = param.type->kind == TypeKind::LValueRef ? Category::LValue : Category::XValue;
    Expr* source = refer_to_variable(s_, param, loc_);
    source = retype(s_, source, source->type, category);
    coroutine().copies[index] = finish_full_expression(s_, direct_initialize(s_, param.type, source));
    use_destructor(s_, param.type, loc_);
  }
  Variable& promise = *coroutine().promise;
  Operands args = parameters();
  const bool takes_parameters = !args.empty() && select_constructor(s_, *promise.type.record(), args, loc_).outcome !=
                                                     Selection::Outcome::NoViable;
  Expr* value = initialize_cxx(
      s_, promise.type, takes_parameters ? Initializer{InitStyle::Direct, args, loc_} : Initializer{.loc = loc_});
  if (value) promise.initializer = finish_full_expression(s_, value);
  use_destructor(s_, promise.type, loc_);
}

void CoroutineBuilder::check_result() {
  Expr* value = call_promise("get_return_object");
  const QualType result = function_.signature().result;
  if (value->is_error() || value->is_glvalue() || result->is_void() || value->type.type() == result.type()) {
    coroutine().result = as_result(value);
    use_destructor(s_, result, loc_);
    return;
  }
  Variable& object = make_hidden_variable(s_, value->type, finish_full_expression(s_, value), loc_);
  use_destructor(s_, object.type, loc_);
  coroutine().return_object = &object;
  coroutine().result = as_result(retype(s_, refer_to_variable(s_, object, loc_), object.type, Category::XValue));
}

void CoroutineBuilder::check_start() {
  if (s_.function->has_return) s_.report(loc_, Diag::ReturnInCoroutine, function_);
  if (promise_has("return_void") && promise_has("return_value"))
    s_.report(loc_, Diag::PromiseReturnsBothWays, promise_type());
  check_allocation();
  check_promise();
  check_result();
}

Stmt* CoroutineBuilder::wrap(Stmt* body) {
  Stmt* initial = statement(await(call_promise("initial_suspend"), Point::Initial));
  BlockStmt* guarded =
      block({initial, body, statement(promise_has("return_void") ? call_promise("return_void") : nothing())});
  Stmt* whole = guarded;
  if (s_.language.exceptions) {
    Stmt* rethrow =
        s_.make_stmt<IfStmt>(StmtKind::If, loc_, rvalue(s_, refer_to_variable(s_, *coroutine().is_starting, loc_)),
                             statement(build_throw(s_, nullptr, loc_)), nullptr);
    // If unhandled_exception throws, the coroutine counts as suspended at its end.
    Stmt* mark_done = statement(operation(Builtin::CoroSuspend, s_.types.void_type()));
    const TryStmt::Handler handler{.body = block({rethrow, mark_done, statement(call_promise("unhandled_exception"))})};
    whole = s_.make_stmt<TryStmt>(StmtKind::Try, loc_, guarded, nullptr, s_.nodes.copy(std::span(&handler, 1)));
  }
  Expr* final_await = await(call_promise("final_suspend"), Point::Final);
  if (!final_await->is_error() && can_throw(s_, *final_await))
    s_.report(loc_, Diag::FinalSuspendMayThrow, promise_type());
  Stmt* last = statement(final_await);
  return block({whole, s_.make_stmt<LabelStmt>(StmtKind::Label, loc_, coroutine().final_await), last});
}

// Null if checking can go on; otherwise what stands for the expression.
Expr* stand_in_for_await(Sema& s, Expr* operand, bool is_yield, SourceLoc loc) {
  bool is_in_handler = false;
  for (const Region* region = s.function ? s.function->region : nullptr; region; region = region->outer)
    is_in_handler |= region->kind == Region::Kind::Handler;
  if (!s.function || s.is_unevaluated || is_in_handler) return s.error(loc, Diag::AwaitNotAllowed);
  if (!s.in_template() && !operand->is_dependent())
    return CoroutineBuilder(s, loc).begin() && !operand->is_error() ? nullptr : s.make_error(loc);
  DependentExpr node = dependent_node(Form::Unary, loc);
  node.op = Operator::CoAwait;
  node.index = is_yield;
  return make_dependent(s, node, {&operand, 1});
}

}  // namespace

Expr* build_co_await(Sema& s, Expr* operand, SourceLoc loc) {
  if (Expr* stand_in = stand_in_for_await(s, operand, false, loc)) return stand_in;
  CoroutineBuilder builder(s, loc);
  if (builder.promise_has("await_transform")) operand = builder.call_promise("await_transform", {&operand, 1});
  return builder.await(operand, CoroutineBuilder::Point::Ordinary);
}

Expr* build_co_yield(Sema& s, Expr* operand, SourceLoc loc) {
  if (Expr* stand_in = stand_in_for_await(s, operand, true, loc)) return stand_in;
  CoroutineBuilder builder(s, loc);
  return builder.await(builder.call_promise("yield_value", {&operand, 1}), CoroutineBuilder::Point::Ordinary);
}

Stmt* build_co_return(Sema& s, Expr* operand, SourceLoc loc) {
  CoroutineBuilder builder(s, loc);
  if (s.in_template() || !builder.begin()) {
    s.needs_cleanups = false;
    return s.make_stmt<Stmt>(StmtKind::Empty, loc);
  }
  if (!operand || operand->type->is_void()) {
    Expr* call = builder.call_promise("return_void");
    return builder.leave(operand ? build_builtin_binary(s, Operator::Comma, operand, call, loc) : call);
  }
  // A local is moved from, if the promise takes it so.
  if (may_move_from(s, *operand, InitTarget::Kind::Result)) {
    Expr* moved = retype(s, operand, operand->type, Category::XValue);
    ErrorTrap trap;
    const ScopedValue trapping(s.trap, &trap);
    const ScopedValue unevaluated(s.is_unevaluated, true);
    if (!builder.call_promise("return_value", {&moved, 1})->is_error() && !trap.failed) operand = moved;
  }
  return builder.leave(builder.call_promise("return_value", {&operand, 1}));
}

Stmt* finish_coroutine(Sema& s, Stmt* body) {
  CoroutineBuilder builder(s, s.function->function->loc);
  if (!builder.begin()) return body;
  builder.check_start();
  return builder.wrap(body);
}

}  // namespace quern
