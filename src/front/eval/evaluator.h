// The one constant evaluator: for array bounds, static initializers, constexpr and everything between. It takes checked
// expressions that are not dependent. It reports nothing unless asked to explain, and may be re-entered from its host.
#pragma once

#include "ast/constant.h"
#include "ast/expr.h"
#include "ast/type_table.h"
#include "diag/diagnostics.h"
#include "target/language.h"

namespace quern {

// Implemented by the checker.
class EvaluatorHost {
 public:
  // A constexpr function with no `body` is being called: parse, instantiate or synthesize it if that is possible. The
  // body of a constexpr function must then stay for the rest of the unit.
  virtual void require_body(Function& function) = 0;
  // A constexpr, const or reference variable with no `value` is being read: check or instantiate its initializer if
  // that is pending, and set `value` if it is constant.
  virtual void require_value(Variable& variable) = 0;

 protected:
  ~EvaluatorHost() = default;
};

namespace eval {
class Interpreter;
}

class Evaluator {
 public:
  // Constants are allocated from `arena`, which lasts as long as the unit.
  Evaluator(TypeTable& types, Arena& arena, const LanguageOptions& language, EvaluatorHost& host);
  ~Evaluator();

  // Where the language requires a constant. The expression is a prvalue of integer or enumeration type, and the result
  // is extended from its width. In C this folds what gcc folds, like `(long)&((T*)0)->f` or `(int)(1.5 * 2)`, but reads
  // no variable that is not constexpr.
  std::optional<i128> integer(const Expr& expr) {
    if (expr.kind != ExprKind::Integer) return evaluate_integer(expr);
    latest_ = nullptr;
    return expr.as<IntegerExpr>().value();
  }
  // The same for a prvalue of any scalar type, tested against zero.
  std::optional<bool> condition(const Expr& expr);
  // The value of an expression that has been converted to a template parameter's `type` (a glvalue, for a reference).
  // Null on failure.
  TemplateArg template_argument(const Expr& expr, QualType type);
  // The value that `initializer` (as in Variable::initializer) gives the variable, or null. It may be automatic. The
  // caller stores the result in Variable::value; no other variable's value is ever read without that.
  const Constant* initial_value(Variable& variable, const Expr& initializer);

  // Where a constant is welcome but not required: for warnings, narrowing and operands of asm. The result is what the
  // expression would give at run time, so `__builtin_is_constant_evaluated()` does not fold.
  std::optional<i128> fold_integer(const Expr& expr);  // also a pointer that is a plain number
  std::optional<Real> fold_real(const Expr& expr);
  // The bytes before the terminator of the narrow string literal that a pointer points into.
  std::optional<std::string> fold_string(const Expr& pointer);
  // __builtin_constant_p, and __builtin_object_size where the object is evident.
  bool is_constant(const Expr& expr);
  std::optional<u64> object_size(const Expr& pointer, u32 mode);

  // Adds notes on the latest failure to the diagnostic just reported.
  void explain(Diagnostics& diags) const;
  // Whether that failure came from an Error node or an invalid declaration, and so needs no diagnostic.
  bool failed_on_error() const;

 private:
  class Session;

  std::optional<i128> evaluate_integer(const Expr& expr);

  TypeTable& types_;
  Arena& arena_;
  const LanguageOptions& language_;
  EvaluatorHost& host_;
  // One for each level of re-entry.
  std::vector<std::unique_ptr<eval::Interpreter>> interpreters_;
  u32 depth_ = 0;
  const eval::Interpreter* latest_ = nullptr;  // null if the latest evaluation needed none
};

// Whether the expression has the form that C requires of an integer constant expression (6.6). One that lacks it but
// folds is no null pointer constant, and makes a variable-length array where those are allowed.
bool is_integer_constant_expression(const Expr& expr);

// Whether evaluating it could write memory, read something volatile, or call a function that is not const or pure.
bool has_side_effects(const Expr& expr);

}  // namespace quern
