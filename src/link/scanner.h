// Works out what a section's relocations need: slots in the GOT, entries in the PLT, copies of a library's data, and
// relocations for the loader. The rules here hold for every processor; its own code deals with the instruction
// sequences that can be rewritten to need less.
#pragma once

#include "link/linker.h"

namespace quern::link {

// For a flag that any thread may set.
inline void set_shared_flag(bool& flag) { __atomic_store_n(&flag, true, __ATOMIC_RELAXED); }

class Scanner {
 public:
  Scanner(Linker& owner, ObjectFile& scanned) : linker(owner), file(scanned) {}

  // Must come first for each relocation. Throws FormatError.
  void check(const ElfRelocation& relocation, const object::RelocationInfo& info) const {
    if (relocation.symbol >= file.table.entries.size() || relocation.offset > input_size ||
        info.size > input_size - relocation.offset) [[unlikely]] {
      throw_bad_relocation();
    }
  }
  // Whether a reference that is relative to the place needs nothing; that is so for most.
  bool is_plainly_near(const ElfRelocation& relocation) const {
    if (!file.is_local(relocation.symbol)) {
      const Symbol& symbol = file.global(relocation.symbol);
      return symbol.section && symbol.type < STT_TLS && !symbol.is_preemptible && !symbol.has_warning;
    }
    const ElfSymbol& entry = file.table.entries[relocation.symbol];
    return entry.type() < STT_TLS && file.section_of(entry);
  }
  // The relocation's symbol, which is made now if it is a local. Notes a use that has to be reported.
  Symbol& use_symbol(const ElfRelocation& relocation, const object::RelocationInfo& info);
  // For a relocation whose instruction stays as it is.
  void scan(const ElfRelocation& relocation, const object::RelocationInfo& info);
  void error(const ElfRelocation& relocation, std::string_view reason) const;

  void scan_section(const InputSection& next);

  Linker& linker;
  ObjectFile& file;
  const InputSection* section = nullptr;
  u64 input_size = 0;

 private:
  [[noreturn]] void throw_bad_relocation() const;
  Symbol& promote_local(u32 index);
  void scan_absolute(const ElfRelocation& relocation, const object::RelocationInfo& info);
  void scan_relative(const ElfRelocation& relocation, Symbol& symbol);
  void need_fixed_address(const ElfRelocation& relocation, Symbol& symbol);
  void add_site(FlatVector<Site>& sites, const ElfRelocation& relocation);
  void refuse_position_dependent(const ElfRelocation& relocation);

  bool has_refused_position_dependent_ = false;
  bool has_text_relocation_ = false;
};

}  // namespace quern::link
