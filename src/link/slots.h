// The words of the GOT.
#pragma once

#include "link/linker.h"

namespace quern::link {

// How a word gets its value: the linker writes `value`, and if `type` is not zero the loader then relocates it.
struct GotValue {
  u64 value = 0;
  u32 type = 0;
  const Symbol* symbol = nullptr;
};

// The type and symbol are right from the time that slots are allocated; the value only once symbols are final.
GotValue got_value(const Linker& linker, const GotWord& word);

}  // namespace quern::link
