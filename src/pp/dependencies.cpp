// The make rule of the -M family.
#include "pp/files.h"

namespace quern {

namespace {

constexpr std::size_t kLineWidth = 72;

// Writes `path` so that make reads it back as one file name.
std::string quoted_for_make(std::string_view path) {
  while (path.starts_with("./")) path.remove_prefix(std::min(path.find_first_not_of('/', 1), path.size()));
  std::string text;
  std::size_t backslashes = 0;
  for (const char c : path) {
    // Before an escaped character, make halves a run of backslashes. It has no way to name a newline.
    if (c == ' ' || c == '\t' || c == '#' || c == ':' || c == ';' || c == '\n') text.append(backslashes + 1, '\\');
    if (c == '$') text += '$';
    backslashes = c == '\\' ? backslashes + 1 : 0;
    text += c;
  }
  return text;
}

class RuleWriter {
 public:
  void add_word(std::string_view word) {
    if (column_ && column_ + word.size() > kLineWidth) {
      text += " \\\n";
      column_ = 0;
    }
    if (!text.empty()) append(" ");
    append(word);
  }
  void append(std::string_view piece) {
    text += piece;
    column_ += piece.size();
  }

  std::string text;

 private:
  std::size_t column_ = 0;
};

}  // namespace

std::string make_dependency_rule(std::span<const Dependency> dependencies, const DependencyOptions& options) {
  RuleWriter rule;
  const bool from_stdin = dependencies.front().path == "-";
  for (const auto& [text, needs_quoting] : options.targets) rule.add_word(needs_quoting ? quoted_for_make(text) : text);
  if (options.targets.empty()) {
    const std::string_view source = base_name(dependencies.front().path);
    rule.add_word(from_stdin ? "-" : quoted_for_make(source.substr(0, source.rfind('.'))) + ".o");
  }
  rule.append(":");
  std::string phony_rules;
  for (const Dependency& dependency : dependencies.subspan(from_stdin)) {
    if (dependency.is_system && !options.system_headers) continue;
    const std::string path = quoted_for_make(dependency.path);
    rule.add_word(path);
    if (options.phony_targets && &dependency != dependencies.data()) phony_rules.append(path).append(":\n");
  }
  return rule.text + '\n' + phony_rules;
}

}  // namespace quern
