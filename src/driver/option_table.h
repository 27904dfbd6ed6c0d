// options.def as data, and finding the row for a word of the command line.
#pragma once

#include "base/pieces.h"

namespace quern::driver {

enum class RowKind : u8 { Section, Option, Hint, Refused };

struct OptionRow {
  RowKind kind;
  u16 line;  // in options.def; it identifies the row's action
  std::string_view spellings;
  std::string_view help;  // or the title of a section
};

std::span<const OptionRow> option_rows();

// One way of writing an option, taken apart.
struct Spelling {
  enum class Value : u8 { None, Joined, JoinedOrNext };

  std::string_view head;  // up to "[no-]" or the value
  std::string_view tail;  // after "[no-]"
  u16 row = 0;
  Value value = Value::None;
  bool is_negatable = false;
};

std::span<const Spelling> option_spellings();

struct OptionMatch {
  const OptionRow* row;
  std::string_view value;
  bool on = true;
  bool takes_next_word = false;
};

std::optional<OptionMatch> match_option(std::string_view word);

}  // namespace quern::driver
