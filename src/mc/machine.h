// What the parts of mc that know no instructions need from a processor: branches, padding, relocations, unwinding.
#pragma once

#include "mc/fragment.h"
#include "mc/reference.h"

namespace quern::mc {

struct Machine {
  Arch arch;
  u16 elf_machine;
  u8 instruction_alignment;
  u8 word_size;  // of .word
  // Whether an assembler chooses the lengths of branches. If not, the compiler's text must have the long forms.
  bool assembler_relaxes;
  // Whether the symbols $x and $d tell code from data.
  bool has_mapping_symbols;

  // Call frame information. With an offset of zero the return address is in its register, not on the stack.
  u8 stack_pointer_column;
  u8 return_address_column;
  u8 initial_cfa_offset;

  // The padding ends at an aligned address.
  void (*write_nops)(u8* out, u64 count);
  // `distance` counts from the end of the branch.
  void (*write_branch)(u8* out, u32 opcode, u32 size, i32 distance);
  // Appends text that gets the long form of the branch in `line`.
  void (*print_long_branch)(std::string& out, std::string_view line, u32 opcode);
  // Zero if there is no such relocation.
  u32 (*data_relocation)(Modifier modifier, u32 size, bool is_relative);
};

extern const Machine kMachineX86_64, kMachineAArch64;

inline const Machine& machine_of(Arch arch) { return arch == Arch::AArch64 ? kMachineAArch64 : kMachineX86_64; }

}  // namespace quern::mc
