// The image's .eh_frame_hdr, moved to where it can grow (LSB, "Exception Frames"). Every unwinder finds it through the
// image's program headers, so new code needs no registration. Code is laid down in order, which keeps the table sorted.
#pragma once

#include "base/common.h"

namespace quern::run::jit {

struct FrameIndex {
  // Both count from the start of the index.
  struct Entry {
    i32 code;
    i32 frame;
  };

  Entry* entries() { return reinterpret_cast<Entry*>(this + 1); }

  // For a copy that will lie `distance` bytes after the original.
  void move(i64 distance) {
    frames -= static_cast<i32>(distance);
    for (Entry& entry : std::span(entries(), count))
      entry = {static_cast<i32>(entry.code - distance), static_cast<i32>(entry.frame - distance)};
  }

  void append(Entry entry) {
    entries()[count] = entry;
    __atomic_store_n(&count, count + 1, __ATOMIC_RELEASE);
  }

  std::array<u8, 4> version_and_encodings;
  i32 frames;
  u32 count;
};

}  // namespace quern::run::jit
