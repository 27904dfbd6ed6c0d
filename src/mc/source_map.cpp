// Lines are counted only when somebody asks.
#include "mc/source_map.h"

#include <charconv>

#include "mc/parser/scanner.h"

namespace quern::mc {
namespace {

// `# 12 "file"` says that the next line is the twelfth of that file.
std::optional<SourceMap::Line> read_line_marker(std::string_view text, Arena& arena) {
  if (!text.starts_with("# ")) return std::nullopt;
  SourceMap::Line line;
  const auto [end, error] = std::from_chars(text.data() + 2, text.data() + text.size(), line.number);
  text.remove_prefix(end - text.data());
  if (error != std::errc() || !text.starts_with(" \"") || text.rfind('"') <= 2) return std::nullopt;
  line.file = text.substr(2, text.rfind('"') - 2);
  if (line.file.find('\\') == line.file.npos) return line;
  Scanner scanner;
  scanner.reset(text);
  try {
    line.file = arena.copy_string(scanner.string());
  } catch (const SyntaxError&) {
    return std::nullopt;  // then it is only a comment
  }
  return line;
}

}  // namespace

Location SourceMap::add(std::string_view text, std::string_view path, u32 origin) {
  if (text.size() >= ~next_) return 0;
  sources_.push_back({.first = next_, .origin = origin, .text = text, .path = path, .line = {path, 1}});
  return std::exchange(next_, next_ + text.size() + 1);
}

SourceMap::Source& SourceMap::source_of(Location location) {
  return std::partition_point(sources_.begin(), sources_.end(),
                              [=](const Source& source) { return source.first <= location; })[-1];
}

SourceMap::Line SourceMap::line_of(Location location) {
  Source& source = source_of(location);
  const std::size_t offset = location - source.first;
  if (offset < source.line_start) {
    source.line_start = 0;
    source.line = {source.path, 1};
  }
  for (std::size_t end;
       (end = source.text.substr(0, offset).find('\n', source.line_start)) != std::string_view::npos;) {
    const auto marker =
        read_line_marker(source.text.substr(source.line_start, end - source.line_start), unescaped_names_);
    source.line = marker ? *marker : Line{source.line.file, source.line.number + 1};
    source.line_start = end + 1;
  }
  return source.line;
}

void SourceMap::locate(Location location, AssemblyMessage& message) {
  if (location == 0) return;
  const Line line = line_of(location);
  const Source& source = source_of(location);
  const std::string_view rest = source.text.substr(source.line_start);
  message.origin = source.origin;
  message.file = line.file;
  message.line = line.number;
  message.column = location - source.first - source.line_start + 1;
  message.source_line = rest.substr(0, rest.find_first_of("\r\n"));
}

}  // namespace quern::mc
