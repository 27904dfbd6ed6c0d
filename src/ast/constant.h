// The value of an object, as the bytes of the target and the addresses among them. A Constant, and all that it points
// to apart from labels, lives as long as the translation unit.
#pragma once

#include "ast/decl.h"

namespace quern {

struct StaticObject;

// A place that holds an address. Its bytes in the Constant are zero, or lie among those left out.
struct Relocation {
  enum class Kind : u8 {
    Variable,         // `variable`, of static storage
    Function,         // `function`
    String,           // `object`
    Temporary,        // `object`
    Label,            // `label`
    LabelDifference,  // `label` minus `subtracted`
    TypeInfo,         // the std::type_info of `type`
    // The vtable pointer of the subobject that lies `addend` bytes into a complete object of class `record`.
    Vtable,
    // The first word of a pointer to the virtual member `function`: its offset in the vtable. Lowering marks it.
    VirtualMember,
  };

  u64 offset = 0;
  i64 addend = 0;
  Kind kind = Kind::Variable;
  u8 size = 8;  // less only for a LabelDifference
  union {
    Variable* variable = nullptr;
    Function* function;
    const StaticObject* object;
    const Label* label;
    const Type* type;
    Record* record;
  };
  const Label* subtracted = nullptr;
};

// The member in use of the union at `offset`. Only the evaluator needs these.
struct ActiveMember {
  u64 offset;
  const Field* field;
};

struct Constant {
  // Trailing zeros are left out.
  std::string_view bytes;
  // That of the type, or more when a flexible array member has elements.
  u64 size = 0;
  std::span<const Relocation> relocations;  // ascending
  std::span<const ActiveMember> active_members;

  bool is_zero() const { return bytes.empty() && relocations.empty(); }
};

// A string literal, or a temporary whose lifetime a static variable extends. Each is one object, to be defined once by
// whoever first emits a relocation to it.
struct StaticObject {
  QualType type;  // a temporary is writable unless this is const and has no mutable member
  Constant value;
  Variable* extended_by = nullptr;  // null for a string
  u32 index = 0;                    // among the temporaries of `extended_by`
  mutable u32 lowered = 0;          // as in Decl
};

}  // namespace quern
