// Only .dynsym has versions of its own; in .symtab they are part of the names.
#include "inspect/symbols.h"

#include "object/demangle.h"

namespace quern::inspect {

std::string ListedSymbol::display(bool demangle) const {
  std::string text = demangle ? object::demangle(name) : std::string(name);
  return version.empty() ? text : text.append(is_default_version ? "@@" : "@").append(version);
}

std::vector<ListedSymbol> list_symbols(const object::ElfFile& file, const object::ElfSection* table) {
  const object::ElfSymbolTable symbols = file.symbols(table);
  const object::ElfSection* version_table =
      table && table->type == SHT_DYNSYM ? file.find_section(SHT_GNU_versym) : nullptr;
  const auto indices =
      version_table ? file.table<object::ElfVersionIndex>(*version_table) : std::span<const object::ElfVersionIndex>();
  const std::vector<object::ElfVersion> versions = version_table ? file.versions() : std::vector<object::ElfVersion>();

  std::vector<ListedSymbol> listed;
  listed.reserve(symbols.entries.size());
  for (const object::ElfSymbol& entry : symbols.entries) {
    const std::size_t index = listed.size();
    ListedSymbol& symbol = listed.emplace_back(ListedSymbol{entry, symbols.name(entry)});
    if (entry.is_in_section()) symbol.section = &file.section(symbols.section_index(entry));
    if (symbol.section && entry.type() == STT_SECTION && symbol.name.empty()) symbol.name = file.name(*symbol.section);
    if (index >= indices.size() || indices[index].index() >= versions.size()) continue;
    const object::ElfVersion& version = versions[indices[index].index()];
    if (version.name != symbol.name) symbol.version = version.name;
    symbol.is_default_version = !version.is_needed && !indices[index].is_hidden() && !entry.is_undefined();
  }
  return listed;
}

}  // namespace quern::inspect
