// Resolution is the one long pass that cannot be shared between threads, so the others have this to do meanwhile.
#include "link/background.h"

#include "base/output_file.h"
#include "link/inputs.h"
#include "link/library.h"

namespace quern::link {
namespace {

constexpr u64 kBytesPerTask = 256 << 10;

void read_all(Linker& linker, std::span<ObjectFile* const> files) {
  for (ObjectFile* file : files) linker.reading(*file, [&] { read_sections(linker, *file); });
}

}  // namespace

void BackgroundReader::add(const ObjectFile& file) {
  waiting_bytes_ += file.bytes.size();
  total_bytes_ += file.bytes.size();
  if (waiting_bytes_ < kBytesPerTask) return;
  linker_.consider_threads(total_bytes_);
  if (!tasks_ && linker_.pool()) start_tasks();
  hand_over();
}

// Freeing a large file takes the kernel a good while, so the old output goes now.
void BackgroundReader::start_tasks() {
  tasks_.emplace(*linker_.pool());
  // It may be a thin archive's member, and those are opened only when they are needed.
  const auto is_thin = [](const auto& library) { return library->archive && library->archive->is_thin(); };
  if (std::ranges::any_of(linker_.libraries, is_thin)) return;
  tasks_->run([path = std::string(linker_.options.output)] { remove_stale_output(path.c_str()); });
}

void BackgroundReader::hand_over() {
  const auto files = std::span(linker_.objects).subspan(std::exchange(handed_over_, linker_.objects.size()));
  waiting_bytes_ = 0;
  if (!tasks_) return read_all(linker_, files);
  tasks_->run([this, copy = std::vector(files.begin(), files.end())] { read_all(linker_, copy); });
}

void BackgroundReader::finish() {
  hand_over();
  if (tasks_) tasks_->wait();
  linker_.for_each_symbol([](Symbol& symbol) {
    const u32 index = std::exchange(symbol.table_index, 0);
    if (index) symbol.section = static_cast<ObjectFile*>(symbol.file)->sections[index];
  });
}

}  // namespace quern::link
