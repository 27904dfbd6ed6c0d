// The builder's translation between the C view of arguments and results and their flat view (see signature.h).
#include "ir/builder.h"

namespace quern::ir {
namespace {

// The bytes of the aggregate that a part covers, which may be fewer than its type holds.
u32 part_size(const AbiType& type, u32 part) {
  return std::min<u64>(size_of(type.parts[part]), type.size - type.part_offset(part));
}

Access part_access(const AbiType& type, u32 size) { return {.alignment = std::min(type.alignment, size)}; }

}  // namespace

// A part of an odd size is put together from pieces, so that nothing beyond the object is touched.
Value Builder::load_part(const AbiType& type, u32 part, Value address) {
  const Type wanted = type.parts[part];
  const u32 start = type.part_offset(part);
  const u32 size = part_size(type, part);
  if (size == size_of(wanted)) return load(wanted, address, start, part_access(type, size));
  const Type word = integer_type(size_of(wanted));
  Value bits;
  for (u32 done = 0; done < size;) {
    const u32 piece = std::bit_floor(size - done);
    Value loaded = resize(word, load(integer_type(piece), address, start + done, part_access(type, piece)), false);
    if (done != 0) loaded = binary(Op::Or, bits, binary(Op::Shl, loaded, integer(word, done * 8)));
    bits = loaded;
    done += piece;
  }
  return convert(Op::Bitcast, wanted, bits);
}

void Builder::store_parts(const AbiType& type, std::span<const Value> parts, Value address) {
  const Value* next = parts.data();
  for (u32 part = 0; part < AbiType::kMaxParts; ++part) {
    if (type.parts[part] == Type::Void) continue;
    const Value value = *next++;
    const u32 start = type.part_offset(part);
    const u32 size = part_size(type, part);
    if (size == size_of(type.parts[part])) {
      store(value, address, start, part_access(type, size));
      continue;
    }
    const Type word = integer_type(size_of(type.parts[part]));
    const Value bits = convert(Op::Bitcast, word, value);
    for (u32 done = 0; done < size;) {
      const u32 piece = std::bit_floor(size - done);
      const Value shifted = binary(Op::LShr, bits, integer(word, done * 8));
      store(resize(integer_type(piece), shifted, false), address, start + done, part_access(type, piece));
      done += piece;
    }
  }
}

void Builder::flatten(const AbiType& type, Value value, SmallVector<Value, 16>& flat) {
  if (type.kind == AbiType::Kind::Registers) {
    for (u32 part = 0; part < AbiType::kMaxParts; ++part) {
      if (type.parts[part] != Type::Void) flat.push_back(load_part(type, part, value));
    }
  } else if (type.parts[0] == Type::I128) {
    flat.append(split_halves(value));
  } else {
    flat.push_back(value);
  }
}

Value Builder::parameter(u32 index) {
  const AbiType& type = module_[function_->signature].params[index];
  const auto next = [this] { return Value(InstId(next_param_++)); };
  if (type.kind == AbiType::Kind::Registers) {
    SmallVector<Value, AbiType::kMaxParts> parts;
    for (const Type part : type.parts) {
      if (part != Type::Void) parts.push_back(next());
    }
    const SlotId copy = add_slot(type.size, type.alignment);
    store_parts(type, parts, copy);
    return copy;
  }
  const Value first = next();
  if (type.is_wide_vector) {
    // The area where it is staged is aligned only as the stack is.
    const SlotId copy = add_slot(type.size, type.alignment);
    copy_memory(copy, first, type.size, 16);
    return copy;
  }
  return type.parts[0] == Type::I128 ? join_halves(first, next()) : first;
}

Value Builder::call(SignatureId id, Value callee, std::span<const Value> arguments, Value result_address, u8 flags,
                    BlockId unwind) {
  const Signature& signature = module_[id];
  QUERN_ASSERT(arguments.size() == signature.params.size());
  QUERN_ASSERT(result_address || !signature.result.is_aggregate());
  SmallVector<Value, 16> flat;
  if (signature.has_result_pointer()) flat.push_back(result_address);
  SmallVector<SlotId, 4> copies;
  for (u32 index = 0; index < arguments.size(); ++index) {
    const AbiType& type = signature.params[index];
    if (type.kind != AbiType::Kind::Memory || !signature.operands[flat.size()].points_to_copy) {
      flatten(type, arguments[index], flat);
      continue;
    }
    const SlotId copy = copies.push_back(add_slot(type.size, type.alignment));
    emit(Op::SlotStart, Type::Void, copy);
    copy_memory(copy, arguments[index], type.size, type.alignment);
    flat.push_back(copy);
  }

  const std::span<const AbiValue> results = signature.results;
  const InstId call = emit_with_list(unwind ? Op::Invoke : Op::Call, results.empty() ? Type::Void : results[0].type,
                                     callee, flat, static_cast<i32>(id.index), flags);
  if (unwind) {
    const BlockId after = add_block();
    terminate(call, std::array{after, unwind});
    start_block(after);
  }
  std::array<Value, AbiType::kMaxParts> parts{call};
  for (u32 index = 1; index < results.size(); ++index) parts[index] = result(call, index, results[index].type);
  for (const SlotId copy : copies) emit(Op::SlotEnd, Type::Void, copy);
  switch (signature.result.kind) {
  case AbiType::Kind::Void: return {};
  case AbiType::Kind::Scalar: return parts[1] ? join_halves(call, parts[1]) : call;
  case AbiType::Kind::Registers: store_parts(signature.result, parts, result_address); break;
  case AbiType::Kind::Memory: break;
  }
  return result_address;
}

void Builder::return_value(Value value) {
  const AbiType& type = module_[function_->signature].result;
  SmallVector<Value, 16> flat;
  if (type.kind == AbiType::Kind::Memory) {
    if (value && value != result_address()) copy_memory(result_address(), value, type.size, type.alignment);
    if (!module_[function_->signature].results.empty()) flat.push_back(result_address());
  } else if (value && type.kind != AbiType::Kind::Void) {
    flatten(type, value, flat);
  }
  terminate(emit_with_list(Op::Return, Type::Void, {}, flat), {});
}

}  // namespace quern::ir
