// Source locations, and the tables that turn them back into files, lines and macro expansions.
//
// Text takes up locations in the order in which it is read, one per byte, so two locations in files compare as their
// places in the translation unit do. A segment is a run of one file's text between two changes of file or of line
// numbering. Each macro expansion takes up a run of locations in the upper half, one per byte of the definition; the
// tokens of a macro's arguments keep the locations where they were written.
#pragma once

#include "base/arena.h"
#include "base/common.h"
#include "base/name.h"
#include "base/small_vector.h"

namespace quern {

struct SourceLoc {
  static constexpr u32 kMacroBit = u32{1} << 31;

  u32 raw = 0;  // Zero is no location.

  constexpr explicit operator bool() const { return raw != 0; }
  constexpr bool in_macro() const { return raw >= kMacroBit; }
  constexpr SourceLoc advanced(u32 bytes) const { return {raw + bytes}; }
  constexpr bool operator==(const SourceLoc&) const = default;
};

// A place as the user knows it, after #line.
struct PresumedLoc {
  std::string_view file;  // Followed by a NUL, and valid as long as the SourceManager.
  u32 line = 0;
  u32 column = 0;   // In bytes, from 1.
  u32 file_id = 0;  // Dense, and equal exactly when `file` is.
};

enum class HeaderKind : u8 { User, System, ExternCSystem };

// The NULs that follow a file's text, so that it can be scanned in blocks.
inline constexpr u32 kSourcePadding = 64;

// The text of one file, as UTF-8.
struct SourceFile {
  std::string_view path;
  std::string_view text;
  bool is_toolchain_header = false;  // In libstdc++'s folders, or one of the compiler's own headers.
  bool is_synthetic = false;         // Predefined macros or options, with no lines to speak of.

  // Lines are counted forward from the last query, until one needs the whole table.
  mutable u32 counted_offset = 0;
  mutable u32 counted_lines = 0;
  mutable std::span<const u32> line_starts;
};

struct SourceSegment {
  enum class Reason : u8 { Enter, Return, Rename };

  SourceLoc start;
  u32 offset = 0;  // Of `start` in the file's text.
  const SourceFile* file = nullptr;
  std::string_view presumed_path;
  SourceLoc included_from;
  i32 line_delta = 0;  // The presumed line less the physical one.
  HeaderKind header_kind = HeaderKind::User;
  Reason reason = Reason::Enter;

  u32 offset_of(SourceLoc loc) const { return offset + (loc.raw - start.raw); }
};

struct MacroExpansion {
  SourceLoc start;
  SourceLoc call;        // The macro's name where it was used.
  SourceLoc definition;  // The macro's name where it was defined; `start` stands for this place.
};

// One per translation unit. Queries fill caches, so only one thread at a time may use it.
class SourceManager {
 public:
  // Where the outermost macro that produced `loc` was used; `loc` itself if it is in a file.
  SourceLoc expansion_loc(SourceLoc loc) const;
  // Where the token at `loc` is written: in a macro's definition, if it comes from one.
  SourceLoc spelling_loc(SourceLoc loc) const;
  bool is_before(SourceLoc a, SourceLoc b) const { return expansion_loc(a).raw < expansion_loc(b).raw; }

  // These look at the expansion location. Without a location they answer with an empty value.
  PresumedLoc presumed(SourceLoc loc) const;
  u32 presumed_line(SourceLoc loc) const;  // Cheaper than presumed() when locations come in order.
  std::string_view line_text(SourceLoc loc) const;
  SourceLoc included_from(SourceLoc loc) const;
  bool is_system_header(SourceLoc loc) const;
  bool is_toolchain_header(SourceLoc loc) const;

  // Whether the token is written in a system header, as in the body of one of its macros.
  bool is_spelled_in_system_header(SourceLoc loc) const { return is_system_header(spelling_loc(loc)); }
  // One step of the macro trail; `loc` is in a macro.
  const MacroExpansion& expansion(SourceLoc loc) const;
  std::string_view macro_name(const MacroExpansion& expansion) const;

  // What follows serves the preprocessor.

  // `loc` is in a file.
  const SourceSegment& segment(SourceLoc loc) const;
  std::span<const SourceSegment> segments() const { return segments_; }
  // The line that `loc`, which is in `segment`, has in its file whatever #line says.
  u32 physical_line(const SourceSegment& segment, SourceLoc loc) const;
  // Ends the last segment. Starts must increase.
  void add_segment(const SourceSegment& segment) { segments_.push_back(segment); }
  // Takes `size` locations for one expansion and returns the first, or none once they have run out.
  SourceLoc add_expansion(SourceLoc call, SourceLoc definition, u32 size) {
    const SourceLoc start{next_macro_loc_};
    if (size > ~next_macro_loc_ || (expansion_count_ == expansions_.size() && !grow_expansions())) [[unlikely]] {
      return {};
    }
    next_macro_loc_ += size;
    expansions_[expansion_count_++] = {start, call, definition};
    return start;
  }
  u32 expansion_count() const { return expansion_count_; }
  // Takes back the locations of all expansions but the first `count`, once no token has them.
  void release_expansions(u32 count) {
    count = std::max(count, kept_expansion_count_);
    if (count >= expansion_count_) return;
    next_macro_loc_ = expansions_[count].start.raw;
    expansion_count_ = count;
  }
  // Exempts the expansions so far from that.
  void keep_expansions() { kept_expansion_count_ = expansion_count_; }
  // Valid for as long as this object, and until they are released, so another manager can follow them.
  std::span<MacroExpansion> expansions() { return expansions_.first(expansion_count_); }
  void follow_expansions(std::span<MacroExpansion> expansions) {
    expansions_ = expansions;
    expansion_count_ = expansions.size();
  }
  // Holds the files, their paths and their text.
  Arena& arena() { return arena_; }

 private:
  bool grow_expansions();
  std::span<const u32> line_starts(const SourceFile& file) const;
  u32 file_id(const SourceSegment& segment) const;

  mutable Arena arena_;
  FlatVector<SourceSegment> segments_;
  std::span<MacroExpansion> expansions_;  // In the arena, whose pages cost less than the heap's.
  u32 expansion_count_ = 0;
  u32 kept_expansion_count_ = 0;
  u32 next_macro_loc_ = SourceLoc::kMacroBit;

  mutable u32 last_segment_ = 0;
  mutable u32 last_expansion_ = 0;
  mutable u32 last_line_ = 0;
  mutable FlatVector<u32> segment_file_ids_;  // One more than the id; zero until asked for.
  mutable std::unique_ptr<NameTable> presumed_paths_;
};

}  // namespace quern
