// Template arguments and dependent types. Only the checker and the mangler meet these.
#pragma once

#include "ast/type.h"

namespace quern {

// A type, or one of Value, TemplateName, Pack, or something dependent that will become one of them.
using TemplateArg = QualType;

// A non-type argument: an integer, the bits of a floating number, a null pointer, or the address of `decl` (a Function
// or Variable; a Field or member Function for a member pointer). For a class, `decl` is the template parameter object.
struct ValueType : Type {
  QualType type;
  Decl* decl;
  i128 value;  // extended from the width of `type`; with a Variable, the offset into it
  static bool matches(TypeKind kind) { return kind == TypeKind::Value; }
};

struct TemplateNameType : Type {
  Template* decl;
  static bool matches(TypeKind kind) { return kind == TypeKind::TemplateName; }
};

// The arguments of one parameter pack; also a whole argument list.
struct PackType : Type {
  std::span<const TemplateArg> elements;
  static bool matches(TypeKind kind) { return kind == TypeKind::Pack; }
};
using TemplateArgs = const PackType*;

struct AutoType : Type {
  bool is_decltype;
  TemplateArg deduced_template;  // set when a class template's arguments are to be deduced
  // For `C<args> auto`: a Specialization of the concept, which lacks its first argument.
  QualType constraint;
  static bool matches(TypeKind kind) { return kind == TypeKind::Auto; }
};

enum class ParameterKind : u8 { Type, Value, Template };

// A template parameter. `depth` counts the enclosing parameter lists that have no arguments yet, so the parameters of
// a member template of an instantiated class have depth 0.
struct ParameterType : Type {
  ParameterKind parameter_kind;
  bool is_pack;
  u16 depth;
  u16 index;
  static bool matches(TypeKind kind) { return kind == TypeKind::Parameter; }
};

// A pack whose arguments are known, inside a pattern that has not been expanded yet.
struct BoundPackType : Type {
  TemplateArgs pack;
  static bool matches(TypeKind kind) { return kind == TypeKind::BoundPack; }
};

// TypeKind::Expansion is a WrapperType around the pattern.

// `name<args>` where something is dependent. When `name` is a TemplateName, `args` has one element per parameter
// (a Pack for a parameter pack) if `is_converted`; otherwise the arguments stand as they were written.
struct SpecializationType : Type {
  TemplateArg name;
  TemplateArgs args;
  bool is_converted;
  static bool matches(TypeKind kind) { return kind == TypeKind::Specialization; }
};

// The template that an argument names; null unless it is a TemplateName.
inline Template* named_template(TemplateArg arg) {
  return arg && arg->kind == TypeKind::TemplateName ? arg->as<TemplateNameType>().decl : nullptr;
}
// The template of a Specialization, if that is known; else null.
inline Template* specialized_template(QualType type) {
  return type && type->kind == TypeKind::Specialization ? named_template(type->as<SpecializationType>().name) : nullptr;
}

// `typename qualifier::name`, or `qualifier::template name` as the name of a Specialization or as an argument.
struct DependentNameType : Type {
  QualType qualifier;
  Name* name;
  bool is_template;
  static bool matches(TypeKind kind) { return kind == TypeKind::DependentName; }
};

// Decltype: `decltype(expr)`. Expression: a non-type argument that cannot be evaluated yet.
struct ExpressionType : Type {
  Expr* expr;
  static bool matches(TypeKind kind) { return kind == TypeKind::Decltype || kind == TypeKind::Expression; }
};

// What an argument stands for; nothing for a BoundPack that is empty.
inline std::optional<ParameterKind> kind_of_argument(TemplateArg arg) {
  switch (arg->kind) {
  case TypeKind::Value:
  case TypeKind::Expression: return ParameterKind::Value;
  case TypeKind::TemplateName: return ParameterKind::Template;
  case TypeKind::Parameter: return arg->as<ParameterType>().parameter_kind;
  case TypeKind::DependentName:
    return arg->as<DependentNameType>().is_template ? ParameterKind::Template : ParameterKind::Type;
  case TypeKind::Expansion: return kind_of_argument(arg.pointee());
  case TypeKind::BoundPack: {
    const std::span<const TemplateArg> elements = arg->as<BoundPackType>().pack->elements;
    return elements.empty() ? std::nullopt : kind_of_argument(elements[0]);
  }
  default: return ParameterKind::Type;
  }
}

}  // namespace quern
