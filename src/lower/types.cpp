#include "lower/types.h"

#include "base/pointer_set.h"

namespace quern::lower {
namespace {

// The members of nested unions can lead to one class at one offset in exponentially many ways.
struct Classification : AggregateClassifier {
  struct Visit {
    const Record* record;
    u64 offset;
    bool operator==(const Visit&) const = default;
  };

  using AggregateClassifier::AggregateClassifier;
  SmallVector<Visit> visits;
};

void classify_members(Classification& classifier, QualType type, u64 offset);

// On AArch64 a field that holds nothing can still keep an aggregate from being homogeneous, as an integer would. gcc
// takes an array of no elements so in C, and in C++ asks only that its elements be of the members' type.
void classify_hollow_field(Classification& classifier, const Record& record, QualType type) {
  const QualType element = type.base_element();
  const bool is_empty_array = type->is_array() && size_of(type) == 0;
  const bool is_cxx = record.info != nullptr;
  if (is_empty_array && is_cxx && type->as<ArrayType>().bound == ArrayBound::Fixed) {
    classify_members(classifier, element, 0);
  } else if (is_empty_array || (record.is_union() && element->is_record() && element.record()->is_empty)) {
    classifier.add_member(0, 1, MemberKind::Integer);
  }
}

void classify_record(Classification& classifier, const Record& record, u64 offset) {
  const Classification::Visit visit{&record, offset};
  if (contains(classifier.visits, visit)) return;
  classifier.visits.push_back(visit);
  for (const Base& base : record.bases) classify_record(classifier, base.record(), offset + base.offset);
  for (const Field* field : record.fields) {
    if (!field->is_bit_field) {
      if (classifier.arch() == Arch::AArch64) classify_hollow_field(classifier, record, field->type);
      classify_members(classifier, field->type, offset + field->offset);
    } else if (field->bit_width != 0) {
      classifier.add_bit_field((offset + field->offset) * 8 + field->bit_offset, field->bit_width);
    } else if (record.is_union() && (record.type->size != 0 || offset % 8 != 0)) {
      // gcc passes over a bit-field of no width in a struct, and in a union that touches no eightbyte.
      classifier.add_bit_field(offset * 8, 1);
    }
  }
}

void classify_members(Classification& classifier, QualType type, u64 offset) {
  const u64 size = size_of(type);
  if (classifier.in_memory()) return;
  if (const Record* record = type.record()) return classify_record(classifier, *record, offset);
  if (size == 0) return;
  if (type->is_array() || shape_of(type) == Shape::Pair) {
    if (type->is_member_pointer()) {
      classifier.add_member(offset, kPointerSize, MemberKind::Integer);
      return classifier.add_member(offset + kPointerSize, kPointerSize, MemberKind::Integer);
    }
    const QualType element = type.pointee();
    for (u64 done = 0; done < size; done += size_of(element)) classify_members(classifier, element, offset + done);
    return;
  }
  // gcc passes integer vectors of up to four bytes as integers.
  const bool is_vector = type->is_vector() && (size > 4 || type.element()->is_floating());
  const MemberKind kind = is_vector             ? MemberKind::Vector
                          : type->is_floating() ? MemberKind::Floating
                                                : MemberKind::Integer;
  classifier.add_member(offset, size, scalar_type(type) == IrType::F80 ? MemberKind::LongDouble : kind);
}

// The alignment that the type would have without an attribute of its own.
u32 member_alignment(QualType type) {
  const Record* record = type.record();
  if (!record) return std::min<u64>(size_of(type->is_complex() ? type.pointee() : type), align_of(type.unqualified()));
  u32 alignment = 1;
  for (const Base& base : record->bases) alignment = std::max(alignment, align_of(base.type));
  for (const Field* field : record->fields) alignment = std::max(alignment, align_of(*field, field->type));
  return alignment;
}

// Whether the psABI's classes for it would be one Sse and then only SseUp: nothing but a vector at its start reaches
// past the first eightbyte, and that holds no integer. `widest` becomes the size of the largest such vector.
bool is_vector_like(QualType type, u64 offset, u64& widest) {
  const u64 size = size_of(type);
  if (size == 0 || (type->is_record() && type.record()->is_empty)) return true;
  if (const Record* record = type.record()) {
    const auto base_fits = [&](const Base& base) { return is_vector_like(base.type, offset + base.offset, widest); };
    const auto field_fits = [&](const Field* field) {
      return is_vector_like(field->type, offset + field->offset, widest);
    };
    return std::ranges::all_of(record->bases, base_fits) && std::ranges::all_of(record->fields, field_fits);
  }
  if (type->is_array()) {
    const QualType element = type.element();
    return is_vector_like(element, offset, widest) && (size == size_of(element) || offset + size <= 8);
  }
  if (type->is_vector() && offset == 0 && size >= 8) return widest = std::max(widest, size), true;
  return type->is_floating() && offset + size <= 8;
}

bool is_wide_vector(QualType type) {
  const u64 size = size_of(type);
  u64 widest = 0;
  return (size == 32 || size == 64) && align_of(type.unqualified()) >= size && is_vector_like(type, 0, widest) &&
         widest == size;
}

// gcc passes and returns nothing on x86-64 for an aggregate of empty classes and padding, however large it is.
bool holds_nothing(QualType type, PointerSet& seen) {
  const Record* record = type.base_element().record();
  if (!record) return size_of(type) == 0;
  if (record->is_empty || !seen.add(record)) return true;
  const auto base_is_hollow = [&](const Base& base) { return holds_nothing(base.type, seen); };
  const auto field_is_hollow = [&](const Field* field) {
    return field->is_bit_field ? !field->name : holds_nothing(field->type, seen);
  };
  return std::ranges::all_of(record->fields, field_is_hollow) && std::ranges::all_of(record->bases, base_is_hollow);
}

// A small one gets there by its classes.
bool is_passed_as_nothing(QualType type) {
  PointerSet seen;
  return type->is_record() && (type.record()->is_empty || (size_of(type) > 16 && holds_nothing(type, seen)));
}

ir::AbiType classify_aggregate(Arch arch, QualType type) {
  const u64 size = size_of(type);
  const u32 alignment = align_of(type.unqualified());
  if (type->is_complex() && part_type(type) == IrType::F80) return ir::AbiType::complex_long_double();
  if (is_passed_by_address(type)) return ir::AbiType::memory(size, alignment);
  if (arch == Arch::X86_64 && is_passed_as_nothing(type))
    return {ir::AbiType::Kind::Registers, {}, {}, alignment, size};
  Classification classifier(arch, size);
  classify_members(classifier, type, 0);
  ir::AbiType result = ir::AbiType::aggregate(size, alignment, member_alignment(type), classifier);
  result.is_wide_vector = arch == Arch::X86_64 && is_wide_vector(type);
  return result;
}

// The bytes around a bit-field that belong to no other memory location (C11 3.14), as far as an access could reach.
std::pair<u64, u64> bit_field_bounds(const Field& field, u64 reach) {
  const Record& record = field.record();
  const u64 record_end = record.is_pod_for_layout ? record.type->size : record.data_size;
  if (record.is_union()) return {0, record_end};
  const auto shares_location = [](const Field* other) { return other->is_bit_field && other->bit_width != 0; };
  u64 low = field.offset;
  for (u32 i = field.index; i > 0 && shares_location(record.fields[i - 1]) && field.offset - low < reach; --i) {
    low = record.fields[i - 1]->offset;
  }
  u64 high = field.offset;
  for (const Field* next : record.fields.subspan(field.index + 1)) {
    high = std::max(high, next->offset);
    if (!shares_location(next) || high - field.offset > reach) return {low, high};
  }
  return {low, record.virtual_bases.empty() ? record_end : record.non_virtual_size};
}

}  // namespace

IrType derived_scalar_type(QualType type) {
  switch (type->kind) {
  case TypeKind::LongDouble:
  case TypeKind::Float64x: return type->is_binary128 ? IrType::F128 : IrType::F80;
  case TypeKind::WChar:
  case TypeKind::Enum: return ir::integer_type(type->size);
  case TypeKind::MemberPointer: return type.pointee()->is_function() ? IrType::Void : IrType::I64;
  case TypeKind::Vector: {
    const IrType lane = scalar_type(type.element());
    const bool is_lane = ir::is_word(lane) || lane == IrType::F32 || lane == IrType::F64;
    return is_lane && type->size == kVectorRegisterSize ? ir::vector_type(lane) : IrType::Void;
  }
  default: return IrType::Void;
  }
}

// The widest aligned word that is safe, so that neighbours are accessed alike; failing that, just the field's bytes.
BitFieldUnit bit_field_unit(const Field& field) {
  const u8 width = std::min<u64>(field.bit_width, field.type->size * 8);
  const u8 bytes = (field.bit_offset + width + 7) / 8;
  if (field.lowered == 0) {
    const u32 widest = std::min<u64>(field.type->size, kPointerSize);
    const auto [low, high] = bit_field_bounds(field, widest);
    field.lowered = 1;
    for (u32 size = widest; size >= bytes && field.lowered == 1; size /= 2) {
      const u64 start = field.offset & ~u64{size - 1};
      if (start >= low && start + size <= high && start + size >= field.offset + bytes) field.lowered = size + 1;
    }
  }
  const u8 size = field.lowered - 1;
  if (size == 0) return {field.offset, bytes, field.bit_offset, width};
  const u8 lead = field.offset & (size - 1);
  return {field.offset - lead, size, static_cast<u8>(lead * 8 + field.bit_offset), width};
}

ir::AbiType TypeLowering::result_abi(QualType type) {
  const IrType scalar = scalar_type(type);
  if (scalar == IrType::I8 || scalar == IrType::I16) {
    return ir::AbiType::scalar(scalar, type->is_signed ? ir::Extension::Sign : ir::Extension::Zero);
  }
  if (scalar != IrType::Void || type->is_void()) return ir::AbiType::scalar(scalar);
  u32& known = facts(*type.type()).abi;
  if (known == 0) {
    aggregates_.push_back(classify_aggregate(module_.arch, type));
    known = aggregates_.size();
    has_wide_vectors_ |= aggregates_.back().is_wide_vector;
  }
  return aggregates_[known - 1];
}

SignatureId TypeLowering::signature(const FunctionType& type, Hidden hidden) {
  const auto make = [&] { return signature(type, hidden, type.params, type.flags.is_variadic); };
  if (hidden == Hidden::ThisAndVtt) return make();
  const u8 column = static_cast<u8>(hidden);
  if (const SignatureId known = facts(type).signatures[column]) return known;
  const SignatureId made = make();
  return facts(type).signatures[column] = made;
}

SignatureId TypeLowering::signature(const FunctionType& type, Hidden hidden, std::span<const QualType> passed,
                                    bool is_variadic) {
  const u32 hidden_count = static_cast<u8>(hidden);
  SmallVector<ir::AbiType, 12> params;
  params.assign(hidden_count, ir::AbiType::scalar(kPointer));
  for (const QualType param : passed) params.push_back(parameter_abi(param));
  const u32 fixed_count = type.flags.is_variadic ? hidden_count + type.params.size() : params.size();
  return module_.intern_signature(result_abi(type.result), params, fixed_count, is_variadic);
}

SignatureId TypeLowering::with_vector_registers(SignatureId id, u32 register_size) {
  const ir::Signature& wide = module_[id];
  const auto limited = [](ir::AbiType type, u32 size) {
    type.is_wide_vector &= type.size <= size;
    return type;
  };
  SmallVector<ir::AbiType, 12> params;
  for (const ir::AbiType& param : wide.params)
    params.push_back(limited(param, params.size() < wide.fixed_count ? register_size : 0));
  return module_.intern_signature(limited(wide.result, register_size), params, wide.fixed_count, wide.is_variadic);
}

// Types that C lets alias, such as the signed and unsigned forms of one integer, share a class. So do all pointers.
ir::AliasClass TypeLowering::classify_alias(const Type& scalar) {
  constexpr ir::AliasClass kBoolClass = kVtablePointerClass + 1, kPointerClass = kBoolClass + 1;
  if (scalar.may_alias || scalar.is_vector()) return 0;
  if (scalar.is_bool()) return kBoolClass;
  if (scalar.is_pointer() || scalar.is_reference() || scalar.is_nullptr()) return kPointerClass;
  if (scalar.size == 1 || !scalar.is_real()) return 0;
  return kPointerClass + static_cast<u8>(scalar_type(&scalar));
}

}  // namespace quern::lower
