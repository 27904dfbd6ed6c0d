// What the files shared with C call for C++, and what the files of this folder call in each other.
#pragma once

#include "front/sema/overload/sequences.h"

namespace quern {

struct Candidate;
class CandidateSet;

// calls.cpp

Expr* build_cxx_call(Sema& s, Expr* callee, std::span<Expr*> args, SourceLoc loc);
// Converts the arguments and adds the default ones. `function` may be null. Nothing after an error.
std::optional<std::span<Expr*>> convert_arguments(Sema& s, Function* function, const FunctionType& signature,
                                                  std::span<Expr*> args, SourceLoc loc);
// Checks access to the member that a lookup in the object's class found in `found_in`, and calls it.
Expr* call_member(Sema& s, Function& function, Access access, Record& found_in, Expr* object, std::span<Expr*> args,
                  SourceLoc loc);

// operators.cpp

Expr* build_cxx_unary(Sema& s, Operator op, Expr* operand, SourceLoc loc);
Expr* build_cxx_binary(Sema& s, Operator op, Expr* left, Expr* right, SourceLoc loc);
// Whether overload resolution for `left op right` finds anything viable.
bool has_operator_for(Sema& s, Operator op, Expr* left, Expr* right, SourceLoc loc);
// `left op right` by way of `==` or `<=>` only.
Expr* build_rewritten_comparison(Sema& s, Operator op, Expr* left, Expr* right, SourceLoc loc);
// Converts the operands of class type as the chosen built-in candidate needs them. False after an error.
bool convert_for_builtin(Sema& s, const Candidate& candidate, std::span<Expr*> operands);
Expr* make_dependent_form(Sema& s, Form form, Operator op, QualType type, std::span<Expr* const> operands,
                          SourceLoc loc);

// conditional.cpp

Expr* build_cxx_conditional(Sema& s, Expr* condition, Expr* if_true, Expr* if_false, SourceLoc loc);

// initialization.cpp

Expr* copy_initialize(Sema& s, QualType type, Expr* expr, const InitTarget& target = {});
Expr* direct_initialize(Sema& s, QualType type, Expr* expr, const InitTarget& target = {});
Expr* value_initialize(Sema& s, QualType type, const InitTarget& target, SourceLoc loc);
// Finishes the choice of a constructor, and calls it with the set's operands.
Expr* construct_with_best(Sema& s, Record& record, CandidateSet& set, const InitTarget& target, SourceLoc loc);
// Whether `return` or `throw` may move from what the expression names ([class.copy.elision]p3).
bool may_move_from(const Sema& s, const Expr& expr, InitTarget::Kind kind);
// The same object or value with another type or category.
Expr* retype(Sema& s, Expr* expr, QualType type, Category category);
// A PathConvertExpr between a class and its base, in either direction. It may not pass a virtual base.
Expr* convert_along_path(Sema& s, Conversion conversion, Expr* expr, QualType type, bool checks_access, SourceLoc loc);

// lists.cpp

Expr* list_initialize(Sema& s, QualType& type, BracesExpr& braces, bool is_direct, const InitTarget& target);
// C++20's `Aggregate(a, b)`: it may narrow, and no braces are elided.
Expr* initialize_aggregate_from_parentheses(Sema& s, QualType& type, std::span<Expr*> args, SourceLoc loc);
// Copy-initializes one element of an aggregate, which must not narrow.
Expr* initialize_element(Sema& s, QualType& type, Expr* item);
// Gives the parts that a list left out their default member initializers or empty lists. False after an error.
bool initialize_omitted(Sema& s, InitListExpr& list);
// `converted` is what `source` became. False if it narrows and that is an error.
bool check_narrowing(Sema& s, Expr* source, const Expr* converted);

// lifetimes.cpp

// `initializer` is that of the variable.
void extend_lifetimes(Sema& s, Expr* initializer, Variable& variable);
u64 count_extendable_temporaries(Sema& s, Expr* initializer);

}  // namespace quern
