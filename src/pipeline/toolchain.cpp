// Joins the command line, the environment and the target's own search of the disk.
#include "pipeline/toolchain.h"

#include <unistd.h>

#include <climits>
#include <cstdlib>

#include "base/format.h"
#include "base/path.h"

namespace quern::pipeline {
namespace {

// As in PATH, an empty item is the current folder.
void append_folders_from(const char* variable, std::vector<std::string>& folders) {
  const char* value = std::getenv(variable);
  if (!value || !*value) return;
  for (std::string_view rest = value;;) {
    const std::string_view item = rest.substr(0, rest.find(':'));
    folders.emplace_back(item.empty() ? "." : item);
    if (item.size() == rest.size()) return;
    rest.remove_prefix(item.size() + 1);
  }
}

}  // namespace

const std::string& Toolchain::prefix() {
  if (prefix_.empty()) {
    char path[PATH_MAX];
    const ssize_t size = readlink("/proc/self/exe", path, sizeof path);
    const std::string_view bin = folder_of({path, static_cast<std::size_t>(std::max<ssize_t>(size, 0))});
    prefix_ = bin.size() > 1 ? folder_of(bin.substr(0, bin.size() - 1)) : "/usr/local/";
  }
  return prefix_;
}

const PreprocessorOptions& Toolchain::preprocessor_options(Language language) {
  std::optional<PreprocessorOptions>& result = preprocessor_options_[static_cast<u8>(language)];
  if (result) return *result;
  result = options_.preprocessor;
  result->feature_query = feature_query_for(options_.target->arch);
  append_folders_from("CPATH", result->include_dirs);
  append_folders_from(language == Language::Cxx ? "CPLUS_INCLUDE_PATH" : "C_INCLUDE_PATH", result->system_dirs);
  for (const std::string_view folder : options_.prefixes) result->system_dirs.push_back(format("{}/include", folder));
  if (options_.standard_includes) {
    const Language headers = options_.standard_cxx_includes ? language : Language::C;
    result->standard_dirs = find_system_include_dirs(*options_.target, headers, own_headers(), options_.sysroot);
  }
  return *result;
}

const std::vector<std::string>& Toolchain::library_dirs() {
  if (library_dirs_.empty()) {
    library_dirs_.assign(options_.prefixes.begin(), options_.prefixes.end());
    for (std::string& folder : find_system_library_dirs(*options_.target, options_.sysroot)) {
      library_dirs_.push_back(std::move(folder));
    }
    append_folders_from("LIBRARY_PATH", library_dirs_);
  }
  return library_dirs_;
}

std::string Toolchain::find_library_file(std::string_view name) {
  for (const std::string& folder : library_dirs()) {
    std::string path = folder + '/';
    path += name;
    if (access(path.c_str(), F_OK) == 0) return path;
  }
  return "";
}

}  // namespace quern::pipeline
