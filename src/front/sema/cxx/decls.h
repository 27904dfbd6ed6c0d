// The declarations, and the facts about them, that only the C++ checker meets.
#pragma once

#include "ast/dependent_expr.h"
#include "ast/template_decl.h"
#include "front/sema/scope.h"
#include "pp/token.h"

namespace quern {

struct Constraint;

// Text that is parsed later than it was passed: once its class is complete, when it is first needed, or anew for each
// instance of its template. An instance shares the Deferred of its pattern; see deferred.h.
struct Deferred {
  const Token* begin;
  const Token* end;
  Scope* scope;       // where it was written; for a function's parts, the scope of the parameters
  u32 horizon;        // as in Position
  u32 local_horizon;  // the same for local names, which may have been bound anew since
  u16 template_depth;
  bool has_c_linkage;           // as in Position
  const Token* exception_list;  // for a body: as in DeclaratorPart
  std::span<Variable*> params;  // for a function's parts: as that declaration names them
};

// Every C++ Function has one. Instantiation copies it, and clears what says "own".
struct FunctionInfo {
  Deferred* body = nullptr;                 // own: an instance finds it through Instance::pattern
  Deferred* noexcept_condition = nullptr;   // with Throws::Unresolved; without one, that means "as implied"
  Template* described_template = nullptr;   // own: the template whose pattern this is
  Record* friend_of = nullptr;              // the class in which it was defined as a friend
  Function* stands_for = nullptr;           // this is a declaration in a block, with default arguments of its own
  QualType declared_type;                   // own: with `auto` still in it, once the result has been deduced
  const Constraint* constraints = nullptr;  // a template's are in its TemplateInfo instead
  TemplateArg explicit_condition;           // of `explicit(...)`, while it is dependent
  std::optional<bool> is_satisfied;
  u16 required_args = 0;      // the parameters before the first default argument or pack
  bool has_noexcept = false;  // an exception specification was written
  bool has_trailing_result = false;
  bool is_override = false;
  bool is_user_provided = true;  // neither implicit, nor defaulted or deleted on its first declaration
  bool is_being_defined = false;
  bool is_settled_comparison = false;  // defaulted, and it is known whether it is deleted
};

inline Function& entity_of(Function& function) {
  return function.info && function.info->stands_for ? *function.info->stands_for : function;
}

inline void set_explicit_condition(Function& function, TemplateArg condition) {
  const auto* value = condition->try_as<ValueType>();
  function.is_explicit = value && value->value;
  function.info->explicit_condition = value ? TemplateArg() : condition;
}

// A function parameter pack in an instantiated body.
struct ParamPack : Decl {
  QUERN_DECL_KIND(ParamPack)
  std::span<Variable*> elements;
  std::span<const Token> pattern;  // of the one that marks an expansion; see parse/expansions.cpp
};

// A name in a structured binding.
struct NamedExpr : Decl {
  QUERN_DECL_KIND(NamedExpr)
  Variable* object = nullptr;  // the hidden variable
  Variable* holder = nullptr;  // for a tuple-like type, the hidden reference
  Decl* member = nullptr;      // for a class
  u64 index = 0;
  QualType declared_type;  // what decltype gives; null while it is dependent or not yet known
};

// A using-declaration in a template that names a member of a dependent type. It is bound under its name, unless it
// inherits constructors.
struct Using : Decl {
  QUERN_DECL_KIND(Using)
  QualType qualifier;  // may hold an unexpanded pack, with `is_expansion`
  QualType conversion_type;
  bool is_typename = false;
  bool is_expansion = false;
};

// One friend declaration.
struct Friend : Decl {
  QUERN_DECL_KIND(Friend)
  // Exactly one is set. In a pattern, `decl` is a Function or function Template that has been matched with nothing and
  // is bound nowhere, or a class Template.
  QualType type;
  Decl* decl = nullptr;
  // For `friend R qualifier::f<args>(...)`, which names a function that exists already.
  QualType qualifier_type;
  Context* qualifier_context = nullptr;
  TemplateArgs template_args = nullptr;
  // Where it was written, for finding that function.
  Scope* scope = nullptr;
  Friend* next = nullptr;
};

// In a class template: checked for each instance with check_deferred_assertion().
struct StaticAssert : Decl {
  QUERN_DECL_KIND(StaticAssert)
  Deferred* text;
};

struct UsingDirective {
  Namespace* target;
  UsingDirective* next;
  u32 sequence;
  u32 local_sequence = 0;  // in a block, where `sequence` is 0; see Deferred::local_horizon
};

// The function itself, or a function template's pattern. Null for anything else.
inline Function* function_of(Decl* decl) {
  if (Template* templ = decl->try_as<Template>()) decl = templ->pattern;
  return decl ? decl->try_as<Function>() : nullptr;
}

// With its placeholder, if it had one.
inline QualType declared_result(const Function& function) {
  return (function.info && function.info->declared_type ? function.info->declared_type : function.type)
      ->as<FunctionType>()
      .result;
}

}  // namespace quern
