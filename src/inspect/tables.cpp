// The tables of an ELF file, one line for each entry.
#include "base/format.h"
#include "inspect/columns.h"
#include "inspect/symbols.h"
#include "inspect/views.h"
#include "object/relocation.h"

namespace quern::inspect {
namespace {

using object::ElfFile;
using object::ElfSection;

struct Named {
  u64 value;
  const char* name;
};

// clang-format off
#define N(name) {ET_##name, #name}
constexpr Named kFileTypes[] = {N(REL), N(EXEC), N(DYN), N(CORE)};
#undef N
#define N(name) {SHT_##name, #name}
constexpr Named kSectionTypes[] = {N(NULL), N(PROGBITS), N(SYMTAB), N(STRTAB), N(RELA), N(HASH), N(DYNAMIC), N(NOTE),
    N(NOBITS), N(REL), N(DYNSYM), N(INIT_ARRAY), N(FINI_ARRAY), N(PREINIT_ARRAY), N(GROUP), N(SYMTAB_SHNDX), N(RELR),
    N(GNU_HASH), N(GNU_verdef), N(GNU_verneed), N(GNU_versym), N(X86_64_UNWIND)};
#undef N
#define N(name) {PT_##name, #name}
constexpr Named kSegmentTypes[] = {N(NULL), N(LOAD), N(DYNAMIC), N(INTERP), N(NOTE), N(PHDR), N(TLS), N(GNU_EH_FRAME),
    N(GNU_STACK), N(GNU_RELRO), N(GNU_PROPERTY)};
#undef N
#define N(name) {STT_##name, #name}
constexpr Named kSymbolTypes[] = {N(NOTYPE), N(OBJECT), N(FUNC), N(SECTION), N(FILE), N(COMMON), N(TLS),
    {STT_GNU_IFUNC, "IFUNC"}};
#undef N
#define N(name) {DT_##name, #name}
constexpr Named kTextTags[] = {N(NEEDED), N(SONAME), N(RPATH), N(RUNPATH), N(FILTER), N(AUXILIARY), N(AUDIT), N(DEPAUDIT)};
constexpr Named kNumberTags[] = {N(PLTRELSZ), N(PLTGOT), N(HASH), N(STRTAB), N(SYMTAB), N(RELA), N(RELASZ), N(RELAENT),
    N(STRSZ), N(SYMENT), N(INIT), N(FINI), N(SYMBOLIC), N(PLTREL), N(DEBUG), N(TEXTREL), N(JMPREL), N(BIND_NOW),
    N(INIT_ARRAY), N(FINI_ARRAY), N(INIT_ARRAYSZ), N(FINI_ARRAYSZ), N(FLAGS), N(PREINIT_ARRAY), N(PREINIT_ARRAYSZ),
    N(RELRSZ), N(RELR), N(RELRENT), N(GNU_HASH), N(VERSYM), N(RELACOUNT), N(FLAGS_1), N(VERDEF), N(VERDEFNUM),
    N(VERNEED), N(VERNEEDNUM)};
#undef N
#define N(name) {DF_##name, #name " "}
constexpr Named kDynamicFlags[] = {N(ORIGIN), N(SYMBOLIC), N(TEXTREL), N(BIND_NOW), N(STATIC_TLS)};
#undef N
#define N(name) {DF_1_##name, #name " "}
constexpr Named kDynamicFlags1[] = {N(NOW), N(GLOBAL), N(NODELETE), N(LOADFLTR), N(INITFIRST), N(NOOPEN), N(ORIGIN),
    N(INTERPOSE), N(NODEFLIB), N(NODUMP), N(PIE)};
#undef N
constexpr Named kMachines[] = {{EM_X86_64, "x86-64"}, {EM_AARCH64, "AArch64"}, {EM_RISCV, "RISC-V"}};
constexpr Named kBindings[] = {{STB_LOCAL, "LOCAL"}, {STB_GLOBAL, "GLOBAL"}, {STB_WEAK, "WEAK"}, {STB_GNU_UNIQUE, "UNIQUE"}};
constexpr Named kVisibilities[] = {{STV_DEFAULT, "DEFAULT"}, {STV_INTERNAL, "INTERNAL"}, {STV_HIDDEN, "HIDDEN"},
    {STV_PROTECTED, "PROTECTED"}};
constexpr Named kReservedSections[] = {{SHN_UNDEF, "undefined"}, {SHN_ABS, "absolute"}, {SHN_COMMON, "common"}};
constexpr Named kSectionFlags[] = {{SHF_WRITE, "W"}, {SHF_ALLOC, "A"}, {SHF_EXECINSTR, "X"}, {SHF_MERGE, "M"},
    {SHF_STRINGS, "S"}, {SHF_INFO_LINK, "I"}, {SHF_LINK_ORDER, "L"}, {SHF_GROUP, "G"}, {SHF_TLS, "T"},
    {SHF_COMPRESSED, "C"}, {SHF_GNU_RETAIN, "R"}, {SHF_EXCLUDE, "E"}};
constexpr Named kSegmentFlags[] = {{PF_R, "R"}, {PF_W, "W"}, {PF_X, "X"}};
// clang-format on

const Named* find_name(std::span<const Named> names, u64 value) {
  const auto found = std::find_if(names.begin(), names.end(), [&](const Named& named) { return named.value == value; });
  return found == names.end() ? nullptr : &*found;
}

std::string name_of(std::span<const Named> names, u64 value) {
  const Named* named = find_name(names, value);
  return named ? named->name : format("{:#x}", value);
}

std::string flags_of(std::span<const Named> names, u64 bits) {
  std::string text;
  for (const Named& named : names) {
    if (bits & named.value) text += named.name;
    bits &= ~named.value;
  }
  if (bits) append_format(text, "+{:#x}", bits);
  if (text.ends_with(' ')) text.pop_back();
  return text;
}

void append_row_start(std::string& out, std::size_t index, u64 address) {
  append_number<10>(out += "  ", index, 4, ' ');
  append_number<16>(out += "  ", address, 16);
}

void show_packed_relocations(std::string& out, std::span<const u8> words) {
  u64 next = 0;
  for (std::size_t offset = 0; offset + 8 <= words.size(); offset += 8) {
    const u64 word = load<u64>(&words[offset]);
    if (!(word & 1)) next = word;
    for (u64 bits = word & 1 ? word >> 1 : 1, address = next; bits; bits >>= 1, address += 8) {
      if (bits & 1) append_format(out, "  {:016x}  relative\n", address);
    }
    next += word & 1 ? 63 * 8 : 8;
  }
}

}  // namespace

void show_header(std::string& out, const ElfFile& file) {
  const Elf64_Ehdr header = file.header();
  append_format(out, "\nHeader:\n  Type      {}\n  Machine   {}\n  Entry     {:#x}\n  Sections  {}\n  Segments  {}\n",
                name_of(kFileTypes, header.e_type), name_of(kMachines, header.e_machine), header.e_entry,
                file.sections().size(), header.e_phnum);
}

void show_sections(std::string& out, const ElfFile& file) {
  out += "\nSections:\n   No.  Address           Offset    Size      Align  Type           Flags  Name\n";
  for (std::size_t index = 1; index < file.sections().size(); ++index) {
    alignas(u64) const ElfSection section = file.sections()[index];
    append_row_start(out, index, section.address);
    for (const u64 number : {u64{section.offset}, u64{section.size}}) append_number<16>(out += "  ", number, 8);
    append_number<10>(out += "  ", section.alignment, 5, ' ');
    append_column(out += "  ", name_of(kSectionTypes, section.type), 14);
    append_column(out, flags_of(kSectionFlags, section.flags), 6);
    out.append(file.name(section)) += '\n';
  }
}

void show_segments(std::string& out, const ElfFile& file) {
  if (file.segments().empty()) return;
  out += "\nSegments:\n  Type          Address           Offset    In file   In memory  Flags  Sections\n";
  for (alignas(u64) const object::ElfSegment segment : file.segments()) {
    append_format(out, "  {:13} {:016x}  {:08x}  {:08x}  {:08x}   {:5} ", name_of(kSegmentTypes, segment.type),
                  segment.address, segment.offset, segment.file_size, segment.memory_size,
                  flags_of(kSegmentFlags, segment.flags));
    for (const ElfSection& section : file.sections()) {
      const bool is_thread_local = section.flags & SHF_TLS;
      const bool belongs = segment.type == PT_TLS ? is_thread_local : !(is_thread_local && section.type == SHT_NOBITS);
      if ((section.flags & SHF_ALLOC) && belongs && section.address - segment.address < segment.memory_size)
        append_format(out, " {}", file.name(section));
    }
    out.erase(out.find_last_not_of(' ') + 1) += '\n';
  }
}

void show_symbols(std::string& out, const ElfFile& file, const ViewOptions& options) {
  for (const u32 type : {SHT_DYNSYM, SHT_SYMTAB}) {
    const ElfSection* table = file.find_section(type);
    if (!table) continue;
    append_format(
        out, "\nSymbols in {}:\n   No.  Value               Size  Type     Binding Visibility Section       Name\n",
        file.name(*table));
    const std::vector<ListedSymbol> symbols = list_symbols(file, table);
    for (std::size_t index = 1; index < symbols.size(); ++index) {
      const ListedSymbol& symbol = symbols[index];
      const object::ElfSymbol& entry = symbol.entry;
      append_row_start(out, index, entry.value);
      append_number<10>(out += ' ', entry.size, 7, ' ');
      append_column(out += "  ", name_of(kSymbolTypes, entry.type()), 8);
      append_column(out, name_of(kBindings, entry.binding()), 7);
      append_column(out, name_of(kVisibilities, entry.visibility()), 10);
      append_column(out, symbol.section ? file.name(*symbol.section) : name_of(kReservedSections, entry.section), 13);
      symbol.append_to(out, options.demangle);
      out += '\n';
    }
  }
}

void append_relocation(std::string& out, const ElfFile& file, const object::ElfRelocation& relocation,
                       std::span<const ListedSymbol> symbols, const ViewOptions& options, u32 width) {
  const std::string_view type = object::relocation_info(file.header().e_machine, relocation.type).name;
  if (type.empty()) {
    append_column(out, format("type {}", u32{relocation.type}), width);
  } else {
    append_column(out, type, width);
  }
  const i64 addend = relocation.addend;
  if (relocation.symbol) {
    if (relocation.symbol >= symbols.size()) object::throw_format_error("damaged file: a relocation names no symbol");
    symbols[relocation.symbol].append_to(out, options.demangle);
    if (addend == 0) return;
  }
  out += addend < 0 ? "-0x" : relocation.symbol ? "+0x" : "0x";
  append_number<16>(out, addend < 0 ? -static_cast<u64>(addend) : addend);
}

void show_relocations(std::string& out, const ElfFile& file, const ViewOptions& options) {
  std::vector<ListedSymbol> symbols;
  u32 listed_table = 0;
  for (const ElfSection& section : file.sections()) {
    if (section.type != SHT_RELA && section.type != SHT_RELR) continue;
    append_format(out, "\nRelocations in {}:\n  Place             Type                       Target\n",
                  file.name(section));
    if (section.type == SHT_RELR) {
      show_packed_relocations(out, file.contents(section));
      continue;
    }
    if (section.link && std::exchange(listed_table, u32{section.link}) != section.link)
      symbols = list_symbols(file, &file.section(section.link));
    for (const object::ElfRelocation relocation : file.table<object::ElfRelocation>(section)) {
      append_number<16>(out += "  ", relocation.offset, 16);
      append_relocation(out += "  ", file, relocation, symbols, options, 26);
      out += '\n';
    }
  }
}

void show_dynamic_entries(std::string& out, const ElfFile& file) {
  const ElfSection* section = file.find_section(SHT_DYNAMIC);
  if (!section) return;
  out += "\nDynamic entries:\n";
  for (const object::ElfDynamic entry : file.table<object::ElfDynamic>(*section)) {
    if (entry.tag == DT_NULL) break;
    const Named* text_tag = find_name(kTextTags, entry.tag);
    std::string value = text_tag ? file.linked_strings(*section).at(entry.value) : format("{:#x}", u64{entry.value});
    if (entry.tag == DT_FLAGS) value = flags_of(kDynamicFlags, entry.value);
    if (entry.tag == DT_FLAGS_1) value = flags_of(kDynamicFlags1, entry.value);
    append_format(out, "  {:16} {}\n", text_tag ? text_tag->name : name_of(kNumberTags, entry.tag), value);
  }
}

void show_bytes(std::string& out, std::span<const u8> bytes, u64 first_address) {
  constexpr std::size_t kBytesPerLine = 16;
  for (std::size_t start = 0; start < bytes.size(); start += kBytesPerLine) {
    const std::span<const u8> line = bytes.subspan(start, std::min(kBytesPerLine, bytes.size() - start));
    append_number<16>(out, first_address + start, 8);
    out += ':';
    for (std::size_t i = 0; i < kBytesPerLine; ++i) {
      if (i % 2 == 0) out += ' ';
      out += i < line.size() ? kDigits[line[i] >> 4] : ' ';
      out += i < line.size() ? kDigits[line[i] & 15] : ' ';
    }
    out += "  ";
    for (const u8 byte : line) out += byte >= ' ' && byte <= '~' ? static_cast<char>(byte) : '.';
    out += '\n';
  }
}

}  // namespace quern::inspect
