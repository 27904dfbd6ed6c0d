// What the checks of all builtins share.
#include "front/sema/builtin_call.h"

#include "diag/front_diags.h"
#include "front/eval/evaluator.h"
#include "front/sema/library.h"

namespace quern {

bool BuiltinCall::takes(std::size_t least, std::size_t most) {
  if (args.size() >= least && args.size() <= most) return true;
  const bool is_short = args.size() < least;
  s.report(loc, Diag::ArgumentCountFor, is_short ? "few" : "many", info.name, is_short ? least : most, args.size());
  return false;
}

bool BuiltinCall::convert(u32 index, QualType type) {
  args[index] = convert_implicitly(s, args[index], type, {Purpose::Kind::Argument, index});
  return !args[index]->is_error();
}

bool BuiltinCall::convert_to_signature() {
  const auto& signature = builtin_type(builtin, s.types, va_list_type(s))->as<FunctionType>();
  const std::size_t count = signature.params.size();
  result_type = signature.result;
  if (!takes(count, signature.flags.is_variadic ? std::max(count, args.size()) : count)) return false;
  for (u32 index = 0; index < count; ++index) {
    if (!convert(index, signature.params[index])) return false;
  }
  return true;
}

bool BuiltinCall::require(u32 index, bool (Type::*test)() const, std::string_view wanted) {
  args[index] = rvalue(s, args[index]);
  if ((args[index]->type.type()->*test)()) return true;
  wrong_argument(index, wanted);
  return false;
}

bool BuiltinCall::require_constant(u32 index, i64 least, i64 most) {
  if (!require(index, &Type::is_integer, "an integer")) return false;
  const std::optional<i128> value = fold_integer(s, args[index]);
  if (!value || *value < least || *value > most) {
    s.report(args[index]->loc, Diag::BuiltinNeedsConstant, index + 1, info.name, least, most);
    return false;
  }
  args[index] = s.make_integer(args[index]->type, *value, args[index]->loc);
  return true;
}

Expr* BuiltinCall::wrong_argument(u32 index, std::string_view wanted) {
  return s.error(args[index]->loc, Diag::BuiltinArgumentType, index + 1, info.name, wanted, args[index]->type);
}

BuiltinExpr* BuiltinCall::operation(Builtin which, QualType type, std::span<Expr* const> operands,
                                    QualType type_operand) {
  return s.make_expr<BuiltinExpr>(ExprKind::Builtin, Category::PRValue, type, loc, which, s.nodes.copy(operands),
                                  type_operand);
}

Expr* BuiltinCall::string(std::string_view text) {
  const std::string_view copy = s.nodes.copy_string(text);
  const QualType type = s.types.array_of(s.types.char_type().with(kConst), text.size() + 1);
  return rvalue(s, s.make_expr<BytesExpr>(ExprKind::Bytes, Category::LValue, type, loc,
                                          std::string_view(copy.data(), copy.size() + 1)));
}

Expr* BuiltinCall::after(Expr* first, Expr* result) {
  return has_side_effects(*first) ? binary(Operator::Comma, to_void(first), result) : result;
}

Expr* BuiltinCall::share(Expr* value) {
  if (value->kind == ExprKind::Integer || value->kind == ExprKind::Floating || value->is_error()) return value;
  Variable& variable = make_hidden_variable(s, value->type, value, loc);
  shared_.push_back(&variable);
  return rvalue(s, s.make_expr<VariableExpr>(ExprKind::Variable, Category::LValue, value->type, loc, &variable));
}

Expr* BuiltinCall::finish(Expr* result) {
  while (!shared_.empty() && !result->is_error()) result = build_let(s, *shared_.pop_back(), result);
  return result;
}

Expr* BuiltinCall::call_runtime(std::string_view name, QualType result, Operands operands) {
  SmallVector<Expr*> list(operands);
  SmallVector<QualType> params;
  for (const Expr* operand : operands) params.push_back(operand->type);
  Function& function = declare_runtime_function(s, name, s.types.function(result, params));
  return finish_call(s, refer_to_function(s, function, loc), nullptr, function.signature(), list, loc);
}

}  // namespace quern
