// Words are separated by white space. Either kind of quote groups them, and a backslash escapes anywhere.
#include "base/response_file.h"

#include "base/format.h"
#include "base/limits.h"
#include "base/mapped_file.h"
#include "base/text.h"
#include "base/utf8.h"

namespace quern {
namespace {

std::vector<std::string_view> split_words(std::string_view text, Arena& arena) {
  std::vector<std::string_view> words;
  std::string word;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (is_space(text[i])) continue;
    word.clear();
    for (char quote = 0; i < text.size() && (quote || !is_space(text[i])); ++i) {
      if (text[i] == '\\' && i + 1 < text.size()) {
        word += text[++i];
      } else if (quote ? text[i] == quote : text[i] == '"' || text[i] == '\'') {
        quote = quote ? '\0' : text[i];
      } else {
        word += text[i];
      }
    }
    words.push_back(arena.copy_string(word));
  }
  return words;
}

}  // namespace

ExpandedArguments expand_response_files(std::span<const std::string_view> arguments, Arena& arena) {
  ExpandedArguments result;
  result.arguments.reserve(arguments.size());
  std::vector<std::string_view> unread(arguments.rbegin(), arguments.rend());
  for (u32 files = 0; !unread.empty();) {
    const std::string_view argument = unread.back();
    unread.pop_back();
    MappedFile file;
    if (!argument.starts_with('@') || file.open(std::string(argument.substr(1)).c_str()) != 0) {
      result.arguments.push_back(argument);
    } else if (++files > limits::kResponseFiles) {
      result.error =
          format("{}: more than {} response files; does one include itself?", argument, limits::kResponseFiles);
      break;
    } else if (file.text().find('\0') != std::string_view::npos) {
      result.error = format("{}: the file holds a NUL; if it is UTF-16, save it as UTF-8", argument);
      break;
    } else {
      const std::vector<std::string_view> words = split_words(without_byte_order_mark(file.text()), arena);
      unread.insert(unread.end(), words.rbegin(), words.rend());
    }
  }
  return result;
}

}  // namespace quern
