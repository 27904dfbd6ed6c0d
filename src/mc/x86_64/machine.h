// x86-64's branches, segment prefixes and relocation types.
#pragma once

#include "mc/machine.h"
#include "mc/x86_64/operand.h"

namespace quern::mc::x86_64 {

// A relaxable branch is a Condition's value, or this.
inline constexpr u8 kAlways = 16;
inline constexpr u32 kShortBranchSize = 2;
constexpr u32 long_branch_size(u8 condition) { return condition == kAlways ? 5 : 6; }

constexpr Fragment branch_fragment(u8 condition) {
  return {.short_size = kShortBranchSize,
          .long_size = static_cast<u8>(long_branch_size(condition)),
          .limit = 128,
          .opcode = condition};
}

inline constexpr u8 kNop = 0x90;

inline constexpr u8 kSegmentPrefixes[] = {0x26, 0x2e, 0x36, 0x3e, 0x64, 0x65};

constexpr u8 segment_prefix(Reg segment) { return kSegmentPrefixes[number_of(segment)]; }

// Reg::None for any other byte.
constexpr Reg segment_of_prefix(u8 byte) {
  const u8* found = std::find(std::begin(kSegmentPrefixes), std::end(kSegmentPrefixes), byte);
  return found == std::end(kSegmentPrefixes) ? Reg::None : Reg::Es + (found - kSegmentPrefixes);
}

enum class FieldKind : u8 { Plain, Signed, PcRelative, Branch };

// R_X86_64_NONE if there is no such relocation.
u32 relocation_type(Modifier modifier, u32 size, FieldKind kind);

std::string_view name_of(Modifier modifier);
// In either case. Modifier::None if it is not one.
Modifier find_modifier(std::string_view name);

}  // namespace quern::mc::x86_64
