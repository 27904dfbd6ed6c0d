// Each library is opened once and asked for all the names.
#include "link/explain/installed.h"

#include <dirent.h>

#include "link/inputs.h"
#include "object/archive_reader.h"

namespace quern::link {
namespace {

std::vector<InstalledLibrary> list_libraries(const Linker& linker) {
  std::map<std::string, std::string> paths;
  for (const std::string& folder : library_search_path(linker)) {
    const std::unique_ptr<DIR, int (*)(DIR*)> listing(opendir(folder.c_str()), closedir);
    while (const dirent* entry = listing ? readdir(listing.get()) : nullptr) {
      const std::string_view file = entry->d_name;
      // The sanitizers' libraries wrap other libraries' functions.
      if (!file.starts_with("lib") || !(file.ends_with(".so") || file.ends_with(".a")) || file.find("san") != file.npos)
        continue;
      std::string& path = paths[std::string(file.substr(3, file.rfind('.') - 3))];
      if (path.empty() || (path.ends_with(".a") && file.ends_with(".so"))) path = format("{}/{}", folder, file);
    }
  }
  std::vector<InstalledLibrary> libraries;
  for (const auto& [name, path] : paths) libraries.push_back({name, path});
  // Short names belong to the basic libraries, of which others may hold copies.
  const auto rank = [](const InstalledLibrary& library) { return library.name == "stdc++" ? 0 : library.name.size(); };
  std::stable_sort(libraries.begin(), libraries.end(), [&](auto& a, auto& b) { return rank(a) < rank(b); });
  return libraries;
}

// The first file that a script names by its whole path.
std::string main_file_of_script(std::string_view text) {
  const std::size_t start = text.find('/', std::min(text.find("GROUP"), text.find("INPUT")));
  return start == text.npos ? "" : std::string(text.substr(start, text.find_first_of(" \t\n,)", start) - start));
}

// Which of the sorted `names` the library at `path` defines.
std::vector<std::string_view> defined_names(const std::string& path, std::span<const std::string_view> names,
                                            u16 machine) {
  MappedFile file;
  if (file.open(path.c_str(), MappedFile::Access::Sparse) != 0) return {};
  if (object::detect_format(file.bytes()) == object::FileFormat::Text &&
      file.open(main_file_of_script(file.text()).c_str(), MappedFile::Access::Sparse) != 0) {
    return {};
  }
  std::vector<std::string_view> found;
  if (object::detect_format(file.bytes()) == object::FileFormat::Archive) {
    for (const object::ArchiveSymbol& entry : object::Archive(file.bytes()).index()) {
      const auto name = std::lower_bound(names.begin(), names.end(), entry.name);
      if (name != names.end() && *name == entry.name) found.push_back(*name);
    }
  } else if (object::ElfFile::is_for_machine(file.bytes(), machine)) {
    SharedFile library;
    library.bytes = file.bytes();
    library.read();
    for (const std::string_view name : names) {
      const u32 index = library.find(name, gnu_hash(name));
      // A weak C++ symbol is a copy of an inline function or a template, which is not this library's to offer.
      const bool is_copy = index && library.table.entries[index].binding() == STB_WEAK && name.starts_with("_Z");
      if (index && (!is_copy || library.soname.starts_with("libstdc++"))) found.push_back(name);
    }
  }
  return found;
}

}  // namespace

std::map<std::string_view, InstalledLibrary> find_installed(const Linker& linker,
                                                            std::span<const std::string_view> names) {
  std::vector<std::string_view> sorted(names.begin(), names.end());
  std::sort(sorted.begin(), sorted.end());
  std::map<std::string_view, InstalledLibrary> found;
  for (const InstalledLibrary& library : list_libraries(linker)) {
    if (found.size() == sorted.size()) break;
    try {
      for (const std::string_view name : defined_names(library.path, sorted, linker.architecture.machine))
        found.try_emplace(name, library);
    } catch (const object::FormatError&) {
      continue;  // a broken library that is not part of this link is none of our business
    }
  }
  return found;
}

}  // namespace quern::link
