// The PLT, the properties and the plain facts of x86-64.
#include <map>

#include "base/bytes.h"
#include "link/linker.h"
#include "link/x86_64/relocations.h"

namespace quern::link {
namespace {

// Writes an instruction that ends in a 32-bit field, and moves on.
class CodeWriter {
 public:
  CodeWriter(u8* out, u64 address) : out_(out), address_(address) {}

  void bytes(std::string_view code) {
    out_ = std::copy(code.begin(), code.end(), out_);
    address_ += code.size();
  }
  void with_immediate(std::string_view opcode, u32 value) {
    bytes(opcode);
    bytes(representation_of(value));
  }
  void with_target(std::string_view opcode, u64 target) {
    with_immediate(opcode, target - (address_ + opcode.size() + 4));
  }
  void pad(std::size_t count) { bytes(std::string(count, '\xcc')); }

 private:
  u8* out_;
  u64 address_;
};

constexpr std::string_view kPushMemory = "\xff\x35", kJumpMemory = "\xff\x25", kPush = "\x68", kJump = "\xe9";
constexpr std::string_view kEndBranch = "\xf3\x0f\x1e\xfa";

// The loader keeps its handle in the second slot, and its resolver in the third.
void write_plt_header(u8* out, u64 address, u64 slots_address) {
  CodeWriter code(out, address);
  code.with_target(kPushMemory, slots_address + 8);
  code.with_target(kJumpMemory, slots_address + 16);
  code.pad(4);
}

template <bool kTracksBranches>
void write_plt_entry(u8* out, const PltEntry& entry) {
  CodeWriter code(out, entry.address);
  if (kTracksBranches) code.bytes(kEndBranch);
  code.with_target(kJumpMemory, entry.slot_address);
  if (kTracksBranches) code.bytes(kEndBranch);
  code.with_immediate(kPush, entry.index);
  code.with_target(kJump, entry.header_address);
  if (kTracksBranches) code.pad(8);
}

constexpr PltFormat kPlainPlt{16, 16, 6, write_plt_header, write_plt_entry<false>};
constexpr PltFormat kTrackedPlt{16, 32, 10, write_plt_header, write_plt_entry<true>};

const PltFormat& plt_format(const Linker& linker) {
  const bool is_tracked =
      property_bits(linker.properties, GNU_PROPERTY_X86_FEATURE_1_AND) & GNU_PROPERTY_X86_FEATURE_1_IBT;
  return is_tracked || linker.options.branch_tracking_plt ? kTrackedPlt : kPlainPlt;
}

constexpr u32 kFirstCommonProperty = 0xc0000002, kFirstNeededProperty = 0xc0008000;
constexpr u32 kFirstUsedProperty = 0xc0010000, kEndOfProperties = 0xc0018000;
constexpr u32 kTracking = GNU_PROPERTY_X86_FEATURE_1_IBT, kShadowStack = GNU_PROPERTY_X86_FEATURE_1_SHSTK;

void report_missing_protections(Linker& linker, const ObjectFile& file) {
  for (const auto& [bit, name] : {std::pair(kTracking, "IBT"), std::pair(kShadowStack, "SHSTK")}) {
    if (property_bits(file.properties, GNU_PROPERTY_X86_FEATURE_1_AND) & bit) continue;
    linker.report(linker.options.report_missing_protection,
                  format("{}: -z cet-report: missing {} property", file.name(), name));
  }
}

// A property's number tells how it is merged. A protection holds only if all objects have it; an instruction set is
// needed if any object needs it; what is used is known only if all objects say.
std::vector<Property> merge_properties(Linker& linker) {
  struct Tally {
    u32 in_all = ~u32{0};
    u32 in_any = 0;
    std::size_t objects = 0;
    const ObjectFile* last = nullptr;
  };
  const Options& options = linker.options;
  std::map<u32, Tally> tallies{{GNU_PROPERTY_X86_FEATURE_1_AND, {}}, {GNU_PROPERTY_X86_ISA_1_NEEDED, {}}};
  for (const ObjectFile* file : linker.objects) {
    if (options.report_missing_protection != Severity::Ignore) report_missing_protections(linker, *file);
    for (const Property& property : file->properties) {
      if (property.type < kFirstCommonProperty || property.type >= kEndOfProperties) continue;
      Tally& tally = tallies[property.type];
      tally.in_all &= property.bits;
      tally.in_any |= property.bits;
      tally.objects += std::exchange(tally.last, file) != file;
    }
  }
  std::vector<Property> merged;
  for (const auto& [type, tally] : tallies) {
    u32 bits = type < kFirstNeededProperty ? tally.in_all & tally.in_any : tally.in_any;
    if (tally.objects < linker.objects.size() && (type < kFirstNeededProperty || type >= kFirstUsedProperty)) bits = 0;
    if (type == GNU_PROPERTY_X86_FEATURE_1_AND) {
      bits |= (options.force_branch_tracking ? kTracking : 0) | (options.force_shadow_stack ? kShadowStack : 0);
    }
    if (type == GNU_PROPERTY_X86_ISA_1_NEEDED && options.isa_level) bits |= 1 << (options.isa_level - 1);
    if (bits) merged.push_back({type, bits});
  }
  return merged;
}

// Thread-local data lies just below the thread pointer.
u64 thread_pointer(const object::ElfSegment& tls) { return align_up(tls.address + tls.memory_size, tls.alignment); }

constexpr std::string_view kLibraryFolders[] = {"/usr/local/lib/x86_64-linux-gnu", "/lib/x86_64-linux-gnu",
                                                "/usr/lib/x86_64-linux-gnu"};

}  // namespace

constinit const Architecture kX86_64{
    .machine = EM_X86_64,
    .emulation = "elf_x86_64",
    .format_name = "elf64-x86-64",
    .interpreter = "/lib64/ld-linux-x86-64.so.2",
    .library_folders = kLibraryFolders,
    .image_base = 0x400000,
    .page_size = 0x1000,
    .separates_code = true,
    .got_base = Standard::PltGot,
    .trap_byte = 0xcc,
    .nop = 0x90909090,
    .relocations = object::kX86_64Relocations,
    .dynamic = {.absolute = R_X86_64_64,
                .relative = R_X86_64_RELATIVE,
                .got_slot = R_X86_64_GLOB_DAT,
                .plt_slot = R_X86_64_JUMP_SLOT,
                .copy = R_X86_64_COPY,
                .ifunc = R_X86_64_IRELATIVE,
                .tls_module = R_X86_64_DTPMOD64,
                .tls_module_offset = R_X86_64_DTPOFF64,
                .tls_thread_offset = R_X86_64_TPOFF64,
                .tls_descriptor = R_X86_64_TLSDESC},
    .scan = x86_64::scan,
    .relocate = x86_64::relocate,
    .thread_pointer = thread_pointer,
    .merge_properties = merge_properties,
    .plt_format = plt_format,
};

}  // namespace quern::link
