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
  const RelocationFormula formula = linker.architecture.relocation(relocation.type).formula;
  const u32 word = formula == RelocationFormula::TlsGeneralDynamic ? slots.module_pair
                   : formula == RelocationFormula::TlsLocalDynamic ? linker.own_module_pair
                   : formula == RelocationFormula::TlsInitialExec  ? slots.thread_offset
                   : formula == RelocationFormula::TlsDescriptor   ? slots.descriptor
                                                                   : slots.got;
  return object::relocation_value(
      formula, {.target = target,
                .callee = slots.plt == Slots::kNone ? target : linker.plt_address(slots.plt) + relocation.addend,
                .slot = linker.got_address(word) + relocation.addend,
                .place = place,
                .got = linker.section(linker.architecture.got_base).address,
                .thread_pointer = linker.thread_pointer,
                .module = linker.tls_address,
                .size = formula == RelocationFormula::SymbolSize ? size_of_symbol(file, relocation.symbol) : 0,
                .addend = relocation.addend});
}

void report_overflow(Linker& linker, const Site& site, i64 value) {
  // Code that calls an undefined weak function checks for it first.
  const Symbol* symbol = site.section->file->symbol(site.relocation->symbol);
  if (symbol && symbol->is_undefined()) return;
  const object::RelocationInfo& info = linker.architecture.relocation(site.relocation->type);
  const std::string_view fix =
      info.formula == RelocationFormula::GotSlotPageOffset ? "recompile with -fPIC instead of -fpic"
      : info.bits >= 32 ? "if the program is larger than 2 GiB, allocate its largest arrays at run time"
                        : "use an instruction that reaches farther";
  linker.error("{}: out of range: {:#x} does not fit in {} bits\n  fix: {}", describe_relocation(linker, site), value,
               info.bits, fix);
}

void relocate_unallocated(Linker& linker, const InputSection& section, u8* out) {
  const ObjectFile& file = *section.file;
  // What stands for the address of something that was dropped. In these two lists, zero would end the list.
  const u64 tombstone = section.output->name == ".debug_ranges" || section.output->name == ".debug_loc";
  for (const ElfRelocation& relocation : section.relocations()) {
    const object::RelocationInfo& info = linker.architecture.relocation(relocation.type);
    if (relocation.symbol >= file.table.entries.size() || relocation.offset > section.size ||
        info.size > section.size - relocation.offset || info.formula == RelocationFormula::Unknown ||
        info.field != object::RelocationField::Data || info.formula == RelocationFormula::Dynamic) [[unlikely]] {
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
