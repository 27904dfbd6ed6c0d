// The table of AArch64's relocations, and how values go into its instructions.
#include "object/relocation.h"

namespace quern::object {

constinit const std::array<RelocationInfo, R_AARCH64_IRELATIVE + 2> kAArch64Relocations = [] {
  std::array<RelocationInfo, R_AARCH64_IRELATIVE + 2> table{};
#define QUERN_RELOCATION(name, size, range, formula) \
  table[R_AARCH64_##name] = {"R_AARCH64_" #name, size, RelocationRange::range, RelocationFormula::formula, 8 * (size)};
#define QUERN_CODE_RELOCATION(name, field, shift, range, bits, formula) \
  table[R_AARCH64_##name] = {                                           \
      "R_AARCH64_" #name, 4, RelocationRange::range, RelocationFormula::formula, bits, shift, RelocationField::field};
#include "object/aarch64_relocations.def"
  return table;
}();

const RelocationInfo& relocation_info(u16 machine, u32 type) {
  if (machine == EM_X86_64) return x86_64_relocation(type);
  return aarch64_relocation(machine == EM_AARCH64 ? type : ~0u);
}

void RelocationInfo::write_instruction(u8* out, i64 value) const {
  constexpr u32 kMovz = 1u << 30;
  u32 word = 0;
  std::memcpy(&word, out, sizeof word);
  const auto put = [&](u64 part, u32 position, u32 width) {
    const u32 mask = ((1u << width) - 1) << position;
    word = (word & ~mask) | (part << position & mask);
  };
  const u64 kept = value >> shift;
  switch (field) {
  case RelocationField::Data: QUERN_UNREACHABLE("not an instruction");
  case RelocationField::Jump: put(kept, 0, 26); break;
  case RelocationField::Branch: put(kept, 5, bits - shift); break;
  case RelocationField::Address:
  case RelocationField::Page:
    put(kept, 29, 2);
    put(kept >> 2, 5, 19);
    break;
  case RelocationField::Offset:
  case RelocationField::PageOffset:
  case RelocationField::HighOffset: put(kept & ((1u << (bits - shift)) - 1), 10, 12); break;
  case RelocationField::Move: put(kept, 5, 16); break;
  case RelocationField::SignedMove:
    word = value < 0 ? word & ~kMovz : word | kMovz;
    put(value < 0 ? ~kept : kept, 5, 16);
    break;
  }
  std::memcpy(out, &word, sizeof word);
}

}  // namespace quern::object
