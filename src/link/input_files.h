// Objects and shared libraries, as the linker sees them.
#pragma once

#include "base/small_vector.h"
#include "link/sections.h"
#include "link/symbols.h"

namespace quern::link {

// A section .gnu.warning.NAME holds a message for those who use NAME.
constexpr std::string_view kWarningSectionPrefix = ".gnu.warning.";

struct InputFile {
  // "path" or "archive(member)".
  std::string name() const;
  std::string_view warned_name(u32 section) const {
    return std::string_view(elf.name(elf.sections()[section])).substr(kWarningSectionPrefix.size());
  }

  std::string_view path;
  std::string_view member_name;
  std::span<const u8> bytes;
  object::ElfFile elf;
  object::ElfSymbolTable table;
  FlatVector<u32> warning_sections;
  bool is_shared = false;
};

// One string or constant of a mergeable section.
struct Piece {
  u32 input_offset;
  u32 hash_then_offset;  // its hash until duplicates are known, and in the end its offset in the output section
  Piece* original;       // the first piece with the same bytes, which may be this one
};

struct MergedSection {
  static constexpr u32 kBlockSize = 16;

  std::span<const u8> bytes_of(const Piece& piece) const {
    return {section->data + piece.input_offset, (&piece + 1)->input_offset - piece.input_offset};
  }
  // The offset in the output section of the byte at `input_offset`.
  u64 output_offset(u64 input_offset) const {
    const u32 inside = std::min<u64>(input_offset, input_size - 1);
    const Piece* piece = &pieces[piece_of_block[inside / kBlockSize]];
    piece += piece[1].input_offset <= inside;  // the usual step, without a branch
    while (piece[1].input_offset <= inside) ++piece;
    return piece->hash_then_offset + (input_offset - piece->input_offset);
  }

  InputSection* section;
  std::span<Piece> pieces;    // followed by one more that marks the end
  const u32* piece_of_block;  // the piece in which each block of kBlockSize bytes begins
  u32 input_size;
};

// A CIE or an FDE of .eh_frame.
struct FrameRecord {
  static constexpr u32 kDropped = ~u32{0};

  Relocations relocations() const { return section->relocations().subspan(first_relocation, relocation_count); }
  bool is_kept() const { return output_offset != kDropped; }

  InputSection* section;
  InputSection* function;  // for an FDE, the code that it describes; null if that was discarded
  FrameRecord* cie;        // for an FDE, its CIE; for a CIE that is in use, the first one that is equal to it
  u32 input_offset;
  u32 size;
  u32 first_relocation;
  u32 relocation_count;
  u32 output_offset;      // within what `section` keeps
  u32 next_for_function;  // like InputSection::detail
  bool is_cie;
};

struct Group {
  u32 section;
  u32 signature;  // a symbol index
  bool is_kept;
};

// A relocation that the loader has to finish, or that has to be reported.
struct Site {
  const InputSection* section;
  const ElfRelocation* relocation;
};

// An entry of .note.gnu.property.
struct Property {
  u32 type;
  u32 bits;
};

struct ObjectFile : InputFile {
  // Before symbols are resolved each global has only the hash and length of its name.
  union Global {
    struct {
      u32 hash;
      u32 size : 31;
      u32 has_version : 1;
    } name;
    Symbol* symbol;
  };

  bool is_local(u32 index) const { return index < table.first_global; }
  Symbol& global(u32 index) const { return *globals[index - table.first_global].symbol; }
  // Null for a local that needs nothing but its address.
  Symbol* symbol(u32 index) const {
    if (!is_local(index)) return &global(index);
    return promoted_locals ? promoted_locals[index] : nullptr;
  }
  // Null unless the symbol is defined in a section that was read.
  InputSection* section_of(const ElfSymbol& entry) const {
    return entry.is_in_section() ? sections[table.section_index(entry)] : nullptr;
  }
  // The section that symbol `index` finally stands in, if any.
  InputSection* target_section(u32 index) const {
    return is_local(index) ? section_of(table.entries[index]) : global(index).section;
  }
  bool is_discarded(u32 section) const {
    return !groups.empty() && group_of_section[section] && !groups[group_of_section[section] - 1].is_kept;
  }
  std::string_view section_name(const InputSection& section) const { return elf.name(elf.sections()[section.index]); }
  // Starts loading what the relocations will look up. Loads that overlap take a fraction of the time.
  void prefetch_symbols() const {
    for (const Global& global : globals) __builtin_prefetch(global.symbol);
  }
  // The name of symbol `index`, or of its section if it stands for one.
  std::string_view symbol_name(u32 index) const;

  // Read before resolving.
  std::span<Global> globals;
  std::span<Group> groups;
  u32* group_of_section = nullptr;  // one more than the index in `groups`
  bool is_scanned = false;
  bool is_export_excluded = false;
  i32 memory_input = -1;
  // Why it was taken from an archive.
  const Symbol* wanted_symbol = nullptr;
  const InputFile* wanted_by = nullptr;

  // Read after resolving.
  std::span<InputSection*> sections;  // by index; null where a section is not linked
  std::span<InputSection> own_sections;
  FlatVector<MergedSection> merged;
  FlatVector<FrameRecord> frames;
  SmallVector<Property, 2> properties;
  bool wants_executable_stack = false;
  bool has_unallocated_groups = false;

  // Found by scanning relocations.
  Symbol** promoted_locals = nullptr;
  FlatVector<Symbol*> promoted;  // the same, without gaps
  FlatVector<Site> relative_sites;
  FlatVector<Site> symbolic_sites;
  FlatVector<Site> reported_sites;

  u32* local_table_indices = nullptr;  // in the output's .symtab, when relocations are kept
};

class SharedFile : public InputFile {
 public:
  // Reads the headers only.
  void read();

  // The index of the definition that a reference to `name` binds to, or zero. An empty version asks for the default.
  u32 find(std::string_view name, u32 hash, std::string_view version = {}) const;
  // No entry from here on is undefined.
  u32 end_of_undefined() const { return first_hashed_; }
  object::ElfVersionIndex version_of(u32 index) const {
    return index < version_indices_.size() ? version_indices_[index] : object::ElfVersionIndex{VER_NDX_GLOBAL};
  }
  // Empty for a symbol without a version.
  std::string_view version_name(u32 index) const;
  std::vector<std::string_view> dependencies() const;

  std::string_view soname;
  bool is_needed = false;

 private:
  void read_hash_table(const ElfSection& section);
  bool matches(u32 index, std::string_view name, std::string_view version) const;

  const ElfSection* dynamic_ = nullptr;
  std::span<const object::ElfVersionIndex> version_indices_;
  std::vector<object::ElfVersion> versions_;
  // The file's own .gnu.hash, or else our sorted list of hash and index.
  std::span<const u8> bloom_;
  std::span<const object::ElfWord> buckets_;
  std::span<const object::ElfWord> chains_;
  u32 bloom_shift_ = 0;
  u32 first_hashed_ = 0;
  std::vector<u64> sorted_hashes_;
};

}  // namespace quern::link
