// Types. Every type is canonical and interned (see TypeTable), so two types are the same exactly when they compare
// equal; a typedef leaves no trace. Template arguments that are not types live in the same table, so that interning,
// substitution and deduction are each written once.
#pragma once

#include "base/common.h"

namespace quern {

struct Name;
struct Decl;
struct Enum;
struct Expr;
struct Record;
struct Template;
struct Variable;

// The order matters: the predicates below test ranges, and wider ranks come later.
enum class TypeKind : u8 {
  Error,  // stands in after a diagnostic, and silences further ones
  Void,
  NullPtr,
  Bool,
  Char,
  SChar,
  UChar,
  Char8,  // this and the next three are C++ only; in C they are typedefs
  Char16,
  Char32,
  WChar,
  Short,
  UShort,
  Int,
  UInt,
  Long,
  ULong,
  LongLong,
  ULongLong,
  Int128,
  UInt128,
  Enum,
  Float16,
  Float,
  Float32,
  Float32x,
  Double,
  Float64,
  Float64x,
  LongDouble,
  Float128,
  Complex,        // WrapperType
  Pointer,        // WrapperType
  MemberPointer,  // MemberPointerType
  Vector,         // ArrayType
  Array,          // ArrayType
  Record,
  Function,
  LValueRef,  // WrapperType
  RValueRef,  // WrapperType

  // Template arguments; see template_types.h for these and the rest.
  Value,
  TemplateName,
  Pack,

  // Types that are not known yet.
  Auto,
  Overloads,  // the type of an overload set or a braced list, which only a target type gives a meaning
  Unknown,    // the type of a dependent expression
  Parameter,
  BoundPack,
  Expansion,
  Specialization,
  DependentName,
  Decltype,
  Expression,
  UnderlyingType,  // WrapperType
};

using Qualifiers = u8;
inline constexpr Qualifiers kConst = 1, kVolatile = 2, kRestrict = 4, kAtomic = 8;

// Properties that a type or expression inherits from its parts.
using Traits = u8;
inline constexpr Traits kDependent = 1;         // mentions a template parameter or a BoundPack
inline constexpr Traits kUnexpandedPack = 2;    // mentions a pack outside any expansion
inline constexpr Traits kHasAuto = 4;           // mentions `auto`, or a class template that awaits deduction
inline constexpr Traits kVariablyModified = 8;  // mentions a variable-length array
inline constexpr Traits kHasSugar = 16;         // dependent, and may equal a type that is spelled differently
inline constexpr Traits kHasError = 32;

struct alignas(16) Type {
  TypeKind kind;
  Traits traits = 0;
  bool is_signed = false;              // integers and enumerations
  mutable bool may_alias : 1 = false;  // some typedef or tag gave it the attribute
  bool is_binary128 : 1 = false;       // long double and _Float64x, where they do not have the x87's format
  u32 alignment = 0;                   // 0 while incomplete; read through align_of()
  u64 size = 0;                        // read through size_of()
  u32 id = 0;                          // dense, for side tables
  u32 hash = 0;
  mutable const Type* pointer = nullptr;  // the pointer to this unqualified type, once made

  bool between(TypeKind first, TypeKind last) const { return kind >= first && kind <= last; }
  bool is_error() const { return kind == TypeKind::Error; }
  bool is_void() const { return kind == TypeKind::Void; }
  bool is_bool() const { return kind == TypeKind::Bool; }
  bool is_nullptr() const { return kind == TypeKind::NullPtr; }
  bool is_enum() const { return kind == TypeKind::Enum; }
  // Includes bool and every enumeration, scoped or not.
  bool is_integer() const { return between(TypeKind::Bool, TypeKind::Enum); }
  bool is_floating() const { return between(TypeKind::Float16, TypeKind::Float128); }
  bool is_real() const { return between(TypeKind::Bool, TypeKind::Float128); }
  bool is_complex() const { return kind == TypeKind::Complex; }
  bool is_arithmetic() const { return between(TypeKind::Bool, TypeKind::Complex); }
  bool is_pointer() const { return kind == TypeKind::Pointer; }
  bool is_member_pointer() const { return kind == TypeKind::MemberPointer; }
  bool is_scalar() const { return between(TypeKind::NullPtr, TypeKind::MemberPointer); }
  bool is_vector() const { return kind == TypeKind::Vector; }
  bool is_array() const { return kind == TypeKind::Array; }
  bool is_record() const { return kind == TypeKind::Record; }
  bool is_function() const { return kind == TypeKind::Function; }
  bool is_reference() const { return between(TypeKind::LValueRef, TypeKind::RValueRef); }
  bool is_dependent() const { return traits & kDependent; }

  template <class T>
  const T& as() const {
    QUERN_ASSERT(T::matches(kind));
    return static_cast<const T&>(*this);
  }
  template <class T>
  const T* try_as() const {
    return T::matches(kind) ? static_cast<const T*>(this) : nullptr;
  }
};
static_assert(sizeof(Type) == 32);

// A type and its qualifiers in one word. The qualifiers of an array's elements are kept here, on the array.
class QualType {
 public:
  constexpr QualType() = default;
  QualType(const Type* type, Qualifiers qualifiers = 0) : bits_(reinterpret_cast<std::uintptr_t>(type) | qualifiers) {}

  const Type* type() const { return reinterpret_cast<const Type*>(bits_ & ~kQualifierMask); }
  const Type* operator->() const { return type(); }
  explicit operator bool() const { return bits_ != 0; }
  bool operator==(const QualType&) const = default;

  Qualifiers qualifiers() const { return bits_ & kQualifierMask; }
  bool is_const() const { return bits_ & kConst; }
  bool is_volatile() const { return bits_ & kVolatile; }
  bool is_atomic() const { return bits_ & kAtomic; }
  QualType unqualified() const { return type(); }
  QualType with(Qualifiers added) const { return {type(), static_cast<Qualifiers>(qualifiers() | added)}; }
  QualType without(Qualifiers removed) const { return {type(), static_cast<Qualifiers>(qualifiers() & ~removed)}; }
  std::uintptr_t bits() const { return bits_; }

  // What a pointer, reference or member pointer refers to; the part type of a complex number.
  inline QualType pointee() const;
  // The element of an array or vector, with the qualifiers of the whole.
  inline QualType element() const;
  // Strips every array level.
  inline QualType base_element() const;
  QualType non_reference() const { return type()->is_reference() ? pointee() : *this; }
  // Null unless the type is one.
  inline Record* record() const;
  inline Enum* enumeration() const;

 private:
  static constexpr std::uintptr_t kQualifierMask = 15;
  std::uintptr_t bits_ = 0;
};

// A type made from one other type.
struct WrapperType : Type {
  QualType inner;
  static bool matches(TypeKind kind) {
    return (kind >= TypeKind::Complex && kind <= TypeKind::Array) || kind == TypeKind::LValueRef ||
           kind == TypeKind::RValueRef || kind == TypeKind::UnderlyingType || kind == TypeKind::Expansion;
  }
};

struct MemberPointerType : WrapperType {
  QualType owner;
  static bool matches(TypeKind kind) { return kind == TypeKind::MemberPointer; }
};

enum class ArrayBound : u8 { Fixed, Unknown, Variable, Dependent };

struct ArrayType : WrapperType {
  ArrayBound bound;
  // These four take in all the dimensions.
  bool has_unknown_bound;
  bool has_variable_bound;
  const Type* base_element;
  u64 base_count;
  u64 count;  // Fixed
  // Variable: a hidden size_t local, declared before the type is used. Null for `[*]`.
  Variable* count_variable;
  QualType count_argument;  // Dependent: a template argument. For a vector it gives the size in bytes.
  static bool matches(TypeKind kind) { return kind == TypeKind::Array || kind == TypeKind::Vector; }
};

enum class RefQualifier : u8 { None, LValue, RValue };

// Everything about a function type apart from its result and parameters.
struct FunctionFlags {
  bool is_variadic = false;
  bool has_prototype = true;  // false for C's `int f()`
  bool is_noexcept = false;   // in the type of a Function declaration this is always false: see Function::throws
  Qualifiers this_qualifiers = 0;
  RefQualifier ref_qualifier = RefQualifier::None;
  bool operator==(const FunctionFlags&) const = default;
};

struct FunctionType : Type {
  QualType result;
  std::span<const QualType> params;  // decayed and unqualified (apart from _Atomic); without `this`
  QualType noexcept_argument;        // a dependent condition, as a template argument
  FunctionFlags flags;
  static bool matches(TypeKind kind) { return kind == TypeKind::Function; }
};

struct RecordType : Type {
  Record* decl;
  static bool matches(TypeKind kind) { return kind == TypeKind::Record; }
};

struct EnumType : Type {
  Enum* decl;
  static bool matches(TypeKind kind) { return kind == TypeKind::Enum; }
};

inline QualType QualType::pointee() const { return type()->as<WrapperType>().inner; }
inline QualType QualType::element() const { return type()->as<ArrayType>().inner.with(qualifiers()); }
inline Record* QualType::record() const { return type()->is_record() ? type()->as<RecordType>().decl : nullptr; }
inline Enum* QualType::enumeration() const { return type()->is_enum() ? type()->as<EnumType>().decl : nullptr; }

inline QualType QualType::base_element() const {
  return type()->is_array() ? QualType(type()->as<ArrayType>().base_element, qualifiers()) : *this;
}

// The storage of a complete type that is not a variable-length array. A reference takes that of a pointer; void and
// functions have size 1, as in GNU C; an array of unknown bound has size 0.
inline u64 size_of(QualType type) {
  if (!type->is_array()) return type->size;
  return type->as<ArrayType>().base_count * type->as<ArrayType>().base_element->size;
}

inline u32 align_of(QualType type) {
  constexpr u64 kWidestAtomic = 16;
  if (type->is_array()) return type.base_element()->alignment;
  const bool widened = type.is_atomic() && type->size <= kWidestAtomic && std::has_single_bit(type->size);
  return widened ? std::max<u32>(type->alignment, type->size) : type->alignment;
}

inline bool is_array_with(QualType type, ArrayBound bound) {
  return type->is_array() && type->as<ArrayType>().bound == bound;
}
inline bool has_unknown_bound(QualType type) { return is_array_with(type, ArrayBound::Unknown); }

inline bool is_function_pointer(QualType type) { return type->is_pointer() && type.pointee()->is_function(); }
// `void*` is not one.
inline bool is_object_pointer(QualType type) {
  return type->is_pointer() && !type.pointee()->is_function() && !type.pointee()->is_void();
}

inline bool have_equal_parameters(const FunctionType& a, const FunctionType& b) {
  return std::equal(a.params.begin(), a.params.end(), b.params.begin(), b.params.end());
}

// Whether the size is known only at run time.
inline bool is_variable_length(QualType type) { return type->is_array() && type->as<ArrayType>().has_variable_bound; }

}  // namespace quern
