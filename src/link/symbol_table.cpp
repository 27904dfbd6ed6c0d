// .symtab and .strtab, cut into runs that threads list and write by themselves.
#include "link/inputs.h"
#include "link/passes.h"
#include "link/symbol_entries.h"

namespace quern::link {
namespace {

using Entry = SymbolRun::Entry;
using Kind = SymbolRun::Kind;

// An imported symbol gets `@` and its version added to its name.
struct GlobalName {
  std::string_view name;
  std::string_view version;
};

u32 size_with_terminator(std::size_t size) { return size ? size + 1 : 0; }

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

void list_locals(const Linker& linker, ObjectFile& file, FlatVector<Entry>& entries) {
  // Kept relocations may name any local.
  const DiscardLocals discard =
      linker.options.keeps_relocations() ? DiscardLocals::None : linker.options.discard_locals;
  if (discard == DiscardLocals::All) return;
  for (u32 index = 1; index < file.table.first_global; ++index) {
    const ElfSymbol& entry = file.table.entries[index];
    if (entry.type() == STT_SECTION) continue;
    const char* text = file.table.name(entry);
    if (discard == DiscardLocals::Temporary && text[0] == '.' && text[1] == 'L') continue;
    const InputSection* section = file.section_of(entry);
    if (entry.is_in_section() && (section ? !section->is_live : !names_kept_group(linker, file, entry))) continue;
    const std::string_view name = text;
    if (is_retained(linker, name)) entries.push_back({{.file = &file}, index, size_with_terminator(name.size())});
  }
}

GlobalName name_of(const Symbol& symbol) {
  if (symbol.is_undefined() || !symbol.file) return {symbol.name()};
  if (symbol.file->is_shared && symbol.name_size) {
    return {symbol.name_without_version(),
            static_cast<const SharedFile*>(symbol.file)->version_name(symbol.file_index)};
  }
  return {symbol.has_version ? symbol.file->table.name(symbol.file->table.entries[symbol.file_index]) : symbol.name()};
}

bool is_listed(const Linker& linker, const Symbol& symbol) {
  if (symbol.is_external()) {
    const bool is_dropped = linker.options.gc_sections && !linker.options.keeps_relocations() && !symbol.needs;
    return symbol.is_root || (symbol.used_by_object && !is_dropped);
  }
  return (!linker.options.gc_sections || !symbol.section || symbol.section->is_live) &&
         is_retained(linker, symbol.name());
}

u64 table_value(const Linker& linker, u8 type, u64 address) {
  return type == STT_TLS ? address - linker.tls_address : address;
}

OutputSymbol describe(const Linker& linker, Kind kind, const Entry& listed) {
  if (kind >= Kind::Localized) return describe_global(linker, *listed.global, false);
  if (kind == Kind::Sections)
    return {{.info = ELF64_ST_INFO(STB_LOCAL, STT_SECTION), .value = listed.section->address},
            listed.section->index,
            false};
  ElfSymbol entry = listed.file->table.entries[listed.index];
  const InputSection* section = listed.file->section_of(entry);
  if (!section) return {entry, entry.is_in_section() ? u32{SHN_ABS} : entry.section, true};
  entry.value = table_value(linker, entry.type(), section->address_of(entry.value));
  return {entry, section->output->index, false};
}

// The entry that the writers will come to in a while, so that they can start loading what it points to.
const Entry& ahead(const SymbolRun& run, const Entry& entry, std::size_t distance) {
  return run.entries[std::min<std::size_t>(&entry - run.entries.data() + distance, run.entries.size() - 1)];
}

void write_symbols(Linker& linker, const Part& part, u8* out) {
  const SymbolRun& run = linker.symbol_runs[part.first];
  auto* next = reinterpret_cast<ElfSymbol*>(out);
  u64 name_offset = run.name_offset;
  for (const Entry& listed : run.entries) {
    if (run.kind >= Kind::Localized) {
      const Symbol& later = *ahead(run, listed, 8).global;
      __builtin_prefetch(later.section);
      if (later.file) __builtin_prefetch(later.file->table.entries.data() + later.file_index);
    }
    const OutputSymbol symbol = describe(linker, run.kind, listed);
    *next = symbol.entry;
    next->name = listed.name_size ? name_offset : 0;
    next++->section = symbol.short_section();
    name_offset += listed.name_size;
  }
}

void write_long_sections(Linker& linker, const Part& part, u8* out) {
  const SymbolRun& run = linker.symbol_runs[part.first];
  auto* next = reinterpret_cast<object::ElfWord*>(out);
  for (const Entry& listed : run.entries) {
    const OutputSymbol symbol = describe(linker, run.kind, listed);
    next++->value = symbol.short_section() == SHN_XINDEX ? symbol.section : 0;
  }
}

void write_names(Linker& linker, const Part& part, u8* out) {
  const SymbolRun& run = linker.symbol_runs[part.first];
  for (const Entry& listed : run.entries) {
    if (run.kind == Kind::Locals) {
      const object::ElfSymbolTable& table = listed.file->table;
      std::memcpy(out, table.name(table.entries[listed.index]), listed.name_size);
    } else if (listed.name_size) {
      __builtin_prefetch(ahead(run, listed, 8).global->name_data);
      const auto [name, version] = name_of(*listed.global);
      std::memcpy(out, name.data(), name.size());
      if (!version.empty()) {
        out[name.size()] = '@';
        std::memcpy(out + name.size() + 1, version.data(), version.size());
      }
    }
    out += listed.name_size;
  }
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

SymbolRun make_run(Linker& linker, Kind kind, const FlatVector<Entry>& entries) {
  SymbolRun run{kind, linker.arena().copy(entries)};
  for (const Entry& entry : entries) run.name_bytes += entry.name_size;
  return run;
}

void add_section_run(Linker& linker) {
  FlatVector<Entry> entries;
  for (OutputSection* section : linker.ordered) {
    if (!section->members.empty() && section->is_emitted()) entries.push_back({{.section = section}});
  }
  linker.symbol_runs.push_back(make_run(linker, Kind::Sections, entries));
}

void add_local_runs(Linker& linker) {
  std::vector<u32> ends;
  for (u32 index = 0, count = 0; index < linker.objects.size();) {
    count += linker.objects[index++]->table.first_global;
    if (count < Linker::kSymbolsPerTask && index < linker.objects.size()) continue;
    ends.push_back(index);
    count = 0;
  }
  const std::size_t first_run = linker.symbol_runs.size();
  linker.symbol_runs.resize(first_run + ends.size());
  linker.parallel_for(ends.size(), [&](std::size_t i) {
    FlatVector<Entry> entries;
    for (u32 index = i ? ends[i - 1] : 0; index < ends[i]; ++index)
      list_locals(linker, *linker.objects[index], entries);
    linker.symbol_runs[first_run + i] = make_run(linker, Kind::Locals, entries);
  });
}

// All locals must come before the first global, so each range of symbols makes two runs.
void add_global_runs(Linker& linker) {
  const std::size_t first_run = linker.symbol_runs.size();
  const std::size_t ranges = (linker.symbols.size() + Linker::kSymbolsPerTask - 1) / Linker::kSymbolsPerTask;
  linker.symbol_runs.resize(first_run + 2 * ranges);
  linker.parallel_ranges(linker.symbols.size(), Linker::kSymbolsPerTask, [&](u32 first, u32 last) {
    FlatVector<Entry> localized;
    FlatVector<Entry> globals;
    for (u32 index = first; index < last; ++index) {
      Symbol& symbol = linker.symbols[index];
      if (!is_listed(linker, symbol)) continue;
      const auto [name, version] = name_of(symbol);
      const u32 size = size_with_terminator(name.size()) + size_with_terminator(version.size());
      (is_localized(linker, symbol) ? localized : globals).push_back({{.global = &symbol}, 0, size});
    }
    const std::size_t run = first_run + first / Linker::kSymbolsPerTask;
    linker.symbol_runs[run] = make_run(linker, Kind::Localized, localized);
    linker.symbol_runs[run + ranges] = make_run(linker, Kind::Globals, globals);
  });
}

// Kept relocations and groups refer to symbols by their place in the table.
void record_indices(Linker& linker, const SymbolRun& run) {
  u32 next = run.table_index;
  for (const Entry& listed : run.entries) {
    if (run.kind >= Kind::Localized) {
      listed.global->table_index = next++;
    } else if (run.kind == Kind::Sections) {
      listed.section->symbol_index = next++;
    } else {
      u32*& indices = listed.file->local_table_indices;
      if (!indices) indices = linker.arena().make_array<u32>(listed.file->table.first_global).data();
      indices[listed.index] = next++;
    }
  }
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
  if (linker.options.keeps_relocations()) add_section_run(linker);
  add_local_runs(linker);
  add_global_runs(linker);

  std::vector<SymbolRun>& runs = linker.symbol_runs;
  table.link = &names;
  table.info = 1;
  table.set_contents(std::string(sizeof(ElfSymbol), '\0'));
  names.set_contents(std::string(1, '\0'));
  long_sections.link = &table;
  if (long_sections.is_emitted()) long_sections.set_contents(std::string(sizeof(u32), '\0'));
  for (u32 i = 0; i < runs.size(); ++i) {
    runs[i].table_index = table.size / sizeof(ElfSymbol);
    runs[i].name_offset = names.size;
    table.add_part(write_symbols, runs[i].entries.size() * sizeof(ElfSymbol), i);
    names.add_part(write_names, runs[i].name_bytes, i);
    if (long_sections.is_emitted())
      long_sections.add_part(write_long_sections, runs[i].entries.size() * sizeof(u32), i);
    if (runs[i].kind != SymbolRun::Kind::Globals) table.info += runs[i].entries.size();
  }
  if (names.size >> 32) linker.fatal("the names of the symbols take more than 4 GiB; link with -s");
  if (!linker.options.keeps_relocations()) return;
  linker.parallel_for(runs.size(), [&](std::size_t i) { record_indices(linker, runs[i]); });
}

}  // namespace quern::link
