// Which output section each input section joins, and how members are written.
#pragma once

#include "link/linker.h"

namespace quern::link {

// Sets the section's traits, and its output if that is a standard section. Any thread may call it.
void classify_section(Linker& linker, InputSection& section, const ElfSection& header, std::string_view name);

// Whether this is a .ctors or .dtors section that joins .init_array or .fini_array.
bool is_reversed_array(const InputSection& section);

// The section that an attached section links to; null if that is not linked.
inline InputSection* attached_to(const InputSection& section) {
  return section.file->sections[section.file->elf.sections()[section.index].link];
}

// Appends `size` zero bytes of the linker's own to `output`.
InputSection& add_zeroed_member(Linker& linker, OutputSection& output, u64 size, u64 alignment);

// After members have been added to a section that was placed.
void place_again(Linker& linker, OutputSection& output);

// Parts are cut at about this size: enough to pay for a task, and small enough to stay in the cache.
inline constexpr u64 kPartSize = 128 << 10;

// Adds parts for `count` items that follow one another; `size_of(index)` is called once for each, in order.
template <class SizeOf>
void add_item_parts(OutputSection& section, Part::Writer write, u32 count, const SizeOf& size_of) {
  u64 size = 0;
  for (u32 first = 0, index = 0; index < count;) {
    size += size_of(index++);
    if (size < kPartSize && index < count) continue;
    section.add_part(write, std::exchange(size, 0), first, index);
    first = index;
  }
}

}  // namespace quern::link
