// Works on the demangler's text.
#include "link/explain/source_name.h"

#include "base/text.h"
#include "object/demangle.h"

namespace quern::link {
namespace {

constexpr std::string_view kUnnamedNamespace = "(anonymous namespace)::";
constexpr std::size_t kShortestMisspelling = 4;

// Where the parameter list begins; the size of `text` if there is none.
std::size_t find_parameters(std::string_view text) {
  const std::size_t close = text.rfind(')');
  if (close == std::string_view::npos || text.find_first_of(":>", close) != std::string_view::npos) return text.size();
  for (std::size_t i = close + 1, depth = 0; i-- > 0;) {
    depth += (text[i] == ')') - (text[i] == '(');
    if (depth == 0) return i;
  }
  return text.size();
}

}  // namespace

SourceName::SourceName(std::string_view symbol) : full(object::demangle(symbol)), is_mangled(full != symbol) {
  std::string text = full;
  for (std::size_t at; (at = text.find(kUnnamedNamespace)) != std::string::npos;)
    text.erase(at, kUnnamedNamespace.size());
  parameters = text.substr(find_parameters(text));
  text.resize(text.size() - parameters.size());

  int depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (depth == 0 && base == "operator" && !is_word_character(c)) {
      base += text.substr(i);
      break;
    }
    is_template |= c == '<';
    if (c == '<' || c == '[' || c == '(') {
      ++depth;
    } else if (depth > 0) {
      depth -= c == '>' || c == ']' || c == ')';
    } else if (c == ' ') {  // what came before is a return type, or words like "vtable for"
      scope.clear();
      base.clear();
    } else if (text.compare(i, 2, "::") == 0) {
      scope = qualified();
      base.clear();
      ++i;
    } else {
      base += c;
    }
  }
}

bool is_misspelling(std::string_view a, std::string_view b) {
  if (a == b) return false;
  if (std::equal(a.begin(), a.end(), b.begin(), b.end(), [](char x, char y) { return to_lower(x) == to_lower(y); }))
    return true;
  if (std::min(a.size(), b.size()) < kShortestMisspelling) return false;
  const std::size_t common = std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin();
  a.remove_prefix(common);
  b.remove_prefix(common);
  while (!a.empty() && !b.empty() && a.back() == b.back()) {
    a.remove_suffix(1);
    b.remove_suffix(1);
  }
  return (a.size() <= 1 && b.size() <= 1) || (a.size() == 2 && b.size() == 2 && a[0] == b[1] && a[1] == b[0]);
}

}  // namespace quern::link
