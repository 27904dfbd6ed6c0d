// Final overriders ([class.virtual]): for vtables, abstract classes and virtual calls in constant expressions.
#pragma once

#include "ast/decl.h"
#include "base/small_vector.h"

namespace quern {

// A complete object or one of its base class subobjects. No two of one class share an offset.
struct Subobject {
  const Record* record = nullptr;
  u64 offset = 0;  // in the complete object
  bool operator==(const Subobject&) const = default;
};

struct Overrider {
  Function* function = nullptr;
  Subobject subobject;        // what it takes as `this`
  Function* rival = nullptr;  // another, when the class is ill-formed because neither overrides the other
};

// Whether `function` is `base`, or overrides it directly or indirectly.
bool overrides(const Function& function, const Function& base);

// The offset of a virtual base in a complete object.
u64 virtual_base_offset(const Record& complete, const Record& base);

// Answers questions about a complete object of a class that has been laid out.
class Overriders {
 public:
  explicit Overriders(const Record& complete);

  // The object and its dynamic bases, each once; a class comes before its non-virtual bases.
  std::span<const Subobject> subobjects() const { return subobjects_; }
  // What a virtual call of `function` on `subobject` runs. The function is a member of that class or of a primary base.
  Overrider find(Subobject subobject, const Function& function) const;
  // A final overrider that is pure, which makes the class abstract; or null.
  Function* first_pure() const;
  // One that has a rival; its `function` is null if there is none.
  Overrider first_ambiguous() const;

 private:
  void add(Subobject subobject);
  bool contains(Subobject outer, Subobject inner) const;

  const Record& complete_;
  SmallVector<Subobject> subobjects_;
};

}  // namespace quern
