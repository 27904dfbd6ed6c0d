// Rules for calls of the C library, for block operations, and for __builtin_object_size.
#include "opt/fold/folder.h"

namespace quern::opt {
namespace {

bool is_word_size(std::optional<i64> size) {
  return size > 0 && size <= 8 && std::has_single_bit(static_cast<u64>(*size));
}

}  // namespace

void Folder::fold_block_operation() {
  const Inst inst = body_[current_];
  const auto [to, from, size_value] = inst.args;
  const std::optional<i64> size = constant(size_value);
  if (inst.has(kVolatile)) return;
  if (size == 0 || (inst.op != Op::MemSet && to == from)) return body_.function.unlink(current_);
  if (!is_word_size(size)) return;
  const Type type = integer_type(*size);
  const Value value = inst.op == Op::MemSet ? binary(Op::Mul, resize(type, from), 0x0101010101010101)
                                            : Value(emit(make_load(type, from, 0, inst.detail)));
  emit(make_store(value, to, 0, inst.detail));
  body_.function.unlink(current_);
}

void Folder::fold_call() {
  const Inst call = body_[current_];
  if (const Library library = body_.facts.library(call); library != Library::None) {
    if (const Value result = fold_library_call(library, SmallVector<Value>(body_.function.list(call)))) {
      return replace(result);
    }
  }
  const u32 unused = call.args[0].is_global() ? body_.facts[call.args[0].global()].unused_operands : 0;
  const std::span<const AbiValue> operands = body_.module[call.signature()].operands;
  for (u32 index = 0; index < std::min<u32>(operands.size(), 32) && !body_.module[call.signature()].is_variadic;
       ++index) {
    if (!(unused >> index & 1) || operands[index].place == AbiValue::Place::StackCopy) continue;
    body_.function.list(call)[index] = body_.undefined(operands[index].type);
  }
  const Effects effects = body_.facts.effects(call);
  // Even if it might not return, it does so again once it has.
  if (effects.reads == 0 && effects.writes == 0 && body_.module[call.signature()].results.size() == 1) number();
}

Value Folder::fold_library_call(Library library, std::span<const Value> arguments) {
  using enum Library;
  const Value first = arguments[0];
  const Type type = type_of(first);
  const auto block_operation = [&](Op op, Value source, Value size) {
    emit({.op = op, .args = {first, op == Op::MemSet ? resize(Type::I8, source) : source, size}});
    return first;
  };
  switch (library) {
  case CheckedMemcpy:
  case CheckedMemmove:
  case CheckedMemset: {
    const std::optional<i64> room = constant(arguments[3]);
    if (!room || conditions_.bounds(arguments[2]).unsigned_high > static_cast<u64>(*room)) return {};
    return fold_library_call(library == CheckedMemcpy    ? Memcpy
                             : library == CheckedMemmove ? Memmove
                                                         : Memset,
                             arguments);
  }
  case Memcpy: return block_operation(Op::MemCopy, arguments[1], arguments[2]);
  case Memmove: return block_operation(Op::MemMove, arguments[1], arguments[2]);
  case Memset: return block_operation(Op::MemSet, arguments[1], arguments[2]);
  case Strcpy: {
    const std::optional<std::string_view> text = read_string(body_, arguments[1]);
    return text ? block_operation(Op::MemCopy, arguments[1], integer(Type::I64, text->size() + 1)) : Value();
  }
  case Strlen: {
    const std::optional<std::string_view> text = read_string(body_, first);
    return text ? integer(Type::I64, text->size()) : Value();
  }
  case Strchr: {
    const std::optional<std::string_view> text = read_string(body_, first);
    if (!text || !constant(arguments[1])) return {};
    const char wanted = static_cast<char>(*constant(arguments[1]));
    const std::size_t at = wanted ? text->find(wanted) : text->size();
    return at == text->npos ? integer(kPointer, 0) : binary(Op::Add, first, at);
  }
  case Memcmp:
  case Strcmp:
  case Strncmp: return fold_string_comparison(library, arguments);
  case Abs:
  case Labs:
  case Llabs: {
    const Value negated = make(Op::Neg, type, first);
    return select(compare(Cond::SLt, first, integer(type, 0), Type::I32), negated, first);
  }
  case Fabs:
  case Fabsf: return make(Op::FAbs, type, first);
  case Floor:
  case Floorf:
  case Ceil:
  case Ceilf: {
    if (!first.is_constant()) return {};
    const Rounding rounding = library == Floor || library == Floorf ? Rounding::Down : Rounding::Up;
    return body_.function.constant(type, real_value(body_, first).round_to_integral(rounding).bits());
  }
  case Sqrt:
  case Sqrtf: return evaluate(body_, {.op = Op::FSqrt, .type = type, .args = {first}});
  case Pow: {
    const bool squares = arguments[1].is_constant() && real_value(body_, arguments[1]).to_double() == 2;
    return squares ? binary(Op::FMul, first, first) : Value();
  }
  default: return {};
  }
}

Value Folder::fold_string_comparison(Library library, std::span<const Value> arguments) {
  const std::optional<i64> limit = library == Library::Strcmp ? -1 : constant(arguments[2]);
  if (limit == 0 || arguments[0] == arguments[1]) return integer(Type::I32, 0);
  if (!limit) return {};
  const u64 count = *limit;
  const std::optional<std::string_view> left = read_string(body_, arguments[0]);
  const std::optional<std::string_view> right = read_string(body_, arguments[1]);
  if (left && right && (library != Library::Memcmp || count <= std::min(left->size(), right->size()) + 1)) {
    return integer(Type::I32, std::clamp(left->substr(0, count).compare(right->substr(0, count)), -1, 1));
  }
  if (count != 1 && (library == Library::Memcmp || (left != "" && right != ""))) return {};
  const auto first_byte = [&](Value pointer) { return resize(Type::I32, emit(make_load(Type::I8, pointer, 0, 0))); };
  const Value minuend = first_byte(arguments[0]);
  return binary(Op::Sub, minuend, first_byte(arguments[1]));
}

// A short memcmp whose sign does not matter is a comparison of one or two pairs of words.
Value Folder::fold_memcmp_equality(const Inst& inst) {
  const InstId call = inst.args[0].inst();
  if (body_.facts.library(body_[call]) != Library::Memcmp) return {};
  const SmallVector<Value> arguments(body_.function.list(body_[call]));
  const std::optional<i64> size = constant(arguments[2]);
  if (!size || *size < 1 || *size > 16) return {};
  const Type type = integer_type(std::bit_floor(static_cast<u32>(std::min<i64>(*size, 8))));
  const auto difference = [&](i32 offset) {
    const Value left = body_.insert(call, make_load(type, arguments[0], offset, 0));
    return binary(Op::Xor, left, body_.insert(call, make_load(type, arguments[1], offset, 0)));
  };
  Value differences = difference(0);
  if (*size > size_of(type)) differences = binary(Op::Or, differences, difference(*size - size_of(type)));
  return compare(inst.cond(), differences, integer(type, 0), inst.type);
}

namespace {

// The values whose product is the size of the object; none if that is not known.
SmallVector<Value, 2> size_factors(Body& body, Value object) {
  const auto bytes = [&](u64 size) { return body.function.integer(Type::I64, static_cast<i64>(size)); };
  if (object.is_slot()) return {bytes(body.function[object.slot()].size)};
  if (object.is_global() && body.module[object.global()].is_defined && body.module[object.global()].size) {
    return {bytes(body.module[object.global()].size)};
  }
  if (body.op_of(object) == Op::Alloca) return {body.resolve(body[object.inst()].args[0])};
  if (!is_call(body.op_of(object))) return {};
  const auto argument = [&](u32 index) { return body.resolve(body.function.list(body[object.inst()])[index]); };
  switch (body.facts.library(body[object.inst()])) {
  case Library::Malloc: return {argument(0)};
  case Library::Calloc: return {argument(0), argument(1)};
  case Library::Realloc:
  case Library::AlignedAlloc: return {argument(1)};
  default: return {};
  }
}

}  // namespace

Value Folder::fold_object_size(const Inst& inst) {
  const Place place = place_at(body_, inst.args[0], 0, 0);
  const bool wants_least = inst.imm >= 2;
  const bool is_dynamic = inst.has(kExact);
  const Value object = wants_least && !is_dynamic ? place.base : place.object;
  // Mode 3 asks for the least size of the innermost member, which the IR does not know.
  const SmallVector<Value, 2> factors = inst.imm == 3 ? SmallVector<Value, 2>() : size_factors(body_, object);
  std::optional<u64> size = factors.empty() ? std::nullopt : std::optional<u64>(1);
  for (const Value factor : factors) {
    const std::optional<i64> known = constant(factor);
    if (!size || !known || __builtin_mul_overflow(*size, static_cast<u64>(*known), &*size)) size.reset();
  }
  if (size && object == place.base)
    return integer(inst.type, static_cast<i64>(*size - std::min<u64>(place.offset, *size)));
  if (!body_.is_final) return {};
  if (factors.empty() || !is_dynamic) return integer(inst.type, size ? static_cast<i64>(*size) : wants_least ? 0 : -1);
  // If the product wraps, calloc has made no object.
  const Value whole = factors.size() == 1 ? factors[0] : binary(Op::Mul, factors[0], factors[1]);
  const Value offset = binary(Op::Sub, inst.args[0], object);
  const Value is_inside = compare(Cond::ULe, offset, whole, Type::I32);
  return select(is_inside, binary(Op::Sub, whole, offset), integer(inst.type, 0));
}

}  // namespace quern::opt
