// Typed 32-bit indices, so that an index into one table cannot be used with another.
#pragma once

#include "base/common.h"

namespace quern {

// Declare one as `using BlockId = Id<struct BlockTag>;`. A default-constructed id names nothing.
template <class Tag>
struct Id {
  static constexpr u32 kNone = ~u32{0};

  u32 index = kNone;

  constexpr Id() = default;
  constexpr explicit Id(u32 value) : index(value) {}

  constexpr explicit operator bool() const { return index != kNone; }
  constexpr auto operator<=>(const Id&) const = default;
};

}  // namespace quern
