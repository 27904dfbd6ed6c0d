// Sections on their way from the inputs to the output.
#pragma once

#include "object/elf_reader.h"

namespace quern::link {

class Linker;
struct ObjectFile;
struct OutputSection;

using object::ElfRelocation;
using object::ElfSection;
using object::ElfSymbol;
using Relocations = std::span<const ElfRelocation>;

inline constexpr u64 kLargestAlignment = u64{1} << 32;
inline constexpr u64 kLargestSize = u64{1} << 47;
inline constexpr u64 kLargeSectionFlag = 0x10000000;  // SHF_X86_64_LARGE

enum class SectionKind : u8 {
  Plain,
  Compressed,  // expanded straight into the output
  Merged,      // holds only the pieces that no earlier section has
  Frames,      // .eh_frame: holds only the records that are needed
  Thunks,      // the linker's own code
  Boundary,    // stands for a whole output section: the target of __start_ and __stop_ symbols
};

struct InputSection {
  ObjectFile* file = nullptr;  // null for the linker's own
  const u8* data = nullptr;    // null if it is all zeros
  const ElfRelocation* first_relocation = nullptr;
  OutputSection* output = nullptr;
  u64 size = 0;
  u64 offset = 0;  // within `output`
  u32 relocation_count = 0;
  u32 index = 0;  // in `file`
  // Merged: its index in file->merged. Otherwise one more than the index in file->frames of its first record (Frames)
  // or of the first record that describes it; zero if there is none.
  u32 detail = 0;
  SectionKind kind = SectionKind::Plain;
  u8 alignment_log2 = 0;
  bool is_live = true;
  u8 flags : 3 = 0;              // SHF_WRITE, SHF_ALLOC and SHF_EXECINSTR
  bool is_root : 1 = false;      // kept even if nothing uses it
  bool is_cold : 1 = false;      // code that runs once or never
  bool is_attached : 1 = false;  // SHF_LINK_ORDER: lives and moves with the section that it links to

  Relocations relocations() const { return {first_relocation, relocation_count}; }
  // Starts loading the beginning of its bytes and of its relocations.
  void prefetch(bool with_data) const {
    constexpr u64 kLine = 64, kReach = 512;
    const char* table = reinterpret_cast<const char*>(first_relocation);
    for (u64 at = 0; at < std::min(relocations().size_bytes(), kReach); at += kLine) __builtin_prefetch(table + at);
    for (u64 at = 0; with_data && data && at < std::min(size, kReach); at += kLine) __builtin_prefetch(data + at);
  }
  u64 alignment() const { return u64{1} << alignment_log2; }
  bool is_allocated() const { return flags & SHF_ALLOC; }
  u64 address() const;
  // Where the byte at `input_offset` ends up.
  u64 address_of(u64 input_offset) const;

 private:
  u64 rearranged_offset(u64 input_offset) const;
};
static_assert(sizeof(InputSection) == 64);

// A stretch of an output section that one call writes. Writing is a pure function of the finished layout, so parts
// are written in any order, on any thread.
struct Part {
  using Writer = void (*)(Linker& linker, const Part& part, u8* out);

  Writer write;
  OutputSection* section;
  u64 offset;  // within the section
  u64 size;
  u32 first = 0;  // the items that it covers, in whatever list its writer uses
  u32 last = 0;
  bool needs_zeros = true;  // false if the writer sets every byte
};

struct OutputSection {
  OutputSection(std::string_view section_name, u32 section_type, u64 section_flags)
      : name(section_name), flags(section_flags), type(section_type) {
    start.output = this;
  }
  OutputSection(const OutputSection&) = delete;
  OutputSection& operator=(const OutputSection&) = delete;

  bool is_allocated() const { return flags & SHF_ALLOC; }
  bool is_thread_local() const { return flags & SHF_TLS; }
  bool takes_file_space() const { return type != SHT_NOBITS; }
  // A section without contents still has an address, for the symbols in it.
  bool is_emitted() const { return size != 0 || is_kept_empty; }
  u64 end_address() const { return address + size; }

  void add_part(Part::Writer write, u64 part_size, u32 first = 0, u32 last = 0) {
    if (part_size) parts.push_back({write, this, size, part_size, first, last});
    size += part_size;
  }
  // For a section whose bytes are known before layout.
  void set_contents(std::string bytes);

  std::string_view name;
  u64 flags;
  u32 type;
  u32 info = 0;
  u64 alignment = 1;
  u64 entry_size = 0;
  u64 size = 0;
  u64 address = 0;
  u64 file_offset = 0;
  u32 index = 0;  // in the section table; a section that is not emitted borrows a neighbour's
  u32 name_offset = 0;
  u32 symbol_index = 0;  // of its section symbol, when relocations are kept
  u8 order = 0;          // among the sections with the same permissions
  bool is_relro = false;
  bool is_kept_empty = false;
  OutputSection* link = nullptr;
  OutputSection* relocated = nullptr;    // for a table of relocations, the section that they patch
  OutputSection* relocations = nullptr;  // the reverse, when relocations are kept
  std::vector<InputSection*> members;
  std::vector<Part> parts;
  std::string contents;
  InputSection start;  // what the linker's own symbols are relative to
};

inline u64 InputSection::address() const { return output->address + offset; }

inline u64 InputSection::address_of(u64 input_offset) const {
  const bool is_rearranged = kind == SectionKind::Merged || kind == SectionKind::Frames;
  return output->address + (is_rearranged ? rearranged_offset(input_offset) : offset + input_offset);
}

// The sections that the linker knows by name.
enum class Standard : u8 {
#define QUERN_SECTION(id, name, type, flags, alignment, entry_size, traits) id,
#include "link/standard_sections.def"
  Count
};

}  // namespace quern::link
