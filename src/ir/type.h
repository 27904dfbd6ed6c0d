// The types of IR values. Integers have no sign (operations do), and a pointer is an I64.
//
// Only 16-byte vectors exist. Lowering keeps a vector of any other size in memory, and works on it in 16-byte pieces
// or lane by lane. Complex numbers are pairs of scalars.
#pragma once

#include "base/common.h"

namespace quern::ir {

// F80 is the x87 format: ten bytes are loaded and stored, in an object of sixteen.
enum class Type : u8 {
  Void,
  I8,
  I16,
  I32,
  I64,
  I128,
  F16,
  F32,
  F64,
  F80,
  F128,
  I8x16,
  I16x8,
  I32x4,
  I64x2,
  F32x4,
  F64x2
};

inline constexpr Type kPointer = Type::I64;

struct TypeInfo {
  char name[6];
  u8 size;
  Type lane;
};

inline constexpr TypeInfo kTypeInfo[] = {
    {"void", 0, Type::Void},  {"i8", 1, Type::I8},      {"i16", 2, Type::I16},    {"i32", 4, Type::I32},
    {"i64", 8, Type::I64},    {"i128", 16, Type::I128}, {"f16", 2, Type::F16},    {"f32", 4, Type::F32},
    {"f64", 8, Type::F64},    {"f80", 16, Type::F80},   {"f128", 16, Type::F128}, {"i8x16", 16, Type::I8},
    {"i16x8", 16, Type::I16}, {"i32x4", 16, Type::I32}, {"i64x2", 16, Type::I64}, {"f32x4", 16, Type::F32},
    {"f64x2", 16, Type::F64},
};

constexpr std::string_view type_name(Type type) { return kTypeInfo[static_cast<u8>(type)].name; }
constexpr u32 size_of(Type type) { return kTypeInfo[static_cast<u8>(type)].size; }
constexpr u32 bits_of(Type type) { return size_of(type) * 8; }
constexpr bool is_integer(Type type) { return type >= Type::I8 && type <= Type::I128; }
// An integer that fits a general register.
constexpr bool is_word(Type type) { return type >= Type::I8 && type <= Type::I64; }
constexpr bool is_float(Type type) { return type >= Type::F16 && type <= Type::F128; }
constexpr bool is_vector(Type type) { return type >= Type::I8x16; }
// A scalar is its own only lane.
constexpr Type lane_type(Type type) { return kTypeInfo[static_cast<u8>(type)].lane; }
constexpr u32 lane_count(Type type) { return size_of(type) / size_of(lane_type(type)); }

// `size` is 1, 2, 4, 8 or 16.
constexpr Type integer_type(u32 size) { return static_cast<Type>(static_cast<u8>(Type::I8) + std::countr_zero(size)); }

// `lane` is I8 to I64, F32 or F64.
constexpr Type vector_type(Type lane) {
  if (is_float(lane)) return lane == Type::F32 ? Type::F32x4 : Type::F64x2;
  return static_cast<Type>(static_cast<u8>(Type::I8x16) + std::countr_zero(size_of(lane)));
}

// The low bits of `value` that a word type holds, extended to 64.
constexpr i64 sign_extend(Type type, i64 value) {
  const u32 unused = 64 - bits_of(type);
  return static_cast<i64>(static_cast<u64>(value) << unused) >> unused;
}
constexpr u64 zero_extend(Type type, i64 value) { return static_cast<u64>(value) & (~u64{0} >> (64 - bits_of(type))); }

}  // namespace quern::ir
