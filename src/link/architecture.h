// Everything about a link that depends on the processor.
#pragma once

#include "base/arch.h"
#include "link/input_files.h"
#include "object/relocation.h"

namespace quern::link {

class Scanner;

// What a PLT entry is made from.
struct PltEntry {
  u64 address;
  u64 slot_address;
  u64 header_address;
  u32 index;
};

struct PltFormat {
  u32 header_size;
  u32 entry_size;
  // Where in its entry a slot points until the function is bound; or else it points to the header.
  std::optional<u32> lazy_offset;
  void (*write_header)(u8* out, u64 address, u64 slots_address);
  void (*write_entry)(u8* out, const PltEntry& entry);
};

struct Architecture {
  const object::RelocationInfo& relocation(u32 type) const {
    return relocations[std::min<std::size_t>(type, relocations.size() - 1)];
  }

  u16 machine;
  std::string_view emulation;
  std::string_view format_name;
  std::string_view interpreter;
  std::span<const std::string_view> library_folders;
  u64 image_base;
  u64 page_size;
  bool separates_code;  // whether -z separate-code is the default
  Standard got_base;    // the section at _GLOBAL_OFFSET_TABLE_
  u8 trap_byte;         // fills the gaps between functions
  u32 nop;              // four bytes that do nothing

  std::span<const object::RelocationInfo> relocations;  // the last stands for unknown types
  // The relocations that the loader carries out.
  struct {
    u32 absolute, relative, got_slot, plt_slot, copy, ifunc, tls_module, tls_module_offset, tls_thread_offset,
        tls_descriptor;
  } dynamic;

  // Tells `scanner` what each relocation needs.
  void (*scan)(Scanner& scanner, Relocations relocations);
  // Patches a copy of an allocated section: its byte N is at `out + N`, and will be loaded at `address + N`.
  void (*relocate)(Linker& linker, const InputSection& section, Relocations relocations, u8* out, u64 address);
  // The address that thread-local offsets count from, given the segment that holds the initial image.
  u64 (*thread_pointer)(const object::ElfSegment& tls);
  // The output's .note.gnu.property, sorted by type.
  std::vector<Property> (*merge_properties)(Linker& linker);
  const PltFormat& (*plt_format)(const Linker& linker);
  // Null if branches reach everywhere. The first puts sections of the kind Thunks among the placed members.
  void (*add_thunks)(Linker& linker) = nullptr;
  void (*write_thunks)(Linker& linker, const InputSection& island, u8* out) = nullptr;
};

extern const Architecture kX86_64, kAArch64;
inline constexpr const Architecture* kArchitectures[] = {&kX86_64, &kAArch64};  // in the order of Arch

inline u32 property_bits(std::span<const Property> properties, u32 type) {
  u32 bits = 0;
  for (const Property& property : properties) bits |= property.type == type ? property.bits : 0;
  return bits;
}

}  // namespace quern::link
