#include "base/file_line.h"

#include "base/mapped_file.h"
#include "base/pieces.h"

namespace quern {

std::string read_line_of_file(const char* path, u32 line) {
  MappedFile file;
  if (!is_regular_file(path) || file.open(path) != 0) return {};
  std::string_view text = file.text();
  for (; line > 1 && !text.empty(); --line) take_until(text, "\n");
  return std::string(text.substr(0, text.find_first_of("\r\n")));
}

}  // namespace quern
