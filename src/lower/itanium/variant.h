// The several entry points that the Itanium C++ ABI gives one function.
#pragma once

#include "base/common.h"

namespace quern::lower {

// Of a constructor or destructor (5.1.4.3). Any other function is only Complete.
enum class Variant : u8 { Complete, Base, Deleting };

// Moves a pointer by `fixed` bytes, and by the number that lies `virtual_offset` bytes from its vtable's address point
// unless that is 0. `this` takes the fixed step first, and a result takes it last.
struct Adjustment {
  i64 fixed = 0;
  i64 virtual_offset = 0;

  bool is_needed() const { return fixed != 0 || virtual_offset != 0; }
  bool operator==(const Adjustment&) const = default;
};

// An entry that adjusts `this` before an overrider runs, and a covariant result after it.
struct Thunk {
  Adjustment self;
  Adjustment result;

  bool is_needed() const { return self.is_needed() || result.is_needed(); }
  bool operator==(const Thunk&) const = default;
};

}  // namespace quern::lower
