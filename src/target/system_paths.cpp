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

bool is_cross(const Target& target) { return target.arch != kHostArch; }

// The folder in which libstdc++'s headers for the target have their version, and the one with its configuration.
std::pair<std::string, std::string> find_cxx_headers(const Target& target, std::string_view sysroot) {
  const std::string include = join({sysroot, "/usr/include"});
  if (const std::string version = newest_version(include + "/c++", "cstddef"); !version.empty()) {
    const std::string common = join({include, "/c++/", version});
    const std::string multiarch = join({include, "/", target.triple, "/c++/", version});
    if (!is_cross(target) || exists(multiarch)) return {common, multiarch};
  }
  // The cross packages, in the sysroot or else on this machine.
  for (const std::string_view root : {sysroot, std::string_view()}) {
    const std::string parent = join({root, "/usr/", target.triple, "/include/c++"});
    const std::string version = is_cross(target) ? newest_version(parent, "cstddef") : "";
    if (!version.empty()) return {join({parent, "/", version}), join({parent, "/", version, "/", target.triple})};
  }
  return {};
}

}  // namespace

std::string find_gcc_library_dir(const Target& target, std::string_view sysroot) {
  const std::string parents[] = {join({sysroot, "/usr/lib/gcc/", target.triple}),
                                 join({sysroot, "/usr/lib/gcc-cross/", target.triple}),
                                 join({"/usr/lib/gcc-cross/", target.triple})};
  for (const std::string& parent : parents) {
    if (const std::string version = newest_version(parent, "crtbeginS.o"); !version.empty())
      return join({parent, "/", version});
  }
  return {};
}

std::vector<SystemIncludeDir> find_system_include_dirs(const Target& target, Language language,
                                                       std::string_view own_headers, std::string_view sysroot) {
  std::vector<SystemIncludeDir> dirs;
  if (language == Language::Cxx) {
    if (const auto [common, configured] = find_cxx_headers(target, sysroot); !common.empty())
      dirs = {{common, true}, {configured, true}, {common + "/backward", true}};
  }
  dirs.push_back({std::string(own_headers), true});
  const std::string multiarch = join({sysroot, "/usr/include/", target.triple});
  const std::string cross = join({sysroot, "/usr/", target.triple, "/include"});
  const bool is_foreign_root = is_cross(target) && sysroot.empty();
  if (!is_foreign_root) dirs.push_back({join({sysroot, "/usr/local/include"})});
  if (is_cross(target)) dirs.push_back({cross});
  dirs.push_back({multiarch});
  // This machine's own headers serve every processor, but only together with the target's C library.
  if (!is_foreign_root || exists(cross + "/stdio.h") || exists(multiarch + "/bits/types.h"))
    dirs.push_back({join({sysroot, "/usr/include"})});
  return dirs;
}

std::vector<std::string> find_system_library_dirs(const Target& target, std::string_view sysroot) {
  std::vector<std::string> dirs;
  if (const std::string gcc_dir = find_gcc_library_dir(target, sysroot); !gcc_dir.empty()) {
    dirs.push_back(gcc_dir);
    // A newer libgcc may be installed without its libstdc++.
    const std::string parent = gcc_dir.substr(0, gcc_dir.rfind('/'));
    const std::string older = exists(gcc_dir + "/libstdc++.a") ? "" : newest_version(parent, "libstdc++.a");
    if (!older.empty()) dirs.push_back(join({parent, "/", older}));
  }
  if (is_cross(target)) dirs.push_back(join({sysroot, "/usr/", target.triple, "/lib"}));
  for (const std::string_view root : {"/usr/lib", "/lib", "/usr/local/lib"}) {
    dirs.push_back(join({sysroot, root, "/", target.triple}));
    if (!is_cross(target) || !sysroot.empty()) dirs.push_back(join({sysroot, root}));
  }
  return dirs;
}

std::string debian_package(const Target& target, std::string_view native_name) {
  return is_cross(target) ? join({native_name, "-", target.debian_name, "-cross"}) : std::string(native_name);
}

std::string find_missing_header_package(const Target& target, Language language,
                                        std::span<const SystemIncludeDir> dirs) {
  const auto lacks = [&](std::string_view header) {
    return std::none_of(dirs.begin(), dirs.end(), [&](const SystemIncludeDir& dir) {
      return exists(join({dir.path, "/", header}));
    });
  };
  if (lacks("stdio.h")) return debian_package(target, "libc6-dev");
  return language == Language::Cxx && lacks("cstddef") ? debian_package(target, "libstdc++-12-dev") : "";
}

}  // namespace quern
