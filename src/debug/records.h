// What a debugger is told about one translation unit: a tree of entries for scopes, types, functions and variables.
// Tags and attributes have DWARF's numbers, but nothing here is encoded. Symbols are the indices of the IR's globals.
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
  Producer = 0x25,
  Prototyped = 0x27,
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
  Type = 0x49,
  Virtuality = 0x4c,
  VtableSlot = 0x4d,
  Ranges = 0x55,
  BitOffset = 0x6b,
  EnumClass = 0x6d,
  LinkageName = 0x6e,
  ExportSymbols = 0x89,
  Vector = 0x2107,
};

struct Attribute {
  enum class Kind : u8 {
    Absent,
    Flag,
    Unsigned,
    Signed,
    Text,
    Entry,
    Address,        // of the symbol `number`
    Length,         // from the symbol in the high half of `number` to the one in the low half
    SectionOffset,  // of the symbol `number`
    // Expressions.
    Constant,     // `number`
    Static,       // the object of the entry's symbol
    ThreadLocal,  // the same, for each thread
    Slot,         // the stack slot that names this entry; with `number` 1, what that points to
    VirtualBase,  // the distance to it is `number` bytes before the vtable's address point
  };

  Key key;
  Kind kind = Kind::Absent;
  u64 number = 0;  // for Text, the length
  const char* text = nullptr;
};

inline Attribute flag(Key key, bool is_set = true) {
  return {key, is_set ? Attribute::Kind::Flag : Attribute::Kind::Absent};
}
inline Attribute number(Key key, u64 value) { return {key, Attribute::Kind::Unsigned, value}; }
inline Attribute number_if(bool is_given, Key key, u64 value) { return is_given ? number(key, value) : Attribute{key}; }
// The text must outlive the unit. Empty text is no attribute, and neither is a reference to no entry.
inline Attribute text(Key key, std::string_view value) {
  return {key, value.empty() ? Attribute::Kind::Absent : Attribute::Kind::Text, value.size(), value.data()};
}
inline Attribute reference(Key key, EntryId entry) {
  return {key, entry ? Attribute::Kind::Entry : Attribute::Kind::Absent, entry.index};
}

struct Entry {
  Tag tag;
  u32 symbol = kNoSymbol;  // if that is not emitted, the entry and its children are left out
  std::span<const Attribute> attributes;
  EntryId first_child;
  EntryId last_child;
  EntryId next;
};

// The symbols at the two ends of a function's code.
struct CodeRange {
  u32 begin = kNoSymbol;
  u32 end = kNoSymbol;
};

class Unit {
 public:
  static constexpr EntryId kRoot{0};

  Arena arena;
  std::string_view directory;
  FlatVector<std::string_view> files;  // number 0 is the main file
  FlatVector<CodeRange> code;          // by the function's symbol
  // Symbols for the starts of the unit's tables.
  u32 abbreviations = kNoSymbol;
  u32 lines = kNoSymbol;
  u32 ranges = kNoSymbol;

  Unit() { entries_.push_back({Tag::CompileUnit}); }

  u32 size() const { return entries_.size(); }
  Entry& operator[](EntryId id) { return entries_[id.index]; }
  const Entry& operator[](EntryId id) const { return entries_[id.index]; }

  EntryId add(EntryId parent, Tag tag, std::initializer_list<Attribute> attributes = {}) {
    const EntryId id(entries_.size());
    entries_.push_back({tag});
    const EntryId previous = std::exchange((*this)[parent].last_child, id);
    (previous ? (*this)[previous].next : (*this)[parent].first_child) = id;
    describe(id, attributes);
    return id;
  }

  void describe(EntryId id, std::initializer_list<Attribute> attributes) {
    SmallVector<Attribute, 12> given;
    for (const Attribute& attribute : attributes) {
      if (attribute.kind != Attribute::Kind::Absent) given.push_back(attribute);
    }
    (*this)[id].attributes = arena.copy(given);
  }

 private:
  FlatVector<Entry> entries_;
};

}  // namespace quern::debug
