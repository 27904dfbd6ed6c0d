// C++ initialization ([dcl.init]) and casts. Under a trap these answer "can it be done?" with no other effect than
// instantiating what the answer needs.
#pragma once

#include "ast/dependent_expr.h"
#include "front/sema/conversions.h"

namespace quern {

enum class InitStyle : u8 {
  Default,     // no initializer
  Copy,        // `= x` or `= {...}`: one argument, which may be a BracesExpr
  Direct,      // `(args)`; with none, value-initialization
  DirectList,  // `{...}`: one BracesExpr
};

struct Initializer {
  InitStyle style = InitStyle::Default;
  std::span<Expr*> args;
  SourceLoc loc;

  bool is_dependent() const {
    return std::any_of(args.begin(), args.end(), [](const Expr* arg) { return arg->is_dependent(); });
  }
};

struct InitTarget {
  enum class Kind : u8 { Variable, Member, Base, Temporary, Argument, Result, Exception, New };
  Kind kind = Kind::Temporary;
  Variable* variable = nullptr;  // extends the lifetime of the temporaries bound to it or inside it
  Purpose purpose;
};

// The expression that initializes an object or reference of `type`, as Variable::initializer has it but without the
// FullExpression. Nothing is dependent. An array of unknown bound gets its bound in `type`. Null only for
// default-initialization that does nothing. A Result or Exception that names a local is first tried as an rvalue.
Expr* initialize_cxx(Sema& s, QualType& type, const Initializer& init, const InitTarget& target = {});

// A converted constant expression for a template parameter, array bound or the like: converted, not yet evaluated.
Expr* convert_constant(Sema& s, Expr* expr, QualType type);
// Contextual implicit conversion ([conv]p5) of a class to an integer or enumeration, or to a pointer to an object.
// Anything else is passed to rvalue().
Expr* convert_to_integer(Sema& s, Expr* expr);
Expr* convert_to_pointer(Sema& s, Expr* expr);

// `form` is CStyleCast to ReinterpretCast. These two take dependent operands too.
Expr* build_cxx_cast(Sema& s, Form form, QualType type, Expr* operand, SourceLoc loc);
// `T(args)` or `T{...}`; T may await deduction.
Expr* build_construction(Sema& s, QualType type, const Initializer& init, SourceLoc loc);

BracesExpr* make_empty_braces(Sema& s, SourceLoc loc);

// Null unless the type is a std::initializer_list; a dependent one too.
QualType initializer_list_element(Sema& s, QualType type);
QualType initializer_list_of(Sema& s, QualType element, SourceLoc loc);

}  // namespace quern
