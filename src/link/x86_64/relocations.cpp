// The instruction sequences that become cheaper once the linker knows where a symbol is (System V psABI for x86-64,
// "Linker Optimization", and Drepper, "ELF Handling For Thread-Local Storage"). Scanning and patching ask the same
// functions whether a sequence is rewritten, so they cannot disagree.
#include "link/x86_64/relocations.h"

#include "link/relocate.h"
#include "link/scanner.h"

namespace quern::link::x86_64 {
namespace {

using object::x86_64_relocation;
using namespace std::string_view_literals;

constexpr u8 kMovLoad = 0x8b, kAddLoad = 0x03, kLea = 0x8d, kMovImmediate = 0xc7, kAddImmediate = 0x81;
constexpr u8 kIndirect = 0xff, kCallModRm = 0x15, kJumpModRm = 0x25;
constexpr u8 kRexW = 0x48, kRexR = 0x04, kRexB = 0x01;
constexpr i64 kFieldSize = 4;

constexpr std::string_view kLoadThreadPointer = "\x64\x48\x8b\x04\x25\0\0\0\0"sv;  // mov %fs:0, %rax

bool is_rip_relative(u8 mod_rm) { return (mod_rm & 0xc7) == 0x05; }

bool can_bypass_got(const Linker& linker, const InputSection& section, const ElfRelocation& relocation) {
  // A static PIE runs such instructions before it has relocated its GOT.
  if (!linker.options.relax && !linker.options.no_interpreter) return false;
  if (relocation.addend != -kFieldSize || relocation.offset < 2) return false;
  const Symbol& symbol = *section.file->symbol(relocation.symbol);
  if (!symbol.section || symbol.is_preemptible || symbol.type == STT_GNU_IFUNC) return false;
  if ((symbol.section->output->flags | section.output->flags) & kLargeSectionFlag) return false;
  const u8* field = section.data + relocation.offset;
  if (field[-2] == kMovLoad) return is_rip_relative(field[-1]);
  return relocation.type == R_X86_64_GOTPCRELX && field[-2] == kIndirect &&
         (field[-1] == kCallModRm || field[-1] == kJumpModRm);
}

void bypass_got(u8* field) {
  if (field[-2] == kMovLoad) {
    field[-2] = kLea;
  } else {
    // addr32 call, or nop and jmp.
    std::memcpy(field - 2, field[-1] == kCallModRm ? "\x67\xe8" : "\x90\xe9", 2);
  }
}

// Whether the field belongs to `OPCODE field(%rip), %reg` with a 64-bit register.
bool is_wide_operation(const InputSection& section, const ElfRelocation& relocation, u8 opcode) {
  const u8* field = section.data + relocation.offset;
  return relocation.offset >= 3 && (field[-3] & ~kRexR) == kRexW && field[-2] == opcode && is_rip_relative(field[-1]);
}

// Turns that instruction into `OPCODE $field, %reg`.
void make_immediate(u8* field, u8 opcode) {
  field[-3] = field[-3] & kRexR ? kRexW | kRexB : kRexW;
  field[-2] = opcode;
  field[-1] = 0xc0 | (field[-1] >> 3 & 7);
}

bool has_known_thread_offset(const Linker& linker, const Symbol& symbol) {
  return !linker.options.is_shared() && !symbol.is_preemptible;
}

bool can_inline_thread_offset(const Linker& linker, const InputSection& section, const ElfRelocation& relocation) {
  return has_known_thread_offset(linker, *section.file->symbol(relocation.symbol)) &&
         (is_wide_operation(section, relocation, kMovLoad) || is_wide_operation(section, relocation, kAddLoad));
}

// `lea field(%rip), %rdi` and the call of __tls_get_addr after it.
struct TlsCall {
  u64 start;
  u64 size;
};

// An executable needs no such call. The call's own relocation is the next one.
std::optional<TlsCall> find_removable_call(const Linker& linker, const InputSection& section, Relocations rest) {
  if (linker.options.is_shared() || section.kind != SectionKind::Plain) return std::nullopt;
  if (rest.size() < 2 || !is_wide_operation(section, rest[0], kLea)) return std::nullopt;
  const u64 distance = rest[1].offset - rest[0].offset;
  const bool is_general = rest[0].type == R_X86_64_TLSGD;
  TlsCall call{rest[0].offset - 3, 3 + distance + kFieldSize};
  if (rest[1].type == R_X86_64_PLTOFF64 && distance == 6) {
    call.size = 22;  // the large model: movabs, add, call *%rax
  } else if (is_general && distance == 8 && call.start > 0) {
    call = {call.start - 1, call.size + 1};  // prefixes pad it to 16 bytes
  } else if (is_general || (distance != 5 && distance != 6)) {
    return std::nullopt;
  }
  return call.start + call.size <= section.size ? std::optional(call) : std::nullopt;
}

// Writes `code` and fills the rest of `size` bytes with one instruction that does nothing.
void replace_code(u8* out, u64 size, std::string_view code) {
  std::memcpy(out, code.data(), code.size());
  if (size == code.size()) return;
  std::memset(out + code.size(), 0x66, size - code.size() - 1);
  out[size - 1] = 0x90;
}

class Patcher {
 public:
  Patcher(Linker& linker, const InputSection& section, u8* out, u64 address)
      : linker_(linker), section_(section), file_(*section.file), out_(out), address_(address) {}

  // Returns how many relocations it has dealt with.
  std::size_t apply(Relocations rest);

 private:
  void patch_signed(const ElfRelocation& relocation, u64 offset, u64 value) {
    patch(linker_, {&section_, &relocation}, x86_64_relocation(R_X86_64_32S), out_ + offset, value);
  }
  u64 thread_offset(const ElfRelocation& relocation) const {
    return target_address(file_, relocation) + kFieldSize - linker_.thread_pointer;
  }
  void patch_thread_offset_slot(const ElfRelocation& relocation, u64 offset) {
    const u64 slot = linker_.got_address(linker_.slots[file_.symbol(relocation.symbol)->slots].thread_offset);
    patch_signed(relocation, offset, slot - (address_ + offset + kFieldSize));
  }
  void replace_general_call(const ElfRelocation& relocation, TlsCall call);
  void replace_descriptor(const ElfRelocation& relocation);

  Linker& linker_;
  const InputSection& section_;
  const ObjectFile& file_;
  u8* out_;
  u64 address_;
};

void Patcher::replace_general_call(const ElfRelocation& relocation, TlsCall call) {
  const bool is_known = has_known_thread_offset(linker_, *file_.symbol(relocation.symbol));
  // lea offset(%rax), %rax, or add slot(%rip), %rax
  const std::string code = std::string(kLoadThreadPointer).append(is_known ? "\x48\x8d\x80...." : "\x48\x03\x05....");
  const u64 field = call.start + code.size() - kFieldSize;
  replace_code(out_ + call.start, call.size, code);
  is_known ? patch_signed(relocation, field, thread_offset(relocation)) : patch_thread_offset_slot(relocation, field);
}

void Patcher::replace_descriptor(const ElfRelocation& relocation) {
  u8* field = out_ + relocation.offset;
  if (has_known_thread_offset(linker_, *file_.symbol(relocation.symbol))) {
    make_immediate(field, kMovImmediate);
    return patch_signed(relocation, relocation.offset, thread_offset(relocation));
  }
  field[-2] = kMovLoad;
  patch_thread_offset_slot(relocation, relocation.offset);
}

std::size_t Patcher::apply(Relocations rest) {
  const ElfRelocation& relocation = rest[0];
  const object::RelocationInfo& info = x86_64_relocation(relocation.type);
  u8* field = out_ + relocation.offset;
  const u64 place = address_ + relocation.offset;
  const bool is_executable = !linker_.options.is_shared();
  switch (relocation.type) {
  case R_X86_64_GOTPCRELX:
  case R_X86_64_REX_GOTPCRELX:
    if (!can_bypass_got(linker_, section_, relocation)) break;
    bypass_got(field);
    patch_signed(relocation, relocation.offset, target_address(file_, relocation) - place);
    return 1;
  case R_X86_64_GOTTPOFF:
    if (!can_inline_thread_offset(linker_, section_, relocation)) break;
    make_immediate(field, field[-2] == kMovLoad ? kMovImmediate : kAddImmediate);
    patch_signed(relocation, relocation.offset, thread_offset(relocation));
    return 1;
  case R_X86_64_TLSGD:
  case R_X86_64_TLSLD:
    if (const std::optional<TlsCall> call = find_removable_call(linker_, section_, rest)) {
      if (relocation.type == R_X86_64_TLSGD) replace_general_call(relocation, *call);
      if (relocation.type == R_X86_64_TLSLD) replace_code(out_ + call->start, call->size, kLoadThreadPointer);
      return 2;
    }
    break;
  case R_X86_64_DTPOFF32:
  case R_X86_64_DTPOFF64:
    // The code adds this to what has become the thread pointer.
    if (!is_executable || !(section_.flags & SHF_EXECINSTR)) break;
    patch(linker_, {&section_, &relocation}, info, field, target_address(file_, relocation) - linker_.thread_pointer);
    return 1;
  case R_X86_64_GOTPC32_TLSDESC:
    if (!is_executable) break;
    replace_descriptor(relocation);
    return 1;
  case R_X86_64_TLSDESC_CALL:
    if (is_executable) replace_code(field, 2, "");
    return 1;
  default: break;
  }
  patch(linker_, {&section_, &relocation}, info, field, relocation_value(linker_, section_, relocation, place));
  return 1;
}

// Returns how many relocations it has dealt with, or zero if the instruction stays as it is.
std::size_t scan_rewritable(Scanner& scanner, Relocations rest) {
  const Linker& linker = scanner.linker;
  const InputSection& section = *scanner.section;
  const ElfRelocation& relocation = rest[0];
  const bool is_executable = !linker.options.is_shared();
  const auto use_symbol = [&]() -> Symbol& {
    return scanner.use_symbol(relocation, x86_64_relocation(relocation.type));
  };
  const auto use_thread_offset = [&] {
    Symbol& symbol = use_symbol();
    if (!has_known_thread_offset(linker, symbol)) symbol.add_needs(kNeedsThreadOffset);
  };
  const auto refuse = [&] { scanner.error(relocation, "the instructions are not the ones that the ABI prescribes"); };

  switch (relocation.type) {
  case R_X86_64_GOTPCRELX:
  case R_X86_64_REX_GOTPCRELX: {
    Symbol& symbol = use_symbol();
    if (!can_bypass_got(linker, section, relocation)) symbol.add_needs(kNeedsGot);
    return 1;
  }
  case R_X86_64_GOTTPOFF:
    if (!is_executable) return 0;
    if (Symbol& symbol = use_symbol(); !can_inline_thread_offset(linker, section, relocation)) {
      symbol.add_needs(kNeedsThreadOffset);
    }
    return 1;
  case R_X86_64_TLSGD:
    if (!find_removable_call(linker, section, rest)) return 0;
    use_thread_offset();
    return 2;
  case R_X86_64_TLSLD:
    if (find_removable_call(linker, section, rest)) return 2;
    if (is_executable) refuse();
    return 0;
  case R_X86_64_GOTPC32_TLSDESC:
    if (!is_executable) return 0;
    if (!is_wide_operation(section, relocation, kLea)) refuse();
    use_thread_offset();
    return 1;
  case R_X86_64_TLSDESC_CALL:
    if (scanner.input_size - relocation.offset < 2) refuse();
    return 1;
  default: return 0;
  }
}

bool is_near_reference(const ElfRelocation& relocation) {
  return relocation.type == R_X86_64_PC32 || relocation.type == R_X86_64_PLT32;
}

}  // namespace

void scan(Scanner& scanner, Relocations relocations) {
  for (std::size_t i = 0; i < relocations.size();) {
    const ElfRelocation& relocation = relocations[i];
    const object::RelocationInfo& info = x86_64_relocation(relocation.type);
    scanner.check(relocation, info);
    const std::size_t taken = is_near_reference(relocation) ? scanner.is_plainly_near(relocation)
                                                            : scan_rewritable(scanner, relocations.subspan(i));
    if (!taken) scanner.scan(relocation, info);
    i += std::max<std::size_t>(taken, 1);
  }
}

void relocate(Linker& linker, const InputSection& section, Relocations relocations, u8* out, u64 address) {
  const ObjectFile& file = *section.file;
  for (std::size_t i = 0; i < relocations.size();) {
    const ElfRelocation& relocation = relocations[i];
    if (relocation.type == R_X86_64_64) {
      store<u64>(out + relocation.offset, target_address(file, relocation));
      ++i;
    } else if (is_near_reference(relocation) &&
               (file.is_local(relocation.symbol) || !file.global(relocation.symbol).slots)) {
      const i64 distance = target_address(file, relocation) - (address + relocation.offset);
      if (!fits_i32(distance)) report_overflow(linker, {&section, &relocation}, distance);
      store<u32>(out + relocation.offset, distance);
      ++i;
    } else {
      i += Patcher(linker, section, out, address).apply(relocations.subspan(i));
    }
  }
}

}  // namespace quern::link::x86_64
