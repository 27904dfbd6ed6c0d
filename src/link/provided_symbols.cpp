// Common symbols, assignments, and the symbols that mark places in the output. The marks are defined only if an object
// uses them and none defines them.
#include "link/provided_symbols.h"

#include <unordered_map>

#include "base/text.h"
#include "link/output_sections.h"
#include "link/passes.h"

namespace quern::link {
namespace {

enum class Place : u8 { Start, End, GotBase, CodeEnd, DataEnd, ImageEnd, IfuncsEnd, TlsBase };

struct Mark {
  std::string_view name;
  Place place;
  Standard section;
  u8 visibility;
};

constexpr Mark kMarks[] = {
    {"_GLOBAL_OFFSET_TABLE_", Place::GotBase, Standard::PltGot, STV_HIDDEN},
    {"_PROCEDURE_LINKAGE_TABLE_", Place::Start, Standard::Plt, STV_HIDDEN},
    {"_DYNAMIC", Place::Start, Standard::Dynamic, STV_HIDDEN},
    {"_TLS_MODULE_BASE_", Place::TlsBase, Standard::ThreadData, STV_HIDDEN},
    {"__GNU_EH_FRAME_HDR", Place::Start, Standard::FrameIndex, STV_HIDDEN},
    {"__ehdr_start", Place::Start, Standard::Headers, STV_HIDDEN},
    {"__dso_handle", Place::Start, Standard::Headers, STV_HIDDEN},
    {"__executable_start", Place::Start, Standard::Headers, STV_DEFAULT},
    {"__preinit_array_start", Place::Start, Standard::PreinitArray, STV_HIDDEN},
    {"__preinit_array_end", Place::End, Standard::PreinitArray, STV_HIDDEN},
    {"__init_array_start", Place::Start, Standard::InitArray, STV_HIDDEN},
    {"__init_array_end", Place::End, Standard::InitArray, STV_HIDDEN},
    {"__fini_array_start", Place::Start, Standard::FiniArray, STV_HIDDEN},
    {"__fini_array_end", Place::End, Standard::FiniArray, STV_HIDDEN},
    {"__rela_iplt_start", Place::Start, Standard::PltRelocations, STV_HIDDEN},
    {"__rela_iplt_end", Place::IfuncsEnd, Standard::PltRelocations, STV_HIDDEN},
    {"__etext", Place::CodeEnd, Standard::Text, STV_DEFAULT},
    {"_etext", Place::CodeEnd, Standard::Text, STV_DEFAULT},
    {"etext", Place::CodeEnd, Standard::Text, STV_DEFAULT},
    {"_edata", Place::DataEnd, Standard::Data, STV_DEFAULT},
    {"edata", Place::DataEnd, Standard::Data, STV_DEFAULT},
    {"__bss_start", Place::Start, Standard::Bss, STV_DEFAULT},
    {"_end", Place::ImageEnd, Standard::Bss, STV_DEFAULT},
    {"end", Place::ImageEnd, Standard::Bss, STV_DEFAULT},
};

const Mark* find_mark(std::string_view name) {
  const Mark* mark = std::find_if(std::begin(kMarks), std::end(kMarks), [&](auto& m) { return m.name == name; });
  return mark == std::end(kMarks) ? nullptr : mark;
}

bool is_c_identifier(std::string_view name) {
  return !name.empty() && !is_digit(name[0]) && std::all_of(name.begin(), name.end(), is_word_character);
}

Symbol* find_undefined(Linker& linker, std::string_view name) {
  Symbol* symbol = linker.symbols.find(name);
  return symbol && symbol->is_external() && (symbol->used_by_object || symbol->is_root) ? symbol : nullptr;
}

void provide(Linker& linker, Symbol& symbol, InputSection& section, u8 visibility) {
  symbol.kind = SymbolKind::Defined;
  symbol.file = nullptr;
  symbol.section = &section;
  symbol.type = section.output->is_thread_local() ? STT_TLS : STT_NOTYPE;
  symbol.restrict_visibility(visibility);
  linker.provided.push_back(&symbol);
}

void provide_boundaries(Linker& linker, OutputSection& output) {
  for (const std::string_view prefix : {"__start_", "__stop_"}) {
    Symbol* symbol = find_undefined(linker, std::string(prefix).append(output.name));
    if (!symbol) continue;
    InputSection& boundary = *linker.arena().make<InputSection>();
    boundary.output = &output;
    boundary.kind = SectionKind::Boundary;
    boundary.is_live = !linker.options.gc_sections || linker.options.start_stop_gc;
    provide(linker, *symbol, boundary, linker.options.start_stop_visibility);
  }
}

template <class Test>
u64 end_of_last(const Linker& linker, const Test& test) {
  u64 end = linker.section(Standard::Headers).end_address();
  for (const OutputSection* section : linker.ordered) {
    const bool takes_memory = section->is_allocated() && (section->takes_file_space() || !section->is_thread_local());
    if (takes_memory && section->size && test(*section)) end = section->end_address();
  }
  return end;
}

u64 address_of(const Linker& linker, const Mark& mark) {
  const OutputSection& section = linker.section(mark.section);
  switch (mark.place) {
  case Place::GotBase: return linker.section(linker.architecture.got_base).address;
  case Place::Start: return section.address;
  case Place::End: return section.end_address();
  // The C library applies these itself only where no loader does.
  case Place::IfuncsEnd: return linker.is_dynamic ? section.address : section.end_address();
  case Place::CodeEnd: return end_of_last(linker, [](auto& other) { return other.flags & SHF_EXECINSTR; });
  case Place::DataEnd: return end_of_last(linker, [](auto& other) { return other.takes_file_space(); });
  case Place::ImageEnd: return end_of_last(linker, [](auto&) { return true; });
  // In an executable, the offsets that are added to it count from the thread pointer.
  case Place::TlsBase: return linker.options.is_shared() ? linker.tls_address : linker.thread_pointer;
  }
  QUERN_UNREACHABLE("unknown place");
}

// The symbol that an assignment comes down to, and the sum of the numbers on the way.
class AssignmentChains {
 public:
  explicit AssignmentChains(Linker& linker) : linker_(linker) {
    for (const Assignment& assignment : linker.options.assignments) by_name_[assignment.name] = &assignment;
  }

  void apply(const Assignment& assignment) const {
    const Symbol* target = nullptr;
    u64 addend = 0;
    std::size_t steps = 0;
    for (const Assignment* step = &assignment; step;) {
      if (++steps > by_name_.size() + 1) linker_.fatal("'{}' is defined in terms of itself", assignment.name);
      addend += step->addend;
      target = step->target.empty() ? nullptr : &linker_.symbols.intern(step->target);
      const auto next = by_name_.find(step->target);
      step = next == by_name_.end() ? nullptr : next->second;
    }
    if (target && !target->is_defined()) {
      return linker_.error("undefined symbol: {}\n  it is the value given to {}", linker_.display(target->name()),
                           assignment.name);
    }
    Symbol& symbol = linker_.symbols.intern(assignment.name);
    symbol.kind = SymbolKind::Defined;
    symbol.file = nullptr;
    symbol.section = target ? target->section : nullptr;
    symbol.value = (target ? target->value : 0) + addend;
    symbol.type = target ? target->type : STT_NOTYPE;
  }

 private:
  Linker& linker_;
  std::unordered_map<std::string_view, const Assignment*> by_name_;
};

}  // namespace

bool is_provided_name(std::string_view name) { return find_mark(name); }

void allocate_commons(Linker& linker) {
  for (Symbol* symbol : linker.commons) {
    if (symbol->kind != SymbolKind::Common) continue;
    const ElfSymbol& entry = symbol->file->table.entries[symbol->file_index];
    const Standard output = symbol->type == STT_TLS                    ? Standard::ThreadBss
                            : entry.section == ElfSymbol::kLargeCommon ? Standard::LargeBss
                                                                       : Standard::Bss;
    symbol->section = &add_zeroed_member(linker, linker.section(output), entry.size, std::max<u64>(symbol->value, 1));
    symbol->section->is_live = !linker.options.gc_sections;
    symbol->kind = SymbolKind::Defined;
    symbol->value = 0;
  }
}

void provide_symbols(Linker& linker) {
  for (const Mark& mark : kMarks) {
    Symbol* symbol = find_undefined(linker, mark.name);
    if (!symbol || (mark.section == Standard::Dynamic && !linker.is_dynamic)) continue;
    provide(linker, *symbol, linker.section(mark.section).start, mark.visibility);
  }
  for (OutputSection& output : linker.output_sections) {
    if (is_c_identifier(output.name)) provide_boundaries(linker, output);
  }
}

void apply_assignments(Linker& linker) {
  std::erase_if(linker.options.assignments, [&](const Assignment& assignment) {
    return assignment.only_if_needed && !find_undefined(linker, assignment.name);
  });
  const AssignmentChains chains(linker);
  for (const Assignment& assignment : linker.options.assignments) chains.apply(assignment);
}

void place_provided_symbols(Linker& linker) {
  for (Symbol* symbol : linker.provided) {
    const OutputSection& output = *symbol->section->output;
    if (const Mark* mark = find_mark(symbol->name())) {
      symbol->value = address_of(linker, *mark) - output.address;
    } else {
      symbol->section->is_live = true;
      symbol->value = symbol->name().starts_with("__stop_") ? output.size : 0;
    }
  }
  // An assignment may have copied one of the values above before it was known.
  const AssignmentChains chains(linker);
  for (const Assignment& assignment : linker.options.assignments) chains.apply(assignment);
}

}  // namespace quern::link
