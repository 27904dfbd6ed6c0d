// What -pedantic says about extensions. The parser and the checker call these where they meet one.
#pragma once

#include "front/sema/sema.h"
#include "pp/token.h"

namespace quern {

// In no standard. `what` is the subject of a sentence.
void note_extension(Sema& s, SourceLoc loc, std::string_view what);

// In place of the year of a standard.
inline constexpr u16 kAlways = 0, kNever = 9999;
void report_newer_feature(Sema& s, SourceLoc loc, std::string_view what, u16 year);
// Standard from these years of C and of C++.
inline void note_feature(Sema& s, SourceLoc loc, std::string_view what, u16 c_year, u16 cxx_year = kAlways) {
  const u16 year = s.cxx ? cxx_year : c_year;
  if (s.language.year < year) report_newer_feature(s, loc, what, year);
}

void check_keyword(Sema& s, const Token& token);
// For a keyword that may be newer than the language, or in no standard.
inline void note_keyword(Sema& s, const Token& token) {
  if (s.is_pedantic && token.is_keyword()) check_keyword(s, token);
}
// For the type that a declaration's keywords make.
void check_keyword_type(Sema& s, QualType type, SourceLoc loc);
// Once the fields are set.
void check_members(Sema& s, const Record& record);

}  // namespace quern
