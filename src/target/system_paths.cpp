#include "target/system_paths.h"

#include <dirent.h>
#include <unistd.h>

#include <cstdlib>
#include <initializer_list>

namespace quern {

namespace {

std::string join(std::initializer_list<std::string_view> pieces) {
  std::string path;
  for (const std::string_view piece : pieces) path += piece;
  return path;
}

bool exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

// The folder in `parent` that has the highest version number for a name and holds `marker`; empty if there is none.
std::string newest_version(const std::string& parent, std::string_view marker) {
  std::string newest;
  DIR* dir = opendir(parent.c_str());
  if (!dir) return newest;
  while (const dirent* entry = readdir(dir)) {
    const bool is_newer = std::atoi(entry->d_name) > 0 && strverscmp(entry->d_name, newest.c_str()) > 0;
    if (is_newer && exists(join({parent, "/", entry->d_name, "/", marker}))) newest = entry->d_name;
  }
  closedir(dir);
  return newest;
}

}  // namespace

std::string find_gcc_library_dir(const Target& target, std::string_view sysroot) {
  const std::string parent = join({sysroot, "/usr/lib/gcc/", target.triple});
  const std::string version = newest_version(parent, "crtbeginS.o");
  return version.empty() ? version : join({parent, "/", version});
}

std::vector<SystemIncludeDir> find_system_include_dirs(const Target& target, Language language,
                                                       std::string_view own_headers, std::string_view sysroot) {
  std::vector<SystemIncludeDir> dirs;
  const std::string include = join({sysroot, "/usr/include"});
  if (language == Language::Cxx) {
    if (const std::string version = newest_version(include + "/c++", "cstddef"); !version.empty()) {
      dirs.push_back({join({include, "/c++/", version}), true});
      dirs.push_back({join({include, "/", target.triple, "/c++/", version}), true});
      dirs.push_back({join({include, "/c++/", version, "/backward"}), true});
    }
  }
  dirs.push_back({std::string(own_headers), true});
  dirs.push_back({join({sysroot, "/usr/local/include"})});
  dirs.push_back({join({include, "/", target.triple})});
  dirs.push_back({include});
  return dirs;
}

std::vector<std::string> find_system_library_dirs(const Target& target, std::string_view sysroot) {
  std::vector<std::string> dirs;
  if (std::string gcc_dir = find_gcc_library_dir(target, sysroot); !gcc_dir.empty()) dirs.push_back(std::move(gcc_dir));
  for (const std::string_view root : {"/usr/lib", "/lib", "/usr/local/lib"}) {
    dirs.push_back(join({sysroot, root, "/", target.triple}));
    dirs.push_back(join({sysroot, root}));
  }
  return dirs;
}

}  // namespace quern
