// The lines of all the files of one translation unit, numbered in one run, so that a place is one small number.
// They are lines of the files as they were read, whatever #line says.
#pragma once

#include "diag/source_loc.h"
#include "explain/tables.h"

namespace quern::explain {

using Place = u32;  // zero is none

class Places {
 public:
  struct File {
    std::string path;
    Place base;  // the place of its first line, less one
    u32 line_count;
    bool is_system;
  };

  void attach(const SourceManager& sources) { sources_ = &sources; }

  // These need the source manager.

  const SourceManager& sources() const { return *sources_; }
  // Of a token from a macro, where the macro was used.
  Place of(SourceLoc loc);
  // An index into files().
  u32 file_number(SourceLoc loc);
  // Prepares of_presumed(), once all text has been read.
  void index_presumed_lines();

  // These outlast it.

  std::span<const File> files() const { return files_; }
  const File& file_at(Place place) const;
  // "path:line"
  std::string describe(Place place) const;
  // The names and lines that messages and line tables have are those after #line. Zero is an unknown file.
  u32 presumed_file(std::string_view path) const { return presumed_paths_.find(path).value_or(0); }
  Place of_presumed(u32 file, u32 line) const;

 private:
  // From this presumed line on, lines have consecutive places.
  struct Run {
    u32 file;
    u32 line;
    Place place;
  };

  const SourceManager* sources_ = nullptr;
  std::vector<File> files_;
  KeyMap numbers_;
  const SourceFile* last_file_ = nullptr;
  u32 last_number_ = 0;
  SourceLoc last_loc_;
  Place last_place_ = 0;
  Strings presumed_paths_;
  FlatVector<Run> runs_;  // sorted
};

}  // namespace quern::explain
