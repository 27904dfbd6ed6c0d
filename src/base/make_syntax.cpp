#include "base/make_syntax.h"

namespace quern {

std::string quote_for_make(std::string_view path, MakeRole role) {
  const bool is_target = role == MakeRole::Target;
  std::string text;
  std::size_t backslashes = 0;
  for (const char c : path) {
    // Before an escaped character, make halves a run of backslashes. It looks for a semicolon twice.
    if (c == ' ' || c == '\t' || c == '#' || c == ':' || c == (is_target ? '%' : '|'))
      text.append(backslashes + 1, '\\');
    if (c == ';') text.append(3 * (backslashes + 1), '\\');
    if (c == '$') text += '$';
    backslashes = c == '\\' ? backslashes + 1 : 0;
    // No backslash keeps an equals sign from making the line an assignment.
    if (is_target && c == '=') {
      text += "$(strip =)";
    } else {
      text += c;
    }
  }
  return text;
}

}  // namespace quern
