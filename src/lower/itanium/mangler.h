// Symbol names by the Itanium C++ ABI (5.1). Where compilers differ, this follows g++ 12.
#pragma once

#include "ast/template_decl.h"
#include "base/arena.h"
#include "base/small_vector.h"
#include "lower/itanium/variant.h"

namespace quern {
struct ConstantPart;
struct DependentExpr;
}  // namespace quern

namespace quern::lower {

// A constructor that inherits from a template is named as an instance of that.
inline const Instance* instance_of(const Decl& decl) {
  const auto* function = decl.try_as<Function>();
  while (function && function->inherited_constructor) function = function->inherited_constructor;
  return template_instance(function ? *function : decl);
}

// Each result is valid until the next call.
class Mangler {
 public:
  std::string_view function(const Function& function, Variant variant);
  std::string_view variable(const Variable& variable);
  // The COMDAT group of all variants of a constructor or destructor.
  std::string_view structor_group(const Function& function);
  // `code` is one of the special names, like TV or GV.
  std::string_view special(std::string_view code, QualType type);
  std::string_view special(std::string_view code, const Variable& variable);
  std::string_view temporary(const Variable& variable, u32 index);
  std::string_view construction_vtable(const Record& complete, u64 offset, const Record& base);
  std::string_view thunk(const Function& function, Variant variant, const Thunk& thunk);

 private:
  using Tags = std::span<const std::string_view>;  // sorted

  // mangler.cpp: names
  void start(std::string_view code);
  void put(char letter) { out_.push_back(letter); }
  void put(std::string_view text) { std::copy(text.begin(), text.end(), out_.extend(text.size())); }
  void put_number(u64 number);
  void put_signed(i64 number);
  void put_index(u32 index);
  void put_sequence(u32 index);
  void put_source_name(std::string_view name);
  void put_call_offset(const Adjustment& adjustment);
  std::string_view result() const { return {out_.data(), out_.size()}; }
  bool substitute(std::uintptr_t key);
  bool substitute(const Decl& decl) { return substitute(reinterpret_cast<std::uintptr_t>(&decl)); }
  void remember(std::uintptr_t key) { substitutions_.push_back(key); }
  void remember(const Decl& decl) { remember(reinterpret_cast<std::uintptr_t>(&decl)); }
  bool abbreviate(const Tag& tag);
  bool abbreviate(const Template& primary);
  void put_encoding(const Decl& decl, char variant = '1');
  void put_name(const Decl& decl, char variant = '1');
  void put_components(const Decl& decl, char variant);
  void put_prefix(const Decl* scope);
  void put_template_prefix(const Template& primary, const Decl& named, char variant);
  void put_unqualified_name(const Decl& decl, char variant);
  void put_function_name(const Function& function, char variant);
  void put_unnamed_type(const Tag& tag);
  void put_tags(const Decl& decl);
  Tags merge(Tags a, Tags b);
  Tags scope_tags(const Decl* decl);
  Tags implied_tags(const Decl& decl);
  Tags type_tags(QualType type);

  // mangle_types.cpp
  void put_type(QualType type);
  void put_compound_type(const Type& type);
  void put_qualifiers(Qualifiers qualifiers);
  void put_function_type(const FunctionType& type);
  void put_signature(const FunctionType& type, bool has_result);
  void put_array_type(QualType type);
  void put_dependent_name(const Type& type);
  void put_type_prefix(QualType type);
  void put_template_name(TemplateArg name, bool is_prefix);
  void put_parameter(const ParameterType& parameter);
  void put_arguments(TemplateArgs args, u64 first_packed = ~u64{0});
  void put_argument(TemplateArg argument);
  void put_argument_expression(TemplateArg argument);
  void put_literal(QualType type, i128 value, std::string_view type_code = {});
  void put_entity(const Decl& decl);

  // mangle_constants.cpp

  // Without `is_type_implied`, the name must tell a pointer to a base from one to the whole.
  void put_address(QualType type, const Decl& target, i64 offset, bool is_type_implied = false);
  void put_parameter_object(const Variable& object);
  void put_constant(const ConstantPart& part);

  // mangle_expressions.cpp
  void put_expression(const Expr& expr);
  void put_floating(QualType type, u128 bits);
  void put_expressions(std::span<Expr* const> list);
  void put_dependent(const DependentExpr& expr);
  void put_operator(Operator op);
  void put_unresolved_name(const DependentExpr& expr);
  void put_function_parameter(const DependentExpr& expr);
  void put_new(const DependentExpr& expr);

  SmallVector<char, 512> out_;
  SmallVector<std::uintptr_t, 64> substitutions_;  // types, and other declarations
  const Template* template_ = nullptr;             // whose signature is being written
  u32 function_depth_ = 0;                         // of the function declarators around what is being written
  u32 parameter_depth_ = 0;                        // of their parameter lists
  FlatVector<std::optional<Tags>> type_tags_;
  Arena arena_;
};

}  // namespace quern::lower
