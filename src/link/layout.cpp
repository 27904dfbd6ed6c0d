// The order of the output sections, the segments that hold them, and their addresses and places in the file.
// Read-only data comes before the code, so that it shares a segment with the headers.
#include "link/kept_relocations.h"
#include "link/passes.h"
#include "link/provided_symbols.h"

namespace quern::link {
namespace {

using object::ElfSegment;

enum class Rank : u8 {
  Headers,
  Interpreter,
  WideNotes,
  Notes,
  ReadOnly,
  Code,
  WritableCode,
  ThreadData,
  ThreadBss,
  Relro,
  Data,
  Bss,
  Large,
  Unallocated,
};

Rank rank_of(const Linker& linker, const OutputSection& section) {
  // A group must come before its members.
  if (&section == &linker.section(Standard::Headers) || section.type == SHT_GROUP) return Rank::Headers;
  if (!section.is_allocated()) return Rank::Unallocated;
  if (&section == &linker.section(Standard::Interpreter)) return Rank::Interpreter;
  if (section.type == SHT_NOTE && !(section.flags & SHF_WRITE))
    return section.alignment > 4 ? Rank::WideNotes : Rank::Notes;
  if (section.flags & kLargeSectionFlag) return Rank::Large;
  if (section.is_thread_local()) return section.takes_file_space() ? Rank::ThreadData : Rank::ThreadBss;
  if (section.flags & SHF_EXECINSTR) return section.flags & SHF_WRITE ? Rank::WritableCode : Rank::Code;
  if (!(section.flags & SHF_WRITE)) return Rank::ReadOnly;
  if (section.is_relro) return Rank::Relro;
  return section.takes_file_space() ? Rank::Data : Rank::Bss;
}

// Each thread gets its own .tbss, so the image has none.
bool takes_memory(const OutputSection& section) {
  return section.is_allocated() && (section.takes_file_space() || !section.is_thread_local());
}

u64 entry_address(Linker& linker) {
  const std::string_view name = entry_name(linker.options);
  if (name.empty()) return 0;
  const Symbol* symbol = linker.symbols.find(name);
  if (symbol && symbol->is_defined()) return symbol->value;
  if (const std::optional<u64> address = parse_number(name)) return *address;
  const u64 address = linker.section(Standard::Text).address;
  if (!linker.options.is_relocatable()) linker.warn("cannot find entry symbol {}; defaulting to {:#x}", name, address);
  return address;
}

void write_headers(Linker& linker, const Part&, u8* out) {
  const Options& options = linker.options;
  const u32 names = linker.section(Standard::SectionNames).index;
  Elf64_Ehdr header{{ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT}};
  // Tools give GNU's symbol kinds and section flags their meaning only in files that say they use them.
  if (linker.uses_gnu_extensions) header.e_ident[EI_OSABI] = ELFOSABI_GNU;
  header.e_type = options.is_relocatable() ? ET_REL : options.is_position_independent() ? ET_DYN : ET_EXEC;
  header.e_machine = linker.architecture.machine;
  header.e_version = EV_CURRENT;
  header.e_entry = entry_address(linker);
  header.e_phoff = linker.segments.empty() ? 0 : sizeof header;
  header.e_shoff = linker.section_table->file_offset;
  header.e_ehsize = sizeof header;
  header.e_phentsize = linker.segments.empty() ? 0 : sizeof(ElfSegment);
  header.e_phnum = linker.segments.size();
  header.e_shentsize = sizeof(ElfSection);
  header.e_shnum = linker.section_count < SHN_LORESERVE ? linker.section_count : 0;
  header.e_shstrndx = names < SHN_LORESERVE ? names : SHN_XINDEX;
  store<Elf64_Ehdr>(out, header);
  auto* next = reinterpret_cast<ElfSegment*>(out + sizeof header);
  for (const Segment& segment : linker.segments) *next++ = segment.header;
}

bool has_header(const Linker& linker, const OutputSection& section) {
  return section.is_emitted() && &section != &linker.section(Standard::Headers) && &section != linker.section_table;
}

void write_section_table(Linker& linker, const Part&, u8* out) {
  auto* table = reinterpret_cast<ElfSection*>(out);
  // Numbers too large for the file's header are kept in the first entry.
  const u32 names = linker.section(Standard::SectionNames).index;
  if (linker.section_count >= SHN_LORESERVE) table[0].size = linker.section_count;
  if (names >= SHN_LORESERVE) table[0].link = names;
  for (const OutputSection* section : linker.ordered) {
    if (!has_header(linker, *section)) continue;
    table[section->index] = {section->name_offset,
                             section->type,
                             section->flags,
                             section->address,
                             section->file_offset,
                             section->size,
                             section->link ? section->link->index : 0,
                             section->relocated ? section->relocated->index : section->info,
                             section->alignment,
                             section->entry_size};
  }
}

class MemoryLayout {
 public:
  explicit MemoryLayout(Linker& linker) : linker_(linker), options_(linker.options), sections_(linker.ordered) {}

  void lay_out();

 private:
  u32 permissions(const OutputSection& section) const;
  std::optional<u64> requested_address(const OutputSection& section) const;
  void plan_loads();
  void plan_other_segments();
  template <class Test>
  void add_segment(u32 type, u32 flags, const Test& test);
  void add_segment(u32 type, u32 flags, Standard id);
  void assign_addresses();
  void start_load(const ElfSegment& load, const ElfSegment* previous, const OutputSection& first);
  void measure(Segment& segment) const;
  void sort_loads();

  Linker& linker_;
  const Options& options_;
  const std::vector<OutputSection*>& sections_;
  std::vector<Segment> loads_;
  std::vector<Segment> others_;
  u64 address_ = 0;
  u64 offset_ = 0;
};

u32 MemoryLayout::permissions(const OutputSection& section) const {
  if (options_.writable_code) return PF_R | PF_W | PF_X;
  return PF_R | (section.flags & SHF_WRITE ? PF_W : 0) | (section.flags & SHF_EXECINSTR ? PF_X : 0);
}

std::optional<u64> MemoryLayout::requested_address(const OutputSection& section) const {
  std::optional<u64> address;
  for (const SectionStart& start : options_.section_starts) {
    if (start.name == section.name && section.size) address = start.address;
  }
  return address;
}

void MemoryLayout::plan_loads() {
  const u64 page = options_.page_aligned ? options_.page_size : 1;
  loads_.push_back({{.type = PT_LOAD, .flags = permissions(*sections_[0]), .alignment = page}, 0, 1});
  bool has_unbacked_end = false;
  for (u32 i = 1; i < sections_.size() && sections_[i]->is_allocated(); ++i) {
    const OutputSection& section = *sections_[i];
    if (!section.size) continue;
    if (permissions(section) != loads_.back().header.flags || requested_address(section) ||
        (has_unbacked_end && section.takes_file_space())) {
      loads_.push_back({{.type = PT_LOAD, .flags = permissions(section), .alignment = page}, i, i});
    }
    loads_.back().last = i + 1;
    loads_.back().header.alignment = std::max(u64{loads_.back().header.alignment}, section.alignment);
    has_unbacked_end = takes_memory(section) && !section.takes_file_space();
  }
}

// Adds a segment for the sections that pass the test, which follow one another.
template <class Test>
void MemoryLayout::add_segment(u32 type, u32 flags, const Test& test) {
  Segment segment{{.type = type, .flags = flags, .alignment = 1}, 0, 0};
  for (u32 i = 1; i < sections_.size(); ++i) {
    if (!sections_[i]->size || !sections_[i]->is_allocated() || !test(*sections_[i])) continue;
    if (!segment.last) segment.first = i;
    segment.last = i + 1;
    segment.header.alignment = std::max(u64{segment.header.alignment}, sections_[i]->alignment);
  }
  if (segment.last) others_.push_back(segment);
}

void MemoryLayout::add_segment(u32 type, u32 flags, Standard id) {
  add_segment(type, flags, [&](const OutputSection& section) { return &section == &linker_.section(id); });
}

void MemoryLayout::plan_other_segments() {
  if (linker_.section(Standard::Interpreter).size)
    others_.push_back({{.type = PT_PHDR, .flags = PF_R, .alignment = 8}, 0, 1});
  add_segment(PT_INTERP, PF_R, Standard::Interpreter);
  add_segment(PT_DYNAMIC, PF_R | PF_W, Standard::Dynamic);
  for (const Rank rank : {Rank::WideNotes, Rank::Notes}) {
    add_segment(PT_NOTE, PF_R, [&](const OutputSection& section) { return rank_of(linker_, section) == rank; });
  }
  add_segment(PT_TLS, PF_R, [](const OutputSection& section) { return section.is_thread_local(); });
  if (!others_.empty() && others_.back().header.type == PT_TLS) {
    sections_[others_.back().first]->alignment = others_.back().header.alignment;
  }
  add_segment(PT_GNU_PROPERTY, PF_R, Standard::Properties);
  add_segment(PT_GNU_EH_FRAME, PF_R, Standard::FrameIndex);
  const u32 stack_flags = PF_R | PF_W | (options_.executable_stack == Choice::Yes ? PF_X : 0);
  others_.push_back(
      {{.type = PT_GNU_STACK, .flags = stack_flags, .memory_size = options_.stack_size, .alignment = 16}, 0, 0});
  add_segment(PT_GNU_RELRO, PF_R, [&](const OutputSection& section) {
    const Rank rank = rank_of(linker_, section);
    return options_.relro && (rank == Rank::ThreadData || rank == Rank::Relro);
  });
}

// A segment starts on a page of its own in memory. In the file it follows the one before directly, unless one of the
// two is code that must not share a page with data.
void MemoryLayout::start_load(const ElfSegment& load, const ElfSegment* previous, const OutputSection& first) {
  const u64 page = options_.page_size;
  if (previous) {
    const bool borders_code = (load.flags ^ previous->flags) & PF_X;
    if (*options_.padding >= (borders_code ? Padding::AroundCode : Padding::AroundAll))
      offset_ = align_up(offset_, page);
    const u64 usual = align_up(align_up(address_, page) + offset_ % page, first.alignment);
    address_ = requested_address(first).value_or(usual);
  }
  offset_ += (address_ - offset_) & (std::max(u64{load.alignment}, page) - 1);
}

void MemoryLayout::assign_addresses() {
  const u32 relro_end = others_.back().header.type == PT_GNU_RELRO ? others_.back().last : 0;
  address_ = options_.image_base.value_or(options_.is_position_independent() ? 0 : linker_.architecture.image_base);
  address_ = align_up(address_, std::max(u64{loads_[0].header.alignment}, options_.page_size));
  std::size_t next_load = 0;
  u64 distance = 0;  // from a place in the file to its address, within the current segment
  u64 tls_end = 0;
  for (u32 i = 0; i < sections_.size() && sections_[i]->is_allocated(); ++i) {
    OutputSection& section = *sections_[i];
    if (next_load < loads_.size() && loads_[next_load].first == i) {
      start_load(loads_[next_load].header, next_load ? &loads_[next_load - 1].header : nullptr, section);
      distance = address_ - offset_;
      ++next_load;
    }
    section.address = section.is_thread_local() ? std::max(address_, tls_end) : address_;
    if (section.size && !requested_address(section)) section.address = align_up(section.address, section.alignment);
    section.file_offset = section.address - distance;
    if (section.is_thread_local()) tls_end = section.end_address();
    if (takes_memory(section)) address_ = section.end_address();
    if (section.takes_file_space() && section.size) offset_ = section.file_offset + section.size;
    // The loader protects whole pages.
    if (i + 1 == relro_end) address_ = align_up(address_, options_.page_size);
    if (section.end_address() < section.address)
      linker_.fatal("section {} does not fit in the address space", section.name);
  }
}

void MemoryLayout::measure(Segment& segment) const {
  ElfSegment& header = segment.header;
  if (segment.first == segment.last) return;
  const u64 skipped = header.type == PT_PHDR ? sizeof(Elf64_Ehdr) : 0;
  header.offset = sections_[segment.first]->file_offset + skipped;
  header.address = header.physical_address = sections_[segment.first]->address + skipped;
  for (u32 i = segment.first; i < segment.last; ++i) {
    const OutputSection& section = *sections_[i];
    if (!section.size) continue;
    if (takes_memory(section) || header.type == PT_TLS) header.memory_size = section.end_address() - header.address;
    if (section.takes_file_space()) header.file_size = section.end_address() - header.address;
  }
  if (header.type != PT_GNU_RELRO) return;
  header.memory_size = header.file_size =
      align_up(header.address + header.memory_size, options_.page_size) - header.address;
  header.alignment = 1;
}

// Addresses that were asked for may put the segments out of order, or on top of each other.
void MemoryLayout::sort_loads() {
  std::stable_sort(loads_.begin(), loads_.end(), [](auto& a, auto& b) { return a.header.address < b.header.address; });
  for (std::size_t i = 1; i < loads_.size(); ++i) {
    if (loads_[i - 1].header.address + loads_[i - 1].header.memory_size <= loads_[i].header.address) continue;
    const auto name = [&](const Segment& load) { return load.first ? sections_[load.first]->name : "the ELF header"; };
    linker_.error("the segments that begin with {} and {} overlap", name(loads_[i - 1]), name(loads_[i]));
  }
}

void MemoryLayout::lay_out() {
  plan_loads();
  plan_other_segments();
  if (loads_.size() + others_.size() >= PN_XNUM) linker_.fatal("too many segments");
  linker_.section(Standard::Headers)
      .add_part(write_headers, sizeof(Elf64_Ehdr) + (loads_.size() + others_.size()) * sizeof(ElfSegment));
  assign_addresses();
  for (Segment& segment : loads_) measure(segment);
  for (Segment& segment : others_) {
    measure(segment);
    if (segment.header.type != PT_TLS) continue;
    linker_.tls_address = segment.header.address;
    linker_.thread_pointer = linker_.architecture.thread_pointer(segment.header);
    if (const auto offset = linker_.request.thread_offset) linker_.thread_pointer = linker_.tls_address - *offset;
  }
  sort_loads();

  // PT_PHDR and PT_INTERP must come before the first PT_LOAD.
  linker_.segments = std::move(others_);
  linker_.segments.insert(linker_.segments.begin() + (linker_.section(Standard::Interpreter).size ? 2 : 0),
                          loads_.begin(), loads_.end());
}

}  // namespace

void order_sections(Linker& linker) {
  const bool has_symbols = linker.options.strip != Strip::All;
  linker.section(Standard::Symbols).is_kept_empty = linker.section(Standard::SymbolNames).is_kept_empty = has_symbols;
  linker.section(Standard::SymbolSections).is_kept_empty =
      has_symbols && linker.output_sections.size() >= SHN_LORESERVE;
  linker.section(Standard::SectionNames).is_kept_empty = true;

  std::vector<std::pair<u64, OutputSection*>> ranked;
  for (OutputSection& section : linker.output_sections) {
    ranked.emplace_back(u64(rank_of(linker, section)) << 40 | u64{section.order} << 32 | ranked.size(), &section);
  }
  std::sort(ranked.begin(), ranked.end());
  std::string names(1, '\0');
  u32 last_index = 0;
  for (const auto& [rank, section] : ranked) {
    linker.ordered.push_back(section);
    if (has_header(linker, *section)) {
      ++last_index;
      section->name_offset = names.size();
      names.append(section->name).push_back('\0');
    }
    section->index = std::max(last_index, 1u);
  }
  linker.section_count = last_index + 1;
  linker.section(Standard::SectionNames).set_contents(std::move(names));
}

void lay_out_memory(Linker& linker) { MemoryLayout(linker).lay_out(); }

void lay_out_file(Linker& linker) {
  if (linker.options.is_relocatable()) linker.section(Standard::Headers).add_part(write_headers, sizeof(Elf64_Ehdr));
  for (const OutputGroup& group : linker.groups) group.section->info = table_index_of(*group.file, group.signature);
  OutputSection& table = linker.output_sections.emplace_back("", SHT_PROGBITS, 0);
  table.alignment = 8;
  table.add_part(write_section_table, linker.section_count * sizeof(ElfSection));
  linker.ordered.push_back(linker.section_table = &table);

  u64 end = 0;
  for (OutputSection* section : linker.ordered) {
    if (!section->is_emitted()) continue;
    if (!section->is_allocated() || linker.options.is_relocatable())
      section->file_offset = align_up(end, section->alignment);
    if (section->takes_file_space()) end = std::max(end, section->file_offset + section->size);
  }
}

}  // namespace quern::link
