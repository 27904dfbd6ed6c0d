// The names of registers and operand sizes.
#pragma once

#include "mc/x86_64/operand.h"

namespace quern::mc::x86_64 {

struct SizedReg {
  Reg reg = Reg::None;
  Size size = Size::None;  // for general and vector registers

  explicit operator bool() const { return reg != Reg::None; }
};

// Without the % of AT&T syntax. Size::None means the widest general register, or xmm.
void append_register(std::string& out, Reg reg, Size size);
// In either case. "st" is st(0).
SizedReg find_register(std::string_view name);

// "DWORD" and so on.
std::string_view intel_size_name(Size size);
Size find_intel_size(std::string_view name);

// Whether Intel syntax reads this name as something other than a symbol.
bool is_intel_keyword(std::string_view name);

}  // namespace quern::mc::x86_64
