// What every processor's relocations share once addresses are known.
#pragma once

#include "link/linker.h"

namespace quern::link {

// The symbol's address plus the addend. In a merged section, a section symbol's addend picks the piece.
[[gnu::always_inline]] inline u64 target_address(const ObjectFile& file, const ElfRelocation& relocation) {
  if (!file.is_local(relocation.symbol)) return file.global(relocation.symbol).value + relocation.addend;
  const ElfSymbol& entry = file.table.entries[relocation.symbol];
  const InputSection* section = file.section_of(entry);
  if (!section) return entry.is_in_section() ? 0 : entry.value + relocation.addend;
  if (entry.type() == STT_SECTION) return section->address_of(entry.value + relocation.addend);
  if (entry.type() == STT_GNU_IFUNC && file.symbol(relocation.symbol)) [[unlikely]] {
    return file.symbol(relocation.symbol)->value + relocation.addend;
  }
  return section->address_of(entry.value) + relocation.addend;
}

// The value that the relocation's formula gives at the address `place`, with the instruction left as it is.
u64 relocation_value(const Linker& linker, const InputSection& section, const ElfRelocation& relocation, u64 place);

[[gnu::cold]] void report_overflow(Linker& linker, const Site& site, i64 value);

// Writes `value` into the relocation's field at `out`, or reports that it does not fit.
inline void patch(Linker& linker, const Site& site, const object::RelocationInfo& info, u8* out, u64 value) {
  if (info.size == 8) return store<u64>(out, value);
  if (!info.fits(value)) report_overflow(linker, site, value);
  if (info.size == 4) return store<u32>(out, value);
  std::memcpy(out, &value, info.size);
}

// For debug information and other sections that are not loaded.
void relocate_unallocated(Linker& linker, const InputSection& section, u8* out);

}  // namespace quern::link
