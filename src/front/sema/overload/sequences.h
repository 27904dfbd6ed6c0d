// Implicit conversion sequences ([over.best.ics]): whether a conversion exists, and how good it is. Finding one reports
// nothing and builds nothing; initialization.cpp carries conversions out.
#pragma once

#include "front/sema/overload/overloads.h"

namespace quern {

struct Sequence {
  // From best to worst. Any is the object of a static member function, which is neither better nor worse than another.
  enum class Kind : u8 { Standard, User, Ellipsis, None, Any };
  // What happens between the lvalue transformation and the qualification adjustment.
  enum class Step : u8 {
    Identity,
    ToUnderlying,
    Promotion,
    Value,
    ToBase,
    ToVoidPointer,
    MemberPointer,
    PointerToBool,
    ToComplex
  };

  Kind kind = Kind::None;
  // These describe the standard conversion; in a User sequence, the one after the function.
  Step step = Step::Identity;
  bool adjusts_qualifiers = false;
  bool binds_reference = false;
  bool is_rvalue_reference = false;
  bool binds_rvalue = false;
  bool is_unqualified_object = false;  // of a member function with no ref-qualifier
  bool makes_initializer_list = false;
  bool is_ambiguous = false;
  Access access = Access::Public;  // of `function`
  u32 array_count = 0;             // of the array that a braced list initializes
  QualType from;
  QualType to;                   // for a reference, what it refers to
  Function* function = nullptr;  // null if it is ambiguous or initializes an aggregate
  Record* found_in = nullptr;

  explicit operator bool() const { return kind != Kind::None; }
};

struct ConversionRules {
  bool allows_user = true;
  bool is_direct = false;  // admits explicit conversion functions, and nullptr to bool
};

Sequence find_sequence(Sema& s, Expr* expr, QualType to, ConversionRules rules = {});
// `to` is not a reference.
Sequence find_standard_sequence(Sema& s, const Expr& expr, QualType to, bool is_direct = false);
// For the implicit object parameter of a function with these flags, as a member of `owner`.
Sequence find_object_sequence(const Expr& object, FunctionFlags flags, const Record& owner);
// Binds without a temporary or a user-defined conversion, or not at all.
Sequence find_direct_binding(Sema& s, const Expr& expr, QualType reference);
// Negative if `a` is better, positive if `b` is, and otherwise zero ([over.ics.rank]).
int compare_sequences(Sema& s, const Sequence& a, const Sequence& b);

// Whether an aggregate is being initialized only to see if that is possible. Narrowing does not make it fail.
bool is_trying_aggregate(Sema& s);

// An operand that has only a type and a category: what a function returning `type` gives.
Expr result_of_type(QualType type, SourceLoc loc = {});

// type_relations.cpp

inline constexpr Qualifiers kConstVolatile = kConst | kVolatile;
inline bool has_qualifiers_of(QualType a, QualType b) { return !(b.qualifiers() & ~a.qualifiers() & kConstVolatile); }
// Both are classes, and the first is the second or is derived from it.
bool is_same_or_derived(Sema& s, QualType derived, QualType base);
bool is_proper_base(Sema& s, QualType base, QualType derived);
// The same apart from the qualifiers at each level ([conv.qual]).
bool are_similar(QualType a, QualType b);
// Whether a pointer to `from` becomes a pointer to `to` by adding qualifiers or dropping noexcept.
bool pointee_converts(Sema& s, QualType from, QualType to);
QualType without_noexcept(Sema& s, QualType function);
bool is_reference_related(Sema& s, QualType referred, QualType source);
bool is_reference_compatible(Sema& s, QualType referred, QualType source);
// Of two prvalues ([expr]p14); null if they have none.
QualType composite_pointer_type(Sema& s, const Expr& a, const Expr& b);

// function_sets.cpp

// What the set means where a `target` is wanted, with only its type and category filled in; nothing if it is unclear.
std::optional<Expr> probe_overloads(Sema& s, const OverloadsExpr& set, QualType target);
// The same as a real expression, or an error.
Expr* resolve_overloads(Sema& s, const OverloadsExpr& set, QualType target);
// Deduces a result that was declared with `auto`. False if that fails.
bool settle_result(Sema& s, Function& function, SourceLoc loc);

}  // namespace quern
