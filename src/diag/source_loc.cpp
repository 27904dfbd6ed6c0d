#include "diag/source_loc.h"

#include "base/byte_block.h"

namespace quern {

namespace {

// Tokens wait in batches, so a query can be a little behind the one before.
constexpr u32 kMostBytesCountedBack = 8 << 10;

constexpr u32 kFirstExpansionCount = 512;
// Later expansions leave no trail.
constexpr u32 kMostExpansions = 1 << 22;

// The index of the last item whose start is at most `position`. Queries cluster, so `hint` is tried first.
template <class T, class StartOf>
u32 find_run(std::span<const T> items, u32 position, u32& hint, StartOf start_of) {
  for (u32 i = hint; i < hint + 2 && i < items.size() && start_of(items[i]) <= position; ++i) {
    if (i + 1 == items.size() || position < start_of(items[i + 1])) return hint = i;
  }
  // Then the items around it.
  constexpr u32 kNear = 32;
  auto first = items.begin(), last = items.end();
  if (hint >= kNear && hint + kNear < items.size() && start_of(items[hint - kNear]) <= position &&
      position < start_of(items[hint + kNear])) {
    last = first + hint + kNear;
    first += hint - kNear;
  }
  const auto after = std::partition_point(first, last, [&](const T& item) { return start_of(item) <= position; });
  QUERN_CHECK(after != items.begin());
  return hint = after - items.begin() - 1;
}

u32 count_newlines(const char* text, u32 begin, u32 end) {
  constexpr ByteBlock kIndices = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  // So few that the sum of all sixteen counters fits in a byte.
  constexpr u32 kBlocksPerSum = 15;
  u32 count = 0;
  while (begin < end) {
    const u32 stop = std::min(end, begin + kBlocksPerSum * kByteBlockSize);
    ByteBlock counters = {};
    for (; begin + kByteBlockSize < stop; begin += kByteBlockSize) counters -= load_block(text + begin) == '\n';
    counters -= (load_block(text + begin) == '\n') & (kIndices < static_cast<signed char>(stop - begin));
    const auto halves = std::bit_cast<std::array<u64, 2>>(counters);
    count += (halves[0] + halves[1]) * 0x0101010101010101 >> 56;
    begin = stop;
  }
  return count;
}

}  // namespace

const SourceSegment& SourceManager::segment(SourceLoc loc) const {
  return segments_[find_run<SourceSegment>(segments_, loc.raw, last_segment_,
                                           [](const SourceSegment& item) { return item.start.raw; })];
}

const MacroExpansion& SourceManager::expansion(SourceLoc loc) const {
  return expansions_[find_run<MacroExpansion>(expansions_.first(expansion_count_), loc.raw, last_expansion_,
                                              [](const MacroExpansion& item) { return item.start.raw; })];
}

bool SourceManager::grow_expansions() {
  const u32 capacity = std::clamp(expansion_count_ * 8, kFirstExpansionCount, kMostExpansions);
  if (capacity == expansion_count_) return false;
  auto* grown = static_cast<MacroExpansion*>(arena_.allocate(capacity * sizeof(MacroExpansion)));
  std::uninitialized_copy(expansions_.begin(), expansions_.end(), grown);
  expansions_ = {grown, capacity};
  return true;
}

SourceLoc SourceManager::expansion_loc(SourceLoc loc) const {
  while (loc.in_macro()) loc = expansion(loc).call;
  return loc;
}

SourceLoc SourceManager::spelling_loc(SourceLoc loc) const {
  if (!loc.in_macro()) return loc;
  const MacroExpansion& found = expansion(loc);
  return found.definition.advanced(loc.raw - found.start.raw);
}

std::string_view SourceManager::macro_name(const MacroExpansion& expansion) const {
  const SourceSegment& found = segment(expansion.definition);
  const std::string_view rest = found.file->text.substr(found.offset_of(expansion.definition));
  return rest.substr(0, rest.find_first_of(" \t\r\n\f\v!\"#%&'()*+,-./:;<=>?[]^{|}~"));
}

std::span<const u32> SourceManager::line_starts(const SourceFile& file) const {
  if (file.line_starts.empty()) {
    const u32 count = 1 + count_newlines(file.text.data(), 0, file.text.size());
    u32* next = static_cast<u32*>(arena_.allocate(count * sizeof(u32)));
    file.line_starts = {next, count};
    *next++ = 0;
    // What follows the text holds no newline.
    for (u32 offset = 0; offset < file.text.size(); offset += kSourcePadding) {
      u64 bits = 0;
#pragma GCC unroll 4
      for (u32 i = 0; i < kSourcePadding; i += kByteBlockSize) {
        bits |= u64{bits_of(load_block(&file.text[offset] + i) == '\n')} << i;
      }
      for (; bits; bits &= bits - 1) *next++ = offset + std::countr_zero(bits) + 1;
    }
  }
  return file.line_starts;
}

u32 SourceManager::physical_line(const SourceSegment& segment, SourceLoc loc) const {
  const SourceFile& file = *segment.file;
  const u32 offset = segment.offset_of(loc);
  if (file.line_starts.empty() && offset >= file.counted_offset) {
    file.counted_lines += count_newlines(file.text.data(), std::exchange(file.counted_offset, offset), offset);
    return file.counted_lines + 1;
  }
  if (file.line_starts.empty() && file.counted_offset - offset <= kMostBytesCountedBack) {
    return file.counted_lines + 1 - count_newlines(file.text.data(), offset, file.counted_offset);
  }
  return 1 + find_run(line_starts(file), offset, last_line_, [](u32 start) { return start; });
}

u32 SourceManager::file_id(const SourceSegment& segment) const {
  const u32 index = &segment - segments_.data();
  if (index >= segment_file_ids_.size()) segment_file_ids_.resize(segments_.size());
  if (!segment_file_ids_[index]) {
    if (!presumed_paths_) presumed_paths_ = std::make_unique<NameTable>();
    segment_file_ids_[index] = 1 + presumed_paths_->intern(segment.presumed_path)->id;
  }
  return segment_file_ids_[index] - 1;
}

PresumedLoc SourceManager::presumed(SourceLoc loc) const {
  if (!(loc = expansion_loc(loc))) return {};
  const SourceSegment& found = segment(loc);
  PresumedLoc result{.file = found.presumed_path, .file_id = file_id(found)};
  if (found.file->is_synthetic) return result;
  const std::span<const u32> starts = line_starts(*found.file);
  const u32 line = physical_line(found, loc);
  result.line = line + found.line_delta;
  result.column = found.offset_of(loc) - starts[line - 1] + 1;
  return result;
}

u32 SourceManager::presumed_line(SourceLoc loc) const {
  if (!(loc = expansion_loc(loc))) return 0;
  const SourceSegment& found = segment(loc);
  return found.file->is_synthetic ? 0 : physical_line(found, loc) + found.line_delta;
}

std::string_view SourceManager::line_text(SourceLoc loc) const {
  if (!(loc = expansion_loc(loc))) return {};
  const SourceSegment& found = segment(loc);
  const std::span<const u32> starts = line_starts(*found.file);
  const u32 number = physical_line(found, loc);
  std::string_view line = found.file->text;
  line = line.substr(0, number < starts.size() ? starts[number] : line.size()).substr(starts[number - 1]);
  if (line.ends_with('\n')) line.remove_suffix(1);
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

SourceLoc SourceManager::included_from(SourceLoc loc) const {
  return loc ? segment(expansion_loc(loc)).included_from : SourceLoc();
}

bool SourceManager::is_system_header(SourceLoc loc) const {
  return loc && segment(expansion_loc(loc)).header_kind != HeaderKind::User;
}

bool SourceManager::is_toolchain_header(SourceLoc loc) const {
  return loc && segment(expansion_loc(loc)).file->is_toolchain_header;
}

}  // namespace quern
