// The file is: the header, the groups, each section followed by its relocations, the symbol and string tables, and the
// section headers (System V gABI, chapter 4).
#include "object/elf_writer.h"

#include "base/bytes.h"

namespace quern::object {

class ElfImage::Builder {
 public:
  Builder(const Object& object, Compression compression, ElfImage& image)
      : object_(object), compression_(compression), image_(image) {}

  void build() {
    number_sections();
    Elf64_Ehdr& header = add_table<Elf64_Ehdr>(1)[0];
    build_symbols();
    add_groups();
    for (u32 i = 0; i < object_.sections.size(); ++i) add_section(i);
    add_symbol_tables();
    finish_header(header);
  }

 private:
  template <class T>
  static std::span<const u8> bytes_of(std::span<T> items) {
    return {reinterpret_cast<const u8*>(items.data()), items.size_bytes()};
  }

  // Returns the piece's offset in the file.
  u64 add_piece(std::span<const u8> bytes, u64 alignment) {
    // Readers need their records aligned, but a section's greater alignment matters only in memory.
    static constexpr u8 kPadding[64] = {};
    const u64 offset = align_up(image_.size_, std::min<u64>(alignment, sizeof kPadding));
    if (offset != image_.size_) image_.pieces_.push_back({kPadding, offset - image_.size_});
    if (!bytes.empty()) image_.pieces_.push_back(bytes);
    image_.size_ = offset + bytes.size();
    return offset;
  }

  template <class T>
  std::span<T> add_table(std::size_t count) {
    const auto table = image_.tables_.make_array<T>(count);
    add_piece(bytes_of(table), alignof(T));
    return table;
  }

  u32 add_section_name(std::string_view name) {
    const u32 offset = section_names_.size();
    section_names_.append(name).push_back('\0');
    return offset;
  }

  template <class T>
  Elf64_Shdr& set_table(u32 index, u32 name, u32 type, std::span<T> items, u32 link = 0) {
    return headers_[index] = {.sh_name = name,
                              .sh_type = type,
                              .sh_offset = add_piece(bytes_of(items), alignof(T)),
                              .sh_size = items.size_bytes(),
                              .sh_link = link,
                              .sh_addralign = alignof(T),
                              .sh_entsize = type == SHT_STRTAB ? 0 : sizeof(T)};
  }

  void number_sections() {
    u32 next = 1 + object_.groups.size();
    for (const Section& section : object_.sections) {
      section_index_.push_back(next);
      next += section.relocations.empty() ? 1 : 2;
    }
    symbol_table_ = next;
    needs_extended_indices_ = next > SHN_LORESERVE;
    headers_ = image_.tables_.make_array<Elf64_Shdr>(next + 3 + needs_extended_indices_);
  }

  // The file's name comes first and the other local symbols next.
  void build_symbols() {
    std::size_t names_size = 1;
    for (const Symbol& symbol : object_.symbols) names_size += symbol.name.size() + 1;
    symbol_names_ = image_.tables_.make_array<char>(names_size);
    symbols_ = image_.tables_.make_array<Elf64_Sym>(object_.symbols.size() + 1);
    if (needs_extended_indices_) extended_indices_ = image_.tables_.make_array<Elf64_Word>(symbols_.size());
    symbol_index_.resize(object_.symbols.size());
    const auto add_all = [&](auto is_wanted) {
      for (u32 i = 0; i < object_.symbols.size(); ++i) {
        if (symbol_index_[i] == 0 && is_wanted(object_.symbols[i])) symbol_index_[i] = add_symbol(object_.symbols[i]);
      }
    };
    add_all([](const Symbol& symbol) { return symbol.type == SymbolType::File; });
    add_all([](const Symbol& symbol) { return symbol.binding == Binding::Local; });
    first_global_ = symbol_count_;
    add_all([](const Symbol&) { return true; });
  }

  u32 add_symbol(const Symbol& symbol) {
    const u32 index = symbol_count_++;
    Elf64_Sym& out = symbols_[index];
    if (!symbol.name.empty()) {
      out.st_name = names_used_;
      names_used_ += symbol.name.copy(&symbol_names_[names_used_], symbol.name.size()) + 1;
    }
    out.st_info = ELF64_ST_INFO(static_cast<u8>(symbol.binding), static_cast<u8>(symbol.type));
    out.st_other = static_cast<u8>(symbol.visibility);
    out.st_value = symbol.value;
    out.st_size = symbol.size;
    if (symbol.placement == Placement::InSection) place_symbol(index, section_index_[symbol.section.index]);
    if (symbol.placement == Placement::Absolute) out.st_shndx = SHN_ABS;
    if (symbol.placement == Placement::Common) out.st_shndx = SHN_COMMON;
    uses_gnu_extensions_ |= symbol.binding == Binding::Unique || symbol.type == SymbolType::IndirectFunction;
    return index;
  }

  void place_symbol(u32 symbol, u32 section) {
    symbols_[symbol].st_shndx = section < SHN_LORESERVE ? section : SHN_XINDEX;
    if (section >= SHN_LORESERVE) extended_indices_[symbol] = section;
  }

  void add_groups() {
    if (object_.groups.empty()) return;
    std::vector<SmallVector<Elf64_Word, 6>> words(object_.groups.size());
    for (u32 i = 0; i < words.size(); ++i) words[i].push_back(object_.groups[i].is_comdat ? GRP_COMDAT : 0);
    for (u32 i = 0; i < object_.sections.size(); ++i) {
      const Section& section = object_.sections[i];
      if (!section.group) continue;
      words[section.group.index].push_back(section_index_[i]);
      if (!section.relocations.empty()) words[section.group.index].push_back(section_index_[i] + 1);
    }
    const u32 name = add_section_name(".group");
    for (u32 i = 0; i < words.size(); ++i) {
      const u32 signature = symbol_index_[object_.groups[i].signature.index];
      set_table(1 + i, name, SHT_GROUP, image_.tables_.copy(words[i]), symbol_table_).sh_info = signature;
      // A signature that names nothing else belongs to the group itself.
      if (signature < first_global_ && symbols_[signature].st_shndx == SHN_UNDEF) place_symbol(signature, 1 + i);
    }
  }

  // Empty if the section stays as it is.
  std::span<const u8> compressed(const Section& section) {
    if (compression_ == Compression::None || (section.flags & SHF_ALLOC) || !section.name.starts_with(".debug"))
      return {};
    const Elf64_Chdr header{static_cast<u32>(compression_), 0, section.bytes.size(), section.alignment};
    const std::string packed = std::string(representation_of(header)) + compress_bytes(section.bytes, compression_);
    if (packed.size() >= section.bytes.size()) return {};
    return as_bytes(image_.tables_.copy_string(packed));
  }

  void add_section(u32 number) {
    const Section& section = object_.sections[number];
    const u32 index = section_index_[number];
    const u64 group_flag = section.group ? SHF_GROUP : 0;
    // The name is the tail of its relocation section's.
    const u32 relocations_name = section_names_.size();
    if (!section.relocations.empty()) section_names_ += ".rela";
    const std::span<const u8> packed = compressed(section);
    const u64 alignment = packed.empty() ? section.alignment : alignof(Elf64_Chdr);
    headers_[index] = {.sh_name = add_section_name(section.name),
                       .sh_type = section.type,
                       .sh_flags = section.flags | group_flag | (packed.empty() ? 0 : SHF_COMPRESSED),
                       .sh_offset = add_piece(packed.empty() ? std::span<const u8>(section.bytes) : packed, alignment),
                       .sh_size = packed.empty() ? section.size() : packed.size(),
                       .sh_link = section.linked ? section_index_[section.linked.index] : 0,
                       .sh_addralign = alignment,
                       .sh_entsize = section.entry_size};
    uses_gnu_extensions_ |= (section.flags & SHF_GNU_RETAIN) != 0;
    if (section.relocations.empty()) return;

    const u32 count = section.relocations.size();
    const std::span entries(static_cast<Elf64_Rela*>(image_.tables_.allocate(count * sizeof(Elf64_Rela))), count);
    for (u32 i = 0; i < count; ++i) {
      const Relocation& relocation = section.relocations[i];
      const u32 symbol = relocation.symbol ? symbol_index_[relocation.symbol.index] : 0;
      entries[i] = {relocation.offset, ELF64_R_INFO(symbol, relocation.type), relocation.addend};
    }
    Elf64_Shdr& header = set_table(index + 1, relocations_name, SHT_RELA, entries, symbol_table_);
    header.sh_flags = SHF_INFO_LINK | group_flag;
    header.sh_info = index;
  }

  void add_symbol_tables() {
    const u32 strings = symbol_table_ + 1 + needs_extended_indices_;
    set_table(symbol_table_, add_section_name(".symtab"), SHT_SYMTAB, symbols_, strings).sh_info = first_global_;
    if (needs_extended_indices_) {
      set_table(symbol_table_ + 1, add_section_name(".symtab_shndx"), SHT_SYMTAB_SHNDX, extended_indices_,
                symbol_table_);
    }
    set_table(strings, add_section_name(".strtab"), SHT_STRTAB, symbol_names_.first(names_used_));
    const u32 own_name = add_section_name(".shstrtab");
    set_table(strings + 1, own_name, SHT_STRTAB, image_.tables_.copy(section_names_));
  }

  void finish_header(Elf64_Ehdr& header) {
    const u8 abi = uses_gnu_extensions_ ? ELFOSABI_GNU : ELFOSABI_NONE;
    header = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT, abi},
              .e_type = ET_REL,
              .e_machine = object_.machine,
              .e_version = EV_CURRENT,
              .e_shoff = add_piece(bytes_of(headers_), alignof(Elf64_Shdr)),
              .e_ehsize = sizeof(Elf64_Ehdr),
              .e_shentsize = sizeof(Elf64_Shdr)};
    // Numbers too large for the header are kept in the null section.
    const u32 count = headers_.size();
    if (count < SHN_LORESERVE) {
      header.e_shnum = count;
    } else {
      headers_[0].sh_size = count;
    }
    header.e_shstrndx = count - 1 < SHN_LORESERVE ? count - 1 : SHN_XINDEX;
    if (header.e_shstrndx == SHN_XINDEX) headers_[0].sh_link = count - 1;
  }

  const Object& object_;
  const Compression compression_;
  ElfImage& image_;
  FlatVector<u32> section_index_;
  FlatVector<u32> symbol_index_;
  std::span<Elf64_Shdr> headers_;
  std::span<Elf64_Sym> symbols_;
  std::span<Elf64_Word> extended_indices_;
  std::span<char> symbol_names_;
  std::string section_names_{'\0'};
  u32 names_used_ = 1;
  u32 symbol_count_ = 1;
  u32 first_global_ = 0;
  u32 symbol_table_ = 0;
  bool needs_extended_indices_ = false;
  bool uses_gnu_extensions_ = false;
};

ElfImage::ElfImage(const Object& object, Compression compression) { Builder(object, compression, *this).build(); }

std::string ElfImage::to_string() const {
  std::string file;
  file.reserve(size_);
  for (const std::span<const u8> piece : pieces_) file.append(as_text(piece));
  return file;
}

}  // namespace quern::object
