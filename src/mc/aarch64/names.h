// The spellings of registers, shifts, relocation operators and the other words in operands. All are in lower case.
#pragma once

#include "mc/aarch64/operand.h"

namespace quern::mc::aarch64 {

// Size::None means the widest general register, or `v0` without an arrangement.
void append_register(std::string& out, Reg reg, Size size);
// With any arrangement: `v0.4s`. The register is Reg::None if it is not one. `v0.s` is a lane, without its index.
Operand find_register(std::string_view name);

// "4s", or "s" for a scalar.
std::string_view name_of(Size size);
Size find_size(std::string_view name);
std::string_view name_of(Shift shift);
Shift find_shift(std::string_view name);
std::string_view name_of(Specifier specifier);
Specifier find_specifier(std::string_view name);

// False, with nothing appended, if the number has no word.
bool append_word(std::string& out, Vocabulary vocabulary, u32 number);
std::optional<u32> find_word(Vocabulary vocabulary, std::string_view name);

}  // namespace quern::mc::aarch64
