// The make rule of the -M family.
#include "base/make_syntax.h"
#include "base/path.h"
#include "diag/pp_diags.h"
#include "pp/files.h"

namespace quern {

namespace {

constexpr std::size_t kLineWidth = 72;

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

std::string FileTable::dependency_rule(const DependencyOptions& options) const {
  const auto quoted = [&](std::string_view path, MakeRole role) {
    if (!can_name_in_make(path)) context_.diags.fatal({}, Diag::NotNameableInMake, path, kWhatMakeCannotName);
    while (path.starts_with("./")) path.remove_prefix(std::min(path.find_first_not_of('/', 1), path.size()));
    return quote_for_make(path, role);
  };
  const std::span<const Dependency> dependencies = dependencies_;
  RuleWriter rule;
  const bool from_stdin = dependencies.front().path == "-";
  for (const auto& [text, needs_quoting] : options.targets)
    rule.add_word(needs_quoting ? quoted(text, MakeRole::Target) : text);
  if (options.targets.empty()) {
    const std::string_view source = file_name_of(dependencies.front().path);
    rule.add_word(from_stdin ? "-" : quoted(std::string(source.substr(0, source.rfind('.'))) + ".o", MakeRole::Target));
  }
  rule.append(":");
  std::string phony_rules;
  for (const Dependency& dependency : dependencies.subspan(from_stdin)) {
    if (dependency.is_system && !options.system_headers) continue;
    rule.add_word(quoted(dependency.path, MakeRole::Prerequisite));
    if (options.phony_targets && &dependency != dependencies.data()) {
      phony_rules.append(quoted(dependency.path, MakeRole::Target)).append(":\n");
    }
  }
  return rule.text + '\n' + phony_rules;
}

}  // namespace quern
