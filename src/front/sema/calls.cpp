// Calls through a known signature.
#include "diag/front_diags.h"
#include "front/sema/builtins.h"
#include "front/sema/conversions.h"
#include "front/sema/expressions.h"
#include "front/sema/overload/operations.h"
#include "front/sema/types.h"

namespace quern {

Expr* report_argument_count(Sema& s, const Function* function, const FunctionType& signature, std::size_t given,
                            SourceLoc loc) {
  const std::string_view problem = given < signature.params.size() ? "few" : "many";
  if (!function) return s.error(loc, Diag::ArgumentCount, problem, signature.params.size(), given);
  if (s.report(loc, Diag::ArgumentCountFor, problem, function, signature.params.size(), given) &&
      !function->is_implicit) {
    s.report(function->loc, Diag::NoteDeclaredHere, function);
  }
  return s.make_error(loc);
}

Expr* finish_call(Sema& s, Expr* callee, Expr* object, const FunctionType& signature, std::span<Expr*> args,
                  SourceLoc loc) {
  const Function* function = named_function(*callee);
  if (s.cxx && function) return build_direct_call(s, *callee->as<FunctionExpr>().function, object, args, false, loc);
  if (s.cxx) return build_cxx_call(s, callee, args, loc);
  const std::span<const QualType> params = signature.params;
  if (args.size() < params.size() ||
      (args.size() > params.size() && signature.flags.has_prototype && !signature.flags.is_variadic)) {
    return report_argument_count(s, function, signature, args.size(), loc);
  }
  const std::span<Expr*> converted = s.nodes.copy(args);
  bool is_valid = true;
  for (u32 i = 0; i < converted.size(); ++i) {
    Expr*& arg = converted[i];
    arg = i < params.size() ? convert_implicitly(s, arg, params[i], {Purpose::Kind::Argument, i, function})
                            : promote_argument(s, arg);
    is_valid &= !arg->is_error();
  }
  const QualType result = signature.result.unqualified();
  if (!is_valid || (result->alignment == 0 && !require_complete(s, result, loc, "the result")))
    return s.make_error(loc);
  auto* call = s.make_expr<CallExpr>(ExprKind::Call, Category::PRValue, result, loc, callee, object, converted);
  return function && function->builtin != Builtin::None ? refine_library_call(s, *call) : call;
}

Expr* build_call(Sema& s, Expr* callee, std::span<Expr*> args, SourceLoc loc) {
  if (s.cxx) return build_cxx_call(s, callee, args, loc);
  if (callee->kind == ExprKind::Function)
    return finish_call(s, callee, nullptr, callee->type->as<FunctionType>(), args, loc);
  callee = rvalue(s, callee);
  if (!is_function_pointer(callee->type)) return s.error(loc, Diag::NotCallable, callee->type);
  return finish_call(s, callee, nullptr, callee->type.pointee()->as<FunctionType>(), args, loc);
}

}  // namespace quern
