// One call of a builtin while it is checked: its arguments, and the pieces that its meaning is put together from.
#pragma once

#include "diag/eval_diags.h"
#include "front/sema/builtins.h"
#include "front/sema/conversions.h"
#include "front/sema/expressions.h"

namespace quern {

// The functions that return bool report what is wrong and return false.
class BuiltinCall {
 public:
  using Operands = std::initializer_list<Expr*>;

  BuiltinCall(Sema& sema, Builtin builtin, SourceLoc loc, std::span<Expr*> args)
      : s(sema), builtin(builtin), info(builtin_info(builtin)), loc(loc), args(args) {}

  bool takes(std::size_t least, std::size_t most);
  bool takes(std::size_t count) { return takes(count, count); }
  // Converts an argument as a parameter of this type would.
  bool convert(u32 index, QualType type);
  bool convert_to_signature();
  // Makes an argument a prvalue, which must then be what `wanted` describes.
  bool require(u32 index, bool (Type::*test)() const, std::string_view wanted);
  // Replaces an argument with an Integer.
  bool require_constant(u32 index, i64 least, i64 most);
  Expr* wrong_argument(u32 index, std::string_view wanted);
  Expr* failed() { return s.make_error(loc); }

  BuiltinExpr* operation(Builtin which, QualType type, std::span<Expr* const> operands, QualType type_operand = {});
  BuiltinExpr* operation(Builtin which, QualType type, Operands operands, QualType type_operand = {}) {
    return operation(which, type, {operands.begin(), operands.size()}, type_operand);
  }
  Expr* integer(i128 value) { return s.make_integer(s.types.int_type(), value, loc); }
  Expr* real(QualType type, Real value) {
    return s.make_expr<FloatingExpr>(ExprKind::Floating, Category::PRValue, type, loc, value);
  }
  // A pointer to a literal with these bytes.
  Expr* string(std::string_view text);
  Expr* unary(Operator op, Expr* operand) { return build_builtin_unary(s, op, operand, loc); }
  Expr* binary(Operator op, Expr* left, Expr* right) { return build_builtin_binary(s, op, left, right, loc); }
  Expr* choose(Expr* condition, Expr* a, Expr* b) { return build_conditional(s, condition, a, b, loc); }
  Expr* to_void(Expr* expr) { return s.make_convert(Conversion::ToVoid, expr, s.types.void_type()); }
  // Evaluates `first` only for its side effects, if it has any.
  Expr* after(Expr* first, Expr* result);
  // An expression that gives this prvalue each time it is evaluated, once finish() has been applied to the whole.
  Expr* share(Expr* value);
  Expr* finish(Expr* result);
  // Calls a function of libgcc or libatomic, whose parameters have the types of the operands.
  Expr* call_runtime(std::string_view name, QualType result, Operands operands);

  Sema& s;
  const Builtin builtin;
  const BuiltinInfo& info;
  const SourceLoc loc;
  const std::span<Expr*> args;
  QualType result_type;  // set by convert_to_signature()

 private:
  SmallVector<Variable*, 4> shared_;
};

// Each returns null for a builtin that is not of its kind.
Expr* check_numeric_builtin(BuiltinCall& call);          // builtin_numbers.cpp
Expr* check_atomic_builtin(BuiltinCall& call);           // builtin_atomics.cpp
Expr* check_library_support_builtin(BuiltinCall& call);  // cxx/library_support.cpp
Expr* check_machine_builtin(BuiltinCall& call);          // builtin_machine.cpp

}  // namespace quern
