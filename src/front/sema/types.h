// Questions about types, and making them from declarators.
#pragma once

#include "front/sema/sema.h"
#include "front/sema/syntax.h"

namespace quern {

// C's compatibility (C17 6.2.7). In C++, only the same type, or arrays of which one has no bound.
bool are_compatible(Sema& s, QualType a, QualType b);
// Of two compatible types, what is known from both.
QualType composite_type(Sema& s, QualType a, QualType b);

// In C++ this instantiates a class that it meets.
bool is_complete(Sema& s, QualType type, SourceLoc loc = {});
// `what` says what has the type: "variable 'x'".
bool require_complete(Sema& s, QualType type, SourceLoc loc, std::string_view what);

// An integer or unscoped enumeration.
inline bool is_integral(QualType type) {
  return type->is_integer() && (!type->is_enum() || !type.enumeration()->is_scoped);
}
inline bool is_arithmetic(QualType type) {
  return type->is_arithmetic() && (!type->is_enum() || !type.enumeration()->is_scoped);
}
bool is_character(QualType type);

// These check what they make.
QualType add_qualifiers(Sema& s, QualType type, Qualifiers qualifiers, SourceLoc loc);
QualType build_array_type(Sema& s, QualType element, u64 count, SourceLoc loc);
QualType build_vector_type(Sema& s, QualType element, TemplateArg bytes, SourceLoc loc);
QualType build_atomic_type(Sema& s, QualType type, SourceLoc loc);
QualType type_of_expression(Sema& s, Expr* expr);

// The declared type. A parameter's has decayed.
QualType type_of_declarator(Sema& s, const DeclSpec& spec, const Declarator& declarator);
TypeName type_of_name(Sema& s, const DeclSpec& spec, const Declarator& declarator);
// Whether it declares the specifiers' own type, or arrays of that.
bool keeps_alignment(const Declarator& declarator);
// The alignment that a typedef gives to what the declarator declares, or 0.
u32 typedef_alignment(const DeclSpec& spec, const Declarator& declarator);

// Reports a record that is too large or too deep.
void lay_out_record(Sema& s, Record& record);

}  // namespace quern
