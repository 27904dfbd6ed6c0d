// What each relocation type patches and how its value is worked out.
#pragma once

#include "base/common.h"
#include "object/elf.h"

namespace quern::object {

// Which values fit the patched field.
enum class RelocationRange : u8 { Any, Signed, Unsigned, Either };

// S is the symbol, A the addend, P the place, L the symbol's PLT entry and G the offset of its slot in the GOT.
enum class RelocationFormula : u8 {
  Unknown,  // not a relocation type
  None,
  Dynamic,            // for the dynamic loader only
  Absolute,           // S + A
  PcRelative,         // S + A - P
  PltPcRelative,      // L + A - P
  PltGotRelative,     // L + A - GOT
  GotSlotOffset,      // G + A
  GotSlotPcRelative,  // GOT + G + A - P
  GotRelative,        // S + A - GOT
  GotPcRelative,      // GOT + A - P
  SymbolSize,         // the size of S, + A
  TlsGeneralDynamic,
  TlsLocalDynamic,
  TlsModuleOffset,
  TlsInitialExec,
  TlsLocalExec,
  TlsDescriptor,
  TlsDescriptorCall,
};

struct RelocationInfo {
  char name[28] = {};
  u8 size = 0;
  RelocationRange range = RelocationRange::Any;
  RelocationFormula formula = RelocationFormula::Unknown;

  constexpr bool is_thread_local() const { return formula >= RelocationFormula::TlsGeneralDynamic; }

  constexpr bool fits(i64 value) const {
    if (range == RelocationRange::Any) return true;
    const i64 half = i64{1} << (size * 8 - 1);
    return value >= (range == RelocationRange::Unsigned ? 0 : -half) &&
           value < (range == RelocationRange::Signed ? half : 2 * half);
  }
};

inline constexpr auto kX86_64Relocations = [] {
  std::array<RelocationInfo, R_X86_64_REX_GOTPCRELX + 2> table{};
#define QUERN_RELOCATION(name, size, range, formula) \
  table[R_X86_64_##name] = {"R_X86_64_" #name, size, RelocationRange::range, RelocationFormula::formula};
#include "object/x86_64_relocations.def"
  return table;
}();

// Any number may be asked for: one that is not a type has the formula Unknown.
constexpr const RelocationInfo& x86_64_relocation(u32 type) {
  return kX86_64Relocations[std::min<std::size_t>(type, kX86_64Relocations.size() - 1)];
}

}  // namespace quern::object
