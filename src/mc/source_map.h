// Gives every byte of the assembly text that has been read a 32-bit number, and turns numbers back into lines.
#pragma once

#include "base/arena.h"
#include "mc/module.h"

namespace quern::mc {

using Location = u32;  // 0 is nowhere

class SourceMap {
 public:
  struct Line {
    std::string_view file;  // empty for inline assembly without a line marker
    u32 number = 0;
  };

  // Returns the location of the first byte, or 0 if the numbers have run out. The text and the path must stay.
  Location add(std::string_view text, std::string_view path, u32 origin);

  // Follows the preprocessor's line markers. Asking in increasing order takes linear time in all.
  Line line_of(Location location);
  // Fills in everything about the place.
  void locate(Location location, AssemblyMessage& message);

 private:
  struct Source {
    Location first;
    u32 origin;
    std::string_view text;
    std::string_view path;
    // The start of the line that was last asked for.
    std::size_t line_start = 0;
    Line line = {};
  };

  Source& source_of(Location location);

  FlatVector<Source> sources_;
  Arena unescaped_names_;
  Location next_ = 1;
};

}  // namespace quern::mc
