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
  GotSlotPageOffset,  // GOT + G + A - the page of the GOT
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

// Where the value goes: into whole bytes, or into an AArch64 instruction.
enum class RelocationField : u8 {
  Data,
  Jump,
  Branch,
  Address,     // of adr
  Page,        // of adrp: the distance from the place's page to the page that the formula leads to
  PageOffset,  // where in that page it leads
  Offset,      // of add, or of a load or store
  HighOffset,
  Move,
  SignedMove,  // also chooses between movz and movn
};

struct RelocationInfo {
  const char* name = "";
  u8 size = 0;
  RelocationRange range = RelocationRange::Any;
  RelocationFormula formula = RelocationFormula::Unknown;
  u8 bits = 0;   // of the value
  u8 shift = 0;  // how many of the lowest the field leaves out
  RelocationField field = RelocationField::Data;

  constexpr bool is_thread_local() const { return formula >= RelocationFormula::TlsGeneralDynamic; }
  // Whether a distance is not enough, because the value depends on where pages begin.
  constexpr bool is_paged() const { return field == RelocationField::Page || field == RelocationField::PageOffset; }

  // What the field needs, given the formula's result.
  constexpr i64 field_value(u64 result, u64 place) const {
    constexpr u64 kPage = ~u64{0xfff};
    if (!is_paged()) return result;
    return field == RelocationField::Page ? ((place + result) & kPage) - (place & kPage) : place + result;
  }

  constexpr bool fits(i64 value) const {
    if (range == RelocationRange::Any) return true;
    const i64 half = i64{1} << (bits - 1);
    return value >= (range == RelocationRange::Unsigned ? 0 : -half) &&
           value < (range == RelocationRange::Signed ? half : 2 * half);
  }
  // The bits that are left out must be zero, unless another instruction has them.
  constexpr bool is_aligned(i64 value) const {
    return field >= RelocationField::HighOffset || (value & ((1 << shift) - 1)) == 0;
  }

  void write(u8* out, i64 value) const {
    if (field != RelocationField::Data) return write_instruction(out, value);
    std::memcpy(out, &value, size);
  }
  void write_instruction(u8* out, i64 value) const;
};

// What the formulas are made of.
struct RelocationTerms {
  u64 target = 0;  // S + A
  u64 callee = 0;  // L + A
  u64 slot = 0;    // the address of the GOT's word for this formula, + A
  u64 place = 0;
  u64 got = 0;
  u64 thread_pointer = 0;
  u64 module = 0;  // where the thread-local image starts
  u64 size = 0;    // of S
  i64 addend = 0;
};

[[gnu::always_inline]] constexpr u64 relocation_value(RelocationFormula formula, const RelocationTerms& terms) {
  switch (formula) {
  case RelocationFormula::Absolute: return terms.target;
  case RelocationFormula::PcRelative: return terms.target - terms.place;
  case RelocationFormula::PltPcRelative: return terms.callee - terms.place;
  case RelocationFormula::PltGotRelative: return terms.callee - terms.got;
  case RelocationFormula::GotSlotOffset: return terms.slot - terms.got;
  case RelocationFormula::GotSlotPageOffset: return terms.slot - (terms.got & ~u64{0xfff});
  case RelocationFormula::GotRelative: return terms.target - terms.got;
  case RelocationFormula::GotPcRelative: return terms.got + terms.addend - terms.place;
  case RelocationFormula::SymbolSize: return terms.size + terms.addend;
  case RelocationFormula::TlsModuleOffset: return terms.target - terms.module;
  case RelocationFormula::TlsLocalExec: return terms.target - terms.thread_pointer;
  case RelocationFormula::GotSlotPcRelative:
  case RelocationFormula::TlsGeneralDynamic:
  case RelocationFormula::TlsLocalDynamic:
  case RelocationFormula::TlsInitialExec:
  case RelocationFormula::TlsDescriptor: return terms.slot - terms.place;
  default: return 0;
  }
}

inline constexpr auto kX86_64Relocations = [] {
  std::array<RelocationInfo, R_X86_64_REX_GOTPCRELX + 2> table{};
#define QUERN_RELOCATION(name, size, range, formula) \
  table[R_X86_64_##name] = {"R_X86_64_" #name, size, RelocationRange::range, RelocationFormula::formula, 8 * (size)};
#include "object/x86_64_relocations.def"
  return table;
}();

// Any number may be asked for: one that is not a type has the formula Unknown.
constexpr const RelocationInfo& x86_64_relocation(u32 type) {
  return kX86_64Relocations[std::min<std::size_t>(type, kX86_64Relocations.size() - 1)];
}

extern const std::array<RelocationInfo, R_AARCH64_IRELATIVE + 2> kAArch64Relocations;

inline const RelocationInfo& aarch64_relocation(u32 type) {
  return kAArch64Relocations[std::min<std::size_t>(type, kAArch64Relocations.size() - 1)];
}

// For any ELF machine.
const RelocationInfo& relocation_info(u16 machine, u32 type);

}  // namespace quern::object
