#include "base/build_paths.h"

#include <unistd.h>

#include <cstdlib>

namespace quern {

std::string current_directory() {
  const std::unique_ptr<char, decltype(&std::free)> directory(get_current_dir_name(), &std::free);
  return directory ? directory.get() : ".";
}

bool add_mapping(PrefixMap& map, std::string_view mapping) {
  const std::size_t equals = mapping.find('=');
  if (equals == std::string_view::npos) return false;
  map.emplace_back(mapping.substr(0, equals), mapping.substr(equals + 1));
  return true;
}

std::string mapped_path(const PrefixMap& map, std::string_view path) {
  const auto found =
      std::find_if(map.rbegin(), map.rend(), [&](const auto& entry) { return path.starts_with(entry.first); });
  return found == map.rend() ? std::string(path) : found->second + std::string(path.substr(found->first.size()));
}

}  // namespace quern
