// A relocatable object in memory: sections, symbols, relocations and section groups. Types, flags and relocation
// numbers are ELF's.
#pragma once

#include "base/arena.h"
#include "base/id.h"
#include "base/small_vector.h"
#include "object/elf.h"

namespace quern::object {

using SectionId = Id<struct SectionTag>;
using SymbolId = Id<struct SymbolTag>;
using GroupId = Id<struct GroupTag>;

enum class Binding : u8 { Local = STB_LOCAL, Global = STB_GLOBAL, Weak = STB_WEAK, Unique = STB_GNU_UNIQUE };

enum class SymbolType : u8 {
  None = STT_NOTYPE,
  Object = STT_OBJECT,
  Function = STT_FUNC,
  Section = STT_SECTION,
  File = STT_FILE,
  ThreadLocal = STT_TLS,
  IndirectFunction = STT_GNU_IFUNC,
};

enum class Visibility : u8 {
  Default = STV_DEFAULT,
  Internal = STV_INTERNAL,
  Hidden = STV_HIDDEN,
  Protected = STV_PROTECTED,
};

enum class Placement : u8 { Undefined, InSection, Absolute, Common };

struct Symbol {
  std::string_view name;
  u64 value = 0;  // the alignment, for a common symbol
  u64 size = 0;
  SectionId section;
  Placement placement = Placement::Undefined;
  Binding binding = Binding::Local;
  SymbolType type = SymbolType::None;
  Visibility visibility = Visibility::Default;
};

struct Relocation {
  u64 offset;
  u32 type;
  SymbolId symbol;  // may be none
  i64 addend;
};

struct Section {
  std::string_view name;
  u32 type = SHT_PROGBITS;
  u32 entry_size = 0;
  u64 flags = 0;
  u64 alignment = 1;
  GroupId group;
  SectionId linked;   // with SHF_LINK_ORDER
  u64 zero_size = 0;  // the size, with SHT_NOBITS
  FlatVector<u8> bytes;
  FlatVector<Relocation> relocations;

  u64 size() const { return type == SHT_NOBITS ? zero_size : bytes.size(); }
};

struct Group {
  SymbolId signature;
  bool is_comdat = true;
};

struct Object {
  u16 machine = EM_X86_64;
  std::vector<Section> sections;
  FlatVector<Symbol> symbols;  // in any order
  FlatVector<Group> groups;
  Arena names;  // for names that have no other owner
};

}  // namespace quern::object
