// What a name means to the preprocessor. Most macros are never used, so a definition stays text until it is.
#pragma once

#include "pp/token.h"

namespace quern {

enum class MacroKind : u8 {
  // Names that are not macros, but that must not pass unseen.
  Poisoned,
  VariadicName,  // __VA_ARGS__ and __VA_OPT__.
  Parameter,     // Only while a definition is parsed; `size` is the parameter's index.

  ObjectLike,
  FunctionLike,

#define BUILTIN_MACRO(kind, name) kind,
#include "pp/builtin_macros.def"
};

// A parsed definition. # and ## have become flags of their operands. A Parameter token has its index as `length`, and
// a VaOpt token the number of tokens after it that were between its parentheses.
struct MacroBody {
  std::span<const Token> tokens;
  std::span<Name* const> parameters;
  bool is_variadic = false;
  bool needs_substitution = false;  // It has a parameter, __VA_OPT__ or ##.
  bool is_valid = true;
};

struct Macro {
  const char* text = nullptr;  // The definition, from its name to the end of the line.
  const MacroBody* body = nullptr;
  u32 size = 0;
  SourceLoc loc;
  MacroKind kind = MacroKind::ObjectLike;
  bool is_expanding = false;

  bool is_builtin() const { return kind > MacroKind::FunctionLike; }
};

inline bool is_defined(const Name* name) { return name->macro && name->macro->kind >= MacroKind::ObjectLike; }

}  // namespace quern
