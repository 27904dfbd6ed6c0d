// Makes and interns the types of one translation unit. It checks nothing: callers form only valid types.
#pragma once

#include "ast/template_types.h"
#include "base/arena.h"
#include "base/real.h"
#include "base/small_vector.h"

namespace quern {

struct Tag;

// What differs between targets and languages in the fundamental types.
struct TypeModel {
  bool is_cxx = false;
  bool char_is_signed = true;
  bool wchar_is_signed = true;
  u8 wchar_size = 4;
  FloatFormat long_double_format = FloatFormat::X87;
  // In the second word of a pointer to a member function, the adjustment of `this` is shifted left by this much.
  u8 adjustment_shift = 0;
  u32 largest_vector_alignment = ~0u;
};

class TypeTable {
 public:
  TypeTable(Arena& arena, const TypeModel& model);

  // Any kind from Error to Float128 but Enum; also Overloads and Unknown.
  QualType basic(TypeKind kind) const { return &basic_[static_cast<u8>(kind)]; }
  QualType error() const { return basic(TypeKind::Error); }
  QualType void_type() const { return basic(TypeKind::Void); }
  QualType bool_type() const { return basic(TypeKind::Bool); }
  QualType char_type() const { return basic(TypeKind::Char); }
  QualType int_type() const { return basic(TypeKind::Int); }
  QualType size_type() const { return basic(TypeKind::ULong); }
  QualType ptrdiff_type() const { return basic(TypeKind::Long); }
  // The type of a character of this kind: Char8 to WChar are types of their own only in C++.
  QualType character(TypeKind kind) const;
  // The first standard integer type with this many bytes, or null.
  QualType integer_of_size(u64 size, bool is_signed) const;
  FloatFormat float_format(QualType floating) const;
  u32 adjustment_shift() const { return model_.adjustment_shift; }

  QualType pointer_to(QualType pointee) {
    return pointee.qualifiers() == 0 && pointee->pointer ? pointee->pointer : make_pointer(pointee);
  }
  QualType void_pointer() { return pointer_to(void_type()); }
  // These two collapse references.
  QualType lvalue_reference_to(QualType type);
  QualType rvalue_reference_to(QualType type);
  QualType complex_of(QualType part) { return wrap(TypeKind::Complex, part); }
  QualType member_pointer(QualType pointee, QualType owner);
  QualType array_of(QualType element, u64 count);
  QualType unbounded_array_of(QualType element);
  QualType variable_array_of(QualType element, Variable* count);
  QualType vector_of(QualType element, u64 count);
  // `kind` is Array or Vector.
  QualType dependent_array_of(TypeKind kind, QualType element, TemplateArg count);
  // An array with the bound of `array` and other elements.
  QualType rebuild_array(const ArrayType& array, QualType element);
  QualType function(QualType result, std::span<const QualType> params, FunctionFlags flags = {},
                    TemplateArg noexcept_argument = {});
  // Arrays and functions become pointers; other types stay as they are.
  QualType decay(QualType type);

  // Gives a new class or enumeration its type, incomplete until complete() is called.
  void make_type_of(Tag& tag);
  static void complete(Tag& tag, u64 size, u32 alignment, bool is_signed = false);

  TemplateArg value(QualType type, i128 value, Decl* decl = nullptr);
  TemplateArg template_name(Template* decl);
  TemplateArgs pack(std::span<const TemplateArg> elements);
  QualType auto_type(bool is_decltype = false, TemplateArg deduced_template = {}, QualType constraint = {});
  TemplateArg parameter(ParameterKind kind, u32 depth, u32 index, bool is_pack);
  TemplateArg bound_pack(TemplateArgs pack);
  TemplateArg expansion(TemplateArg pattern) { return wrap(TypeKind::Expansion, pattern); }
  QualType specialization(TemplateArg name, TemplateArgs args, bool is_converted);
  QualType dependent_name(QualType qualifier, Name* name, bool is_template = false);
  QualType underlying_type_of(QualType dependent) { return wrap(TypeKind::UnderlyingType, dependent); }
  // `kind` is Decltype or Expression. Expressions that are written alike give the same type.
  QualType of_expression(TypeKind kind, Expr* dependent);

  // One more than the highest Type::id.
  u32 count() const { return next_id_; }

 private:
  static constexpr u32 kBasicCount = static_cast<u8>(TypeKind::Unknown) + 1;

  QualType make_pointer(QualType pointee);
  QualType wrap(TypeKind kind, QualType inner);
  QualType make_array(TypeKind kind, QualType element, ArrayBound bound, u64 count, Variable* variable,
                      TemplateArg argument);
  template <class T, class Matches, class Fill>
  const T* intern(TypeKind kind, u64 hash, Matches matches, Fill fill);
  void grow();

  Arena& arena_;
  TypeModel model_;
  Type basic_[kBasicCount];
  FlatVector<const Type*> slots_;
  u32 interned_ = 0;
  u32 next_id_ = kBasicCount;
};

}  // namespace quern
