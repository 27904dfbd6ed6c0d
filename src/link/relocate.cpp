// The formulas of object/relocation.h, and the final values of symbols.
#include "link/relocate.h"

#include "link/explain/explain.h"
#include "link/frames.h"
#include "link/passes.h"

namespace quern::link {
namespace {

using object::RelocationFormula;

u64 size_of_symbol(const ObjectFile& file, u32 index) {
  if (file.is_local(index)) return file.table.entries[index].size;
  const Symbol& symbol = file.global(index);
  return symbol.file && !symbol.is_undefined() ? symbol.file->table.entries[symbol.file_index].size : 0;
}

void finalize(Linker& linker, Symbol& symbol) {
  if (symbol.section) symbol.value = symbol.section->is_live ? symbol.section->address_of(symbol.value) : 0;
  if (!symbol.slots) return;
  Slots& slots = linker.slots[symbol.slots];
  // An IFUNC, and an imported function whose address the code has built in, are known by their PLT entries.
  if (slots.plt != Slots::kNone && (symbol.is_local_ifunc() || (symbol.needs & kNeedsAddress))) {
    slots.resolver = std::exchange(symbol.value, linker.plt_address(slots.plt));
  }
}

}  // namespace

u64 InputSection::rearranged_offset(u64 input_offset) const {
  return kind == SectionKind::Merged ? file->merged[detail].output_offset(input_offset)
                                     : frame_offset(*this, input_offset);
}

u64 relocation_value(const Linker& linker, const InputSection& section, const ElfRelocation& relocation, u64 place) {
  const ObjectFile& file = *section.file;
  const Symbol* symbol = file.symbol(relocation.symbol);
  const Slots& slots = linker.slots[symbol ? symbol->slots : 0];
  const u64 target = target_address(file, relocation);
  const u64 got = linker.section(Standard::PltGot).address;
  const auto slot = [&](u32 word) { return linker.got_address(word) + relocation.addend; };
  const u64 callee = slots.plt == Slots::kNone ? target : linker.plt_address(slots.plt) + relocation.addend;

  switch (linker.architecture.relocation(relocation.type).formula) {
  case RelocationFormula::Absolute: return target;
  case RelocationFormula::PcRelative: return target - place;
  case RelocationFormula::PltPcRelative: return callee - place;
  case RelocationFormula::PltGotRelative: return callee - got;
  case RelocationFormula::GotSlotOffset: return slot(slots.got) - got;
  case RelocationFormula::GotSlotPcRelative: return slot(slots.got) - place;
  case RelocationFormula::GotRelative: return target - got;
  case RelocationFormula::GotPcRelative: return got + relocation.addend - place;
  case RelocationFormula::SymbolSize: return size_of_symbol(file, relocation.symbol) + relocation.addend;
  case RelocationFormula::TlsGeneralDynamic: return slot(slots.module_pair) - place;
  case RelocationFormula::TlsLocalDynamic: return slot(linker.own_module_pair) - place;
  case RelocationFormula::TlsModuleOffset: return target - linker.tls_address;
  case RelocationFormula::TlsInitialExec: return slot(slots.thread_offset) - place;
  case RelocationFormula::TlsLocalExec: return target - linker.thread_pointer;
  case RelocationFormula::TlsDescriptor: return slot(slots.descriptor) - place;
  default: return 0;
  }
}

void report_overflow(Linker& linker, const Site& site, i64 value) {
  // Code that calls an undefined weak function checks for it first.
  const Symbol* symbol = site.section->file->symbol(site.relocation->symbol);
  if (symbol && symbol->is_undefined()) return;
  linker.error(
      "{}: out of range: {:#x} does not fit in {} bits\n  fix: if the program is larger than 2 GiB, allocate its "
      "largest arrays at run time",
      describe_relocation(linker, site), value, linker.architecture.relocation(site.relocation->type).size * 8);
}

void relocate_unallocated(Linker& linker, const InputSection& section, u8* out) {
  const ObjectFile& file = *section.file;
  // What stands for the address of something that was dropped. In these two lists, zero would end the list.
  const u64 tombstone = section.output->name == ".debug_ranges" || section.output->name == ".debug_loc";
  for (const ElfRelocation& relocation : section.relocations()) {
    const object::RelocationInfo& info = linker.architecture.relocation(relocation.type);
    if (relocation.symbol >= file.table.entries.size() || relocation.offset > section.size ||
        info.size > section.size - relocation.offset || info.formula == RelocationFormula::Unknown ||
        info.formula == RelocationFormula::Dynamic) [[unlikely]] {
      linker.fatal("{}: damaged file or unsupported relocation in {}", file.name(), file.section_name(section));
    }
    const InputSection* target = file.target_section(relocation.symbol);
    const bool is_dropped =
        target ? !target->is_live
               : file.is_local(relocation.symbol) && file.table.entries[relocation.symbol].is_in_section();
    u64 value = tombstone;
    if (!is_dropped) {
      value = info.formula == RelocationFormula::Absolute
                  ? target_address(file, relocation)
                  : relocation_value(linker, section, relocation, section.address() + relocation.offset);
    }
    patch(linker, {&section, &relocation}, info, out + relocation.offset, value);
  }
}

void finalize_symbols(Linker& linker) {
  linker.for_each_symbol([&](Symbol& symbol) { finalize(linker, symbol); });
  for (const ObjectFile* file : linker.objects) {
    for (Symbol* symbol : file->promoted) finalize(linker, *symbol);
  }
}

}  // namespace quern::link
