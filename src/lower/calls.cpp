// Calls of the functions in the source: their callees and arguments.
#include "ast/builtins.h"
#include "ast/operands.h"
#include "lower/function_lowering.h"
#include "lower/marked_calls.h"

namespace quern::lower {
namespace {

bool may_write_memory(const Expr& expr) {
  return any_subexpression(expr, [](const Expr& part) {
    switch (part.kind) {
    case ExprKind::Assign:
    case ExprKind::Update:
    case ExprKind::Call:
    case ExprKind::Builtin:
    case ExprKind::Statements:
    case ExprKind::Construct:
    case ExprKind::New:
    case ExprKind::Delete: return true;
    default: return false;
    }
  });
}

bool is_vararg_pack(const Expr* expr) {
  return expr->kind == ExprKind::Builtin && expr->as<BuiltinExpr>().builtin == Builtin::VaArgPack;
}

// Returns the global to call. So that a report can tell the calls of a function apart, each gets a global of its own
// with the same symbol, unless the optimizer needs to see that it is one with a body.
GlobalId mark_call(Unit& unit, const Function& function, GlobalId callee, SourceLoc loc) {
  const AttrValues& values = *function.attr_values;
  const bool is_error = values.has(CodeAttr::CallIsError);
  if (!unit.options.marked_calls || (!is_error && !values.has(CodeAttr::CallIsWarning))) return callee;
  const ir::Global global = unit.module[callee];
  if (!function.is_defined && global.linkage == ir::Linkage::External && !global.alias_of)
    callee = unit.module.add_global(global);
  unit.options.marked_calls->mark(
      callee, {loc, is_error, std::string(function.name->text()), std::string(values.call_message)});
  return callee;
}

}  // namespace

// For a function that returns a reference, the value is the address. A Memory result is built at `destination`, if
// there is one.
RValue FunctionLowering::call(const CallExpr& expr, const Place* destination) {
  const Expr& callee = *expr.callee;
  const Function* function = named_function(callee);
  if (function && function->builtin != Builtin::None && !function->is_defined) {
    if (const Value expanded = expand_library_call(*function, expr)) return expanded;
  }
  const FunctionType& type = (callee.type->is_function() ? callee.type : callee.type.pointee())->as<FunctionType>();
  u8 flags = type.flags.is_noexcept ? ir::kNoUnwind : 0;
  std::span<Expr* const> args = expr.args;
  if (!args.empty() && is_vararg_pack(args.back())) {
    args = args.first(args.size() - 1);
    flags |= ir::kForwardsVarargs;
  }

  const u32 first = arguments_.size();
  Value target, object;
  if (callee.kind == ExprKind::MemberPointerAccess) {
    target = member_pointer_callee(callee.as<BinaryExpr>(), object);
  } else if (!function) {
    target = callee.is_glvalue() ? address(callee) : scalar(callee);
  }
  const bool has_object = object || (expr.object && (!function || function->has_this));
  if (has_object) arguments_.push_back(object);
  const auto evaluate_object = [&] {
    if (!expr.object || object) return;
    object = address(*expr.object);
    if (has_object) arguments_[first] = object;
  };
  if (!expr.is_right_to_left) evaluate_object();
  push_arguments(type, args, expr.is_right_to_left && expr.object && may_write_memory(*expr.object),
                 expr.is_right_to_left);
  evaluate_object();

  if (function && expr.is_virtual) {
    target = virtual_function(object, *function, Variant::Complete);
    flags |= unit_.call_flags(*function) & ir::kNoUnwind;
  } else if (function && function->function_kind == FunctionKind::Destructor && function->is_trivial) {
    arguments_.truncate(first);
    return {};
  } else if (function) {
    target = reachable_ ? unit_.global_of(*function) : word(0);
    if (function->attr_values->code_attrs && reachable_)
      target = mark_call(unit_, *function, target.global(), expr.loc);
    flags |= unit_.call_flags(*function);
  }
  set_location(expr.loc);
  const SignatureId signature = call_signature(type, has_object ? Hidden::This : Hidden::None, args);
  return finish_call(signature, target, first, type.result.unqualified(), flags, destination);
}

// An argument as the builder takes it. Unless `copies`, an aggregate is read from its source only at the call.
Value FunctionLowering::argument(const Expr& expr, QualType type, bool copies) {
  if (type->is_reference()) return address(expr);
  if (scalar_type(expr.type) != IrType::Void) [[likely]] {
    return scalar(expr);
  }
  if (is_passed_by_address(expr.type)) {
    // An inheriting constructor and the invoker of a lambda pass on their own parameter.
    if (expr.is_glvalue()) return address(expr);
    const Value object = materialize(expr).first;
    if (destructible_class(expr.type)) {
      push_conditional_cleanup({.kind = Cleanup::Kind::Destroy, .address = object, .type = expr.type});
    }
    return object;
  }
  if (copies) return materialize(expr).first;
  const RValue aggregate = value(expr);
  return aggregate.second ? in_memory(aggregate, expr.type).base : aggregate.first;
}

void FunctionLowering::push_arguments(const FunctionType& type, std::span<Expr* const> args, bool copies,
                                      bool is_reversed) {
  const u32 first = arguments_.size();
  arguments_.extend(args.size());
  const auto index_at = [&](u32 step) -> u32 { return is_reversed ? args.size() - 1 - step : step; };
  // In C++ each parameter is initialized before or after another argument is evaluated, and not in the midst of it.
  u32 copied = copies ? args.size() : 0;
  const auto is_aggregate = [](const Expr* arg) { return !arg->is_glvalue() && !arg->type->is_scalar(); };
  if (is_cxx_ && !copies && args.size() > 1 && std::any_of(args.begin(), args.end(), is_aggregate)) {
    for (copied = args.size() - 1; copied > 0 && !may_write_memory(*args[index_at(copied)]);) --copied;
  }
  for (u32 step = 0; step < args.size(); ++step) {
    const u32 index = index_at(step);
    const Expr& given = *args[index];
    const Value passed = argument(given, index < type.params.size() ? type.params[index] : given.type, step < copied);
    arguments_[first + index] = passed;
  }
}

SignatureId FunctionLowering::call_signature(const FunctionType& type, Hidden hidden, std::span<Expr* const> args) {
  if (type.flags.has_prototype && args.size() == type.params.size()) return types_.signature(type, hidden);
  SmallVector<QualType, 12> passed(type.params);
  for (const Expr* extra : args.subspan(passed.size())) passed.push_back(extra->type);
  return types_.signature(type, hidden, passed, true);
}

// Calls a function without `this` that the source does not call in so many words. Its result is dropped, unless it is a
// scalar.
Value FunctionLowering::call_function(const Function& function, std::span<const Value> arguments) {
  const FunctionType& type = function.signature();
  SmallVector<QualType> passed(type.params);
  passed.resize(arguments.size(), size_type_);
  const bool is_exact = type.flags.has_prototype && passed.size() == type.params.size();
  const SignatureId signature = is_exact ? types_.signature(type) : types_.signature(type, Hidden::None, passed, true);
  const u32 first = arguments_.size();
  arguments_.append(arguments);
  return finish_call(signature, unit_.global_of(function), first, type.result, unit_.call_flags(function), nullptr)
      .first;
}

}  // namespace quern::lower
