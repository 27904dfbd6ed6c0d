#include "pipeline/origin.h"

#include "pp/core.h"

namespace quern::pipeline {
namespace {

// The name in the line marker that opens `text`, if one does.
std::string marked_name(std::string_view text) {
  std::string name;
  const std::size_t quote = text.find_first_not_of("# 0123456789");
  if (!text.starts_with("# ") || quote == std::string_view::npos || text[quote] != '"') return name;
  for (std::size_t at = quote + 1; at + 1 < text.size() && text[at] != '"' && text[at] != '\n'; ++at) {
    if (text[at] == '\\') ++at;
    name += text[at];
  }
  return name;
}

}  // namespace

Origin read_origin(std::string_view preprocessed) {
  const std::string second = marked_name(preprocessed.substr(preprocessed.find('\n') + 1));
  return {marked_name(preprocessed), second.ends_with("//") ? second.substr(0, second.size() - 2) : ""};
}

void DirectoryMarker::write(std::string_view text) {
  if (const std::size_t end = is_due_ ? text.find('\n') : text.npos; end != text.npos) {
    is_due_ = false;
    std::string head = std::string(text.substr(0, end + 1)) + "# 1 ";
    append_string_literal(head, current_directory() + "//");
    next_.write(head + '\n');
    text.remove_prefix(end + 1);
  }
  next_.write(text);
}

}  // namespace quern::pipeline
