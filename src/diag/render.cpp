#include "diag/render.h"

#include <clocale>
#include <cwchar>

#include "base/format.h"
#include "base/printable.h"
#include "base/text.h"
#include "base/utf8.h"

namespace quern {

namespace {

constexpr u32 kTabWidth = 8;
// A longer line is shown only around the caret.
constexpr u32 kMostLineBytes = 400;
// Of a longer macro trail, only this many steps at each end are shown.
constexpr u32 kTrailEndSteps = 4;

constexpr std::string_view kBold = "01";

struct LabelStyle {
  std::string_view text;
  std::string_view color;
};
constexpr LabelStyle kLabelStyles[] = {
    {"note:", "01;36"}, {"warning:", "01;35"}, {"error:", "01;31"}, {"fatal error:", "01;31"}};

// How many terminal columns a character takes, whatever the user's locale is.
u32 display_width(char32_t code) {
  if (code < 0x300) return 1;
  static const locale_t utf8_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t previous = uselocale(utf8_locale);
  const int width = wcwidth(static_cast<wchar_t>(code));
  uselocale(previous);
  return width < 0 ? 1 : width;
}

// Appends `text` in a form that cannot upset a terminal, and returns the column after it.
u32 append_printable(std::string& out, std::string_view text, u32 column = 0) {
  while (!text.empty()) {
    const Utf8Character character = decode_utf8(text);
    const bool is_control = is_control_character(character.code);
    const std::size_t size_before = out.size();
    if (character.code == '\t') {
      out.append(kTabWidth - column % kTabWidth, ' ');
    } else if (is_control) {
      append_format(out, "<{:02x}>", static_cast<u8>(text[0]));
    } else {
      out += text.substr(0, character.size);
    }
    column += is_control ? out.size() - size_before : display_width(character.code);
    text.remove_prefix(is_control ? 1 : character.size);
  }
  return column;
}

bool is_word_byte(char c) { return is_word_character(c) || !is_ascii(c); }

}  // namespace

void DiagRenderer::render(SourceLoc loc, DiagLabel label, std::string_view message, std::string_view option) {
  // Steps of the trail inside the system's macros mean nothing to the user.
  if (loc.in_macro() && !sources_->is_system_header(loc)) {
    while (loc.in_macro() && !is_users_text(loc)) loc = sources_->expansion(loc).call;
  }
  // A list of candidates would be lost among the include trails of its notes.
  const auto render_step = [&](SourceLoc place, DiagLabel step_label, std::string_view text, std::string_view name) {
    if (place && label != DiagLabel::Note) render_include_trail(place);
    render_in_file(place, step_label, text, name);
  };
  render_step(loc.in_macro() ? sources_->spelling_loc(loc) : loc, label, message, option);

  std::vector<MacroExpansion> trail;
  for (; loc.in_macro(); loc = trail.back().call) trail.push_back(sources_->expansion(loc));
  for (std::size_t i = 0; i < trail.size(); ++i) {
    if (i >= kTrailEndSteps && i + kTrailEndSteps < trail.size()) continue;
    render_step(sources_->spelling_loc(trail[i].call), DiagLabel::Note,
                format("in expansion of macro '{}'", sources_->macro_name(trail[i])), {});
  }
}

bool DiagRenderer::is_users_text(SourceLoc loc) const {
  const SourceSegment& segment = sources_->segment(sources_->spelling_loc(loc));
  return segment.header_kind == HeaderKind::User && !segment.file->is_synthetic;
}

void DiagRenderer::render_in_file(SourceLoc loc, DiagLabel label, std::string_view message, std::string_view option) {
  const LabelStyle& style = kLabelStyles[static_cast<u8>(label)];
  PresumedLoc place{.file = options_.program_name};
  if (loc) place = sources_->presumed(loc);
  std::string heading;
  append_printable(heading, place.file);
  if (place.column) {
    std::string before;
    const bool is_short = place.column <= kMostLineBytes;
    const u32 column =
        is_short ? append_printable(before, sources_->line_text(loc).substr(0, place.column - 1)) + 1 : place.column;
    append_format(heading, ":{}:{}", place.line, column);
  }
  append_colored(kBold, heading + ':');
  out_ += ' ';
  append_colored(style.color, style.text);
  out_ += ' ';
  for (std::size_t end; (end = message.find('\n')) != std::string_view::npos; message.remove_prefix(end + 1)) {
    append_printable(out_, message.substr(0, end));
    out_ += '\n';
  }
  append_printable(out_, message);
  if (!option.empty() && options_.show_option) {
    out_ += " [";
    append_colored(style.color, option);
    out_ += ']';
  }
  out_ += '\n';
  if (place.column && options_.show_caret) render_source_line(loc, place, style.color);
}

void DiagRenderer::render_include_trail(SourceLoc loc) {
  SourceLoc include = sources_->included_from(loc);
  if (std::exchange(last_include_, include) == include) return;
  for (std::string_view lead = "In file included from "; include; lead = "                 from ") {
    const PresumedLoc place = sources_->presumed(include);
    std::string text;
    append_printable(text, place.file);
    if (place.line) append_format(text, ":{}", place.line);
    out_ += lead;
    append_colored(kBold, text);
    include = sources_->included_from(include);
    out_ += include ? ",\n" : ":\n";
  }
}

void DiagRenderer::render_source_line(SourceLoc loc, const PresumedLoc& place, std::string_view color) {
  const std::string_view line = sources_->line_text(loc);
  std::string_view before = line.substr(0, place.column - 1);
  std::string_view rest = line.substr(before.size());
  std::string shown;
  if (line.size() > kMostLineBytes && before.size() > kMostLineBytes / 4) {
    before.remove_prefix(before.size() - kMostLineBytes / 4);
    shown = "...";
  }
  const bool cut_after = before.size() + rest.size() > kMostLineBytes;
  if (cut_after) rest = rest.substr(0, kMostLineBytes / 4);

  const std::size_t word_size = std::find_if_not(rest.begin(), rest.end(), is_word_byte) - rest.begin();
  const u32 caret = append_printable(shown, before, shown.size());
  const u32 word_end = append_printable(shown, rest.substr(0, word_size), caret);
  append_printable(shown, rest.substr(word_size), word_end);

  const std::string number = format("{:5}", place.line);
  append_format(out_, "{} | {}{}\n", number, shown, cut_after ? "..." : "");
  out_.append(number.size(), ' ').append(" | ").append(caret, ' ');
  append_colored(color, '^' + std::string(word_end > caret ? word_end - caret - 1 : 0, '~'));
  out_ += '\n';
}

void DiagRenderer::append_colored(std::string_view color, std::string_view text) {
  if (options_.color) {
    append_format(out_, "\033[{}m{}\033[m", color, text);
  } else {
    out_ += text;
  }
}

}  // namespace quern
