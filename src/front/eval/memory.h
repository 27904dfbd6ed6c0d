// The memory of one constant evaluation: separate objects, each an array of the target's bytes with a state for every
// byte. Objects are numbered and numbers are never reused, so a pointer to one that has ended is known to dangle.
#pragma once

#include "ast/constant.h"
#include "base/integer.h"
#include "base/limits.h"
#include "base/small_vector.h"

namespace quern::eval {

using ObjectId = u32;

// A scalar. With an object it is an address, even when its type is an integer, and `bits` is the offset.
struct Value {
  u128 bits = 0;  // an integer in normal form, the encoding of a floating number, or else 64 bits
  ObjectId object = 0;

  u64 offset() const { return static_cast<u64>(bits); }
  Value at(u64 delta) const { return {offset() + delta, object}; }
  bool operator==(const Value&) const = default;
};

// The bytes of an object that copying it may touch: something else can live in the tail padding of a class.
inline u64 data_size_of(QualType type) { return type->is_record() ? type.record()->data_size : size_of(type); }

enum class ByteState : u8 { Indeterminate, Plain, AddressStart, AddressRest };

struct Object {
  enum class Kind : u8 {
    Local,     // ends within the evaluation
    Heap,      // the same, from `new`
    Defined,   // the variable being initialized, or a temporary that it extends
    External,  // was there before, and can at most be read
  };
  static constexpr u64 kUnknownSize = ~u64{0};

  bool is_writable() const { return kind != Kind::External; }

  Kind kind = Kind::Local;
  bool is_array_allocation = false;
  QualType type;  // null for raw storage, and for what is not data
  u64 size = 0;
  Relocation symbol;  // what names a Defined or External one; the target of a String or Temporary may not be made yet

  // External: the contents, once known.
  std::optional<Constant> constant;

  // The others. Only a prefix is stored; the remaining bytes are zeros in the state `rest`.
  SmallVector<u8, 16> bytes;
  SmallVector<ByteState, 16> states;
  ByteState rest = ByteState::Indeterminate;
  FlatVector<ActiveMember> active_members;  // ascending; a union with no entry has its first member active
};

// A table from a pointer and a number to a 32-bit index, where 0 means absent. Clearing it takes constant time.
class IndexMap {
 public:
  // The reference lasts until the next call.
  u32& operator()(const void* pointer, u128 number = 0);
  u32 find(const void* pointer, u128 number) { return count_ ? slot_of(pointer, number).index : 0; }
  void clear() {
    slots_.clear();
    count_ = 0;
  }

 private:
  struct Slot {
    u128 number;
    const void* pointer;
    u32 index;
  };
  Slot& slot_of(const void* pointer, u128 number);

  FlatVector<Slot> slots_;
  u32 count_ = 0;
};

// Callers check that an access lies within a live object that allows it.
class Memory {
 public:
  // An address is stored as the object's number above a signed offset.
  static constexpr unsigned kOffsetBits = 38;
  static constexpr u32 kMaxObjects = u32{1} << (64 - kOffsetBits);

  Memory() { objects_.push_back(nullptr); }

  void reset();
  bool is_full() const { return objects_.size() + kSpareObjects >= kMaxObjects; }
  ObjectId create(Object::Kind kind, QualType type, u64 size);
  void end(ObjectId id);
  // Null for no object, or one that has ended.
  Object* find(ObjectId id) const { return objects_[id]; }

  // The object for a symbol, made on first use. The symbol's offset is ignored, and so is its addend.
  Value address_of(const Relocation& symbol);
  Value address_of_string(std::string_view bytes, QualType type);
  // Makes the variable's object one that is being initialized.
  Value define(Variable& variable);

  // Reads `size` bytes (16 at most), zero-extended. False if any is indeterminate, or is only part of an address.
  bool load(Value address, u64 size, Value& value);
  // The functions that write return false when a limit is exceeded.
  bool store(Value address, u64 size, Value value);
  bool store_bytes(Value address, std::string_view bytes);
  bool fill(Value address, u64 size, ByteState state);
  bool copy(Value to, Value from, u64 size);
  bool is_determinate(Value address, u64 size) const;

  const Field* active_member(Value address, const Record& record) const;
  void set_active_member(Value address, const Field& field);
  // These two act on every union within an object of the type.
  void forget_active_members(Value address, QualType type);
  void copy_active_members(Value to, Value from, QualType type);

  // Splits an object's contents into bytes and addresses; `on_address` is given each offset and address.
  template <class OnAddress>
  std::optional<std::string_view> take_bytes(Object& object, OnAddress on_address);

 private:
  static constexpr u32 kSpareObjects = 1024;

  static bool reserve(Object& object, u64 end);
  static Value decode_address(const u8* bytes);
  bool load_constant(const Constant& constant, u64 offset, u64 size, Value& value);
  bool copy_constant(Value to, const Constant& constant, u64 offset, u64 size);
  Value target_of(const Relocation& relocation);

  FlatVector<Object*> objects_;
  FlatVector<Object*> spare_;
  std::vector<std::unique_ptr<Object>> owned_;
  IndexMap symbols_;
};

template <class OnAddress>
std::optional<std::string_view> Memory::take_bytes(Object& object, OnAddress on_address) {
  const ByteState* const states = object.states.data();
  u8* const bytes = object.bytes.data();
  u64 size = object.bytes.size();
  for (u64 offset = 0; offset < size; offset += sizeof(u64)) {
    const void* next = std::memchr(states + offset, static_cast<int>(ByteState::AddressStart), size - offset);
    if (!next) break;
    offset = static_cast<const ByteState*>(next) - states;
    if (offset + sizeof(u64) > size || !on_address(offset, decode_address(bytes + offset))) return std::nullopt;
    std::memset(bytes + offset, 0, sizeof(u64));
  }
  while (size > 0 && bytes[size - 1] == 0) --size;
  return std::string_view(reinterpret_cast<const char*>(bytes), size);
}

}  // namespace quern::eval
