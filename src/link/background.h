// Work that other threads do while one resolves symbols.
#pragma once

#include "link/linker.h"

namespace quern::link {

// Reads the sections of each object that the resolver adds to linker.objects.
class BackgroundReader {
 public:
  explicit BackgroundReader(Linker& linker) : linker_(linker) {}

  // To be called after each object, once it is known which of its groups are kept.
  void add(const ObjectFile& file);
  // Waits for all objects, and ties the global symbols to their sections.
  void finish();

 private:
  void start_tasks();
  void hand_over();

  Linker& linker_;
  std::optional<TaskGroup> tasks_;
  std::size_t handed_over_ = 0;  // of linker.objects
  u64 waiting_bytes_ = 0;
  u64 total_bytes_ = 0;
};

}  // namespace quern::link
