// The graph of sections that --gc-sections and --why walk.
#pragma once

#include "link/linker.h"

namespace quern::link {

// The symbols that are kept even if no section uses them.
std::vector<Symbol*> root_symbols(Linker& linker);

// Calls `visit(target, relocation)` for each section that `section` needs. A boundary needs its members without any
// relocation.
template <class Visit>
void for_each_reference(const InputSection& section, const Visit& visit) {
  if (section.kind == SectionKind::Boundary) {
    for (InputSection* member : section.output->members) visit(*member, nullptr);
  }
  const ObjectFile* file = section.file;
  if (!file || section.kind != SectionKind::Plain) return;
  const auto follow = [&](Relocations relocations) {
    for (const ElfRelocation& relocation : relocations) {
      if (relocation.symbol >= file->table.entries.size()) continue;
      if (InputSection* target = file->target_section(relocation.symbol)) visit(*target, &relocation);
    }
  };
  follow(section.relocations());
  // A function needs its exception table and its personality routine.
  for (u32 next = section.detail; next; next = file->frames[next - 1].next_for_function) {
    follow(file->frames[next - 1].relocations().subspan(1));
    follow(file->frames[next - 1].cie->relocations());
  }
}

}  // namespace quern::link
