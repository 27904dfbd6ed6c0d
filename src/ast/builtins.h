// The functions and type traits that the compiler itself provides; builtins.def lists them.
#pragma once

#include "ast/type.h"

namespace quern {

class TypeTable;
struct CallExpr;

enum class Builtin : u16 {
  None,
#define BUILTIN(id, name, kind, signature, flags, operation, real) id,
#include "ast/builtins.def"
};

enum class BuiltinKind : u8 {
  Operation,  // has no name: what a BuiltinExpr holds
  Library,    // `__builtin_NAME` is the C function NAME
  Intrinsic,  // can only be called, and the checker turns the call into something else
  Syntax,     // the parser reads its operands
  Trait,      // C++ only: a constant bool that depends on types
};

struct BuiltinInfo {
  static constexpr u8 kNoReturn = 1;
  static constexpr u8 kConst = 2;
  static constexpr u8 kPure = 4;
  static constexpr u8 kReturnsTwice = 8;
  static constexpr u8 kMayThrow = 16;
  static constexpr u8 kCxxOnly = 32;
  static constexpr u8 kCOnly = 64;

  const char* name;  // in full, except that a Library function's lacks `__builtin_`
  // See builtins.def. Empty when the checker works out the types for each call.
  const char* signature;
  Builtin operation;  // what the builtin is a form of: itself, an Operation, or the double one of a family
  BuiltinKind kind;
  u8 flags;
  TypeKind real;  // what `T` stands for in the signature
};

const BuiltinInfo& builtin_info(Builtin builtin);

// What an undeclared name means: `__builtin_memcpy`, `__sync_synchronize`, `__is_class`. None for `memcpy`.
Builtin find_builtin(std::string_view name);
// The Library builtin that a function with external C linkage and this name is, provided that its type fits.
Builtin find_library_function(std::string_view name);

// The function type of a builtin that has a signature. `va_list` is __builtin_va_list.
QualType builtin_type(Builtin builtin, TypeTable& types, QualType va_list);

// Whether a call of a Library builtin has the types that the real function has, pointers counting as all alike. It may
// not, when the program declares the function in its own way.
bool matches_signature(Builtin builtin, const CallExpr& call, TypeTable& types);

// The numbers are those of __ATOMIC_RELAXED to __ATOMIC_SEQ_CST.
enum class AtomicOrder : u8 { Relaxed, Consume, Acquire, Release, AcquireRelease, Sequential };

}  // namespace quern
