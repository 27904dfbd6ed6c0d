// Templates, and the link from a declaration to the template that it came from.
#pragma once

#include "ast/decl.h"
#include "ast/template_types.h"

namespace quern {

struct TemplateInfo;  // the checker's own

struct TemplateParam : Decl {
  QUERN_DECL_KIND(TemplateParam)
  ParameterKind parameter_kind = ParameterKind::Type;
  bool is_pack = false;
  // What the name stands for: a ParameterType, or the argument itself while a definition is being instantiated.
  TemplateArg arg;
  QualType value_type;
  std::span<TemplateParam*> params;  // of a template template parameter
  TemplateArg default_arg;
  Expr* constraint = nullptr;  // `C<T>`, for a parameter declared as `C T`
};

struct Template : Decl {
  QUERN_DECL_KIND(Template)
  std::span<TemplateParam*> params;
  Decl* pattern = nullptr;  // a Record, Function, Variable or Typedef
  u16 depth = 0;
  bool is_concept = false;  // then the pattern is a Variable, whose initializer is the constraint
  TemplateInfo* info = nullptr;
  Instance* instance = nullptr;  // of a member template of an instantiated class
};

enum class InstanceKind : u8 { Implicit, ExplicitSpecialization, ExternTemplate, ExplicitInstantiation };

// Belongs to a specialization of a template, or to a member of an instantiated class.
struct Instance {
  InstanceKind kind = InstanceKind::Implicit;
  Template* primary = nullptr;  // null for a member that is not itself a template
  TemplateArgs args = nullptr;  // one for each parameter of `primary`
  // For a function template, the declared type in terms of its own parameters, with aliases expanded: what is mangled.
  // It is set once the function is used.
  QualType signature;
  Decl* pattern = nullptr;  // the definition that it is made from
  // The arguments for `pattern`, one list for each depth from 0. The last is not `args` when the pattern is a partial
  // specialization. A member template of an instantiated class has only the class's, and its pattern is the pattern of
  // its specializations in turn.
  std::span<const TemplateArgs> levels;
  SourceLoc point;  // of first use
};

}  // namespace quern
