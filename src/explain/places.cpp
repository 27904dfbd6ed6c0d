#include "explain/places.h"

#include "base/format.h"

namespace quern::explain {

u32 Places::file_number(SourceLoc loc) {
  const SourceSegment& segment = sources_->segment(loc);
  const SourceFile& file = *segment.file;
  if (&file == last_file_) return last_number_;
  u32& number = numbers_[&file];
  if (number == KeyMap::kAbsent) {
    number = files_.size();
    // Asking for a column makes the table of lines.
    sources_->presumed(loc);
    const Place base = files_.empty() ? 0 : files_.back().base + files_.back().line_count;
    const bool is_system = file.is_synthetic || segment.header_kind != HeaderKind::User;
    files_.push_back({std::string(file.path), base, std::max<u32>(file.line_starts.size(), 1), is_system});
  }
  last_file_ = &file;
  return last_number_ = number;
}

Place Places::of(SourceLoc loc) {
  loc = sources_->expansion_loc(loc);
  if (!loc) return 0;
  if (loc == last_loc_) return last_place_;
  const u32 number = file_number(loc);
  const SourceSegment& segment = sources_->segment(loc);
  last_loc_ = loc;
  return last_place_ = files_[number].base + (segment.file->is_synthetic ? 1 : sources_->physical_line(segment, loc));
}

void Places::index_presumed_lines() {
  if (!runs_.empty()) return;
  for (const SourceSegment& segment : sources_->segments()) {
    if (segment.file->is_synthetic) continue;
    const Place place = of(segment.start);
    runs_.push_back({presumed_paths_.intern(segment.presumed_path), sources_->presumed_line(segment.start), place});
  }
  std::stable_sort(runs_.begin(), runs_.end(),
                   [](const Run& a, const Run& b) { return a.file != b.file ? a.file < b.file : a.line < b.line; });
}

Place Places::of_presumed(u32 file, u32 line) const {
  const Run* after = std::partition_point(runs_.begin(), runs_.end(), [&](const Run& run) {
    return run.file != file ? run.file < file : run.line <= line;
  });
  if (after == runs_.begin() || after[-1].file != file) return 0;
  const Run& run = after[-1];
  const File& home = file_at(run.place);
  const u64 place = u64{run.place} + (line - run.line);
  return place <= home.base + home.line_count ? place : 0;
}

const Places::File& Places::file_at(Place place) const {
  return std::partition_point(files_.begin(), files_.end(), [&](const File& file) { return file.base < place; })[-1];
}

std::string Places::describe(Place place) const {
  const File& file = file_at(place);
  return file.path.starts_with('<') && file.is_system ? file.path : format("{}:{}", file.path, place - file.base);
}

}  // namespace quern::explain
