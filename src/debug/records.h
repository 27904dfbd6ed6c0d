// What a debugger is told about one translation unit: a tree of entries for scopes, types, functions and variables.
// Tags and attributes have DWARF's numbers, but nothing here is encoded. Symbols are the indices of the IR's globals.
// What depends on a function's code is in code_map.h.
#pragma once

#include "base/arena.h"
#include "base/id.h"
#include "base/small_vector.h"

namespace quern::debug {

using EntryId = Id<struct EntryTag>;

inline constexpr u32 kNoSymbol = ~u32{0};

enum class Tag : u8 {
  Array = 0x01,
  Class = 0x02,
  Enumeration = 0x04,
  Parameter = 0x05,
  Block = 0x0b,
  Member = 0x0d,
  Pointer = 0x0f,
  Reference = 0x10,
  CompileUnit = 0x11,
  Struct = 0x13,
  FunctionType = 0x15,
  Typedef = 0x16,
  Union = 0x17,
  MoreParameters = 0x18,
  Inheritance = 0x1c,
  InlinedCall = 0x1d,
  MemberPointer = 0x1f,
  Subrange = 0x21,
  BaseType = 0x24,
  Const = 0x26,
  Enumerator = 0x28,
  Function = 0x2e,
  TemplateType = 0x2f,
  TemplateValue = 0x30,
  Variable = 0x34,
  Volatile = 0x35,
  Namespace = 0x39,
  Unspecified = 0x3b,
  RValueReference = 0x42,
  Atomic = 0x47,
};

enum class Key : u16 {
  Location = 0x02,
  Name = 0x03,
  ByteSize = 0x0b,
  BitSize = 0x0d,
  Lines = 0x10,
  LowPc = 0x11,
  HighPc = 0x12,
  Language = 0x13,
  Directory = 0x1b,
  ConstValue = 0x1c,
  ContainingType = 0x1d,
  Inline = 0x20,
  Producer = 0x25,
  Prototyped = 0x27,
  AbstractOrigin = 0x31,
  Accessibility = 0x32,
  Artificial = 0x34,
  CallingConvention = 0x36,
  Count = 0x37,
  MemberLocation = 0x38,
  File = 0x3a,
  Line = 0x3b,
  Declaration = 0x3c,
  Encoding = 0x3e,
  External = 0x3f,
  Specification = 0x47,
  Type = 0x49,
  Virtuality = 0x4c,
  VtableSlot = 0x4d,
  Ranges = 0x55,
  CallFile = 0x58,
  CallLine = 0x59,
  BitOffset = 0x6b,
  EnumClass = 0x6d,
  LinkageName = 0x6e,
  AddressBase = 0x73,
  ExportSymbols = 0x89,
  Vector = 0x2107,
};

constexpr u8 code_of(Tag tag) { return static_cast<u8>(tag); }
constexpr u16 code_of(Key key) { return static_cast<u16>(key); }

struct Attribute {
  enum class Kind : u8 {
    Absent,
    Flag,
    Unsigned,
    Signed,
    Text,
    Entry,
    // Expressions.
    Constant,     // `number`
    Static,       // the object of the entry's symbol
    ThreadLocal,  // the same, for each thread
    VirtualBase,  // the distance to it is `number` bytes before the vtable's address point
  };

  Key key;
  Kind kind = Kind::Absent;
  u32 length = 0;  // of Text
  u64 number = 0;  // for Text, its address

  std::string_view text() const { return {std::bit_cast<const char*>(number), length}; }
};

inline Attribute flag(Key key, bool is_set = true) {
  return {key, is_set ? Attribute::Kind::Flag : Attribute::Kind::Absent};
}
inline Attribute number(Key key, u64 value) { return {key, Attribute::Kind::Unsigned, 0, value}; }
inline Attribute number_if(bool is_given, Key key, u64 value) { return is_given ? number(key, value) : Attribute{key}; }
// The text must outlive the unit. Empty text is no attribute, and neither is a reference to no entry.
inline Attribute text(Key key, std::string_view value) {
  return {key, value.empty() ? Attribute::Kind::Absent : Attribute::Kind::Text, static_cast<u32>(value.size()),
          std::bit_cast<u64>(value.data())};
}
inline Attribute reference(Key key, EntryId entry) {
  return {key, entry ? Attribute::Kind::Entry : Attribute::Kind::Absent, 0, entry.index};
}

struct Entry {
  Tag tag;
  bool is_automatic = false;  // a variable or parameter whose location comes with the code
  u8 attribute_count = 0;
  u32 symbol = kNoSymbol;  // if that is neither emitted nor inlined, the entry and its children are left out
  const Attribute* first_attribute = nullptr;
  EntryId parent = {};
  EntryId first_child = {};
  EntryId last_child = {};
  EntryId next = {};

  std::span<const Attribute> attributes() const { return {first_attribute, attribute_count}; }
};

struct DefinedFunction {
  EntryId entry = {};
  u32 start_symbol = kNoSymbol;  // a local name for its code, which no other definition can take over
  bool is_library = false;       // inlined into another such function, it shows no variables
};

class Unit {
 public:
  static constexpr EntryId kRoot{0};

  Arena arena;
  std::string_view directory;
  FlatVector<std::string_view> files;     // number 0 is the main file
  FlatVector<DefinedFunction> functions;  // by symbol
  // Symbols for the starts of the unit's tables.
  u32 abbreviations = kNoSymbol;
  u32 lines = kNoSymbol;
  u32 ranges = kNoSymbol;
  u32 locations = kNoSymbol;

  Unit() { entries_.push_back({Tag::CompileUnit}); }

  u32 start_symbol(u32 function) const {
    return function < functions.size() ? functions[function].start_symbol : kNoSymbol;
  }

  u32 size() const { return entries_.size(); }
  Entry& operator[](EntryId id) { return entries_[id.index]; }
  const Entry& operator[](EntryId id) const { return entries_[id.index]; }

  EntryId add(EntryId parent, Tag tag, std::initializer_list<Attribute> attributes = {}) {
    const EntryId id(entries_.size());
    entries_.push_back({.tag = tag, .parent = parent});
    const EntryId previous = std::exchange((*this)[parent].last_child, id);
    (previous ? (*this)[previous].next : (*this)[parent].first_child) = id;
    describe(id, attributes);
    return id;
  }

  void describe(EntryId id, std::initializer_list<Attribute> attributes) {
    const auto is_given = [](const Attribute& attribute) { return attribute.kind != Attribute::Kind::Absent; };
    const u8 count = std::count_if(attributes.begin(), attributes.end(), is_given);
    auto* const given = static_cast<Attribute*>(arena.allocate(count * sizeof(Attribute), alignof(Attribute)));
    std::copy_if(attributes.begin(), attributes.end(), given, is_given);
    (*this)[id].first_attribute = given;
    (*this)[id].attribute_count = count;
  }

 private:
  FlatVector<Entry> entries_;
};

}  // namespace quern::debug
