// The parts of a path, as text: "src/main.c" has the folder "src/" and the file name "main.c".
#pragma once

#include "base/common.h"

namespace quern {

constexpr std::string_view folder_of(std::string_view path) { return path.substr(0, path.rfind('/') + 1); }
constexpr std::string_view file_name_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

constexpr std::string_view without_suffix(std::string_view path) {
  const std::size_t dot = path.rfind('.');
  return dot != std::string_view::npos && dot >= folder_of(path).size() ? path.substr(0, dot) : path;
}

}  // namespace quern
