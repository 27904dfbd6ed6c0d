// What a word at the start of an instruction can mean: a prefix, or mnemonics with what their suffixes and aliases
// imply.
#pragma once

#include "mc/x86_64/table.h"

namespace quern::mc::x86_64 {

struct Spelling {
  Mnemonic mnemonic;
  Size size = Size::None;
  Size source_size = Size::None;  // movzbl
  i16 immediate = -1;             // cmpltsd
};

// `movq` is both an instruction of its own and mov with a suffix: the operands decide.
struct Spellings {
  u8 prefix = 0;  // its byte
  u8 count = 0;
  std::array<Spelling, 3> items = {};
};

// In either case. Empty if the word is unknown.
Spellings find_spellings(std::string_view word);

}  // namespace quern::mc::x86_64
