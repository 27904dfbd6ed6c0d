// How the types of the source language are held in the IR, passed in calls and told apart by alias analysis.
#pragma once

#include "ast/decl.h"
#include "ir/module.h"
#include "target/target.h"

namespace quern::lower {

using ir::BlockId;
using ir::Cond;
using ir::GlobalId;
using ir::kPointer;
using ir::Op;
using ir::SignatureId;
using ir::Value;
using IrType = ir::Type;

inline constexpr i64 kPointerSize = 8;
inline constexpr u32 kVectorRegisterSize = 16;

enum class Shape : u8 {
  Void,
  Scalar,  // one IR value
  Pair,    // two: a complex number, or a pointer to a member function and its adjustment of `this`
  Memory,  // a class, an array, or a vector that is not an IR type
};

// The IR types of the kinds for which the kind alone decides.
inline constexpr auto kScalarTypes = [] {
  std::array<IrType, static_cast<u8>(TypeKind::RValueRef) + 1> table{};
  const auto set = [&](IrType type, std::initializer_list<TypeKind> kinds) {
    for (const TypeKind kind : kinds) table[static_cast<u8>(kind)] = type;
  };
  using enum TypeKind;
  set(IrType::I8, {Bool, Char, SChar, UChar, Char8});
  set(IrType::I16, {Char16, Short, UShort});
  set(IrType::I32, {Char32, Int, UInt});
  set(IrType::I64, {Long, ULong, LongLong, ULongLong, NullPtr, Pointer, LValueRef, RValueRef});
  set(IrType::I128, {Int128, UInt128});
  set(IrType::F16, {Float16});
  set(IrType::F32, {Float, Float32});
  set(IrType::F64, {Double, Float32x, Float64});
  set(IrType::F128, {Float128});
  return table;
}();

IrType derived_scalar_type(QualType type);

// Void unless the shape is Scalar. A reference is a pointer.
inline IrType scalar_type(QualType type) {
  const IrType known = kScalarTypes[static_cast<u8>(type->kind)];
  return known != IrType::Void ? known : derived_scalar_type(type);
}

inline Shape shape_of(QualType type) {
  if (scalar_type(type) != IrType::Void) return Shape::Scalar;
  if (type->is_void()) return Shape::Void;
  return type->is_complex() || type->is_member_pointer() ? Shape::Pair : Shape::Memory;
}

// A pointer to a member function says in its first word's lowest bit that the function is virtual. The ARM variant of
// the ABI says so in the second's, and keeps the adjustment above that bit.
inline bool has_arm_cxx_abi(const ir::Module& module) { return target_of(module.arch).has_arm_cxx_abi; }

// Of both halves of a Pair.
inline IrType part_type(QualType pair) { return pair->is_complex() ? scalar_type(pair.pointee()) : IrType::I64; }
inline u32 lane_count(QualType vector) { return vector->as<ArrayType>().count; }

// The class that a value of this type, or its elements, must be destroyed as; null if there is nothing to do.
inline const Record* destructible_class(QualType type) {
  const Record* record = type.base_element().record();
  return record && !record->has_trivial_destructor ? record : nullptr;
}

inline bool is_passed_by_address(QualType type) { return type->is_record() && !type.record()->is_trivial_for_calls; }

// Calls visit(type, offset, is_base) for the subobjects that zero-initializing an object of the class reaches.
template <class Visit>
void for_each_zeroed_part(const Record& record, bool is_complete, Visit visit) {
  for (const Base& base : record.bases) {
    if (!base.is_virtual) visit(base.type, base.offset, true);
  }
  for (const Base& base : record.virtual_bases.first(is_complete ? record.virtual_bases.size() : 0))
    visit(base.type, base.offset, true);
  for (const Field* field : record.fields) {
    visit(field->type, field->offset, false);
    if (record.is_union() && (field->name || field->is_anonymous())) return;
  }
}

// The bytes that an access to a bit-field touches.
struct BitFieldUnit {
  u64 offset;
  u8 size;
  u8 shift;  // of the field's lowest bit
  u8 width;
};
BitFieldUnit bit_field_unit(const Field& field);

// The pointers that a call passes in front of the declared parameters: `this`, and then a VTT.
enum class Hidden : u8 { None, This, ThisAndVtt };

class TypeLowering {
 public:
  static constexpr ir::AliasClass kVtablePointerClass = 1;

  explicit TypeLowering(ir::Module& module) : module_(module) {}

  ir::AbiType result_abi(QualType type);
  ir::AbiType parameter_abi(QualType type) {
    return is_passed_by_address(type) ? ir::AbiType::scalar(kPointer) : result_abi(type);
  }
  // Of a definition, or of a call that passes exactly the declared parameters.
  SignatureId signature(const FunctionType& type, Hidden hidden = Hidden::None);
  SignatureId signature(const FunctionType& type, Hidden hidden, std::span<const QualType> passed, bool is_variadic);
  // Those assume registers of any width. A definition or call must go on to say how wide they really are.
  bool depends_on_vector_registers(SignatureId id) const { return has_wide_vectors_ && module_[id].staging_offset; }
  SignatureId with_vector_registers(SignatureId id, u32 register_size);

  // For the function being lowered.
  void set_strict_aliasing(bool on) { strict_aliasing_ = on; }
  ir::AliasClass alias_class(const Type& scalar) const { return strict_aliasing_ ? classify_alias(scalar) : 0; }
  ir::AliasClass vtable_pointer_class() const { return strict_aliasing_ ? kVtablePointerClass : 0; }

 private:
  struct Facts {
    SignatureId signatures[2];  // by Hidden
    u32 abi = 0;                // an index into aggregates_, plus one
  };

  Facts& facts(const Type& type) {
    if (type.id >= facts_.size()) facts_.resize(type.id + 1);
    return facts_[type.id];
  }
  static ir::AliasClass classify_alias(const Type& scalar);

  ir::Module& module_;
  bool strict_aliasing_ = false;
  bool has_wide_vectors_ = false;
  FlatVector<Facts> facts_;
  FlatVector<ir::AbiType> aggregates_;
};

}  // namespace quern::lower
