// .symtab and .strtab. They are cut into runs, and one walk over a run serves to count it and to write it.
#include "link/inputs.h"
#include "link/output_sections.h"
#include "link/passes.h"
#include "link/symbol_entries.h"

namespace quern::link {
namespace {

// A symbol of a run. Its name is in two parts, because an imported one gets `@` and its version added.
struct Listed {
  std::string_view name;
  std::string_view version;
  const OutputSection* section = nullptr;  // for a section symbol
  ObjectFile* file = nullptr;              // for a local
  u32 index = 0;
  Symbol* global = nullptr;

  u64 name_size() const { return name.empty() ? 0 : name.size() + (version.empty() ? 0 : version.size() + 1) + 1; }
};

bool is_retained(const Linker& linker, std::string_view name) {
  return linker.options.retained_symbols_file.empty() || linker.options.keeps_relocations() ||
         std::binary_search(linker.retained_names.begin(), linker.retained_names.end(), name);
}

bool is_localized(const Linker& linker, const Symbol& symbol) {
  return symbol.is_defined() && !linker.options.is_relocatable() &&
         (symbol.is_hidden() || symbol.version == VER_NDX_LOCAL);
}

// An assembler puts a group's name in the group's own section when no other symbol has that name.
bool names_kept_group(const Linker& linker, const ObjectFile& file, const ElfSymbol& entry) {
  return linker.options.is_relocatable() && file.elf.sections()[file.table.section_index(entry)].type == SHT_GROUP;
}

template <class Visit>
void for_each_local(const Linker& linker, ObjectFile& file, const Visit& visit) {
  // Kept relocations may name any local.
  const DiscardLocals discard =
      linker.options.keeps_relocations() ? DiscardLocals::None : linker.options.discard_locals;
  if (discard == DiscardLocals::All) return;
  for (u32 index = 1; index < file.table.first_global; ++index) {
    const ElfSymbol& entry = file.table.entries[index];
    if (entry.type() == STT_SECTION) continue;
    const InputSection* section = file.section_of(entry);
    if (entry.is_in_section() && (section ? !section->is_live : !names_kept_group(linker, file, entry))) continue;
    const char* name = file.table.name(entry);
    if (discard == DiscardLocals::Temporary && name[0] == '.' && name[1] == 'L') continue;
    if (is_retained(linker, name)) visit(Listed{.name = name, .file = &file, .index = index});
  }
}

Listed list_global(Symbol& symbol) {
  Listed listed{.name = symbol.name(), .global = &symbol};
  if (symbol.is_undefined() || !symbol.file) return listed;
  if (symbol.file->is_shared) {
    listed.name = symbol.name_without_version();
    listed.version = static_cast<const SharedFile*>(symbol.file)->version_name(symbol.file_index);
  } else if (symbol.has_version) {
    listed.name = symbol.file->table.name(symbol.file->table.entries[symbol.file_index]);
  }
  return listed;
}

bool is_listed(const Linker& linker, const Symbol& symbol) {
  if (symbol.is_external()) {
    const bool is_dropped = linker.options.gc_sections && !linker.options.keeps_relocations() && !symbol.needs;
    return symbol.is_root || (symbol.used_by_object && !is_dropped);
  }
  return (!symbol.section || symbol.section->is_live) && is_retained(linker, symbol.name());
}

bool has_section_symbol(const OutputSection& section) { return !section.members.empty() && section.is_emitted(); }

template <class Visit>
void for_each_listed(const Linker& linker, const SymbolRun& run, const Visit& visit) {
  for (u32 index = run.first; index < run.last; ++index) {
    if (run.kind == SymbolRun::Kind::Sections) {
      if (has_section_symbol(*linker.ordered[index])) visit(Listed{.section = linker.ordered[index], .index = index});
    } else if (run.kind == SymbolRun::Kind::Locals) {
      for_each_local(linker, *linker.objects[index], visit);
    } else if (Symbol& symbol = linker.symbols[index];
               is_localized(linker, symbol) == (run.kind == SymbolRun::Kind::Localized) && is_listed(linker, symbol)) {
      visit(list_global(symbol));
    }
  }
}

u64 table_value(const Linker& linker, u8 type, u64 address) {
  return type == STT_TLS ? address - linker.tls_address : address;
}

OutputSymbol describe(const Linker& linker, const Listed& listed) {
  if (listed.global) return describe_global(linker, *listed.global, false);
  if (listed.section)
    return {{.info = ELF64_ST_INFO(STB_LOCAL, STT_SECTION), .value = listed.section->address},
            listed.section->index,
            false};
  ElfSymbol entry = listed.file->table.entries[listed.index];
  const InputSection* section = listed.file->section_of(entry);
  if (!section) return {entry, entry.is_in_section() ? u32{SHN_ABS} : entry.section, true};
  entry.value = table_value(linker, entry.type(), section->address_of(entry.value));
  return {entry, section->output->index, false};
}

void write_symbols(Linker& linker, const Part& part, u8* out) {
  const SymbolRun& run = linker.symbol_runs[part.first];
  auto* next = reinterpret_cast<ElfSymbol*>(out);
  u64 name_offset = run.name_offset;
  for_each_listed(linker, run, [&](const Listed& listed) {
    const OutputSymbol symbol = describe(linker, listed);
    *next = symbol.entry;
    next->name = listed.name.empty() ? 0 : name_offset;
    next++->section = symbol.short_section();
    name_offset += listed.name_size();
  });
}

void write_long_sections(Linker& linker, const Part& part, u8* out) {
  auto* next = reinterpret_cast<object::ElfWord*>(out);
  for_each_listed(linker, linker.symbol_runs[part.first], [&](const Listed& listed) {
    const OutputSymbol symbol = describe(linker, listed);
    next++->value = symbol.short_section() == SHN_XINDEX ? symbol.section : 0;
  });
}

void write_names(Linker& linker, const Part& part, u8* out) {
  for_each_listed(linker, linker.symbol_runs[part.first], [&](const Listed& listed) {
    u8* end = std::copy_n(object::as_bytes(listed.name).data(), listed.name.size(), out);
    if (!listed.version.empty() && !listed.name.empty()) {
      *end = '@';
      std::memcpy(end + 1, listed.version.data(), listed.version.size());
    }
    out += listed.name_size();
  });
}

void read_retained_names(Linker& linker) {
  const std::string_view text = read_option_file(linker, linker.options.retained_symbols_file);
  constexpr std::string_view kSpace = " \t\r\n";
  for (std::size_t start, end = 0; (start = text.find_first_not_of(kSpace, end)) != std::string_view::npos;) {
    end = text.find_first_of(kSpace, start);
    linker.retained_names.push_back(text.substr(start, end - start));
  }
  std::sort(linker.retained_names.begin(), linker.retained_names.end());
}

void plan_runs(Linker& linker) {
  std::vector<SymbolRun>& runs = linker.symbol_runs;
  if (linker.options.keeps_relocations()) runs.push_back({SymbolRun::Kind::Sections, 0, u32(linker.ordered.size())});
  for (u32 first = 0, last = 0; first < linker.objects.size(); first = last) {
    for (u64 count = 0; last < linker.objects.size() && count < Linker::kSymbolsPerTask;) {
      count += linker.objects[last++]->table.first_global;
    }
    runs.push_back({SymbolRun::Kind::Locals, first, last});
  }
  for (const SymbolRun::Kind kind : {SymbolRun::Kind::Localized, SymbolRun::Kind::Globals}) {
    for (u32 first = 0; first < linker.symbols.size(); first += Linker::kSymbolsPerTask) {
      runs.push_back({kind, first, std::min(first + Linker::kSymbolsPerTask, linker.symbols.size())});
    }
  }
}

// Kept relocations and groups refer to symbols by their place in the table.
void record_indices(Linker& linker, const SymbolRun& run) {
  u32 next = run.table_index;
  for_each_listed(linker, run, [&](const Listed& listed) {
    if (listed.global) {
      listed.global->table_index = next++;
    } else if (listed.section) {
      linker.ordered[listed.index]->symbol_index = next++;
    } else {
      u32*& indices = listed.file->local_table_indices;
      if (!indices) indices = linker.arena().make_array<u32>(listed.file->table.first_global).data();
      indices[listed.index] = next++;
    }
  });
}

}  // namespace

OutputSymbol describe_global(const Linker& linker, const Symbol& symbol, bool is_for_loader) {
  if (symbol.is_external()) {
    const u8 binding = symbol.strongly_used || !symbol.used_by_object ? STB_GLOBAL : STB_WEAK;
    const u8 type = symbol.is_function() ? STT_FUNC : symbol.type;
    return {
        {.info = u8(ELF64_ST_INFO(binding, type)), .other = symbol.visibility, .value = symbol.value}, SHN_UNDEF, true};
  }
  const ElfSymbol* original = symbol.file ? &symbol.file->table.entries[symbol.file_index] : nullptr;
  OutputSymbol result{
      {.other = symbol.visibility, .value = symbol.value, .size = original ? original->size : 0}, SHN_ABS, true};
  if (symbol.kind == SymbolKind::Common) result.section = original->section;
  u8 type = symbol.type;
  if (symbol.section) {
    result.entry.value = table_value(linker, type, symbol.value);
    result.section = symbol.section->output->index;
    result.is_reserved = false;
  }
  if (symbol.is_local_ifunc() && linker.slots[symbol.slots].plt != Slots::kNone) {
    // Other modules must agree on its address, which is the PLT entry's; a debugger wants the resolver.
    if (is_for_loader) type = STT_FUNC;
    if (is_for_loader) result.section = linker.section(Standard::Plt).index;
    if (!is_for_loader) result.entry.value = linker.slots[symbol.slots].resolver;
  }
  result.entry.info = ELF64_ST_INFO(is_localized(linker, symbol) ? STB_LOCAL : symbol.binding, type);
  return result;
}

void create_symbol_table(Linker& linker) {
  OutputSection& table = linker.section(Standard::Symbols);
  OutputSection& names = linker.section(Standard::SymbolNames);
  OutputSection& long_sections = linker.section(Standard::SymbolSections);
  if (!table.is_emitted()) return;
  if (!linker.options.retained_symbols_file.empty()) read_retained_names(linker);
  plan_runs(linker);
  std::vector<SymbolRun>& runs = linker.symbol_runs;
  linker.parallel_for(runs.size(), [&](std::size_t i) {
    u32 count = 0;
    u64 name_bytes = 0;
    for_each_listed(linker, runs[i], [&](const Listed& listed) {
      ++count;
      name_bytes += listed.name_size();
    });
    runs[i].count = count;
    runs[i].name_bytes = name_bytes;
  });

  table.link = &names;
  table.info = 1;
  table.set_contents(std::string(sizeof(ElfSymbol), '\0'));
  names.set_contents(std::string(1, '\0'));
  long_sections.link = &table;
  if (long_sections.is_emitted()) long_sections.set_contents(std::string(sizeof(u32), '\0'));
  for (u32 i = 0; i < runs.size(); ++i) {
    runs[i].table_index = table.size / sizeof(ElfSymbol);
    runs[i].name_offset = names.size;
    table.add_part(write_symbols, runs[i].count * sizeof(ElfSymbol), i);
    names.add_part(write_names, runs[i].name_bytes, i);
    if (long_sections.is_emitted()) long_sections.add_part(write_long_sections, runs[i].count * sizeof(u32), i);
    if (runs[i].kind != SymbolRun::Kind::Globals) table.info += runs[i].count;
  }
  if (names.size >> 32) linker.fatal("the names of the symbols take more than 4 GiB; link with -s");
  if (!linker.options.keeps_relocations()) return;
  linker.parallel_for(runs.size(), [&](std::size_t i) { record_indices(linker, runs[i]); });
}

}  // namespace quern::link
