// Where the system keeps its headers and libraries, found by looking at the disk. Each function makes a few system
// calls, so call it once per run, and only when its answer is needed.
#pragma once

#include "base/common.h"
#include "target/language.h"
#include "target/target.h"

namespace quern {

struct SystemIncludeDir {
  std::string path;
  bool is_toolchain = false;  // libstdc++'s or the compiler's own.
};

// The newest folder like /usr/lib/gcc/x86_64-linux-gnu/12 that holds start files and libgcc; empty if there is none.
std::string find_gcc_library_dir(const Target& target, std::string_view sysroot = {});

// In search order. `own_headers` is the folder of the compiler's stddef.h. For C++, libstdc++'s folders come first;
// pass Language::C for -nostdinc++.
std::vector<SystemIncludeDir> find_system_include_dirs(const Target& target, Language language,
                                                       std::string_view own_headers, std::string_view sysroot = {});

// In search order, beginning with find_gcc_library_dir().
std::vector<std::string> find_system_library_dirs(const Target& target, std::string_view sysroot = {});

// The name of Debian's package for building for this target on this machine: libc6-dev, or libc6-dev-arm64-cross.
std::string debian_package(const Target& target, std::string_view native_name);

// The package that must be installed before `dirs` hold the standard headers; empty if they are there.
std::string find_missing_header_package(const Target& target, Language language,
                                        std::span<const SystemIncludeDir> dirs);

}  // namespace quern
