// AArch64's relocations, and the sequences that become cheaper once the linker knows where a symbol is. The two halves
// of an address may lie far apart, so a symbol's sequences are rewritten all or none: scanning asks for its slot if any
// instruction cannot do without, and patching rewrites them if there is no slot.
#include "link/aarch64/code.h"
#include "link/explain/explain.h"
#include "link/relocate.h"
#include "link/scanner.h"

namespace quern::link::aarch64 {
namespace {

using object::aarch64_relocation;
using object::RelocationFormula;
using object::RelocationInfo;

constexpr u32 kMoveHigh = 0xd2a00000, kKeepLow = 0xf2800000;  // movz with lsl #16, and movk
constexpr u32 kLoadMask = 0xffc00000, kRegisterFields = 0x3ff;

bool is_plain_load(u32 word) { return (word & kLoadMask) == kLoad && destination_of(word) != 31; }

bool can_bypass_got(const Symbol& symbol) {
  return symbol.section && !symbol.is_preemptible && symbol.type != STT_GNU_IFUNC;
}

bool uses_slot(RelocationFormula formula) {
  return formula == RelocationFormula::GotSlotPcRelative || formula == RelocationFormula::GotSlotPageOffset ||
         formula == RelocationFormula::TlsGeneralDynamic || formula == RelocationFormula::TlsInitialExec ||
         formula == RelocationFormula::TlsDescriptor;
}

// Returns false if the instruction stays as it is.
bool scan_rewritable(Scanner& scanner, const ElfRelocation& relocation, const RelocationInfo& info) {
  const Linker& linker = scanner.linker;
  if (!info.is_paged() || !uses_slot(info.formula) || info.formula == RelocationFormula::TlsGeneralDynamic)
    return false;
  Symbol& symbol = scanner.use_symbol(relocation, info);
  const u32 word = load<u32>(scanner.section->data + relocation.offset);
  const bool is_page = info.field == object::RelocationField::Page;
  if (info.formula == RelocationFormula::GotSlotPcRelative) {
    // GNU as names a local as its section and an addend, for which there is no slot.
    const bool may_rewrite = linker.options.relax || relocation.addend != 0;
    return may_rewrite && can_bypass_got(symbol) && (is_page || is_plain_load(word));
  }
  if (linker.options.is_shared()) return false;
  const bool can_be_move = info.formula == RelocationFormula::TlsDescriptor || is_page ||
                           (is_plain_load(word) && destination_of(word) == base_of(word));
  if (symbol.is_preemptible || !can_be_move) symbol.add_needs(kNeedsThreadOffset);
  return relocation.addend == 0;
}

void scan_call(Scanner& scanner, const ElfRelocation& relocation, const RelocationInfo& info) {
  constexpr u8 kVariantConvention = 0x80;  // STO_AARCH64_VARIANT_PCS
  Symbol& symbol = scanner.use_symbol(relocation, info);
  if (symbol.is_defined() && symbol.is_absolute()) set_shared_flag(scanner.linker.has_absolute_calls);
  if (!symbol.is_preemptible) return;
  symbol.add_needs(kNeedsPlt);
  // Binding such a function at its first call would lose registers that it keeps or takes.
  if (scanner.file.table.entries[relocation.symbol].other & kVariantConvention)
    set_shared_flag(scanner.linker.options.bind_now);
}

class Patcher {
 public:
  Patcher(Linker& linker, const InputSection& section, const ElfRelocation& relocation, u8* out, u64 place)
      : linker_(linker), section_(section), relocation_(relocation), out_(out), place_(place) {}

  void apply();

 private:
  // Fills the field as a relocation of this type would, from the result of its formula.
  void fill(u32 type, u64 result) {
    const RelocationInfo& info = aarch64_relocation(type);
    const i64 value = info.field_value(result, place_);
    if (!info.fits(value)) report_overflow(linker_, {&section_, &relocation_}, value);
    if (!info.is_aligned(value)) [[unlikely]] {
      linker_.error(
          "{}: the address must be a multiple of {}\n  fix: align the definition as the declaration's type requires",
          describe_relocation(linker_, {&section_, &relocation_}), 1 << info.shift);
    }
    info.write(out_, value);
  }
  void replace(u32 word, u32 type, u64 result) {
    store<u32>(out_, word);
    fill(type, result);
  }
  const Symbol& symbol() const { return *section_.file->symbol(relocation_.symbol); }
  u64 target() const { return target_address(*section_.file, relocation_); }
  bool try_rewriting(const RelocationInfo& info);
  void load_thread_offset(bool is_first, u32 destination);
  void branch(const RelocationInfo& info);

  Linker& linker_;
  const InputSection& section_;
  const ElfRelocation& relocation_;
  u8* out_;
  u64 place_;
};

// One of the two instructions that put a variable's distance from the thread pointer into a register.
void Patcher::load_thread_offset(bool is_first, u32 destination) {
  if (!(symbol().needs & kNeedsThreadOffset)) {
    const u64 offset = symbol().is_undefined() ? 0 : target() - linker_.thread_pointer;
    return is_first ? replace(kMoveHigh | destination, R_AARCH64_MOVW_UABS_G1, offset)
                    : replace(kKeepLow | destination, R_AARCH64_MOVW_UABS_G0_NC, offset);
  }
  const u64 distance = linker_.got_address(linker_.slots[symbol().slots].thread_offset) - place_;
  is_first ? replace(kAdrp | destination, R_AARCH64_ADR_PREL_PG_HI21, distance)
           : replace(kLoad | destination << 5 | destination, R_AARCH64_LDST64_ABS_LO12_NC, distance);
}

bool Patcher::try_rewriting(const RelocationInfo& info) {
  const bool is_page = info.field == object::RelocationField::Page;
  switch (relocation_.type) {
  case R_AARCH64_ADR_GOT_PAGE:
  case R_AARCH64_LD64_GOT_LO12_NC:
    if ((symbol().needs & kNeedsGot) && relocation_.addend == 0) return false;
    is_page ? fill(R_AARCH64_ADR_PREL_PG_HI21, target() - place_)
            : replace(kAdd | (load<u32>(out_) & kRegisterFields), R_AARCH64_ADD_ABS_LO12_NC, target() - place_);
    return true;
  case R_AARCH64_TLSIE_ADR_GOTTPREL_PAGE21:
  case R_AARCH64_TLSIE_LD64_GOTTPREL_LO12_NC:
    if (symbol().needs & kNeedsThreadOffset) return false;
    load_thread_offset(is_page, destination_of(load<u32>(out_)));
    return true;
  // An executable needs no descriptor. The sequence leaves its result in x0.
  case R_AARCH64_TLSDESC_ADR_PAGE21:
  case R_AARCH64_TLSDESC_LD64_LO12:
    if (!linker_.options.is_shared()) load_thread_offset(is_page, 0);
    return !linker_.options.is_shared();
  case R_AARCH64_TLSDESC_ADD_LO12:
  case R_AARCH64_TLSDESC_CALL:
    if (!linker_.options.is_shared()) store<u32>(out_, kNop);
    return !linker_.options.is_shared();
  default: return false;
  }
}

void Patcher::branch(const RelocationInfo& info) {
  // A branch to a weak function that is not there goes on to the next instruction.
  const Symbol* callee = section_.file->symbol(relocation_.symbol);
  if (callee && callee->is_undefined() && !callee->is_preemptible) return store<u32>(out_, kNop);
  u64 distance = relocation_value(linker_, section_, relocation_, place_);
  if (!info.fits(distance)) {
    const std::span<const Thunk> thunks = thunks_of(linker_, section_, relocation_.offset);
    if (!thunks.empty() && thunks[0].relocation == &relocation_) distance = address_of(thunks[0]) - place_;
  }
  fill(relocation_.type, distance);
}

void Patcher::apply() {
  const RelocationInfo& info = aarch64_relocation(relocation_.type);
  if (info.formula == RelocationFormula::PltPcRelative) return branch(info);
  if (!try_rewriting(info)) fill(relocation_.type, relocation_value(linker_, section_, relocation_, place_));
}

}  // namespace

void scan(Scanner& scanner, Relocations relocations) {
  for (const ElfRelocation& relocation : relocations) {
    const RelocationInfo& info = aarch64_relocation(relocation.type);
    // The mark on a descriptor's call patches nothing in an object, but a whole instruction here.
    scanner.check(relocation, relocation.type == R_AARCH64_TLSDESC_CALL ? aarch64_relocation(R_AARCH64_CALL26) : info);
    const bool is_branch = info.formula == RelocationFormula::PltPcRelative;
    if ((is_branch || info.formula == RelocationFormula::PcRelative) && scanner.is_plainly_near(relocation)) continue;
    if (is_branch) {
      scan_call(scanner, relocation, info);
    } else if (!scan_rewritable(scanner, relocation, info)) {
      if (uses_slot(info.formula) && relocation.addend != 0)
        scanner.error(relocation, "an addend is not supported here");
      scanner.scan(relocation, info);
    }
  }
}

void apply(Linker& linker, const InputSection& section, const ElfRelocation& relocation, u8* out, u64 place) {
  Patcher(linker, section, relocation, out, place).apply();
}

void relocate(Linker& linker, const InputSection& section, Relocations relocations, u8* out, u64 address) {
  for (const ElfRelocation& relocation : relocations) {
    if (relocation.type == R_AARCH64_ABS64) {
      store<u64>(out + relocation.offset, target_address(*section.file, relocation));
    } else {
      apply(linker, section, relocation, out + relocation.offset, address + relocation.offset);
    }
  }
  for (const Thunk& thunk : thunks_of(linker, section)) {
    if (!thunk.moves_instruction) continue;
    if (!CodeWriter(out + thunk.offset, address + thunk.offset).put(kJump, R_AARCH64_JUMP26, address_of(thunk)))
      linker.error("{}: section {} is too large for --fix-cortex-a53-843419", section.file->name(),
                   section.file->section_name(section));
  }
}

}  // namespace quern::link::aarch64
