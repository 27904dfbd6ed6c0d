// The spellings are taken apart at compile time, so start-up does no work on the table.
#include "driver/option_table.h"

#include "base/text.h"

namespace quern::driver {
namespace {

constexpr OptionRow kRows[] = {
#define SECTION(title) {RowKind::Section, __LINE__, "", title},
#define OPTION(spellings, help, ...) {RowKind::Option, __LINE__, spellings, help},
#define HINT(spellings, help) {RowKind::Hint, __LINE__, spellings, help},
#define REFUSED(spellings, help) {RowKind::Refused, __LINE__, spellings, help},
#include "driver/options.def"
#undef SECTION
#undef OPTION
#undef HINT
#undef REFUSED
};

constexpr Spelling take_apart(std::string_view text, u16 row) {
  constexpr std::string_view kNegation = "[no-]";
  Spelling spelling{.row = row};
  if (const std::size_t value = text.find('<'); value != std::string_view::npos) {
    const bool is_apart = text[value - 1] == ' ';
    spelling.value = is_apart ? Spelling::Value::JoinedOrNext : Spelling::Value::Joined;
    text = text.substr(0, value - is_apart);
  }
  spelling.head = text.substr(0, text.find('['));
  spelling.is_negatable = spelling.head.size() < text.size();
  if (spelling.is_negatable) spelling.tail = text.substr(spelling.head.size() + kNegation.size());
  return spelling;
}

template <class Visit>
constexpr void for_each_spelling(const Visit& visit) {
  for (u16 row = 0; row < std::size(kRows); ++row) {
    if (kRows[row].kind == RowKind::Section) continue;
    for_each_piece(kRows[row].spellings, '|', [&](std::string_view text) { visit(text, row); });
  }
}

constexpr std::size_t kSpellingCount = [] {
  std::size_t count = 0;
  for_each_spelling([&](std::string_view, u16) { ++count; });
  return count;
}();

constexpr auto kSpellings = [] {
  std::array<Spelling, kSpellingCount> spellings;
  std::size_t count = 0;
  for_each_spelling([&](std::string_view text, u16 row) { spellings[count++] = take_apart(text, row); });
  return spellings;
}();

std::optional<OptionMatch> match_spelling(const Spelling& spelling, std::string_view rest) {
  if (rest[1] != spelling.head[1] || !remove_prefix(rest, spelling.head)) return std::nullopt;
  OptionMatch match{&kRows[spelling.row]};
  if (spelling.is_negatable) {
    match.on = !remove_prefix(rest, "no-");
    if (!remove_prefix(rest, spelling.tail)) return std::nullopt;
  }
  if (spelling.value == Spelling::Value::None && !rest.empty()) return std::nullopt;
  if (spelling.value == Spelling::Value::JoinedOrNext) {
    match.takes_next_word = rest.empty();
    if (spelling.head[1] == '-' && !rest.empty() && !remove_prefix(rest, "=")) return std::nullopt;
  }
  match.value = rest;
  return match;
}

}  // namespace

std::span<const OptionRow> option_rows() { return kRows; }

std::span<const Spelling> option_spellings() { return kSpellings; }

std::optional<OptionMatch> match_option(std::string_view word) {
  std::optional<OptionMatch> best;
  if (word.size() < 2) return best;
  for (const Spelling& spelling : kSpellings) {
    const std::optional<OptionMatch> match = match_spelling(spelling, word);
    if (!match || (best && best->value.size() <= match->value.size())) continue;
    best = match;
    if (best->value.empty()) break;
  }
  return best;
}

}  // namespace quern::driver
