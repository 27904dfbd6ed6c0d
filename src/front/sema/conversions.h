// The standard conversions that C and C++ share, and C's rules for assignment.
#pragma once

#include "front/sema/sema.h"

namespace quern {

Expr* load_or_decay(Sema& s, Expr* expr);

// The value of an operand: an object is read, and an array or function decays to a pointer.
inline Expr* rvalue(Sema& s, Expr* expr) {
  return !expr->is_glvalue() && expr->type->is_scalar() ? expr : load_or_decay(s, expr);
}

// The bit-field that the expression names or has the value of, or null.
const Field* bit_field_of(const Expr* expr);
QualType promoted_type(Sema& s, QualType type, const Field* bit_field = nullptr);
// The same for an argument that has no parameter: `float` also becomes `double`.
QualType promoted_argument_type(Sema& s, QualType type);
// rvalue(), then the integer promotions.
Expr* promote(Sema& s, Expr* expr);
// What an argument undergoes where there is no parameter.
Expr* promote_argument(Sema& s, Expr* expr);
// The usual arithmetic conversions of two promoted types.
QualType common_arithmetic_type(Sema& s, QualType left, QualType right);

// As gcc does in C, an expression of type _Float16 keeps the precision of float until it is cast or stored. It is then
// a float under a conversion that is not explicit, which convert_scalar() takes off again.
inline bool has_excess_precision(const Sema& s, QualType type) {
  return (type->is_complex() ? type.pointee() : type)->kind == TypeKind::Float16 && !s.cxx;
}
// The type that holds the excess precision of this one.
inline QualType precise_type(Sema& s, QualType type) {
  return common_arithmetic_type(s, type, s.types.basic(TypeKind::Float));
}

// Converts a prvalue between scalar types. The caller has checked that this is allowed.
Expr* convert_scalar(Sema& s, Expr* value, QualType to);
bool is_null_pointer_constant(Sema& s, const Expr* expr);

// Why a value is converted, for messages.
struct Purpose {
  enum class Kind : u8 { Assignment, Initialization, Argument, Return };
  Kind kind = Kind::Initialization;
  u32 argument = 0;
  const Function* callee = nullptr;
};
std::string describe(const Purpose& purpose);

// Converts to the unqualified `to`: in C as assignment does, in C++ by copy-initialization.
Expr* convert_implicitly(Sema& s, Expr* expr, QualType to, const Purpose& purpose = {});
// The operand of `if`, `!`, `&&` and so on.
Expr* convert_to_condition(Sema& s, Expr* expr);
// An expression whose value is not used.
Expr* discard(Sema& s, Expr* expr);
// A glvalue as it is; for a prvalue, a temporary that holds it.
Expr* materialize(Sema& s, Expr* expr);

// An object of this type will be destroyed at the end of the full expression. False after an error.
bool note_temporary(Sema& s, QualType type, SourceLoc loc);

// The results of vector comparisons are masks that any integer vector of the same shape takes.
bool are_similar_vectors(QualType a, QualType b);
// Gives two prvalues, of which one is a vector, that vector's type. Null if they do not fit.
QualType unify_vectors(Sema& s, Expr*& left, Expr*& right);

}  // namespace quern
