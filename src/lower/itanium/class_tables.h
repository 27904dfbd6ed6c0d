// The layout of vtables and VTTs (Itanium C++ ABI, 2.5 and 2.6). Nothing here names a symbol or asks for a definition.
#pragma once

#include "ast/overriders.h"
#include "ast/type_table.h"
#include "lower/itanium/variant.h"

namespace quern::lower {

struct VtableEntry {
  enum class Kind : u8 { Number, TypeInfo, Function };

  Kind kind = Kind::Number;
  Variant variant = Variant::Complete;
  i64 number = 0;
  const Function* function = nullptr;  // the final overrider
  Thunk thunk;
};

// The primary and secondary vtables of a class: as a complete object, or while it is built as a base of another.
struct VtableGroup {
  struct AddressPoint {
    u64 subobject;  // the offset in the complete object
    i64 offset;     // in the group, in bytes
  };

  const Record* record;
  u64 offset;  // of `record` in the complete object
  std::span<const VtableEntry> entries;
  std::span<const AddressPoint> address_points;

  i64 address_point(u64 subobject) const;
};

struct Vtt {
  struct Entry {
    u32 group;
    i64 address_point;
  };
  // Where the part for a base class starts.
  struct Part {
    const Record* base;
    bool is_virtual;
    u32 index;
  };

  std::span<const VtableGroup> groups;  // the class's own, and then its construction vtables
  std::span<const Entry> entries;
  std::span<const Part> parts;
};

// A vtable pointer that a constructor or destructor sets.
struct VtablePointer {
  static constexpr u32 kNotInVtt = ~u32{0};

  u64 offset;                  // in a complete object
  const Record* virtual_base;  // the nearest one that holds it, if any
  u64 offset_in_base;          // within `virtual_base`, or else within the class
  u32 vtt_index;
};

class ClassTables {
 public:
  explicit ClassTables(TypeTable& types) : types_(types) {}

  // Offsets are in bytes from the address point of the vtable of the function's class, or of `record`.
  i64 slot_offset(const Function& function, Variant variant);
  i64 virtual_base_slot(const Record& record, const Record& base);

  const VtableGroup& vtable(const Record& record);
  i64 address_point(const Record& record, u64 subobject) { return vtable(record).address_point(subobject); }
  const Vtt& vtt(const Record& record);
  std::span<const VtablePointer> vtable_pointers(const Record& record);
  // All that the vtable of any class may want of this overrider.
  SmallVector<Thunk, 4> thunks(const Function& function);

 private:
  struct Key;
  struct Declared;
  struct Slot;
  struct Offset;
  struct Subobject;
  struct Info;
  class Hierarchy;
  class GroupBuilder;
  class VttBuilder;

  Info& info(const Record& record);
  void assign_slots(const Record& record, Info& info);
  Key key_of(const Function& function);
  const Declared* find_declared(const Record& record, Key key);
  std::span<const Offset> offsets(const Record& record);
  Adjustment result_adjustment(const Function& overrider, const Function& overridden);
  const Subobject& called_through(const Subobject& subobject, u32 index, const Function& overrider);
  Thunk thunk_for(const Subobject& from, const Slot& slot, const Subobject& to, const Function& overrider);

  TypeTable& types_;
  Arena arena_;
  FlatVector<Info*> infos_;
};

}  // namespace quern::lower
