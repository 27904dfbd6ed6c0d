// How a symbol is described in the output's symbol tables.
#pragma once

#include "link/linker.h"

namespace quern::link {

struct OutputSymbol {
  ElfSymbol entry;  // without its name and section
  u32 section;      // an index, or a reserved number if `is_reserved`
  bool is_reserved;

  // What the entry's own field holds; an index too large for it goes to .symtab_shndx.
  u16 short_section() const { return is_reserved || section < SHN_LORESERVE ? section : SHN_XINDEX; }
};

OutputSymbol describe_global(const Linker& linker, const Symbol& symbol, bool is_for_loader);

}  // namespace quern::link
