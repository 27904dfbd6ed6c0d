// ELF as the System V gABI defines it, with GNU's symbol versions.
#include "object/elf_reader.h"

namespace quern::object {

static_assert(sizeof(ElfSection) == sizeof(Elf64_Shdr) && sizeof(ElfSegment) == sizeof(Elf64_Phdr));
static_assert(sizeof(ElfSymbol) == sizeof(Elf64_Sym) && sizeof(ElfRelocation) == sizeof(Elf64_Rela));

StringTable::StringTable(std::span<const u8> bytes) {
  if (bytes.empty()) return;
  if (bytes.back() != 0) throw_format_error("damaged file: a string table is not terminated");
  text_ = as_text(bytes);
}

ElfFile::ElfFile(std::span<const u8> bytes) : bytes_(bytes) {
  if (detect_format(bytes) != FileFormat::Elf) throw_format_error("file format not recognized");
  const std::span<const u8> identity = slice(bytes, 0, EI_NIDENT, "the ELF header");
  if (identity[EI_CLASS] != ELFCLASS64) throw_format_error("not a 64-bit ELF file");
  if (identity[EI_DATA] != ELFDATA2LSB) throw_format_error("not a little-endian ELF file");
  const auto header = load_checked<Elf64_Ehdr>(bytes, 0, "the ELF header");
  if (header.e_shoff == 0) return;
  if (header.e_shentsize != sizeof(ElfSection)) throw_format_error("damaged file: wrong size of section headers");

  // Counts that do not fit the header are kept in the first section.
  const auto first = load_checked<ElfSection>(bytes, header.e_shoff, "the section table");
  const u64 count = header.e_shnum ? header.e_shnum : std::min<u64>(u64{first.size}, ~u32{0});
  const u8* table = slice(bytes, header.e_shoff, count * sizeof(ElfSection), "the section table").data();
  sections_ = {reinterpret_cast<const ElfSection*>(table), count};
  const u32 names = header.e_shstrndx == SHN_XINDEX ? first.link : header.e_shstrndx;
  if (names != SHN_UNDEF) section_names_ = StringTable(contents(section(names)));
}

bool ElfFile::is_for_machine(std::span<const u8> bytes, u16 machine) {
  const auto header = load_checked<Elf32_Ehdr>(bytes, 0, "the ELF header");
  return header.e_ident[EI_CLASS] == ELFCLASS64 && header.e_ident[EI_DATA] == ELFDATA2LSB &&
         header.e_machine == machine;
}

std::span<const ElfSegment> ElfFile::segments() const {
  const Elf64_Ehdr file = header();
  const u8* table = slice(bytes_, file.e_phoff, file.e_phnum * sizeof(ElfSegment), "the segment table").data();
  return {reinterpret_cast<const ElfSegment*>(table), file.e_phnum};
}

const ElfSection& ElfFile::section(u64 index) const {
  if (index >= sections_.size()) throw_format_error("damaged file: a section index is out of range");
  return sections_[index];
}

const ElfSection* ElfFile::find_section(u32 type) const {
  for (const ElfSection& section : sections_) {
    if (section.type == type) return &section;
  }
  return nullptr;
}

const ElfSection* ElfFile::find_section(std::string_view wanted) const {
  for (const ElfSection& section : sections_) {
    if (name(section) == wanted) return &section;
  }
  return nullptr;
}

ElfSymbolTable ElfFile::symbols(const ElfSection* section) const {
  if (!section) return {};
  ElfSymbolTable result{table<ElfSymbol>(*section), linked_strings(*section), {}, section->info};
  if (result.first_global > result.entries.size()) throw_format_error("damaged file: too many local symbols");
  if (section->type == SHT_SYMTAB && sections_.size() >= SHN_LORESERVE) {
    if (const ElfSection* extended = find_section(SHT_SYMTAB_SHNDX)) {
      result.extended_sections = table<ElfWord>(*extended);
      if (result.extended_sections.size() < result.entries.size()) {
        throw_format_error("damaged file: the table of extended section indices is too short");
      }
    }
  }
  return result;
}

std::vector<ElfVersion> ElfFile::versions() const {
  std::vector<ElfVersion> result;
  const auto add = [&](u16 bits, const char* name, bool is_needed) {
    const u16 index = ElfVersionIndex{bits}.index();
    if (index >= result.size()) result.resize(index + 1);
    result[index] = {name, is_needed};
  };
  if (const ElfSection* section = find_section(SHT_GNU_verdef)) {
    const std::span<const u8> bytes = contents(*section);
    const StringTable names = linked_strings(*section);
    for (u64 offset = 0, step = 1; step && !bytes.empty(); offset += step) {
      const auto definition = load_checked<Elf64_Verdef>(bytes, offset, "a version definition");
      const auto first = load_checked<Elf64_Verdaux>(bytes, offset + definition.vd_aux, "a version definition");
      if (!(definition.vd_flags & VER_FLG_BASE)) add(definition.vd_ndx, names.at(first.vda_name), false);
      step = definition.vd_next;
    }
  }
  if (const ElfSection* section = find_section(SHT_GNU_verneed)) {
    const std::span<const u8> bytes = contents(*section);
    const StringTable names = linked_strings(*section);
    u64 room = bytes.size() / sizeof(Elf64_Vernaux);
    for (u64 offset = 0, step = 1; step && !bytes.empty(); offset += step) {
      const auto library = load_checked<Elf64_Verneed>(bytes, offset, "a needed version");
      if (library.vn_cnt > room) throw_out_of_bounds("a needed version");
      room -= library.vn_cnt;
      u64 entry_offset = offset + library.vn_aux;
      for (u32 i = 0; i < library.vn_cnt; ++i) {
        const auto entry = load_checked<Elf64_Vernaux>(bytes, entry_offset, "a needed version");
        add(entry.vna_other, names.at(entry.vna_name), true);
        entry_offset += entry.vna_next;
      }
      step = library.vn_next;
    }
  }
  return result;
}

}  // namespace quern::object
