// Unwind tables: .eh_frame and its index, .eh_frame_hdr.
#pragma once

#include "link/linker.h"

namespace quern::link {

// Appends the section's records to its file's.
void split_into_frames(InputSection& section, Arena& arena);
// Once all of a file's records are known, ties each FDE to its CIE and to its function.
void link_frames(ObjectFile& file);

std::span<FrameRecord> records_of(const InputSection& section);
// The offset in the output section of a byte of this input section.
u64 frame_offset(const InputSection& section, u64 input_offset);
void write_frames(Linker& linker, const InputSection& section, u8* out);

// Calls `visit(relocations)` for the section's relocations that reach the output.
template <class Visit>
void for_each_kept_relocations(const InputSection& section, const Visit& visit) {
  if (section.kind != SectionKind::Frames) return visit(section.relocations());
  for (const FrameRecord& record : records_of(section)) {
    if (record.is_kept()) visit(record.relocations());
  }
}

}  // namespace quern::link
