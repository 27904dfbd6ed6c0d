// Global symbols and the table that finds them by name. Only one thread at a time adds to the table, so symbols are
// numbered in the same order on every run.
#pragma once

#include "base/arena.h"
#include "object/elf.h"

namespace quern::link {

struct InputFile;
struct InputSection;

enum class SymbolKind : u8 {
  Undefined,
  Shared,  // defined by a shared library
  Common,
  Defined,  // in `section`, or absolute if that is null
};

// What the relocations against a symbol ask for.
enum Need : u8 {
  kNeedsGot = 1 << 0,
  kNeedsPlt = 1 << 1,
  kNeedsAddress = 1 << 2,  // an imported symbol must have an address in the executable: a copy, or its PLT entry
  kNeedsThreadOffset = 1 << 3,
  kNeedsModulePair = 1 << 4,
  kNeedsDescriptor = 1 << 5,
  kNeedsDynamicEntry = 1 << 6,
};

struct Symbol {
  const char* name_data = nullptr;
  InputFile* file = nullptr;  // the definer, or else the first to refer to it; null for the linker's own
  InputSection* section = nullptr;
  u64 value = 0;  // within `section` until layout, and from then on the address that references get
  u32 name_size = 0;
  u32 file_index = 0;     // in the symbol table of `file`
  u32 slots = 0;          // index into Linker::slots, whose first element stands for none
  u32 dynamic_index = 0;  // in the output's .dynsym
  u32 table_index = 0;    // at first the index of its section in `file`; in the end its place in the output's .symtab
  u16 version = VER_NDX_GLOBAL;
  SymbolKind kind = SymbolKind::Undefined;
  u8 type = STT_NOTYPE;
  u8 binding = STB_GLOBAL;
  u8 visibility = STV_DEFAULT;
  u8 needs = 0;  // shared between threads: use add_needs()

  // Set while resolving.
  bool used_by_object : 1 = false;
  bool strongly_used : 1 = false;     // by an object, and not weakly
  bool known_to_library : 1 = false;  // a shared library defines it or refers to it
  bool is_wanted : 1 = false;         // worth taking an archive member for
  bool is_redirected : 1 = false;     // by --wrap
  bool is_root : 1 = false;           // named on the command line
  bool names_group : 1 = false;       // a COMDAT group of this name has been kept
  bool has_version : 1 = false;       // its name in `file` has an `@`
  bool has_warning : 1 = false;
  // Set once all definitions are known.
  bool has_named_version : 1 = false;  // its definition got a version from `.symver`
  bool is_exported : 1 = false;
  bool is_preemptible : 1 = false;  // the loader decides what it means
  bool is_missing : 1 = false;      // using it is an error

  std::string_view name() const { return {name_data, name_size}; }
  std::string_view name_without_version() const { return has_version ? name().substr(0, name().find('@')) : name(); }
  bool is_undefined() const { return kind == SymbolKind::Undefined; }
  bool is_defined() const { return kind == SymbolKind::Defined; }
  bool is_external() const { return kind <= SymbolKind::Shared; }
  bool is_function() const { return type == STT_FUNC || type == STT_GNU_IFUNC; }
  bool is_hidden() const { return visibility == STV_HIDDEN || visibility == STV_INTERNAL; }
  // Whether its value stays the same wherever the output is loaded.
  bool is_absolute() const { return !section && !is_preemptible; }
  bool is_local_ifunc() const { return type == STT_GNU_IFUNC && !is_preemptible; }

  void add_needs(u8 more) {
    if ((__atomic_load_n(&needs, __ATOMIC_RELAXED) & more) != more) __atomic_fetch_or(&needs, more, __ATOMIC_RELAXED);
  }
  // Keeps the stricter of the two.
  void restrict_visibility(u8 other) {
    if (other != STV_DEFAULT && (visibility == STV_DEFAULT || other < visibility)) visibility = other;
  }
};
static_assert(sizeof(Symbol) == 64);

u32 hash_name(std::string_view name);
// The hash function of .gnu.hash.
u32 gnu_hash(std::string_view name);

// `name@@version` defines `name` itself, whereas `name@version` is a symbol apart.
std::string_view without_default_version(std::string_view name);

class SymbolTable {
 public:
  explicit SymbolTable(Arena& arena) : arena_(arena) {}

  // `name` must outlive the table.
  Symbol& intern(std::string_view name, u32 hash);
  Symbol& intern(std::string_view name) { return intern(name, hash_name(name)); }
  Symbol* find(std::string_view name, u32 hash) const;
  Symbol* find(std::string_view name) const { return find(name, hash_name(name)); }
  void prefetch(u32 hash) const { __builtin_prefetch(&entries_[hash & mask_]); }
  void reserve(std::size_t count);

  u32 size() const { return size_; }
  Symbol& operator[](u32 index) const { return blocks_[index / kBlockSize][index % kBlockSize]; }

 private:
  static constexpr u32 kBlockSize = 64;

  struct Entry {
    u32 hash;
    u32 number;  // the symbol's index plus one; zero when free
  };

  Entry& entry_for(std::string_view name, u32 hash) const;

  Arena& arena_;
  std::vector<Symbol*> blocks_;
  Entry no_entry_{};
  Entry* entries_ = &no_entry_;
  u32 mask_ = 0;
  u32 size_ = 0;
};

}  // namespace quern::link
