// The expressions that only C++ has. Any operand may be dependent, and the result is then a DependentExpr, which
// substitution turns back into a call of the same function.
#pragma once

#include "front/sema/cxx/lookup.h"
#include "front/sema/overload/initialization.h"
#include "front/sema/syntax.h"

namespace quern {

// What follows or precedes a name.
enum class NameUse : u8 { Value, Call, Address };

// For make_dependent(). An Opaque node equals no other.
inline DependentExpr dependent_node(Form form, SourceLoc loc) {
  DependentExpr node{};
  node.loc = loc;
  node.form = form;
  node.index = form == Form::Opaque ? loc.raw : 0;
  return node;
}

// id_expressions.cpp

// `lookup` is the result for `name` (empty for a dependent qualifier), and names no type. Gives a value, a member of
// `*this`, a captured variable, an OverloadsExpr or a DependentExpr; with NameUse::Address, the whole `&name`.
Expr* build_id_expression(Sema& s, const QualifiedName& name, Lookup& lookup, NameUse use);
// A local variable or parameter, perhaps through the captures of lambdas.
Expr* refer_to_local(Sema& s, Variable& variable, SourceLoc loc);
// A member that needs no object, named through one, which is evaluated first.
Expr* after_object(Sema& s, Expr* object, Expr* member, SourceLoc loc);
Expr* build_this(Sema& s, SourceLoc loc);
// Applies operator-> until it has a pointer, and dereferences that; for `.` it is the object itself. The parser needs
// the result's class to read the member's name. A dependent operand is returned as it is, with `is_arrow` still set.
Expr* begin_member_access(Sema& s, Expr* operand, bool& is_arrow, SourceLoc loc);
Expr* build_member_access(Sema& s, Expr* object, bool is_arrow, const QualifiedName& name, NameUse use);
// `object.~T()`, parentheses included; `name.type` is T. Also for scalars.
Expr* build_destructor_call(Sema& s, Expr* object, bool is_arrow, const QualifiedName& name);
// `.*` and the built-in `->*`.
Expr* build_member_pointer_access(Sema& s, Operator op, Expr* object, Expr* member, SourceLoc loc);
// The operand was checked as unevaluated, with Expr::is_parenthesized telling `(x)` from `x`.
QualType build_decltype(Sema& s, Expr* operand);

// allocation.cpp

struct NewSyntax {
  bool is_global = false;
  std::span<Expr*> placement;
  QualType type;  // without the first array bound, if that was written
  Expr* count = nullptr;
  bool has_empty_bound = false;  // `new T[]{...}`
  Initializer initializer;
};
Expr* build_new(Sema& s, const NewSyntax& syntax, SourceLoc loc);
Expr* build_delete(Sema& s, Expr* operand, bool is_array, bool is_global, SourceLoc loc);
// The implicit declarations of the global operator new and delete. Lookup calls this when it first meets those names.
void declare_global_allocators(Sema& s);
// For Record::deallocator.
Function* find_deallocator(Sema& s, Record& record, SourceLoc loc);
Function* find_frame_deallocator(Sema& s, Record& promise, SourceLoc loc);

// runtime_expressions.cpp

// `operand` is null to rethrow.
Expr* build_throw(Sema& s, Expr* operand, SourceLoc loc);
// An expression operand was checked as evaluated.
Expr* build_typeid(Sema& s, QualType type, Expr* operand, SourceLoc loc);
Expr* build_noexcept(Sema& s, Expr* operand, SourceLoc loc);
// `cooked` is the literal without its suffix; `spelling` is a number's text without it, and empty for other literals.
Expr* build_user_literal(Sema& s, Expr* cooked, std::string_view spelling, std::string_view suffix, SourceLoc loc);

// lambdas.cpp. The parser calls these in order, inside a Block scope of the lambda's own.

enum class CaptureDefault : u8 { None, Copy, Reference };
struct CaptureSyntax {
  Name* name = nullptr;  // null for `this` (by reference) and `*this`
  SourceLoc loc;
  bool by_reference = false;
  bool is_expansion = false;
  bool is_expanded = false;  // the initializer has a value for each element, and no pattern
  Initializer initializer;   // InitStyle::Default unless it is an init-capture
};
// Makes the closure class, with ClassInfo::lambda set. Initializers have been checked in the enclosing scope.
Record& begin_lambda(Sema& s, CaptureDefault by_default, std::span<const CaptureSyntax> captures, SourceLoc loc);
// `call_operator` is a Function or Template that is a member of the closure and not yet bound. This binds it and, in
// the current scope, the init-captures. The parser then parses the body, once with dependent parameters if it is
// generic.
void declare_call_operator(Sema& s, Record& closure, Decl& call_operator);
// In a template it gives Form::Opaque, with the parameters in scope as `template_args` and the class around as
// `operand_type`. Once those have been substituted, `text` is parsed again.
Expr* finish_lambda(Sema& s, Record& closure, Deferred* text, SourceLoc loc);

// Of what is thrown, or of a handler's parameter.
bool check_exception_type(Sema& s, QualType type, SourceLoc loc);

}  // namespace quern
