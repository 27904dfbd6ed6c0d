// Takes a Constant apart by its type, for spelling the value of a template argument.
#pragma once

#include "ast/constant.h"
#include "ast/decl.h"
#include "base/small_vector.h"

namespace quern {

struct ConstantPart {
  const Constant* whole;
  QualType type;
  u64 offset = 0;
  const Field* field = nullptr;

  // Of a class or array: its bases, members or elements, without those at the end that are zero.
  SmallVector<ConstantPart, 8> parts() const;
  bool is_zero() const;
  // Of a scalar; an integer is extended from its width.
  i128 bits() const;
  // What a pointer or reference points into, or null.
  const Relocation* address() const;
};

// The way from an object to a part of it. A step is a member, a base or else an element.
struct SubobjectPath {
  struct Step {
    Field* field = nullptr;
    const Base* base = nullptr;
    u64 index = 0;
  };
  SmallVector<Step, 4> steps;

  // Adds the steps to the part with this offset and type, which may be just past an array. False if there is none.
  bool find(QualType whole, u64 offset, QualType wanted);
  // Whether a name has to spell the steps: the pointer or reference is neither to `target` nor what it decays to.
  bool find_inner(const Decl& target, u64 offset, QualType pointer);
};

// The field that a pointer to data member with this offset and type designates, or null.
Field* field_at(const Record& record, u64 offset, QualType type);

}  // namespace quern
