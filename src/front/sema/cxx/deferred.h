// Parsing deferred text when it is needed. For an instance of a template this is instantiation: the text is parsed with
// the template's parameters bound to the arguments. All of these may be called from anywhere, and their errors are
// never trapped.
#pragma once

#include "front/sema/cxx/decls.h"
#include "front/sema/overload/initialization.h"

namespace quern {

// Whether this unit has text for the function's body, its own or its pattern's.
bool has_deferred_body(const Function& function);
// Parses it, unless that has been done or is under way.
void parse_deferred_body(Sema& s, Function& function, SourceLoc point);

// Whether this unit defines a variable that is an instance of something.
bool has_deferred_definition(const Variable& variable);
// For a variable template's instance or a static member of an instantiated class: takes the initializer from the
// pattern, if there is one yet, and calls finish_cxx_variable(). That also settles an `auto` or an unknown bound.
void parse_deferred_initializer(Sema& s, Variable& variable, SourceLoc point);

inline bool has_default_argument(const Variable& param) { return param.initializer || param.deferred; }
// Converted to the parameter's type. It sets Sema::needs_cleanups as the expression itself would.
Expr* default_argument(Sema& s, Function& function, u32 index, SourceLoc point);

inline bool has_member_initializer(const Field& field) { return field.initializer || field.deferred; }
// Not a FullExpression; it sets Sema::needs_cleanups too.
Expr* member_initializer(Sema& s, Field& field, SourceLoc point);

// The value of FunctionInfo::noexcept_condition.
bool evaluate_noexcept_condition(Sema& s, Function& function);
void check_deferred_assertion(Sema& s, const StaticAssert& assertion, Record& instance);

// The named template parameters that the text can see and that have no arguments yet.
SmallVector<TemplateParam*, 8> parameters_in_scope(const Deferred& text);
// `args` has one element for each of those. `owner` is the instance of the class that the lambda was written in, if
// any.
Expr* parse_deferred_lambda(Sema& s, const Record& closure, TemplateArgs args, Record* owner, SourceLoc point);
// Sets the `initializer` of a concept's pattern.
void parse_deferred_concept(Sema& s, Variable& pattern);

// Implemented by the parser. The checker has entered the text's scope.
class Reparser {
 public:
  virtual void parse_body(Function& function, const Deferred& text) = 0;
  // From `=`, `(` or `{`.
  virtual Initializer parse_initializer(const Deferred& text) = 0;
  virtual Expr* parse_expression(const Deferred& text) = 0;
  virtual Expr* parse_constraint(const Deferred& text) = 0;
  virtual void parse_static_assert(const Deferred& text) = 0;

 protected:
  ~Reparser() = default;
};

}  // namespace quern
