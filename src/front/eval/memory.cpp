// Reading and writing the evaluator's objects. Host and target are both little-endian.
#include "front/eval/memory.h"

namespace quern::eval {
namespace {

static_assert(std::endian::native == std::endian::little);
constexpr u64 kAddressSize = 8;

template <class Entries>
auto first_at(Entries& entries, u64 offset) {
  return std::partition_point(entries.begin(), entries.end(), [&](const auto& entry) { return entry.offset < offset; });
}

std::span<const ActiveMember> active_members_of(const Object& object) {
  return object.constant ? object.constant->active_members : std::span<const ActiveMember>(object.active_members);
}

// Whether an object of this type may begin with that union, as opposed to lying at the start of it.
bool starts_with(QualType type, const Record& target) {
  const Record* record = type.base_element().record();
  if (!record || record == &target) return record != nullptr;
  return std::any_of(record->bases.begin(), record->bases.end(),
                     [&](const Base& base) { return base.offset == 0 && starts_with(base.type, target); }) ||
         std::any_of(record->fields.begin(), record->fields.end(),
                     [&](const Field* field) { return field->offset == 0 && starts_with(field->type, target); });
}

bool belongs_to(const ActiveMember& member, u64 offset, QualType type) {
  return member.offset > offset || starts_with(type, member.field->record());
}

}  // namespace

IndexMap::Slot& IndexMap::slot_of(const void* pointer, u128 number) {
  constexpr u64 kSpread = 0x9e3779b97f4a7c15;
  u64 hash = (reinterpret_cast<std::uintptr_t>(pointer) ^ high_half(number)) * kSpread + static_cast<u64>(number);
  hash = (hash ^ hash >> 32) * kSpread;
  for (u32 index = hash >> 32;; ++index) {
    Slot& slot = slots_[index & (slots_.size() - 1)];
    if (!slot.pointer || (slot.pointer == pointer && slot.number == number)) return slot;
  }
}

u32& IndexMap::operator()(const void* pointer, u128 number) {
  if (count_ * 2 >= slots_.size()) {
    const FlatVector<Slot> old = slots_;
    slots_.assign(std::max<u32>(8, old.size() * 2), {});
    for (const Slot& slot : old) {
      if (slot.pointer) slot_of(slot.pointer, slot.number) = slot;
    }
  }
  Slot& slot = slot_of(pointer, number);
  if (!slot.pointer) {
    slot = {number, pointer, 0};
    ++count_;
  }
  return slot.index;
}

void Memory::reset() {
  for (ObjectId id = 1; id < objects_.size(); ++id) end(id);
  objects_.truncate(1);
  symbols_.clear();
}

ObjectId Memory::create(Object::Kind kind, QualType type, u64 size) {
  Object* object = spare_.empty() ? owned_.emplace_back(std::make_unique<Object>()).get() : spare_.pop_back();
  object->kind = kind;
  object->type = type;
  object->size = size;
  objects_.push_back(object);
  return objects_.size() - 1;
}

void Memory::end(ObjectId id) {
  constexpr u32 kLargestKept = 1 << 16;
  Object* object = std::exchange(objects_[id], nullptr);
  if (!object) return;
  if (object->bytes.size() > kLargestKept) {
    const auto bytes = std::move(object->bytes);
    const auto states = std::move(object->states);
  }
  object->bytes.clear();
  object->states.clear();
  object->active_members.clear();
  object->constant.reset();
  object->rest = ByteState::Indeterminate;
  spare_.push_back(object);
}

Value Memory::address_of(const Relocation& symbol) {
  using Kind = Relocation::Kind;
  const bool is_static_object = symbol.kind == Kind::String || symbol.kind == Kind::Temporary;
  const void* key = symbol.variable;
  ObjectId& id = symbols_(key, join_halves(reinterpret_cast<std::uintptr_t>(symbol.subtracted), u8(symbol.kind)));
  if (id) return {0, id};

  const QualType type = symbol.kind == Kind::Variable ? symbol.variable->type
                        : is_static_object            ? symbol.object->type
                                                      : QualType();
  const u64 size = type ? size_of(type) : 0;
  id = create(Object::Kind::External, type, size ? size : Object::kUnknownSize);
  Object& object = *objects_[id];
  object.symbol = symbol;
  if (is_static_object &&
      (symbol.kind == Kind::String || type.is_const() || symbol.object->extended_by->is_constexpr)) {
    object.constant = symbol.object->value;
  }
  return {0, id};
}

Value Memory::address_of_string(std::string_view bytes, QualType type) {
  ObjectId& id = symbols_(bytes.data(), join_halves(bytes.size(), static_cast<u8>(Relocation::Kind::String)));
  if (!id) {
    id = create(Object::Kind::External, type, bytes.size());
    objects_[id]->symbol = {.kind = Relocation::Kind::String};
    objects_[id]->constant = Constant{bytes, bytes.size()};
  }
  return {0, id};
}

Value Memory::define(Variable& variable) {
  const Value address = address_of({.kind = Relocation::Kind::Variable, .variable = &variable});
  objects_[address.object]->kind = Object::Kind::Defined;
  objects_[address.object]->size = size_of(variable.type);
  return address;
}

Value Memory::target_of(const Relocation& relocation) { return address_of(relocation).at(relocation.addend); }

Value Memory::decode_address(const u8* bytes) {
  u64 word;
  std::memcpy(&word, bytes, sizeof word);
  return {static_cast<u64>(sign_extend64(word, kOffsetBits)), static_cast<ObjectId>(word >> kOffsetBits)};
}

bool Memory::load(Value address, u64 size, Value& value) {
  Object& object = *objects_[address.object];
  const u64 offset = address.offset();
  if (object.constant) return load_constant(*object.constant, offset, size, value);

  const u64 stored = std::min(size, object.bytes.size() - std::min<u64>(offset, object.bytes.size()));
  if (stored < size && object.rest != ByteState::Plain) return false;
  value = {};
  if (stored == 0) return true;
  const ByteState* states = &object.states[offset];
  if (states[0] == ByteState::AddressStart && stored == kAddressSize && states[stored - 1] == ByteState::AddressRest) {
    value = decode_address(&object.bytes[offset]);
    return true;
  }
  std::memcpy(&value.bits, &object.bytes[offset], stored);
  return std::all_of(states, states + stored, [](ByteState state) { return state == ByteState::Plain; });
}

bool Memory::load_constant(const Constant& constant, u64 offset, u64 size, Value& value) {
  const auto next = first_at(constant.relocations, offset);
  if (next != constant.relocations.begin() && next[-1].offset + next[-1].size > offset) return false;
  if (next != constant.relocations.end() && next->offset < offset + size) {
    if (next->offset != offset || next->size != size) return false;
    value = target_of(*next);
    return true;
  }
  value = {};
  if (offset < constant.bytes.size()) constant.bytes.copy(reinterpret_cast<char*>(&value.bits), size, offset);
  return true;
}

bool Memory::reserve(Object& object, u64 end) {
  if (end <= object.bytes.size()) return true;
  if (end > limits::kConstantBytes) return false;
  object.bytes.resize(end, 0);
  object.states.resize(end, object.rest);
  return true;
}

bool Memory::store(Value address, u64 size, Value value) {
  Object& object = *objects_[address.object];
  const u64 offset = address.offset();
  if (!value.object) return store_bytes(address, {reinterpret_cast<const char*>(&value.bits), size});

  QUERN_ASSERT(size == kAddressSize);
  const u64 word = u64{value.object} << kOffsetBits | zero_extend64(value.offset(), kOffsetBits);
  if (static_cast<u64>(sign_extend64(word, kOffsetBits)) != value.offset() || !reserve(object, offset + size)) {
    return false;
  }
  std::memcpy(&object.bytes[offset], &word, sizeof word);
  std::fill_n(&object.states[offset], kAddressSize, ByteState::AddressRest);
  object.states[offset] = ByteState::AddressStart;
  return true;
}

bool Memory::store_bytes(Value address, std::string_view bytes) {
  Object& object = *objects_[address.object];
  const u64 offset = address.offset();
  if (bytes.empty()) return true;
  if (offset >= object.bytes.size() && object.rest == ByteState::Plain &&
      bytes.find_first_not_of('\0') == std::string_view::npos) {
    return true;
  }
  if (!reserve(object, offset + bytes.size())) return false;
  std::memcpy(&object.bytes[offset], bytes.data(), bytes.size());
  std::fill_n(&object.states[offset], bytes.size(), ByteState::Plain);
  return true;
}

bool Memory::fill(Value address, u64 size, ByteState state) {
  Object& object = *objects_[address.object];
  const u64 offset = address.offset();
  if (size == 0) return true;
  if (state != object.rest && offset + size >= object.size) {
    if (!reserve(object, offset)) return false;
    object.bytes.truncate(offset);
    object.states.truncate(offset);
    object.rest = state;
    return true;
  }
  if (state != object.rest && !reserve(object, offset + size)) return false;
  if (offset >= object.bytes.size()) return true;
  const u64 stored = std::min(size, object.bytes.size() - offset);
  std::fill_n(&object.bytes[offset], stored, 0);
  std::fill_n(&object.states[offset], stored, state);
  return true;
}

bool Memory::copy(Value to, Value from, u64 size) {
  Object& target = *objects_[to.object];
  const Object& source = *objects_[from.object];
  if (source.constant) return copy_constant(to, *source.constant, from.offset(), size);

  const u64 stored = std::min(size, source.bytes.size() - std::min<u64>(from.offset(), source.bytes.size()));
  if (stored > 0) {
    if (!reserve(target, to.offset() + stored)) return false;
    std::memmove(&target.bytes[to.offset()], &source.bytes[from.offset()], stored);
    std::memmove(&target.states[to.offset()], &source.states[from.offset()], stored);
  }
  return fill(to.at(stored), size - stored, source.rest);
}

bool Memory::copy_constant(Value to, const Constant& constant, u64 offset, u64 size) {
  const std::string_view bytes = constant.bytes.substr(std::min(offset, constant.bytes.size()), size);
  if (!fill(to, size, ByteState::Plain) || !store_bytes(to, bytes)) return false;
  for (auto next = first_at(constant.relocations, offset); next != constant.relocations.end(); ++next) {
    if (next->offset >= offset + size) break;
    if (next->size != kAddressSize || next->offset + kAddressSize > offset + size) return false;
    if (!store(to.at(next->offset - offset), kAddressSize, target_of(*next))) return false;
  }
  return true;
}

bool Memory::is_determinate(Value address, u64 size) const {
  const Object& object = *objects_[address.object];
  const u64 end = address.offset() + size;
  if (size == 0 || object.constant) return true;
  if (end > object.states.size() && object.rest == ByteState::Indeterminate) return false;
  const ByteState* last = object.states.begin() + std::min<u64>(end, object.states.size());
  const ByteState* first = object.states.begin() + std::min<u64>(address.offset(), object.states.size());
  return std::find(first, last, ByteState::Indeterminate) == last;
}

const Field* Memory::active_member(Value address, const Record& record) const {
  const std::span<const ActiveMember> members = active_members_of(*objects_[address.object]);
  for (auto next = first_at(members, address.offset()); next != members.end(); ++next) {
    if (next->offset != address.offset()) break;
    if (&next->field->record() == &record) return next->field;
  }
  for (const Field* field : record.fields) {
    if (field->name || !field->is_bit_field) return field;
  }
  return nullptr;
}

void Memory::set_active_member(Value address, const Field& field) {
  FlatVector<ActiveMember>& members = objects_[address.object]->active_members;
  ActiveMember* next = first_at(members, address.offset());
  for (; next != members.end() && next->offset == address.offset(); ++next) {
    if (next->field->parent != field.parent) continue;
    next->field = &field;
    return;
  }
  members.insert(next - members.begin(), {address.offset(), &field});
}

void Memory::forget_active_members(Value address, QualType type) {
  FlatVector<ActiveMember>& members = objects_[address.object]->active_members;
  if (members.empty()) return;
  ActiveMember* const last = first_at(members, address.offset() + data_size_of(type));
  ActiveMember* const kept = std::remove_if(first_at(members, address.offset()), last, [&](const ActiveMember& member) {
    return belongs_to(member, address.offset(), type);
  });
  if (kept != last) members.truncate(std::copy(last, members.end(), kept) - members.begin());
}

void Memory::copy_active_members(Value to, Value from, QualType type) {
  const std::span<const ActiveMember> members = active_members_of(*objects_[from.object]);
  const SmallVector<ActiveMember> copied(std::span<const ActiveMember>(
      first_at(members, from.offset()), first_at(members, from.offset() + data_size_of(type))));
  forget_active_members(to, type);
  for (const ActiveMember& member : copied) {
    if (belongs_to(member, from.offset(), type)) set_active_member(to.at(member.offset - from.offset()), *member.field);
  }
}

}  // namespace quern::eval
