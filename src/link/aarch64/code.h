// The few instructions that the linker writes, and what its parts for AArch64 give one another.
#pragma once

#include "link/linker.h"

namespace quern::link::aarch64 {

// With all operands zero.
inline constexpr u32 kNop = 0xd503201f, kJump = 0x14000000, kAdrp = 0x90000000, kAdd = 0x91000000, kLoad = 0xf9400000;
inline constexpr u32 kJumpToRegister = 0xd61f0000;
// The registers that a call may lose on its way.
inline constexpr u32 kX16 = 16, kX17 = 17;

constexpr u32 destination_of(u32 word) { return word & 31; }
constexpr u32 base_of(u32 word) { return word >> 5 & 31; }
constexpr bool is_call(const ElfRelocation& relocation) {
  return relocation.type == R_AARCH64_CALL26 || relocation.type == R_AARCH64_JUMP26;
}

class CodeWriter {
 public:
  CodeWriter(u8* out, u64 address) : out_(out), address_(address) {}

  void put(u32 word) {
    store<u32>(out_, word);
    out_ += sizeof word;
    address_ += sizeof word;
  }
  // False if the target is out of reach.
  bool put(u32 word, u32 relocation, u64 target) {
    const object::RelocationInfo& info = object::aarch64_relocation(relocation);
    const i64 value = info.field_value(target - address_, address_);
    put(word);
    info.write(out_ - sizeof word, value);
    return info.fits(value);
  }

 private:
  u8* out_;
  u64 address_;
};

// relocations.cpp
void scan(Scanner& scanner, Relocations relocations);
void relocate(Linker& linker, const InputSection& section, Relocations relocations, u8* out, u64 address);
// Patches the instruction at `out` and does nothing else.
void apply(Linker& linker, const InputSection& section, const ElfRelocation& relocation, u8* out, u64 place);

// thunks.cpp
void add_thunks(Linker& linker);
void write_thunks(Linker& linker, const InputSection& island, u8* out);
// Those for the instructions of `section` from `offset` on.
std::span<const Thunk> thunks_of(const Linker& linker, const InputSection& section, u64 offset = 0);
inline u64 address_of(const Thunk& thunk) { return align_up(thunk.island->address(), 4) + thunk.position; }

}  // namespace quern::link::aarch64
