// Branches, no-op padding, and the relocation that each @ suffix stands for.
#include "mc/x86_64/machine.h"

#include "mc/text.h"
#include "object/elf.h"

namespace quern::mc::x86_64 {
namespace {

struct ModifierRow {
  std::string_view name;
  u8 absolute32;
  u8 absolute64;
  u8 pc_relative32;
};

// In the order of Modifier.
constexpr ModifierRow kModifiers[] = {
    {"", R_X86_64_32, R_X86_64_64, R_X86_64_PC32},
    {"PLT", R_X86_64_PLT32, 0, R_X86_64_PLT32},
    {"GOTPCREL", R_X86_64_GOTPCREL, R_X86_64_GOTPCREL64, R_X86_64_GOTPCREL},
    {"tlsgd", R_X86_64_TLSGD, 0, R_X86_64_TLSGD},
    {"tlsld", R_X86_64_TLSLD, 0, R_X86_64_TLSLD},
    {"dtpoff", R_X86_64_DTPOFF32, R_X86_64_DTPOFF64, 0},
    {"gottpoff", R_X86_64_GOTTPOFF, 0, R_X86_64_GOTTPOFF},
    {"tpoff", R_X86_64_TPOFF32, R_X86_64_TPOFF64, 0},
    {"TLSDESC", R_X86_64_GOTPC32_TLSDESC, 0, R_X86_64_GOTPC32_TLSDESC},
    {"TLSCALL", 0, 0, 0},
    {"GOT", R_X86_64_GOT32, R_X86_64_GOT64, 0},
    {"GOTOFF", 0, R_X86_64_GOTOFF64, 0},
    {"GOTPLT", 0, R_X86_64_GOTPLT64, 0},
    {"PLTOFF", 0, R_X86_64_PLTOFF64, 0},
    {"SIZE", R_X86_64_SIZE32, R_X86_64_SIZE64, 0},
};
static_assert(std::size(kModifiers) == static_cast<u32>(Modifier::Size) + 1);

// The recommended no-op of each length.
constexpr u32 kLongestNop = 11;
constexpr u8 kNops[kLongestNop][kLongestNop] = {
    {0x90},
    {0x66, 0x90},
    {0x0f, 0x1f, 0x00},
    {0x0f, 0x1f, 0x40},
    {0x0f, 0x1f, 0x44},
    {0x66, 0x0f, 0x1f, 0x44},
    {0x0f, 0x1f, 0x80},
    {0x0f, 0x1f, 0x84},
    {0x66, 0x0f, 0x1f, 0x84},
    {0x66, 0x2e, 0x0f, 0x1f, 0x84},
    {0x66, 0x66, 0x2e, 0x0f, 0x1f, 0x84},
};

void write_branch(u8* out, u32 condition, u32 size, i32 distance) {
  if (size == kShortBranchSize) {
    out[0] = condition == kAlways ? 0xeb : 0x70 + condition;
    out[1] = distance;
    return;
  }
  out[0] = condition == kAlways ? 0xe9 : 0x0f;
  out[1] = 0x80 + condition;
  std::memcpy(out + size - 4, &distance, 4);
}

void print_long_branch(std::string& out, std::string_view line, u32) {
  out.append("\t{disp32} ").append(line.substr(1));
}

u32 data_relocation(Modifier modifier, u32 size, bool is_relative) {
  return relocation_type(modifier, size, is_relative ? FieldKind::PcRelative : FieldKind::Plain);
}

void write_nops(u8* out, u64 count) {
  // As with GNU as, a long run starts with a jump over the rest.
  if (count >= 8 * kLongestNop) {
    const u32 size = fits_i8(count - kShortBranchSize) ? kShortBranchSize : long_branch_size(kAlways);
    count -= size;
    write_branch(out, kAlways, size, count);
    out += size;
  }
  while (count != 0) {
    const u64 length = std::min<u64>(count, kLongestNop);
    out = std::copy_n(kNops[length - 1], length, out);
    count -= length;
  }
}

}  // namespace

u32 relocation_type(Modifier modifier, u32 size, FieldKind kind) {
  const bool is_relative = kind == FieldKind::PcRelative || kind == FieldKind::Branch;
  if (modifier == Modifier::None) {
    if (size == 1) return is_relative ? R_X86_64_PC8 : R_X86_64_8;
    if (size == 2) return is_relative ? R_X86_64_PC16 : R_X86_64_16;
    if (size == 8 && is_relative) return R_X86_64_PC64;
    if (size == 4 && kind == FieldKind::Signed) return R_X86_64_32S;
    if (size == 4 && kind == FieldKind::Branch) return R_X86_64_PLT32;
  }
  const ModifierRow& row = kModifiers[static_cast<u32>(modifier)];
  if (size == 4) return is_relative ? row.pc_relative32 : row.absolute32;
  return size == 8 && !is_relative ? row.absolute64 : R_X86_64_NONE;
}

std::string_view name_of(Modifier modifier) { return kModifiers[static_cast<u32>(modifier)].name; }

Modifier find_modifier(std::string_view name) {
  for (u32 i = 1; i < std::size(kModifiers); ++i) {
    if (equal_ignoring_case(name, kModifiers[i].name)) return static_cast<Modifier>(i);
  }
  return Modifier::None;
}

}  // namespace quern::mc::x86_64

namespace quern::mc {

constinit const Machine kMachineX86_64{
    .arch = Arch::X86_64,
    .elf_machine = EM_X86_64,
    .instruction_alignment = 1,
    .word_size = 2,
    .assembler_relaxes = true,
    .has_mapping_symbols = false,
    .stack_pointer_column = dwarf_number(x86_64::Reg::Rsp),
    .return_address_column = 16,
    .initial_cfa_offset = 8,
    .write_nops = x86_64::write_nops,
    .write_branch = x86_64::write_branch,
    .print_long_branch = x86_64::print_long_branch,
    .data_relocation = x86_64::data_relocation,
};

}  // namespace quern::mc
