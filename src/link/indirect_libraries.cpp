// The libraries that shared inputs depend on, as far as -rpath-link and -rpath lead to them. They are not linked, but
// they will be loaded: so what they use of the output is exported, and what they define is not missing.
#include "base/pieces.h"
#include "link/inputs.h"
#include "link/passes.h"

namespace quern::link {
namespace {

std::unique_ptr<SharedFile> open_library(Linker& linker, const std::string& path) {
  // Where libraries depend on each other, this may be what an earlier link left under the output's name.
  if (identify_file(path.c_str()) == identify_file(std::string(linker.options.output).c_str())) return nullptr;
  if (open_file(linker, path) != 0) return nullptr;
  auto file = std::make_unique<SharedFile>();
  file->path = linker.opened_paths.back();
  file->bytes = linker.mapped_files.back().bytes();
  const bool is_usable = object::detect_format(file->bytes) == object::FileFormat::Elf && linker.reading(*file, [&] {
    return object::ElfFile::is_for_machine(file->bytes, linker.architecture.machine) && (file->read(), true);
  });
  return is_usable ? std::move(file) : nullptr;
}

std::unique_ptr<SharedFile> find_library(Linker& linker, std::string_view name) {
  std::unique_ptr<SharedFile> file;
  for (const Options::Names* lists : {&linker.options.link_paths, &linker.options.run_paths}) {
    for (const std::string_view list : *lists) {
      for_each_piece(list, ':', [&](std::string_view folder) {
        if (!file) file = open_library(linker, format("{}/{}", folder, name));
      });
    }
  }
  if (file) file->soname = name;
  return file;
}

}  // namespace

const SharedFile* Linker::find_shared(std::string_view soname) const {
  for (const auto* files : {&shared_files, &indirect_files}) {
    for (const std::unique_ptr<SharedFile>& file : *files) {
      if (file->soname == soname) return file.get();
    }
  }
  return nullptr;
}

void open_indirect_libraries(Linker& linker) {
  if (linker.options.link_paths.empty() && linker.options.run_paths.empty()) return;
  std::vector<const SharedFile*> loaded(linker.needed_files.begin(), linker.needed_files.end());
  for (std::size_t i = 0; i < loaded.size(); ++i) {
    const SharedFile& user = *loaded[i];
    for (const std::string_view name : linker.reading(user, [&] { return user.dependencies(); })) {
      const SharedFile* file = linker.find_shared(name);
      if (std::unique_ptr<SharedFile> found = file ? nullptr : find_library(linker, name)) {
        file = linker.indirect_files.emplace_back(std::move(found)).get();
      }
      linker.lacks_indirect_file |= !file;
      if (!file || std::ranges::count(loaded, file)) continue;
      loaded.push_back(file);
      linker.reading(*file, [&] {
        for (const ElfSymbol& entry : file->table.entries.subspan(file->table.first_global)) {
          if (Symbol* symbol = linker.symbols.find(file->table.name(entry))) symbol->known_to_library = true;
        }
      });
    }
  }
}

}  // namespace quern::link
