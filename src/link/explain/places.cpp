// Lines come from debug information, or else from the compiler if the object was compiled by the same command.
#include "link/explain/places.h"

#include "link/explain/explain.h"
#include "link/explain/source_name.h"

namespace quern::link {
namespace {

constexpr std::size_t kLongestHolderName = 100;

const ElfSymbol* find_holder(const InputSection& section, u64 offset) {
  for (const ElfSymbol& entry : section.file->table.entries) {
    if (section.file->section_of(entry) == &section && offset - entry.value < entry.size) return &entry;
  }
  return nullptr;
}

}  // namespace

std::string Place::text() const {
  std::string result = object;
  if (source) result = format("{}:{}{}", source->file, source->line, source->file == object ? "" : " (" + object + ")");
  return within.empty() ? result : result + ", in " + within;
}

std::optional<SourcePlace> Places::ask_debug_info(const ObjectFile& file, u32 section, u64 offset) {
  return debug_info_.try_emplace(&file, file).first->second.find(section, offset);
}

std::optional<SourcePlace> Places::ask_compiler(const ObjectFile& file, const ElfSymbol& entry) const {
  return file.memory_input < 0 ? std::nullopt : linker_.sink.find_in_source(file.memory_input, file.table.name(entry));
}

std::string Places::holder(const InputSection& section, u64 offset) const {
  const ElfSymbol* entry = find_holder(section, offset);
  if (!entry) return format("section {}+{:#x}", section.file->section_name(section), offset);
  std::string name = linker_.display(section.file->table.name(*entry));
  // Template arguments can run to pages, and here the name only has to show the way.
  if (name.size() > kLongestHolderName && linker_.options.demangle)
    name = SourceName(section.file->table.name(*entry)).qualified();
  return format("{} '{}'", section.flags & SHF_EXECINSTR ? "function" : "variable", name);
}

Place Places::of_use(const Site& site) {
  const InputSection& section = *site.section;
  const u64 offset = site.relocation->offset;
  Place place{section.file->name(), ask_debug_info(*section.file, section.index, offset), holder(section, offset)};
  // The compiler knows only where the function begins.
  const ElfSymbol* entry = place.source ? nullptr : find_holder(section, offset);
  if (const std::optional<SourcePlace> start = entry ? ask_compiler(*section.file, *entry) : std::nullopt) {
    append_format(place.within, " ({}:{})", start->file, start->line);
  }
  return place;
}

Place Places::of_definition(const InputFile& file, u32 index) {
  if (file.is_shared) return {file.name()};
  const auto& object = static_cast<const ObjectFile&>(file);
  const ElfSymbol& entry = file.table.entries[index];
  const std::optional<SourcePlace> source = ask_debug_info(object, file.table.section_index(entry), entry.value);
  return {file.name(), source ? source : ask_compiler(object, entry)};
}

std::string describe_relocation(Linker& linker, const Site& site) {
  const ObjectFile& file = *site.section->file;
  return format("{}, in {}: relocation {} against '{}'", file.name(),
                Places(linker).holder(*site.section, site.relocation->offset),
                linker.architecture.relocation(site.relocation->type).name,
                linker.display(file.symbol_name(site.relocation->symbol)));
}

}  // namespace quern::link
