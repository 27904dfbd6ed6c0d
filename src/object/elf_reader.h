// A checked view of a 64-bit little-endian ELF file in memory. Nothing is copied, and a part is checked only when it
// is asked for, so that a reader pays for what it uses. Everything here throws FormatError.
#pragma once

#include "object/elf.h"
#include "object/file_format.h"

namespace quern::object {

// The records that come in tables. They are packed because an archive aligns its members to two bytes only.
// So a field must be copied, as in u64{entry.size}, for a function that takes a reference.
#pragma pack(push, 1)
struct ElfSection {
  u32 name;
  u32 type;
  u64 flags;
  u64 address;
  u64 offset;
  u64 size;
  u32 link;
  u32 info;
  u64 alignment;
  u64 entry_size;
};

struct ElfSegment {
  u32 type;
  u32 flags;
  u64 offset;
  u64 address;
  u64 physical_address;
  u64 file_size;
  u64 memory_size;
  u64 alignment;
};

struct ElfSymbol {
  u32 name;
  u8 info;
  u8 other;
  u16 section;
  u64 value;
  u64 size;

  u8 type() const { return ELF64_ST_TYPE(info); }
  u8 binding() const { return ELF64_ST_BIND(info); }
  u8 visibility() const { return ELF64_ST_VISIBILITY(other); }
  bool is_undefined() const { return section == SHN_UNDEF; }
  bool is_common() const { return section == SHN_COMMON || section == kLargeCommon; }
  bool is_in_section() const { return section != SHN_UNDEF && (section < SHN_LORESERVE || section == SHN_XINDEX); }

  static constexpr u16 kLargeCommon = 0xff02;
};

struct ElfRelocation {
  u64 offset;
  u32 type;
  u32 symbol;
  i64 addend;
};

struct ElfDynamic {
  i64 tag;
  u64 value;
};

struct ElfWord {
  u32 value;
};

// An entry of .gnu.version.
struct ElfVersionIndex {
  u16 bits;

  u16 index() const { return bits & ~kHidden; }
  bool is_hidden() const { return bits & kHidden; }

  static constexpr u16 kHidden = 0x8000;
};
#pragma pack(pop)

class StringTable {
 public:
  StringTable() = default;
  explicit StringTable(std::span<const u8> bytes);

  const char* at(u64 offset) const {
    if (offset >= text_.size()) [[unlikely]] {
      throw_format_error("damaged file: a name lies outside its string table");
    }
    return text_.data() + offset;
  }

 private:
  // Even a table that is missing has the empty name.
  static constexpr char kOnlyEmptyName[1] = {};

  std::string_view text_{kOnlyEmptyName, sizeof kOnlyEmptyName};
};

struct ElfSymbolTable {
  std::span<const ElfSymbol> entries;
  StringTable names;
  std::span<const ElfWord> extended_sections;
  u32 first_global = 0;

  const char* name(const ElfSymbol& symbol) const { return names.at(symbol.name); }
  // For an entry of this table that is_in_section(). The result may still be out of range.
  u32 section_index(const ElfSymbol& symbol) const {
    if (symbol.section != SHN_XINDEX) return symbol.section;
    return extended_sections.empty() ? ~u32{0} : extended_sections[&symbol - entries.data()].value;
  }
};

// The name of a symbol version, and whether the file defines it or needs it from a library.
struct ElfVersion {
  std::string_view name;
  bool is_needed = false;
};

class ElfFile {
 public:
  ElfFile() = default;
  explicit ElfFile(std::span<const u8> bytes);

  // Whether `bytes`, which begin like an ELF file, are of our class and byte order and for this machine.
  static bool is_for_machine(std::span<const u8> bytes, u16 machine);

  std::span<const u8> bytes() const { return bytes_; }
  Elf64_Ehdr header() const { return load<Elf64_Ehdr>(bytes_.data()); }
  std::span<const ElfSection> sections() const { return sections_; }
  std::span<const ElfSegment> segments() const;

  const ElfSection& section(u64 index) const;
  const char* name(const ElfSection& section) const { return section_names_.at(section.name); }
  // The first section of this type or name, or null.
  const ElfSection* find_section(u32 type) const;
  const ElfSection* find_section(std::string_view name) const;

  // Empty for a section that takes no room in the file.
  std::span<const u8> contents(const ElfSection& section) const {
    if (section.type == SHT_NOBITS) return {};
    return slice(bytes_, section.offset, section.size, "a section");
  }
  template <class Record>
  std::span<const Record> table(const ElfSection& section) const {
    static_assert(alignof(Record) == 1);
    const std::span<const u8> raw = contents(section);
    return {reinterpret_cast<const Record*>(raw.data()), raw.size() / sizeof(Record)};
  }
  // The string table that `section` links to.
  StringTable linked_strings(const ElfSection& owner) const { return StringTable(contents(section(owner.link))); }
  // `section` may be null, which gives an empty table.
  ElfSymbolTable symbols(const ElfSection* section) const;

  // Indexed by the entries of .gnu.version. Indices that are not in use have empty names.
  std::vector<ElfVersion> versions() const;

 private:
  std::span<const u8> bytes_;
  std::span<const ElfSection> sections_;
  StringTable section_names_;
};

}  // namespace quern::object
