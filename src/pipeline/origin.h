// The first line markers of preprocessed text say where it came from. Objects carry that, so that they are the same on
// whichever machine and in whichever folder the text is compiled.
#pragma once

#include "base/build_paths.h"
#include "pp/preprocessor.h"

namespace quern::pipeline {

// Either may be empty.
struct Origin {
  std::string source;
  std::string directory;
};

Origin read_origin(std::string_view preprocessed);

// Passes text on, and after its first line adds gcc's marker for the current folder, whose name ends in two slashes.
class DirectoryMarker final : public TextSink {
 public:
  DirectoryMarker(TextSink& next, bool is_wanted) : next_(next), is_due_(is_wanted) {}
  void write(std::string_view text) override;

 private:
  TextSink& next_;
  bool is_due_;
};

}  // namespace quern::pipeline
