// The parts of a declaration as they were written: what the parser gathers before the checker declares anything.
#pragma once

#include "ast/decl.h"
#include "ast/operators.h"
#include "ast/template_types.h"
#include "base/small_vector.h"

namespace quern {

struct Deferred;
struct QualifiedName;
struct Scope;
struct TemplateHeads;
struct Token;

struct Attributes {
  u32 flags = 0;  // of attr_bit()
  Visibility visibility = Visibility::Unspecified;
  bool has_alignas = false;
  bool has_bare_abi_tag = false;  // on a namespace, it stands for the name
  SourceLoc loc;
  AttrValues* values = nullptr;
  TemplateArg vector_size;
  Name* mode = nullptr;

  bool has(Attr attr) const { return flags & attr_bit(attr); }
  bool changes_type() const { return vector_size || mode; }
};

enum class StorageClass : u8 { None, Typedef, Extern, Static, Auto, Register, Mutable };

struct DeclSpec {
  QualType type;  // with its qualifiers
  SourceLoc loc;
  StorageClass storage = StorageClass::None;
  bool has_type = false;  // otherwise `type` is int
  bool is_empty = true;
  bool is_thread_local = false;
  bool is_inline = false;
  bool is_constexpr = false;
  bool is_noreturn = false;
  bool has_auto = false;      // where that may ask for the type to be deduced
  bool is_consteval = false;  // with `is_constexpr`
  bool is_constinit = false;
  bool is_virtual = false;
  bool is_explicit = false;
  bool is_friend = false;
  bool defines_tag = false;
  bool lacks_semicolon = false;    // after that definition
  TemplateArg explicit_condition;  // of `explicit(...)`, which sets `is_explicit` whatever its value
  const TemplateHeads* heads = nullptr;
  Tag* tag = nullptr;                  // named with `struct`, `union`, `class` or `enum`
  const Decl* typedef_decl = nullptr;  // or a declaration named in typeof; it may carry an alignment
  Attributes attributes;

  const Typedef* named_typedef() const { return typedef_decl ? typedef_decl->try_as<Typedef>() : nullptr; }
};

// One pointer, array or function step of a declarator.
struct DeclaratorPart {
  enum class Kind : u8 { Pointer, Array, Function, LValueRef, RValueRef, MemberPointer };

  Kind kind;
  Qualifiers qualifiers = 0;  // of a pointer, or inside the brackets of an array parameter
  bool has_static = false;
  bool has_star = false;
  bool is_name_list = false;  // an old-style list of parameter names
  bool has_noexcept = false;  // any exception specification
  FunctionFlags flags;
  SourceLoc loc;
  Expr* size = nullptr;
  std::span<Variable*> params;
  std::span<Variable*> bounds;            // of the variable-length arrays among the parameters
  Scope* scope = nullptr;                 // the parameters'
  QualType type;                          // a trailing result type, or the class of a member pointer
  const Token* exception_list = nullptr;  // the `(` of `throw(A, B)`
  TemplateArg noexcept_argument;
  Deferred* noexcept_condition = nullptr;  // instead of that, when a function is declared
};

enum class DeclaratorUse : u8 { Ordinary, Member, Parameter, TypeName };

struct Declarator {
  explicit Declarator(DeclaratorUse use) : use(use) {}

  DeclaratorUse use;
  bool is_invalid = false;
  Visibility pragma_visibility = Visibility::Unspecified;
  SourceLoc loc;
  bool is_pack = false;
  bool is_override = false;
  bool is_final = false;
  const DeclSpec* spec = nullptr;  // C++
  Context* entered = nullptr;      // what the qualifier of `id` names
  Name* name = nullptr;
  const QualifiedName* id = nullptr;  // C++: the whole name, unless it is a plain identifier
  Expr* requires_clause = nullptr;
  Attributes attributes;
  // From the name outwards, so the first part says what the name is.
  SmallVector<DeclaratorPart, 3> parts;

  DeclaratorPart* function_part() {
    return !parts.empty() && parts[0].kind == DeclaratorPart::Kind::Function ? &parts[0] : nullptr;
  }
};

// A type as written in a cast, sizeof or the like.
struct TypeName {
  QualType type;
  u32 alignment = 0;  // asked for by a typedef or an attribute
};

}  // namespace quern
