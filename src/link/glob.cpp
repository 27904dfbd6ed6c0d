// After a mismatch only the latest `*` takes more text, so the time is at worst the product of the two lengths.
#include "link/glob.h"

namespace quern::link {
namespace {

// Matches one character against the start of `pattern`, and returns how much of the pattern that took, or zero.
std::size_t match_one(std::string_view pattern, u8 c) {
  if (pattern[0] == '?') return 1;
  if (pattern[0] == '\\' && pattern.size() > 1) return u8(pattern[1]) == c ? 2 : 0;
  if (pattern[0] != '[') return u8(pattern[0]) == c;

  const bool is_negated = pattern.size() > 1 && (pattern[1] == '!' || pattern[1] == '^');
  const std::size_t first = 1 + is_negated;
  bool is_member = false;
  for (std::size_t i = first; i < pattern.size(); ++i) {
    if (pattern[i] == ']' && i > first) return is_member != is_negated ? i + 1 : 0;
    if (pattern[i] == '\\' && i + 1 < pattern.size()) ++i;
    const u8 low = pattern[i];
    if (i + 2 < pattern.size() && pattern[i + 1] == '-' && pattern[i + 2] != ']') i += 2;
    is_member |= low <= c && c <= u8(pattern[i]);
  }
  return c == '[';
}

}  // namespace

bool glob_matches(std::string_view pattern, std::string_view text) {
  std::optional<std::string_view> after_star;
  std::string_view text_at_star;
  while (!text.empty()) {
    if (pattern.starts_with('*')) {
      pattern.remove_prefix(1);
      if (pattern.empty()) return true;
      after_star = pattern;
      text_at_star = text;
    } else if (const std::size_t taken = pattern.empty() ? 0 : match_one(pattern, text[0])) {
      pattern.remove_prefix(taken);
      text.remove_prefix(1);
    } else if (after_star) {
      pattern = *after_star;
      text = text_at_star = text_at_star.substr(1);
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*') == std::string_view::npos;
}

}  // namespace quern::link
