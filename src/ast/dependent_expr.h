// Expressions that cannot be checked until template arguments are known. They keep the form in which they were written;
// their operands are other such nodes, or checked expressions where nothing is dependent.
#pragma once

#include "ast/expr.h"
#include "ast/template_types.h"

namespace quern {

enum class Form : u8 {
  Argument,       // `operand_type` is a template argument: a value parameter or a BoundPack of values
  FunctionParam,  // parameter `index` of the function declarator `level` steps out (0 is the innermost)
  Local,          // `decl`, a local of a template's body or a ParamPack
  This,
  Name,         // [operand_type::] name [<template_args>]; or `decl`, a template or member already found
  Member,       // operands[0] . or -> (op is Arrow) [operand_type::] name [<template_args>]
  Destructor,   // operands[0] . or -> ~operand_type, as a callee
  Unary,        // op operands[0]
  Binary,       // operands[0] op operands[1]; also subscripts
  Conditional,  // three operands; the second is null for `?:`
  Call,         // operands[0] (the rest)
  CStyleCast,   // to operand_type, like the next four
  StaticCast,
  DynamicCast,
  ConstCast,
  ReinterpretCast,
  Construct,  // operand_type (operands); with one Braces operand and `has_braces`, operand_type {...}
  Sizeof,     // of operand_type or of operands[0], like the next two
  Alignof,
  Typeid,
  Noexcept,
  SizeofPack,  // operand_type is a Pack of what is counted, with Expansions in it; or operands[0] is the pack
  Expansion,   // operands[0]...
  Fold,        // (operands[0] op ... op operands[1]), either of which may be null
  New,         // [::] new (the first `index` operands) operand_type [the next operand, or null] (the rest)
  Delete,      // op is Delete or DeleteArray
  Throw,
  Builtin,   // the builtin or type trait `index`, on template_args and operands
  Requires,  // requires (parameters of the types in template_args) { operands }, which have the next three forms
  // { operands[0] } [noexcept, with `has_parens`] [-> operand_type, as in AutoType::constraint]
  ExpressionRequirement,
  TypeRequirement,    // typename operand_type
  NestedRequirement,  // requires operands[0]
  Opaque,             // a lambda or statement expression in a template's body, which is parsed again when instantiated
};

struct DependentExpr : Expr {
  Form form;
  bool has_braces = false;
  bool has_parens = false;  // New
  bool is_global = false;   // New and Delete
  u16 level = 0;
  u32 index = 0;
  u32 hash = 0;
  u32 horizon = 0;  // Name and operators: the declarations that ordinary lookup could see
  Name* name = nullptr;
  Decl* decl = nullptr;
  Context* scope = nullptr;  // Name and operators: where ordinary lookup starts
  QualType operand_type;
  QualType conversion_type;  // when `name` is that of a conversion function
  TemplateArgs template_args = nullptr;
  std::span<Expr*> operands;
};

// ExprKind::Braces: a braced list before it has met the type that it initializes.
struct BracesExpr : Expr {
  // One step of `.a[2].b =`.
  struct Designator {
    Name* field;  // null for an index
    u64 first;
    u64 last;
    SourceLoc loc;
  };
  std::span<Expr*> items;
  std::span<std::span<const Designator>> designators;  // empty, or one path for each item
  SourceLoc end;
};

// Expressions that are written alike, and name the same things, are equal. Either may be null.
u32 hash_expression(const Expr* expr);
bool equal_expressions(const Expr* a, const Expr* b);

}  // namespace quern
