// The checks that the walk over a function applies to its parts.
#pragma once

#include "diag/warn_diags.h"
#include "front/warn/warnings.h"

namespace quern::warn {

inline const Expr& operand_of(const Expr& expr) { return *expr.as<UnaryExpr>().operand; }

// function_walk.cpp

// Whether it is the user's own code, and as the user wrote it.
bool is_examined(const Sema& s, const Function& function);
// Leaving aside its operands.
bool never_returns(const Expr& expr);

// control.cpp

void check_unreachable_code(Sema& s, const Stmt& body);
void check_before_first_case(Sema& s, const SwitchStmt& stmt);
// Control goes from `previous` into the first of `rest`, which is a case.
void check_fallthrough(Sema& s, const Stmt& previous, std::span<Stmt* const> rest);

// expressions.cpp

// The array that `a[i]` indexes, or null.
const Expr* indexed_array(const Expr& expr);
// Looks through what the checker wrapped around the expression that was written.
const Expr& as_written(const Expr& expr);
const DiagInfo& sign_compare_warning(const Sema& s);
// One node, without its operands.
void check_node(Sema& s, const Expr& expr);
void check_condition(Sema& s, const Expr& condition);
void check_discarded(Sema& s, const Expr& expr);
void check_result(Sema& s, const Function& function, const Expr& result);
// An enumerator of the condition's type that no case names; null if there is none, or it is no enumeration.
const Enumerator* first_missing_case(const SwitchStmt& stmt);
const Enum* switched_enumeration(const SwitchStmt& stmt);

// formats.cpp

void check_format(Sema& s, const CallExpr& call);

// overflow.cpp

void check_overflow(Sema& s, const Expr& expr);

// unused.cpp

void check_unused(Sema& s, const Variable& variable);

}  // namespace quern::warn
