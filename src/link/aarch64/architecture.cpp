// The PLT, the properties and the plain facts of AArch64 ("System V ABI for the Arm 64-bit Architecture").
#include "link/aarch64/code.h"

namespace quern::link {
namespace {

using namespace aarch64;

constexpr u32 kLandingPad = 0xd503245f;      // bti c
constexpr u32 kSaveX16AndLink = 0xa9bf7bf0;  // stp x16, x30, [sp, #-16]!

// Leaves the slot's address in x16, which tells the loader's resolver what to bind.
void jump_through(CodeWriter& code, u64 slot) {
  code.put(kAdrp | kX16, R_AARCH64_ADR_PREL_PG_HI21, slot);
  code.put(kLoad | kX16 << 5 | kX17, R_AARCH64_LDST64_ABS_LO12_NC, slot);
  code.put(kAdd | kX16 << 5 | kX16, R_AARCH64_ADD_ABS_LO12_NC, slot);
  code.put(kJumpToRegister | kX17 << 5);
}

// The loader keeps its resolver in the third slot.
void write_plt_header(u8* out, u64 address, u64 slots_address) {
  CodeWriter code(out, address);
  code.put(kLandingPad);
  code.put(kSaveX16AndLink);
  jump_through(code, slots_address + 16);
  code.put(kNop);
  code.put(kNop);
}

template <bool kGuardsBranches>
void write_plt_entry(u8* out, const PltEntry& entry) {
  CodeWriter code(out, entry.address);
  if (kGuardsBranches) code.put(kLandingPad);
  jump_through(code, entry.slot_address);
  for (u32 i = 0; kGuardsBranches && i < 3; ++i) code.put(kNop);
}

constexpr PltFormat kPlainPlt{32, 16, std::nullopt, write_plt_header, write_plt_entry<false>};
constexpr PltFormat kGuardedPlt{32, 32, std::nullopt, write_plt_header, write_plt_entry<true>};

const PltFormat& plt_format(const Linker& linker) {
  const u32 features = property_bits(linker.properties, GNU_PROPERTY_AARCH64_FEATURE_1_AND);
  return features & GNU_PROPERTY_AARCH64_FEATURE_1_BTI ? kGuardedPlt : kPlainPlt;
}

// A protection holds only if all objects have it.
std::vector<Property> merge_properties(Linker& linker) {
  u32 features = linker.objects.empty() ? 0 : ~u32{0};
  for (const ObjectFile* file : linker.objects)
    features &= property_bits(file->properties, GNU_PROPERTY_AARCH64_FEATURE_1_AND);
  if (linker.options.force_landing_pads) features |= GNU_PROPERTY_AARCH64_FEATURE_1_BTI;
  if (features == 0) return {};
  return {{GNU_PROPERTY_AARCH64_FEATURE_1_AND, features}};
}

// Thread-local data follows the two words at the thread pointer.
u64 thread_pointer(const object::ElfSegment& tls) { return tls.address - align_up(16, tls.alignment); }

constexpr std::string_view kLibraryFolders[] = {"/usr/local/lib/aarch64-linux-gnu", "/lib/aarch64-linux-gnu",
                                                "/usr/lib/aarch64-linux-gnu", "/usr/aarch64-linux-gnu/lib"};

}  // namespace

constinit const Architecture kAArch64{
    .machine = EM_AARCH64,
    .emulation = "aarch64linux",
    .format_name = "elf64-littleaarch64",
    .interpreter = "/lib/ld-linux-aarch64.so.1",
    .library_folders = kLibraryFolders,
    .image_base = 0x400000,
    .page_size = 0x10000,
    .separates_code = false,
    .got_base = Standard::Got,
    .trap_byte = 0,
    .nop = kNop,
    .relocations = object::kAArch64Relocations,
    .dynamic = {.absolute = R_AARCH64_ABS64,
                .relative = R_AARCH64_RELATIVE,
                .got_slot = R_AARCH64_GLOB_DAT,
                .plt_slot = R_AARCH64_JUMP_SLOT,
                .copy = R_AARCH64_COPY,
                .ifunc = R_AARCH64_IRELATIVE,
                .tls_module = R_AARCH64_TLS_DTPMOD,
                .tls_module_offset = R_AARCH64_TLS_DTPREL,
                .tls_thread_offset = R_AARCH64_TLS_TPREL,
                .tls_descriptor = R_AARCH64_TLSDESC},
    .scan = aarch64::scan,
    .relocate = aarch64::relocate,
    .thread_pointer = thread_pointer,
    .merge_properties = merge_properties,
    .plt_format = plt_format,
    .add_thunks = aarch64::add_thunks,
    .write_thunks = aarch64::write_thunks,
};

}  // namespace quern::link
