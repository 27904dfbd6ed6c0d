// One thread scans each object. A global's needs are shared bits; everything else that is found stays with the object.
#include "link/scanner.h"

#include "link/explain/explain.h"
#include "link/frames.h"
#include "link/passes.h"

namespace quern::link {
namespace {

using object::RelocationFormula;
using object::RelocationInfo;

constexpr std::size_t kLookahead = 4;

void mark_warned_symbols(Linker& linker) {
  for (const ObjectFile* file : linker.objects) {
    for (const u32 index : file->warning_sections) {
      if (Symbol* symbol = linker.symbols.find(file->warned_name(index))) symbol->has_warning = true;
    }
  }
  // A library speaks only for the symbols that it supplies.
  for (const SharedFile* file : linker.needed_files) {
    for (const u32 index : file->warning_sections) {
      Symbol* symbol = linker.symbols.find(file->warned_name(index));
      if (symbol && symbol->file == file) symbol->has_warning = true;
    }
  }
}

}  // namespace

void Scanner::throw_bad_relocation() const {
  object::throw_format_error(format("damaged file: a relocation of {} is out of bounds", file.section_name(*section)));
}

void Scanner::error(const ElfRelocation& relocation, std::string_view reason) const {
  linker.error("{}: {}", describe_relocation(linker, {section, &relocation}), reason);
}

Symbol& Scanner::promote_local(u32 index) {
  if (!file.promoted_locals) file.promoted_locals = linker.arena().make_array<Symbol*>(file.table.first_global).data();
  Symbol*& symbol = file.promoted_locals[index];
  if (symbol) return *symbol;
  const ElfSymbol& entry = file.table.entries[index];
  symbol = linker.arena().make<Symbol>();
  symbol->file = &file;
  symbol->section = file.section_of(entry);
  symbol->value = entry.value;
  symbol->file_index = index;
  symbol->is_missing = entry.is_in_section() && !symbol->section;
  symbol->kind = entry.is_undefined() || symbol->is_missing ? SymbolKind::Undefined : SymbolKind::Defined;
  symbol->type = symbol->section && symbol->section->output->is_thread_local() ? STT_TLS : entry.type();
  symbol->binding = STB_LOCAL;
  file.promoted.push_back(symbol);
  return *symbol;
}

Symbol& Scanner::use_symbol(const ElfRelocation& relocation, const RelocationInfo& info) {
  Symbol& symbol = file.is_local(relocation.symbol) ? promote_local(relocation.symbol) : file.global(relocation.symbol);
  if (symbol.is_missing || symbol.has_warning) [[unlikely]] {
    file.reported_sites.push_back({section, &relocation});
  }
  if (symbol.is_local_ifunc()) symbol.add_needs(kNeedsPlt);
  const bool cares =
      info.formula != RelocationFormula::TlsLocalDynamic && info.formula != RelocationFormula::SymbolSize;
  if (cares && !symbol.is_undefined() && (symbol.type == STT_TLS) != info.is_thread_local()) [[unlikely]] {
    error(relocation, format("it is {}thread-local in {}, but {}declared so here", info.is_thread_local() ? "not " : "",
                             symbol.file ? symbol.file->name() : "the output", info.is_thread_local() ? "" : "not "));
  }
  return symbol;
}

void Scanner::scan(const ElfRelocation& relocation, const RelocationInfo& info) {
  if (info.formula == RelocationFormula::None) return;
  if (info.formula == RelocationFormula::Unknown || info.formula == RelocationFormula::Dynamic) {
    object::throw_format_error(
        format("unsupported relocation type {} in {}", u32{relocation.type}, file.section_name(*section)));
  }
  if (info.formula == RelocationFormula::Absolute) return scan_absolute(relocation, info);

  Symbol& symbol = use_symbol(relocation, info);
  switch (info.formula) {
  case RelocationFormula::PcRelative:
  case RelocationFormula::GotRelative: return scan_relative(relocation, symbol);
  case RelocationFormula::PltPcRelative:
  case RelocationFormula::PltGotRelative: return symbol.add_needs(symbol.is_preemptible ? kNeedsPlt : 0);
  case RelocationFormula::GotSlotOffset:
  case RelocationFormula::GotSlotPageOffset:
  case RelocationFormula::GotSlotPcRelative: return symbol.add_needs(kNeedsGot);
  case RelocationFormula::TlsGeneralDynamic: return symbol.add_needs(kNeedsModulePair);
  case RelocationFormula::TlsLocalDynamic: return set_shared_flag(linker.needs_own_module_pair);
  case RelocationFormula::TlsDescriptor: return symbol.add_needs(kNeedsDescriptor);
  case RelocationFormula::TlsInitialExec:
    if (linker.options.is_shared()) set_shared_flag(linker.has_static_tls);
    return symbol.add_needs(kNeedsThreadOffset);
  case RelocationFormula::TlsLocalExec:
    if (linker.options.is_shared() || symbol.kind == SymbolKind::Shared) refuse_position_dependent(relocation);
    return;
  default: return;
  }
}

void Scanner::scan_absolute(const ElfRelocation& relocation, const RelocationInfo& info) {
  const bool is_moved = linker.options.is_position_independent();
  const bool is_word = info.size == sizeof(u64);
  if (!is_plainly_near(relocation)) {
    Symbol& symbol = use_symbol(relocation, info);
    if (symbol.is_absolute() || symbol.is_missing) return;
    if (symbol.is_preemptible) {
      if (is_word && (is_moved || (section->output->flags & SHF_WRITE))) {
        symbol.add_needs(kNeedsDynamicEntry);
        return add_site(file.symbolic_sites, relocation);
      }
      if (!is_moved) return need_fixed_address(relocation, symbol);
    }
  }
  if (is_moved) is_word ? add_site(file.relative_sites, relocation) : refuse_position_dependent(relocation);
}

void Scanner::scan_relative(const ElfRelocation& relocation, Symbol& symbol) {
  if (symbol.is_missing) return;
  if (symbol.is_preemptible) {
    return linker.options.is_shared() ? refuse_position_dependent(relocation) : need_fixed_address(relocation, symbol);
  }
  if (symbol.is_defined() && symbol.is_absolute() && linker.options.is_position_independent()) {
    error(relocation,
          "the distance to an absolute symbol is not known in position-independent output; recompile with -fPIC");
  }
}

// An undefined symbol's address stays zero.
void Scanner::need_fixed_address(const ElfRelocation& relocation, Symbol& symbol) {
  if (symbol.kind != SymbolKind::Shared) return;
  if (symbol.is_function()) return symbol.add_needs(kNeedsAddress | kNeedsPlt);
  if (symbol.file->table.entries[symbol.file_index].visibility() == STV_PROTECTED) {
    error(relocation, format("cannot copy a protected symbol from {}; recompile with -fPIC", symbol.file->name()));
  } else if (!linker.options.copy_relocations) {
    error(relocation, "it needs a copy relocation, which -z nocopyreloc forbids; recompile with -fPIC");
  }
  symbol.add_needs(kNeedsAddress);
}

void Scanner::add_site(FlatVector<Site>& sites, const ElfRelocation& relocation) {
  sites.push_back({section, &relocation});
  if ((section->output->flags & SHF_WRITE) || std::exchange(has_text_relocation_, true)) return;
  set_shared_flag(linker.has_text_relocations);
  linker.report(
      linker.options.text_relocations,
      format("{}: the loader will have to patch a read-only section (DT_TEXTREL)\n  fix: recompile with -fPIC",
             describe_relocation(linker, {section, &relocation})));
}

// One message for each object is enough.
void Scanner::refuse_position_dependent(const ElfRelocation& relocation) {
  if (std::exchange(has_refused_position_dependent_, true)) return;
  const bool is_shared = linker.options.is_shared();
  const bool is_loaded_anywhere = linker.options.is_position_independent();
  error(relocation, format("it cannot be used in {}\n  cause: {} was not compiled as position-independent code\n  fix: "
                           "recompile it with {}",
                           is_shared            ? "a shared object"
                           : is_loaded_anywhere ? "a position-independent executable"
                                                : "this executable",
                           file.name(), is_shared || !is_loaded_anywhere ? "-fPIC" : "-fPIE, or link with -no-pie"));
}

void Scanner::scan_section(const InputSection& next) {
  section = &next;
  if (next.kind != SectionKind::Frames) {
    input_size = next.size;
    return linker.architecture.scan(*this, next.relocations());
  }
  for (const FrameRecord& record : records_of(next)) {
    input_size = record.input_offset + record.size;
    if (record.is_kept()) linker.architecture.scan(*this, record.relocations());
  }
}

void scan_relocations(Linker& linker) {
  mark_warned_symbols(linker);
  linker.for_each_object([&](ObjectFile& file) {
    Scanner scanner(linker, file);
    file.prefetch_symbols();
    for (const InputSection& section : file.own_sections) {
      if (&section + kLookahead <= &file.own_sections.back()) (&section)[kLookahead].prefetch(false);
      if (section.relocation_count && section.is_allocated() && section.is_live) scanner.scan_section(section);
    }
  });
}

}  // namespace quern::link
