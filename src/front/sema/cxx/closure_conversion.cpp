// The conversion of a closure without captures to a function pointer ([expr.prim.lambda.closure]).
#include "diag/expressions_diags.h"
#include "front/sema/classes/classes.h"
#include "front/sema/cxx/captures.h"
#include "front/sema/cxx/expression_state.h"
#include "front/sema/cxx/members.h"
#include "front/sema/cxx/statements.h"
#include "front/sema/expressions.h"
#include "front/sema/statements.h"
#include "front/sema/templates/template_state.h"
#include "front/sema/templates/templates.h"

namespace quern {

namespace {

constexpr std::string_view kInvokerName = "_FUN";

Function& make_helper(Sema& s, Record& closure, Name* name, QualType type, SourceLoc loc) {
  Function& function = make_function(s, name, type, closure, loc);
  function.is_implicit = function.is_inline = true;
  function.is_constexpr = s.language.cxx_at_least(2017);
  return function;
}

// `decltype(closure(static_cast<P&&>(p)...))`, for a generic lambda whose result is deduced.
QualType result_of_call(Sema& s, Record& closure, const FunctionType& signature, SourceLoc loc) {
  Expr* null = s.make_integer(s.types.pointer_to(closure.type), 0, loc);
  SmallVector<Expr*> operands{s.make_unary(ExprKind::Deref, Category::LValue, closure.type, loc, null)};
  for (const QualType declared : signature.params) {
    const bool is_pack = declared->kind == TypeKind::Expansion;
    DependentExpr param = dependent_node(Form::FunctionParam, loc), cast = dependent_node(Form::StaticCast, loc);
    param.index = operands.size() - 1;
    param.operand_type = is_pack ? declared.pointee() : declared;
    cast.operand_type = s.types.rvalue_reference_to(param.operand_type);
    Expr* argument = make_dependent(s, param);
    argument = make_dependent(s, cast, {&argument, 1});
    operands.push_back(is_pack ? make_dependent(s, dependent_node(Form::Expansion, loc), {&argument, 1}) : argument);
  }
  return s.types.of_expression(TypeKind::Decltype, make_dependent(s, dependent_node(Form::Call, loc), operands));
}

// The arguments are glvalues of the parameters. Objects that are passed by address go on as they are.
Expr* forward_to_call_operator(Sema& s, Record& closure, std::span<Expr*> args, SourceLoc loc) {
  Function* call = closure.call_operator;
  if (Template* generic = call->info->described_template) call = deduce_for_call(s, *generic, nullptr, args, loc);
  if (!call) return s.error(loc, Diag::NotImplemented, "this conversion of a generic lambda");
  Expr* callee = refer_to_function(s, *call, loc);
  if (callee->is_error()) return callee;
  const FunctionType& signature = call->signature();
  for (u32 index = 0; index < args.size(); ++index) {
    const QualType param = signature.params[index];
    if (param->is_reference() || (param->is_record() && !param.record()->is_trivial_for_calls)) continue;
    args[index] = s.make_convert(Conversion::Load, args[index], param);
  }
  const QualType result = signature.result;
  const Category category = !result->is_reference()               ? Category::PRValue
                            : result->kind == TypeKind::LValueRef ? Category::LValue
                                                                  : Category::XValue;
  Expr* object = materialize(s, s.make_expr<Expr>(ExprKind::Zero, Category::PRValue, closure.type, loc));
  return s.make_expr<CallExpr>(ExprKind::Call, category, result.non_reference(), loc, callee, object,
                               s.nodes.copy(args));
}

}  // namespace

void declare_conversion_to_pointer(Sema& s, Record& closure, SourceLoc loc) {
  Function& call = *closure.call_operator;
  const FunctionType& signature = call.signature();
  Template* generic = call.info->described_template;
  if (signature.flags.is_variadic || (signature.traits & kHasError)) return;
  const ScopedValue depth(s.template_depth, generic ? generic->depth + 1 : 0);
  const bool is_deduced = signature.result->traits & kHasAuto;
  const bool cannot_throw = !generic && s.language.cxx_at_least(2017) && is_noexcept(s, call);
  const QualType target = s.types.function(is_deduced ? result_of_call(s, closure, signature, loc) : signature.result,
                                           signature.params, {.is_noexcept = cannot_throw});
  Function& conversion =
      make_helper(s, closure, s.cxx_state->conversion_name,
                  s.types.function(s.types.pointer_to(target), {}, {.this_qualifiers = kConst}), loc);
  conversion.function_kind = FunctionKind::Conversion;
  conversion.has_this = true;
  conversion.throws = Throws::Never;
  Decl& member =
      generic ? static_cast<Decl&>(make_template(s, generic->params, generic->depth, conversion)) : conversion;
  add_member(s, closure, member);
}

bool is_closure_helper(const Function& function) {
  const Record* owner = function.owner();
  return owner && owner->call_operator &&
         (function.function_kind == FunctionKind::Conversion || function.name->text() == kInvokerName);
}

// The conversion returns the address of a static function, which passes its arguments on to the call operator.
void synthesize_closure_helper(Sema& s, Function& function) {
  const FreshPosition position(s);
  const SourceLoc loc = function.loc;
  Record& closure = *function.owner();
  const OpenScope scope(s, ScopeKind::Function, &function);
  FunctionState state;
  begin_cxx_function(s, state, function);
  const u32 first = s.statements.size();
  Expr* result = nullptr;
  if (function.function_kind == FunctionKind::Conversion) {
    const auto& target = function.signature().result.pointee()->as<FunctionType>();
    Function& invoker =
        make_helper(s, closure, s.names.intern(kInvokerName), s.types.function(target.result, target.params), loc);
    if (target.flags.is_noexcept) invoker.throws = Throws::Never;
    result = refer_to_function(s, invoker, loc);
  } else {
    SmallVector<Expr*> args;
    for (Variable* param : function.params) {
      const QualType forwarded = s.types.rvalue_reference_to(param->type);
      args.push_back(build_cxx_cast(s, Form::StaticCast, forwarded, refer_to_variable(s, *param, loc), loc));
    }
    result = forward_to_call_operator(s, closure, args, loc);
  }
  s.statements.push_back(build_return(s, result, loc));
  finish_cxx_function(s, finish_block(s, first, loc, loc));
}

}  // namespace quern
