// The processors that Quern knows.
#pragma once

#include "base/common.h"

namespace quern {

enum class Arch : u8 { X86_64, AArch64 };

#if defined(__aarch64__)
inline constexpr Arch kHostArch = Arch::AArch64;
#else
inline constexpr Arch kHostArch = Arch::X86_64;
#endif

}  // namespace quern
