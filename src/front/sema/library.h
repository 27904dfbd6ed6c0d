// What the compiler declares by itself: va_list, and the C library's functions.
#pragma once

#include "ast/builtins.h"
#include "front/sema/sema.h"

namespace quern {

QualType va_list_type(Sema& s);
// Makes the operand of va_arg and its kin a pointer to the list's struct. False if it is no va_list.
bool convert_to_va_list_pointer(Sema& s, Expr*& list);

// What a name means when nothing declares it.
Builtin builtin_named(Sema& s, Name* name);
// The same for the names of types; null if it is none.
QualType builtin_type_named(Sema& s, Name* name);

// The C function behind a Library builtin. No lookup finds it; it shares its symbol with the user's declaration.
Function& library_function(Sema& s, Builtin builtin);
// A function of libc, libgcc or libatomic that has no builtin.
Function& declare_runtime_function(Sema& s, std::string_view name, QualType type);

// For the first declaration of a function with C linkage: notes which library function it is, if any.
void recognize_library_function(Sema& s, Function& function);
// C89's declaration of a function by calling it.
Function& declare_function_implicitly(Sema& s, Name* name, SourceLoc loc);

Expr* build_va_arg(Sema& s, Expr* list, QualType type, SourceLoc loc);
// `member` is part of an object at address 0.
Expr* build_offsetof(Sema& s, Expr* member, SourceLoc loc);
Expr* build_convert_vector(Sema& s, Expr* vector, QualType type, SourceLoc loc);

}  // namespace quern
