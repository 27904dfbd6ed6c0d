// Four views of options.def.
#include "driver/help.h"

#include "base/format.h"
#include "driver/option_table.h"

namespace quern::driver {
namespace {

constexpr std::string_view kIntroduction =
    "The options are gcc's. Each is implemented, accepted as a harmless hint, or refused by name, and any other is an "
    "error. An argument @FILE stands for the words in that file, and the input - is standard input.";

// `open` and `close` go around each spelling.
std::string list_spellings(const OptionRow& row, std::string_view open = "", std::string_view close = "") {
  std::string text;
  for_each_piece(row.spellings, '|', [&](std::string_view spelling) {
    append_format(text, "{}{}{}{}", text.empty() ? "" : ", ", open, spelling, close);
  });
  return text;
}

// Continues the last line of `text`, and breaks lines between words.
void append_wrapped(std::string& text, std::string_view words, std::size_t indent) {
  constexpr std::size_t kWidth = 100;
  for_each_piece(words, ' ', [&](std::string_view word) {
    std::size_t column = text.size() - (text.rfind('\n') + 1);
    if (column + 1 + word.size() > kWidth) {
      text += '\n';
      column = 0;
    }
    text.append(column < indent ? indent - column : column != 0, ' ');
    text += word;
  });
}

std::string as_plain_text() {
  constexpr std::size_t kHelpColumn = 32;
  std::string text = "Usage: quern cc|c++|cpp [option...] file...\n\n";
  append_wrapped(text, kIntroduction, 0);
  text += '\n';
  for (const OptionRow& row : option_rows()) {
    if (row.kind == RowKind::Section) {
      append_format(text, "\n{}\n", row.help);
      continue;
    }
    const std::string spellings = list_spellings(row);
    append_wrapped(text, spellings, 2);
    if (spellings.size() + 4 > kHelpColumn) text += '\n';
    append_wrapped(text, row.help, kHelpColumn);
    text += '\n';
  }
  return text;
}

std::string with_backslashes(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char c : text) {
    if (special.find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string as_markdown() {
  std::string text = "# Options of `quern cc`, `c++` and `cpp`\n\n";
  append_wrapped(text, kIntroduction, 0);
  text += "\n\nThis page is the output of `quern cc --help=markdown`, which comes from `src/driver/options.def`.\n";
  for (const OptionRow& row : option_rows()) {
    if (row.kind == RowKind::Section) {
      append_format(text, "\n## {}\n\n| Option | Meaning |\n|---|---|\n", row.help);
    } else {
      append_format(text, "| {} | {} |\n", list_spellings(row, "`", "`"), with_backslashes(row.help, "_"));
    }
  }
  return text;
}

std::string as_man_page() {
  std::string text = format(
      ".TH QUERN-CC 1\n.SH NAME\nquern-cc, quern-c++, quern-cpp \\- compile, link or preprocess C and C++\n"
      ".SH SYNOPSIS\n.B quern-cc\n[\\fIoption\\fR...] \\fIfile\\fR...\n.SH DESCRIPTION\n{}\n.SH OPTIONS\n.ad l\n.nh\n",
      kIntroduction);
  for (const OptionRow& row : option_rows()) {
    if (row.kind == RowKind::Section) {
      append_format(text, ".SS {}\n", row.help);
    } else {
      append_format(text, ".TP\n{}\n\\&{}\n", with_backslashes(list_spellings(row, "\\fB", "\\fR"), "-"),
                    with_backslashes(row.help, "-"));
    }
  }
  return text + ".SH SEE ALSO\n.BR quern (1)\n";
}

std::string as_names() {
  std::string text;
  for (const Spelling& spelling : option_spellings()) {
    if (option_rows()[spelling.row].kind != RowKind::Option) continue;
    append_format(text, "{}{}\n", spelling.head, spelling.tail);
    if (spelling.is_negatable) append_format(text, "{}no-{}\n", spelling.head, spelling.tail);
  }
  return text;
}

}  // namespace

std::string describe_options(std::string_view style) {
  if (style == "markdown") return as_markdown();
  if (style == "man") return as_man_page();
  return style == "names" ? as_names() : as_plain_text();
}

}  // namespace quern::driver
