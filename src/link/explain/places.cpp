// Lines come from debug information, or else from the compiler if the object was compiled by the same command.
#include "link/explain/places.h"

#include "link/explain/explain.h"

namespace quern::link {

std::string Place::text() const {
  std::string result = object;
  if (source) result = format("{}:{}{}", source->file, source->line, source->file == object ? "" : " (" + object + ")");
  return within.empty() ? result : result + ", in " + within;
}

std::optional<SourcePlace> Places::find_source(const ObjectFile& file, u32 section, u64 offset, u32 symbol) {
  std::optional<SourcePlace> place = debug_info_.try_emplace(&file, file).first->second.find(section, offset);
  if (place || file.memory_input < 0) return place;
  return linker_.sink.find_in_source(file.memory_input, file.symbol_name(symbol));
}

std::string Places::holder(const InputSection& section, u64 offset) const {
  const ObjectFile& file = *section.file;
  for (const ElfSymbol& entry : file.table.entries) {
    if (file.section_of(entry) != &section || offset - entry.value >= entry.size) continue;
    const bool is_code = section.flags & SHF_EXECINSTR;
    return format("{} '{}'", is_code ? "function" : "variable", linker_.display(file.table.name(entry)));
  }
  return format("section {}+{:#x}", file.section_name(section), offset);
}

Place Places::of_use(const Site& site) {
  const InputSection& section = *site.section;
  const u64 offset = site.relocation->offset;
  return {section.file->name(), find_source(*section.file, section.index, offset, site.relocation->symbol),
          holder(section, offset)};
}

Place Places::of_definition(const InputFile& file, u32 index) {
  if (file.is_shared) return {file.name()};
  const ElfSymbol& entry = file.table.entries[index];
  return {file.name(),
          find_source(static_cast<const ObjectFile&>(file), file.table.section_index(entry), entry.value, index)};
}

std::string describe_relocation(Linker& linker, const Site& site) {
  const ObjectFile& file = *site.section->file;
  return format("{}, in {}: relocation {} against '{}'", file.name(),
                Places(linker).holder(*site.section, site.relocation->offset),
                linker.architecture.relocation(site.relocation->type).name,
                linker.display(file.symbol_name(site.relocation->symbol)));
}

}  // namespace quern::link
