// The GOT, the PLT, and the copies that an executable keeps of its libraries' data.
#include "link/slots.h"

#include <map>

#include "link/output_sections.h"
#include "link/passes.h"

namespace quern::link {
namespace {

using Kind = GotWord::Kind;

// The address of .dynamic, and two words for the loader.
constexpr u32 kReservedPltSlots = 3;

u64 plt_slot_address(const Linker& linker, u32 entry) {
  return linker.section(Standard::PltGot).address + (kReservedPltSlots + u64{entry}) * 8;
}

void write_got(Linker& linker, const Part&, u8* out) {
  for (std::size_t i = 0; i < linker.got.size(); ++i) store<u64>(out + i * 8, got_value(linker, linker.got[i]).value);
}

void write_plt(Linker& linker, const Part& part, u8* out) {
  const u64 base = part.section->address;
  linker.plt->write_header(out, base, linker.section(Standard::PltGot).address);
  for (u32 i = 0; i < linker.plt_symbols.size(); ++i) {
    linker.plt->write_entry(out + (linker.plt_address(i) - base),
                            {linker.plt_address(i), plt_slot_address(linker, i), base, i});
  }
}

void write_plt_slots(Linker& linker, const Part&, u8* out) {
  if (linker.is_dynamic) store<u64>(out, linker.section(Standard::Dynamic).address);
  for (u32 i = 0; i < linker.plt_symbols.size(); ++i) {
    const std::optional<u32> offset = linker.plt->lazy_offset;
    store<u64>(out + (kReservedPltSlots + u64{i}) * 8,
               offset ? linker.plt_address(i) + *offset : linker.section(Standard::Plt).address);
  }
}

void write_plt_relocations(Linker& linker, const Part&, u8* out) {
  auto* relocations = reinterpret_cast<ElfRelocation*>(out);
  const auto& types = linker.architecture.dynamic;
  for (u32 i = 0; i < linker.plt_symbols.size(); ++i) {
    const Symbol& symbol = *linker.plt_symbols[i];
    const u64 slot = plt_slot_address(linker, i);
    relocations[i] = symbol.is_preemptible
                         ? ElfRelocation{slot, types.plt_slot, symbol.dynamic_index, 0}
                         : ElfRelocation{slot, types.ifunc, 0, i64(linker.slots[symbol.slots].resolver)};
  }
}

bool is_read_only(const SharedFile& file, u64 address) {
  const std::span<const object::ElfSegment> segments = file.elf.segments();
  return std::any_of(segments.begin(), segments.end(), [&](const object::ElfSegment& segment) {
    const bool is_protected = segment.type == PT_GNU_RELRO || (segment.type == PT_LOAD && !(segment.flags & PF_W));
    return is_protected && address - segment.address < segment.memory_size;
  });
}

void move_to_copy(Symbol& symbol, SharedFile& file, u32 index, InputSection& copy) {
  symbol.kind = SymbolKind::Defined;
  symbol.file = &file;
  symbol.file_index = index;
  symbol.section = &copy;
  symbol.type = file.table.entries[index].type();
  symbol.binding = file.table.entries[index].binding();
  symbol.used_by_object = symbol.is_exported = true;
  symbol.is_preemptible = false;
}

// The library must use the copy under all of the variable's names, such as `environ` and `__environ`.
void copy_variables(Linker& linker, SharedFile& file, std::span<Symbol* const> symbols) {
  std::map<u64, InputSection*> copies;
  for (Symbol* symbol : symbols) {
    if (symbol->file != &file || symbol->is_function() || !(symbol->needs & kNeedsAddress)) continue;
    const ElfSymbol& entry = file.table.entries[symbol->file_index];
    InputSection*& copy = copies[u64{entry.value}];
    if (!copy) {
      const u64 alignment =
          entry.is_in_section() ? std::max<u64>(u64{file.elf.section(entry.section).alignment}, 1) : 1;
      const bool is_constant = linker.options.relro && is_read_only(file, entry.value);
      OutputSection& output = linker.section(is_constant ? Standard::RelocatedRodata : Standard::Bss);
      copy = &add_zeroed_member(linker, output, entry.size, alignment | entry.value);
      linker.copied_symbols.push_back(symbol);
    }
    move_to_copy(*symbol, file, symbol->file_index, *copy);
  }
  if (copies.empty()) return;
  for (u32 index = file.table.first_global; index < file.table.entries.size(); ++index) {
    const ElfSymbol& entry = file.table.entries[index];
    if (entry.type() != STT_OBJECT || !entry.is_in_section()) continue;
    const auto copy = copies.find(u64{entry.value});
    if (copy == copies.end() || file.version_of(index).is_hidden()) continue;
    Symbol& alias = linker.symbols.intern(file.table.name(entry));
    if (!alias.is_external() || (alias.kind == SymbolKind::Shared && alias.file != &file)) continue;
    move_to_copy(alias, file, index, *copy->second);
    copy->second->size = std::clamp(u64{entry.size}, copy->second->size, kLargestSize + 1);
  }
}

u32 add_got_words(Linker& linker, const Symbol* symbol, std::initializer_list<Kind> kinds) {
  const u32 first = linker.got.size();
  for (const Kind kind : kinds) linker.got.push_back({kind, symbol});
  return first;
}

void allocate(Linker& linker, Symbol& symbol) {
  Slots slots;
  if (symbol.needs & kNeedsGot) slots.got = add_got_words(linker, &symbol, {Kind::Address});
  if (symbol.needs & kNeedsThreadOffset) slots.thread_offset = add_got_words(linker, &symbol, {Kind::ThreadOffset});
  if (symbol.needs & kNeedsModulePair)
    slots.module_pair = add_got_words(linker, &symbol, {Kind::Module, Kind::ModuleOffset});
  if (symbol.needs & kNeedsDescriptor)
    slots.descriptor = add_got_words(linker, &symbol, {Kind::Descriptor, Kind::Empty});
  if ((symbol.needs & kNeedsPlt) && (symbol.is_preemptible || symbol.is_local_ifunc()))
    linker.plt_symbols.push_back(&symbol);
  symbol.slots = linker.slots.size();
  linker.slots.push_back(slots);
}

}  // namespace

GotValue got_value(const Linker& linker, const GotWord& word) {
  const auto& types = linker.architecture.dynamic;
  const Symbol* imported = word.symbol && word.symbol->is_preemptible ? word.symbol : nullptr;
  const u64 address = word.symbol ? word.symbol->value : 0;
  const u64 module_offset = imported ? 0 : address - linker.tls_address;
  const bool is_own_tls_fixed = !imported && !linker.options.is_shared();
  switch (word.kind) {
  case Kind::Empty: return {};
  case Kind::Address:
    if (imported) return {0, types.got_slot, imported};
    return {address, linker.options.is_position_independent() && !word.symbol->is_absolute() ? types.relative : 0};
  case Kind::ThreadOffset:
    return is_own_tls_fixed ? GotValue{address - linker.thread_pointer}
                            : GotValue{module_offset, types.tls_thread_offset, imported};
  case Kind::Module: return is_own_tls_fixed ? GotValue{1} : GotValue{0, types.tls_module, imported};
  case Kind::ModuleOffset: return {module_offset, imported ? types.tls_module_offset : 0, imported};
  case Kind::Descriptor: return {module_offset, types.tls_descriptor, imported};
  }
  QUERN_UNREACHABLE("unknown kind of GOT word");
}

void allocate_slots(Linker& linker) {
  const std::vector<Symbol*> symbols =
      linker.select_symbols([](const Symbol& symbol) { return symbol.needs & ~kNeedsDynamicEntry; });
  if (!linker.options.is_shared()) {
    for (SharedFile* file : linker.needed_files) linker.reading(*file, [&] { copy_variables(linker, *file, symbols); });
  }
  for (Symbol* symbol : symbols) allocate(linker, *symbol);
  for (const ObjectFile* file : linker.objects) {
    for (Symbol* symbol : file->promoted) {
      if (symbol->needs) allocate(linker, *symbol);
    }
  }
  if (linker.needs_own_module_pair)
    linker.own_module_pair = add_got_words(linker, nullptr, {Kind::Module, Kind::Empty});
  linker.section(Standard::Got).add_part(write_got, linker.got.size() * 8);

  // IFUNC resolvers may call imported functions, so the loader must come to them last.
  std::vector<Symbol*>& entries = linker.plt_symbols;
  std::stable_partition(entries.begin(), entries.end(), [](const Symbol* symbol) { return symbol->is_preemptible; });
  for (u32 i = 0; i < entries.size(); ++i) linker.slots[entries[i]->slots].plt = i;
  linker.plt = &linker.architecture.plt_format(linker);
  if (linker.is_dynamic || !entries.empty()) {
    linker.section(Standard::PltGot).add_part(write_plt_slots, (kReservedPltSlots + entries.size()) * 8);
  }
  if (entries.empty()) return;
  linker.section(Standard::Plt).add_part(write_plt, linker.plt->header_size + entries.size() * linker.plt->entry_size);
  OutputSection& relocations = linker.section(Standard::PltRelocations);
  relocations.add_part(write_plt_relocations, entries.size() * sizeof(ElfRelocation));
  relocations.relocated = &linker.section(Standard::PltGot);
}

}  // namespace quern::link
