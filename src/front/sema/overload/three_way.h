// The built-in `<=>`, and the comparison categories of <compare>.
#pragma once

#include "front/sema/sema.h"

namespace quern {

// From the weakest.
enum class Ordering : u8 { Partial, Weak, Strong };

// std::partial_ordering and the others. It reports a missing header.
QualType ordering_type(Sema& s, Ordering ordering, SourceLoc loc);
std::optional<Ordering> ordering_of(QualType type);
// A prvalue of the category, from prvalue conditions that are tested in this order. Without `is_greater`, the last is
// assumed; without any, it is "equivalent".
Expr* make_ordering(Sema& s, Ordering ordering, Expr* is_equal, Expr* is_less, Expr* is_greater, SourceLoc loc);
// The `0` that a category is compared with.
Expr* make_literal_zero(Sema& s, SourceLoc loc);
Expr* build_builtin_three_way(Sema& s, Expr* left, Expr* right, SourceLoc loc);

}  // namespace quern
