// Only .dynsym has versions of its own; in .symtab they are part of the names.
#include "inspect/symbols.h"

#include "object/demangle.h"

namespace quern::inspect {
namespace {

char section_letter(const object::ElfFile& file, const object::ElfSection* section) {
  if (!section) return 'a';
  if (section->flags & SHF_EXECINSTR) return 't';
  if (section->type == SHT_NOBITS) return 'b';
  if (section->flags & SHF_ALLOC) return section->flags & SHF_WRITE ? 'd' : 'r';
  return std::string_view(file.name(*section)).starts_with(".debug") ? 'N' : 'n';
}

}  // namespace

char letter_of(const object::ElfFile& file, const ListedSymbol& symbol) {
  const object::ElfSymbol& entry = symbol.entry;
  const bool is_object = entry.type() == STT_OBJECT;
  if (entry.is_common()) return 'C';
  if (entry.is_undefined()) return entry.binding() != STB_WEAK ? 'U' : is_object ? 'v' : 'w';
  if (entry.type() == STT_GNU_IFUNC) return 'i';
  if (entry.binding() == STB_WEAK) return is_object ? 'V' : 'W';
  if (entry.binding() == STB_GNU_UNIQUE) return 'u';
  const char letter = section_letter(file, symbol.section);
  return entry.binding() == STB_LOCAL ? letter : static_cast<char>(letter & ~0x20);
}

void ListedSymbol::append_to(std::string& out, bool demangle) const {
  demangle ? out += object::demangle(name) : out += name;
  if (!version.empty()) out.append(is_default_version ? "@@" : "@").append(version);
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
