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
  for (u32 part = 0; part < 2; ++part) {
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
    for (u32 part = 0; part < 2; ++part) {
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
    SmallVector<Value, 2> parts;
    for (const Type part : type.parts) {
      if (part != Type::Void) parts.push_back(next());
    }
    const SlotId copy = add_slot(type.size, type.alignment);
    store_parts(type, parts, copy);
    return copy;
  }
  const Value first = next();
  return type.parts[0] == Type::I128 ? join_halves(first, next()) : first;
}

Value Builder::call(SignatureId id, Value callee, std::span<const Value> arguments, Value result_address, u8 flags,
                    BlockId unwind) {
  const Signature& signature = module_[id];
  QUERN_ASSERT(arguments.size() == signature.params.size());
  QUERN_ASSERT(result_address || !signature.result.is_aggregate());
  SmallVector<Value, 16> flat;
  if (signature.has_result_pointer()) flat.push_back(result_address);
  for (u32 index = 0; index < arguments.size(); ++index) flatten(signature.params[index], arguments[index], flat);

  const std::span<const AbiValue> results = signature.results;
  const InstId call = emit_with_list(unwind ? Op::Invoke : Op::Call, results.empty() ? Type::Void : results[0].type,
                                     callee, flat, static_cast<i32>(id.index), flags);
  if (unwind) {
    const BlockId after = add_block();
    terminate(call, std::array{after, unwind});
    start_block(after);
  }
  const Value second = results.size() > 1 ? result(call, 1, results[1].type) : Value();
  switch (signature.result.kind) {
  case AbiType::Kind::Void: return {};
  case AbiType::Kind::Scalar: return second ? join_halves(call, second) : call;
  case AbiType::Kind::Registers: store_parts(signature.result, std::array{Value(call), second}, result_address); break;
  case AbiType::Kind::Memory: break;
  }
  return result_address;
}

void Builder::return_value(Value value) {
  const AbiType& type = module_[function_->signature].result;
  SmallVector<Value, 16> flat;
  if (type.kind == AbiType::Kind::Memory) {
    if (value && value != result_address()) copy_memory(result_address(), value, type.size, type.alignment);
    flat.push_back(result_address());
  } else if (value && type.kind != AbiType::Kind::Void) {
    flatten(type, value, flat);
  }
  terminate(emit_with_list(Op::Return, Type::Void, {}, flat), {});
}

Value Builder::take_stack_argument(Value list, const AbiType& type) {
  Value address = load(kPointer, list, VaList::kStackArea);
  if (type.alignment > 8) {
    const i64 alignment = type.alignment;
    address = binary(Op::And, offset(address, alignment - 1), integer(kPointer, -alignment));
  }
  store(offset(address, static_cast<i64>(align_up(type.size, 8))), list, VaList::kStackArea);
  return address;
}

Value Builder::take_register_argument(Value list, const AbiType& type) {
  const auto take_register = [&](Type part) {
    const i32 field = is_integer(part) ? VaList::kIntegerOffset : VaList::kVectorOffset;
    const Value position = load(Type::I32, list, field);
    store(binary(Op::Add, position, integer(Type::I32, is_integer(part) ? 8 : 16)), list, field);
    return offset(load(kPointer, list, VaList::kRegisterArea), resize(kPointer, position, false));
  };
  const std::array<Type, 2> parts = type.flat_parts();
  if (type.size <= size_of(parts[0])) return take_register(parts[0]);
  const SlotId copy = add_slot(16, std::max(type.alignment, 8u));
  for (u32 part = 0; part < 2; ++part) {
    if (parts[part] != Type::Void) store(load(parts[part], take_register(parts[part])), copy, type.part_offset(part));
  }
  return copy;
}

Value Builder::va_arg_address(Value list, const AbiType& type) {
  const auto [integers, vectors] = type.register_counts();
  if (integers + vectors == 0) {
    const bool is_passed = type.kind == AbiType::Kind::Memory || type.parts[0] != Type::Void;
    return is_passed ? take_stack_argument(list, type) : add_slot(type.size, type.alignment);
  }
  const BlockId on_stack = add_block();
  const BlockId done = add_block();
  const auto require_room = [&](i32 field, u32 last_position) {
    const BlockId fits = add_block();
    branch(compare(Cond::ULe, load(Type::I32, list, field), integer(Type::I32, last_position)), fits, on_stack);
    start_block(fits);
  };
  if (integers != 0) require_room(VaList::kIntegerOffset, VaList::kIntegerAreaSize - integers * 8);
  if (vectors != 0) require_room(VaList::kVectorOffset, VaList::kRegisterAreaSize - vectors * 16);
  const BlockId in_registers = block_;
  const Value saved = take_register_argument(list, type);
  jump(done);
  start_block(on_stack);
  const Value pushed = take_stack_argument(list, type);
  start_block(done);
  return phi(kPointer, std::array{in_registers, on_stack}, std::array{saved, pushed});
}

}  // namespace quern::ir
