// Lays a diagnostic out as gcc does: include trail, heading, source line with a caret, macro trail.
#pragma once

#include "diag/diagnostics.h"

namespace quern {

enum class DiagLabel : u8 { Note, Warning, Error, Fatal };

class DiagRenderer {
 public:
  // `last_include` remembers the include trail shown last, which is not repeated.
  DiagRenderer(const DiagnosticOptions& options, const SourceManager* sources, SourceLoc& last_include,
               std::string& out)
      : options_(options), sources_(sources), last_include_(last_include), out_(out) {}

  // `option` goes in brackets after the message, unless it is empty.
  void render(SourceLoc loc, DiagLabel label, std::string_view message, std::string_view option);

 private:
  void render_in_file(SourceLoc loc, DiagLabel label, std::string_view message, std::string_view option);
  void render_include_trail(SourceLoc loc);
  void render_source_line(SourceLoc loc, const PresumedLoc& place, std::string_view color);
  void append_colored(std::string_view color, std::string_view text);
  bool is_users_text(SourceLoc loc) const;

  const DiagnosticOptions& options_;
  const SourceManager* sources_;
  SourceLoc& last_include_;
  std::string& out_;
};

}  // namespace quern
