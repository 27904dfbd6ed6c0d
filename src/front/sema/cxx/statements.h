// Variables, function bodies and the statements that only C++ has. In a template these check what they can and build
// nothing of use, since each instance parses the text again.
#pragma once

#include "front/sema/cxx/decls.h"
#include "front/sema/overload/initialization.h"

namespace quern {

// variables.cpp

// After the declarator and its initializer, for every variable that is defined (`is_defined` is set) and for a static
// member with an initializer in its class. Deduces its type, initializes it, evaluates what is constant and checks
// `constexpr` and the destructor. A local gets its DeclareStmt, region and discriminator; any other goes to
// Definitions.
void finish_cxx_variable(Sema& s, Variable& variable, const Initializer& init);
// `auto [a, b] = init`: `object` is the hidden variable, and the names have been bound.
void finish_structured_binding(Sema& s, Variable& object, std::span<NamedExpr*> names, const Initializer& init);

// statements.cpp

// The parser has opened the scopes around the body, the parameters' included, and set `function.params`. This sets
// Sema::function and Sema::this_type.
void begin_cxx_function(Sema& s, FunctionState& state, Function& function);
// Settles a deduced result and the labels, sets `body`, and gives the function to Definitions unless it is a pattern.
void finish_cxx_function(Sema& s, Stmt* body);

// For build_return(), which also takes a braced list in C++: the full expression to return, or null.
Expr* check_returned_value(Sema& s, Expr* value, SourceLoc loc);

// `for (declaration : range)`. The first adds __range, __begin and __end to the open block, and gives the loop without
// its body; the loop variable is then initialized from `element`, as the first statement of the body's block.
struct RangeLoop {
  LoopStmt* loop;
  Expr* element;
};
RangeLoop begin_range_for(Sema& s, Expr* range, SourceLoc loc);
// The condition of `if constexpr`; nothing if it is dependent or in error.
std::optional<bool> constexpr_condition(Sema& s, Expr* condition);
// Inside the handler's Block scope. `declared` is bound there if it has a name, and is null for `...`. This opens the
// region; the parser fills in `body`.
TryStmt::Handler begin_handler(Sema& s, Variable* declared, SourceLoc loc);

// uses.cpp

// The program names the function: checks that it is not deleted, deduces its result and resolves `throws` as needed,
// and outside templates and unevaluated operands has it instantiated, parsed or synthesized in due course. False after
// an error.
bool use_function(Sema& s, Function& function, SourceLoc loc);
// The same for a variable outside any function; it may settle the type.
bool use_variable(Sema& s, Variable& variable, SourceLoc loc);
// The body, now: parsed, instantiated or synthesized if that is possible.
void require_definition(Sema& s, Function& function, SourceLoc loc);
// `template ...;` and `extern template ...;` for a Record, Function or Variable whose Instance::kind has just been set.
void instantiate_explicitly(Sema& s, Decl& decl, SourceLoc loc);
// A function whose body was deferred rather than parsed: it is parsed if the object needs it. Also for `= default`
// outside its class.
void note_deferred_definition(Sema& s, Function& function);
// A class has been completed, or one of its constructors or its destructor is used.
void note_class_definition(Sema& s, Record& record);

}  // namespace quern
