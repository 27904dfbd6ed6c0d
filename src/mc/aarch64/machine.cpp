// AArch64's padding, long branches, relocations in data and call frames.
#include "mc/machine.h"

#include "mc/aarch64/encoder.h"
#include "mc/aarch64/names.h"
#include "mc/bytes.h"
#include "object/elf.h"

namespace quern::mc {
namespace {

using namespace aarch64;

constexpr u32 kNop = 0xd503201f, kJump = 0x14000000;

void write_nops(u8* out, u64 count) {
  std::memset(out, 0, count % 4);
  write_fill(out + count % 4, count - count % 4, kNop, 4);
}

bool is_jump(u32 opcode) { return opcode == kJump; }
bool tests_flags(u32 opcode) { return opcode >> 24 == 0x54; }
bool tests_bit(u32 opcode) { return opcode >> 25 & 1; }

// The long form is the opposite branch over a jump.
void write_branch(u8* out, u32 opcode, u32 size, i32 distance) {
  if (size == 8) {
    const u32 opposite = (opcode ^ (tests_flags(opcode) ? 1 : 1u << 24)) | 2 << 5;
    std::memcpy(std::exchange(out, out + 4), &opposite, 4);
    opcode = kJump;
  }
  const u32 words = distance / 4 + 1;
  opcode |= is_jump(opcode) ? words & 0x3ffffff : (words & (tests_bit(opcode) ? 0x3fff : 0x7ffff)) << 5;
  std::memcpy(out, &opcode, 4);
}

void print_long_branch(std::string& out, std::string_view line, u32 opcode) {
  const std::size_t operands = line.rfind('\t'), target = line.find_last_of(" \t") + 1;
  if (tests_flags(opcode)) {
    out += "\tb.";
    append_word(out, Vocabulary::Condition, (opcode & 15) ^ 1);
  } else {
    out.append(tests_bit(opcode) ? "\ttb" : "\tcb").append(opcode >> 24 & 1 ? "z" : "nz");
  }
  out.append(line.substr(operands, target - operands)).append(".+8\n\tb\t").append(line.substr(target));
}

u32 data_relocation(Modifier modifier, u32 size, bool is_relative) {
  if (modifier != Modifier::None || size == 1) return R_AARCH64_NONE;
  if (size == 2) return is_relative ? R_AARCH64_PREL16 : R_AARCH64_ABS16;
  if (size == 4) return is_relative ? R_AARCH64_PREL32 : R_AARCH64_ABS32;
  return is_relative ? R_AARCH64_PREL64 : R_AARCH64_ABS64;
}

}  // namespace

constinit const Machine kMachineAArch64{
    .arch = Arch::AArch64,
    .elf_machine = EM_AARCH64,
    .instruction_alignment = 4,
    .word_size = 4,
    .assembler_relaxes = false,
    .has_mapping_symbols = true,
    .stack_pointer_column = dwarf_number(Reg::Sp),
    .return_address_column = dwarf_number(Reg::Lr),
    .initial_cfa_offset = 0,
    .write_nops = write_nops,
    .write_branch = write_branch,
    .print_long_branch = print_long_branch,
    .data_relocation = data_relocation,
};

}  // namespace quern::mc
