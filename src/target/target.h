// Plain facts about the machines that Quern compiles for.
#pragma once

#include "base/arch.h"

namespace quern {

enum class LongDoubleFormat : u8 { X87, Binary128 };

// Sizes and alignments are in bytes; a scalar is aligned to its size.
struct Target {
  Arch arch;
  std::string_view triple;  // Also the name of Debian's multiarch folders.
  std::string_view dynamic_linker;
  std::string_view debian_name;
  bool char_is_signed;  // The default for LanguageOptions::char_is_signed.
  bool wchar_is_signed;
  LongDoubleFormat long_double_format;
  bool has_arm_cxx_abi = false;           // Member function pointers and guard variables differ from the Itanium ABI's.
  bool unnamed_bit_fields_align = false;  // Their types count in the alignment of a struct.
  u8 short_size = 2;
  u8 wchar_size = 4;
  u8 biggest_alignment = 16;
};

inline constexpr Target kTargetX86_64{.arch = Arch::X86_64,
                                      .triple = "x86_64-linux-gnu",
                                      .dynamic_linker = "/lib64/ld-linux-x86-64.so.2",
                                      .debian_name = "amd64",
                                      .char_is_signed = true,
                                      .wchar_is_signed = true,
                                      .long_double_format = LongDoubleFormat::X87};

inline constexpr Target kTargetAArch64{.arch = Arch::AArch64,
                                       .triple = "aarch64-linux-gnu",
                                       .dynamic_linker = "/lib/ld-linux-aarch64.so.1",
                                       .debian_name = "arm64",
                                       .char_is_signed = false,
                                       .wchar_is_signed = false,
                                       .long_double_format = LongDoubleFormat::Binary128,
                                       .has_arm_cxx_abi = true,
                                       .unnamed_bit_fields_align = true};

constexpr const Target& target_of(Arch arch) { return arch == Arch::AArch64 ? kTargetAArch64 : kTargetX86_64; }

// What Quern itself runs on, which is the default target.
inline constexpr const Target& kHostTarget = target_of(kHostArch);

// The target that a triple like aarch64-unknown-linux-gnu names; null for any other.
const Target* find_target(std::string_view triple);

}  // namespace quern
