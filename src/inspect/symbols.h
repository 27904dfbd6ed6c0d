// A file's symbols with everything about them looked up.
#pragma once

#include "object/elf_reader.h"

namespace quern::inspect {

struct ListedSymbol {
  // The name with its version.
  void append_to(std::string& out, bool demangle) const;

  object::ElfSymbol entry;
  std::string_view name;  // for a section symbol, the section's
  std::string_view version;
  bool is_default_version = false;
  const object::ElfSection* section = nullptr;
};

// The letter that nm shows for it.
char letter_of(const object::ElfFile& file, const ListedSymbol& symbol);

// All entries of `table`, which is a .symtab or a .dynsym or null, in their order.
std::vector<ListedSymbol> list_symbols(const object::ElfFile& file, const object::ElfSection* table);

// AArch64's `$x` and `$d`, which say where code and data begin.
inline bool is_mapping_symbol(const object::ElfFile& file, const ListedSymbol& symbol) {
  const std::string_view stem = symbol.name.substr(0, symbol.name.find('.'));
  return file.header().e_machine == EM_AARCH64 && (stem == "$x" || stem == "$d");
}

}  // namespace quern::inspect
