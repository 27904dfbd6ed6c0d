// Initializers: from what was written to an expression of the object's type.
#pragma once

#include "ast/dependent_expr.h"
#include "front/sema/sema.h"

namespace quern {

// What `= init` makes of an object of this type; `init` may be a braced list. An array of unknown bound gets its bound
// in `type`.
Expr* initialize(Sema& s, QualType& type, Expr* init);
// The same for a braced list and an aggregate or vector.
Expr* initialize_aggregate(Sema& s, QualType& type, const BracesExpr& braces);

// Whether `init` is a string literal that may initialize an array of this type.
bool is_string_for(Sema& s, QualType array, const Expr* init);
Expr* initialize_from_string(Sema& s, QualType& array, const BytesExpr& string);

// The union that holds the prvalue `value` in `field`.
Expr* build_union_value(Sema& s, const Field& field, Expr* value);
Expr* build_compound_literal(Sema& s, QualType type, u32 alignment, Expr* braces, Storage storage, SourceLoc loc);

// An item of a braced list that stands for one integer for each of these bytes, as #embed gives them.
Expr* make_embedded_items(Sema& s, std::span<const u8> bytes, SourceLoc loc);

}  // namespace quern
