// Relocations and groups, renumbered for the output.
#include "link/kept_relocations.h"

#include "link/frames.h"
#include "link/output_sections.h"
#include "link/passes.h"
#include "link/relocate.h"

namespace quern::link {
namespace {

ElfRelocation renumbered(const InputSection& section, const ElfRelocation& relocation) {
  const ObjectFile& file = *section.file;
  if (relocation.symbol >= file.table.entries.size()) {
    object::throw_format_error(format("{}: damaged file: a relocation names no symbol", file.name()));
  }
  ElfRelocation result{section.address_of(relocation.offset), relocation.type, table_index_of(file, relocation.symbol),
                       relocation.addend};
  if (relocation.symbol && !result.symbol) return {result.offset};  // its target was dropped
  const ElfSymbol& entry = file.table.entries[relocation.symbol];
  const InputSection* target = file.section_of(entry);
  if (target && entry.type() == STT_SECTION) result.addend = target_address(file, relocation) - target->output->address;
  return result;
}

void write_relocations(Linker&, const Part& part, u8* out) {
  auto* next = reinterpret_cast<ElfRelocation*>(out);
  for (u32 index = part.first; index < part.last; ++index) {
    const InputSection& member = *part.section->relocated->members[index];
    for_each_kept_relocations(member, [&](Relocations relocations) {
      for (const ElfRelocation& relocation : relocations) *next++ = renumbered(member, relocation);
    });
  }
}

void create_relocation_section(Linker& linker, OutputSection& output) {
  const auto has_relocations = [](const InputSection* member) { return member->relocation_count != 0; };
  if (std::none_of(output.members.begin(), output.members.end(), has_relocations)) return;
  const std::string_view name = linker.arena().copy_string(format(".rela{}", output.name));
  OutputSection& section =
      linker.output_sections.emplace_back(name, SHT_RELA, SHF_INFO_LINK | (output.flags & SHF_GROUP));
  section.alignment = 8;
  section.entry_size = sizeof(ElfRelocation);
  section.order = static_cast<u8>(Standard::Others);
  section.link = &linker.section(Standard::Symbols);
  section.relocated = &output;
  output.relocations = &section;
  add_item_parts(section, write_relocations, output.members.size(), [&](u32 index) {
    u64 size = 0;
    for_each_kept_relocations(*output.members[index],
                              [&](Relocations relocations) { size += relocations.size_bytes(); });
    return size;
  });
}

void write_group(Linker& linker, const Part& part, u8* out) {
  const OutputGroup& group = linker.groups[part.first];
  store<u32>(out, group.flags);
  for (const OutputSection* member : group.members) store<u32>(out += sizeof(u32), member->index);
}

void create_group_section(Linker& linker, u32 index) {
  OutputGroup& group = linker.groups[index];
  for (std::size_t i = 0, count = group.members.size(); i < count; ++i) {
    if (group.members[i]->relocations) group.members.push_back(group.members[i]->relocations);
  }
  std::erase_if(group.members, [](const OutputSection* member) { return !member->is_emitted(); });
  if (group.members.empty()) return;
  group.section->alignment = group.section->entry_size = sizeof(u32);
  group.section->link = &linker.section(Standard::Symbols);
  group.section->add_part(write_group, (1 + group.members.size()) * sizeof(u32), index);
}

}  // namespace

u32 table_index_of(const ObjectFile& file, u32 index) {
  if (!file.is_local(index)) return file.global(index).table_index;
  const ElfSymbol& entry = file.table.entries[index];
  if (entry.type() != STT_SECTION) return file.local_table_indices ? file.local_table_indices[index] : 0;
  const InputSection* section = file.section_of(entry);
  return section && section->is_live ? section->output->symbol_index : 0;
}

void create_kept_relocations(Linker& linker) {
  if (!linker.options.keeps_relocations()) return;
  for (std::size_t i = 0, count = linker.output_sections.size(); i < count; ++i) {
    create_relocation_section(linker, linker.output_sections[i]);
  }
  for (u32 index = 0; index < linker.groups.size(); ++index) create_group_section(linker, index);
}

}  // namespace quern::link
