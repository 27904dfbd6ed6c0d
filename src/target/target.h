// Plain facts about the machines that Quern compiles for.
#pragma once

#include "base/common.h"

namespace quern {

enum class Arch : u8 { X86_64, AArch64 };

enum class LongDoubleFormat : u8 { X87, Binary128 };

// Sizes and alignments are in bytes; a scalar is aligned to its size.
struct Target {
  Arch arch;
  std::string_view triple;  // Also the name of Debian's multiarch folders.
  std::string_view dynamic_linker;
  bool char_is_signed;  // The default for LanguageOptions::char_is_signed.
  bool wchar_is_signed;
  LongDoubleFormat long_double_format;
  u8 short_size = 2;
  u8 int_size = 4;
  u8 long_size = 8;
  u8 long_long_size = 8;
  u8 pointer_size = 8;
  u8 wchar_size = 4;
  u8 long_double_size = 16;
  u8 biggest_alignment = 16;
};

inline constexpr Target kTargetX86_64{.arch = Arch::X86_64,
                                      .triple = "x86_64-linux-gnu",
                                      .dynamic_linker = "/lib64/ld-linux-x86-64.so.2",
                                      .char_is_signed = true,
                                      .wchar_is_signed = true,
                                      .long_double_format = LongDoubleFormat::X87};

}  // namespace quern
