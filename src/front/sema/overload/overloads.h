// Overload resolution ([over]). build_call(), build_unary() and build_binary() of sema/expressions.h come here in C++.
#pragma once

#include "front/sema/cxx/lookup.h"
#include "front/sema/overload/initialization.h"

namespace quern {

// ExprKind::Overloads, of the Overloads type: functions that a call or a target type has yet to choose from. A name
// that is called always gives one; otherwise a lone function that is not a template and has no `this` is a
// FunctionExpr.
struct OverloadsExpr : Expr {
  Name* name;
  std::span<Found> functions;  // Functions and Templates; may be empty if `needs_adl`
  TemplateArgs explicit_args = nullptr;
  Expr* object = nullptr;  // a glvalue of a class: what `.` was applied to, or `*this` where there is one that fits
  Record* naming_class = nullptr;
  Record* found_in = nullptr;
  bool needs_adl = false;
  bool is_qualified = false;  // so a call is not virtual, and `&` gives a member pointer
  bool has_address = false;   // `&` was applied
  bool has_implicit_object = false;
};

// The set that a lookup found, with no object.
OverloadsExpr* make_overloads(Sema& s, const Lookup& lookup, Name* name, SourceLoc loc);

// With no target type: the one function that the set can mean, as a FunctionExpr, its address or a MemberAddress.
// Anything that is not an OverloadsExpr is returned as it is.
Expr* resolve_lone_function(Sema& s, Expr* expr);

struct Selection {
  enum class Outcome : u8 { Chosen, NoViable, Ambiguous };
  Outcome outcome = Outcome::NoViable;
  Function* function = nullptr;  // may be deleted or inaccessible; it has not been marked as used
  Access access = Access::Public;
};
// Quietly chooses for `set(args)`; or among the constructors of a class, for direct-initialization.
Selection select_function(Sema& s, const OverloadsExpr& set, std::span<Expr*> args);
Selection select_constructor(Sema& s, Record& record, std::span<Expr*> args, SourceLoc loc);

// `object.name(args)`, with lookup and all checks.
Expr* build_member_call(Sema& s, Expr* object, Name* name, std::span<Expr*> args, SourceLoc loc);
// A call of a chosen function: converts the object (null if none) and the arguments, and adds default arguments.
Expr* build_direct_call(Sema& s, Function& named, Expr* object, std::span<Expr*> args, bool is_qualified,
                        SourceLoc loc);
// Whether copy-initialization of `type` from `expr` has an implicit conversion sequence.
bool is_implicitly_convertible(Sema& s, Expr* expr, QualType type);
// Stands for std::declval<type>().
Expr* make_declval(Sema& s, QualType type, SourceLoc loc);

}  // namespace quern
