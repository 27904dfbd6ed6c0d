// Source lines from an object's DWARF (versions 2 to 5), read straight from the unrelocated sections.
#pragma once

#include <map>

#include "link/input_files.h"
#include "link/link.h"

namespace quern::link {

class DebugInfo {
 public:
  // Takes what it can from damaged or unfamiliar information: a message is better without a line than not at all.
  explicit DebugInfo(const ObjectFile& file);

  // The line of the code at, or of the variable that begins at, `offset` in the section with this index.
  std::optional<SourcePlace> find(u32 section, u64 offset) const;
  // Calls visit(section, offset, file number, line) for each row, in the order of sections and offsets.
  template <class Visit>
  void for_each_line(const Visit& visit) const {
    for (const auto& [start, row] : lines_) visit(start.first, start.second, row.file, row.line);
  }

 private:
  class Reader;

  struct Line {
    u64 end;
    u64 table;  // the offset of the line program whose file numbers apply
    u64 file;
    u32 line;
  };

  std::map<std::pair<u32, u64>, Line> lines_;  // by section and first offset
  std::map<u64, std::vector<std::string>> file_names_;
};

}  // namespace quern::link
