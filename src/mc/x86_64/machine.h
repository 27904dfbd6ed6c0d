// What the parts of mc that know no instructions need from x86-64: branches, padding, relocation types, unwinding.
#pragma once

#include "mc/x86_64/operand.h"

namespace quern::mc::x86_64 {

// A relaxable branch is a Condition's value, or this.
inline constexpr u8 kAlways = 16;
inline constexpr u32 kShortBranchSize = 2;
inline constexpr std::string_view kLongBranchPrefix = "{disp32} ";  // in text
constexpr u32 long_branch_size(u8 condition) { return condition == kAlways ? 5 : 6; }

// `distance` counts from the end of the branch.
inline void write_branch(u8* out, u8 condition, u32 size, i32 distance) {
  if (size == kShortBranchSize) {
    out[0] = condition == kAlways ? 0xeb : 0x70 + condition;
    out[1] = distance;
    return;
  }
  out[0] = condition == kAlways ? 0xe9 : 0x0f;
  out[1] = 0x80 + condition;
  std::memcpy(out + size - 4, &distance, 4);
}

inline constexpr u8 kNop = 0x90;
void write_nops(u8* out, u64 count);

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

// Call frame information (psABI, "DWARF Register Number Mapping").
inline constexpr u32 kStackPointerColumn = dwarf_number(Reg::Rsp);
inline constexpr u32 kReturnAddressColumn = 16;
inline constexpr i32 kDataAlignment = -8;
inline constexpr i32 kInitialCfaOffset = 8;

}  // namespace quern::mc::x86_64
