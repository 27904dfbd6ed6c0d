// Undefined and duplicate symbols.
#include "link/explain/explain.h"

namespace quern::link {

std::string describe_relocation(Linker& linker, const Site& site) {
  const ObjectFile& file = *site.section->file;
  return format("{}:({}+{:#x}): relocation {} against '{}'", file.name(), file.section_name(*site.section),
                u64{site.relocation->offset}, linker.architecture.relocation(site.relocation->type).name,
                linker.display(file.symbol_name(site.relocation->symbol)));
}

void report_symbol_problems(Linker& linker) {
  for (const Duplicate& duplicate : linker.duplicates) {
    if (linker.options.allow_multiple_definitions) break;
    linker.error("duplicate symbol: {}\n  defined in {}\n  and in {}", linker.display(duplicate.symbol->name()),
                 duplicate.symbol->file->name(), duplicate.file->name());
  }
  for (const ObjectFile* file : linker.objects) {
    for (const Site& site : file->reported_sites) {
      if (!file->symbol(site.relocation->symbol)->is_missing) continue;
      linker.report(linker.options.unresolved,
                    format("undefined symbol: {}\n  used by {}",
                           linker.display(file->symbol_name(site.relocation->symbol)), file->name()));
    }
  }
}

}  // namespace quern::link
