// Library search and linker scripts. A library that is named twice is opened once.
#include "link/inputs.h"

#include <cerrno>

#include "base/file_ledger.h"
#include "base/limits.h"
#include "base/output_file.h"
#include "base/path.h"
#include "base/utf8.h"
#include "link/library.h"
#include "link/script.h"

namespace quern::link {
namespace {

using object::FileFormat;

std::string under_sysroot(const Linker& linker, std::string_view path) {
  for (const std::string_view mark : {"=", "$SYSROOT"}) {
    if (path.starts_with(mark)) return std::string(linker.options.sysroot).append(path.substr(mark.size()));
  }
  return std::string(path);
}

bool is_inside(std::string_view path, std::string_view folder) {
  const std::optional<FileIdentity> wanted = identify_file(std::string(folder).c_str());
  for (std::size_t end = path.size(); end && (end = path.rfind('/', end - 1)) != std::string_view::npos;) {
    if (wanted && identify_file(std::string(path.substr(0, end + 1)).c_str()) == wanted) return true;
  }
  return false;
}

// These are read only by the passes that need them.
void protect_option_files(const Options& options) {
  for (const Options::Names* paths : {&options.version_scripts, &options.dynamic_lists, &options.exported_lists}) {
    for (const std::string_view path : *paths) protect_input(path);
  }
  if (!options.retained_symbols_file.empty()) protect_input(options.retained_symbols_file);
}

class InputOpener {
 public:
  explicit InputOpener(Linker& linker) : linker_(linker), is_memory_input_used_(linker.request.memory_inputs.size()) {}

  std::vector<Input> open_all();

 private:
  // A file that has been opened, and what has been made of it.
  struct Opened {
    std::string_view path;
    std::span<const u8> bytes;
    InputFile* file = nullptr;
  };
  struct Found {
    std::string_view name;
    bool static_only;
    Opened* opened;
  };
  struct WholeArchive {
    Library* library;
    std::size_t position;  // in the inputs
    std::vector<object::ArchiveMember> members;
  };

  std::vector<Input> with_whole_archives();
  void add_argument(const InputArgument& argument);
  bool add_memory_input(std::string_view name);
  Opened* open(const std::string& path);
  Opened* open_compatible(const std::string& path);
  bool is_compatible(std::span<const u8> bytes);
  Opened* search_folders(std::span<const std::string> names);
  Opened* find_library(std::string_view name, bool static_only);
  Opened* find_file(std::string_view name, bool is_script);
  void add_file(Opened& opened, InputState state, bool was_searched_for);
  void add_library(Opened& opened, InputState state, bool is_archive);
  void add_shared(Opened& opened, InputState state, bool was_searched_for);
  void add_script(const Opened& opened, InputState state);

  Linker& linker_;
  std::vector<Input> inputs_;
  std::vector<WholeArchive> whole_archives_;
  std::vector<Opened*> reusable_;  // all but objects
  std::vector<Found> found_libraries_;
  std::vector<std::string_view> open_scripts_;
  u32 scripts_read_ = 0;
  std::vector<std::string> folders_;
  std::size_t folders_given_ = ~std::size_t{0};
  std::vector<bool> is_memory_input_used_;
  int last_error_ = 0;
};

std::vector<Input> InputOpener::open_all() {
  for (const InputArgument& argument : linker_.options.inputs) add_argument(argument);
  linker_.stop_on_errors();
  return whole_archives_.empty() ? std::move(inputs_) : with_whole_archives();
}

// Listing an archive's members touches pages all over it, so the archives are listed side by side.
std::vector<Input> InputOpener::with_whole_archives() {
  u64 size = 0;
  for (const WholeArchive& whole : whole_archives_) size += whole.library->bytes.size();
  linker_.consider_threads(size);
  linker_.parallel_for(whole_archives_.size(), [&](std::size_t i) {
    const Library& library = *whole_archives_[i].library;
    whole_archives_[i].members = linker_.reading(library, [&] { return library.archive->members(); });
  });
  std::vector<Input> all;
  auto copied = inputs_.begin();
  for (const WholeArchive& whole : whole_archives_) {
    const auto place = inputs_.begin() + whole.position;
    all.insert(all.end(), std::exchange(copied, place), place);
    for (const object::ArchiveMember& member : whole.members) {
      all.push_back({Input::Kind::Object, &whole.library->open_member(linker_, member)});
    }
  }
  all.insert(all.end(), copied, inputs_.end());
  return all;
}

void InputOpener::add_argument(const InputArgument& argument) {
  using Kind = InputArgument::Kind;
  if (argument.kind == Kind::StartGroup) return inputs_.push_back({Input::Kind::StartGroup});
  if (argument.kind == Kind::EndGroup) return inputs_.push_back({Input::Kind::EndGroup});
  if (argument.kind == Kind::File && open_scripts_.empty() && add_memory_input(argument.name)) return;

  const bool is_library = argument.kind == Kind::Library;
  Opened* opened = is_library
                       ? find_library(argument.name, argument.state.static_only || linker_.options.is_relocatable())
                       : find_file(argument.name, argument.kind == Kind::Script);
  if (!opened) return;
  InputFile named{.path = opened->path};
  linker_.reading(named, [&] { add_file(*opened, argument.state, is_library); });
}

bool InputOpener::add_memory_input(std::string_view name) {
  const std::span<const MemoryInput> inputs = linker_.request.memory_inputs;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (is_memory_input_used_[i] || inputs[i].name != name) continue;
    is_memory_input_used_[i] = true;
    ObjectFile& file = create_object(linker_, name, inputs[i].bytes);
    file.memory_input = i;
    inputs_.push_back({Input::Kind::Object, &file});
    return true;
  }
  return false;
}

InputOpener::Opened* InputOpener::open(const std::string& path) {
  for (Opened* opened : reusable_) {
    if (opened->path == path) return opened;
  }
  last_error_ = open_file(linker_, path);
  if (last_error_) return nullptr;
  return linker_.arena().make<Opened>(linker_.opened_paths.back(), linker_.mapped_files.back().bytes());
}

// Folders often hold libraries for other machines, which a search passes over.
InputOpener::Opened* InputOpener::open_compatible(const std::string& path) {
  Opened* opened = open(path);
  if (!opened || opened->file) return opened;
  if (linker_.reading(InputFile{.path = path}, [&] { return is_compatible(opened->bytes); })) return opened;
  linker_.warn("{}: skipping incompatible file", path);
  return nullptr;
}

bool InputOpener::is_compatible(std::span<const u8> bytes) {
  const Architecture& architecture = linker_.architecture;
  if (object::detect_format(bytes) == FileFormat::Text) {
    const std::string_view wanted = script_output_format(as_text(bytes));
    return wanted.empty() || wanted == architecture.format_name;
  }
  if (object::detect_format(bytes) == FileFormat::Archive) bytes = object::Archive(bytes).first_contents();
  return object::detect_format(bytes) != FileFormat::Elf ||
         object::ElfFile::is_for_machine(bytes, architecture.machine);
}

InputOpener::Opened* InputOpener::search_folders(std::span<const std::string> names) {
  if (std::exchange(folders_given_, linker_.options.library_folders.size()) != linker_.options.library_folders.size()) {
    folders_ = library_search_path(linker_);
  }
  std::string path;
  for (const std::string& folder : folders_) {
    for (const std::string& name : names) {
      path.assign(folder).append(folder.ends_with('/') ? "" : "/").append(name);
      if (Opened* opened = open_compatible(path)) return opened;
    }
  }
  return nullptr;
}

InputOpener::Opened* InputOpener::find_library(std::string_view name, bool static_only) {
  for (const Found& found : found_libraries_) {
    if (found.name == name && found.static_only == static_only) return found.opened;
  }
  const bool is_exact = name.starts_with(':');
  const std::string stem = std::string("lib").append(name);
  const std::string names[] = {stem + ".so", is_exact ? std::string(name.substr(1)) : stem + ".a"};
  Opened* opened = search_folders(std::span(names).subspan(is_exact || static_only));
  found_libraries_.push_back({name, static_only, opened});
  if (opened) return opened;

  std::string text = format("cannot find -l{}\n  looked for {}{} in:", name,
                            is_exact || static_only ? "" : names[0] + " and ", names[1]);
  for (const std::string& folder : folders_) append_format(text, "\n    {}", folder);
  append_format(text, "\n  fix: install the library's development package, or name its folder with -L");
  linker_.error("{}", text);
  return nullptr;
}

// A script's files are looked for beside it, then here, then in the library folders.
InputOpener::Opened* InputOpener::find_file(std::string_view name, bool is_script) {
  const std::string_view sysroot = linker_.options.sysroot;
  const bool is_in_script = !open_scripts_.empty();
  std::string path = under_sysroot(linker_, name);
  if (is_in_script && name.starts_with('/') && !sysroot.empty() && is_inside(open_scripts_.back(), sysroot)) {
    path.insert(0, sysroot);
  }
  const bool is_searched = (is_in_script || is_script) && !path.starts_with('/');
  Opened* opened = nullptr;
  if (is_searched && is_in_script)
    opened = open_compatible(object::Archive::thin_member_path(open_scripts_.back(), path));
  if (!opened) opened = is_searched ? open_compatible(path) : open(path);
  if (!opened && is_searched) opened = search_folders({&path, 1});
  if (!opened) {
    linker_.error("cannot open {}{}: {}", path, is_in_script ? format(" (named in {})", open_scripts_.back()) : "",
                  describe_errno(last_error_ ? last_error_ : ENOENT));
  }
  return opened;
}

void InputOpener::add_file(Opened& opened, InputState state, bool was_searched_for) {
  const FileFormat format = object::detect_format(opened.bytes);
  const bool is_shared =
      format == FileFormat::Elf && object::load_checked<Elf32_Ehdr>(opened.bytes, 0, "the ELF header").e_type == ET_DYN;
  const bool is_object = !is_shared && (format == FileFormat::Elf || format == FileFormat::LlvmBitcode);
  if (!is_object && std::count(reusable_.begin(), reusable_.end(), &opened) == 0) reusable_.push_back(&opened);

  if (is_shared) return add_shared(opened, state, was_searched_for);
  if (format == FileFormat::Archive || (is_object && state.lazy)) return add_library(opened, state, !is_object);
  if (is_object) return inputs_.push_back({Input::Kind::Object, &create_object(linker_, opened.path, opened.bytes)});
  if (format == FileFormat::Unknown) object::throw_format_error("file format not recognized");
  add_script(opened, state);
}

void InputOpener::add_library(Opened& opened, InputState state, bool is_archive) {
  if (!opened.file) {
    Library& library = *linker_.libraries.emplace_back(std::make_unique<Library>());
    library.path = opened.path;
    library.bytes = opened.bytes;
    if (is_archive) library.archive.emplace(opened.bytes);
    opened.file = &library;
  }
  Library& library = static_cast<Library&>(*opened.file);
  if (library.is_wholly_taken) return;
  if (!state.whole_archive || !is_archive) return inputs_.push_back({Input::Kind::Library, &library});
  library.is_wholly_taken = true;
  whole_archives_.push_back({&library, inputs_.size()});
}

void InputOpener::add_shared(Opened& opened, InputState state, bool was_searched_for) {
  if (state.static_only || linker_.options.is_relocatable()) {
    linker_.fatal("{}: attempted static link of a dynamic object", opened.path);
  }
  if (!opened.file) {
    if (!object::ElfFile::is_for_machine(opened.bytes, linker_.architecture.machine)) {
      linker_.fatal("{}: incompatible file: it is not {}", opened.path, linker_.architecture.format_name);
    }
    auto file = std::make_unique<SharedFile>();
    file->path = opened.path;
    file->bytes = opened.bytes;
    file->read();
    if (file->soname.empty()) file->soname = was_searched_for ? file_name_of(opened.path) : opened.path;
    for (const std::unique_ptr<SharedFile>& earlier : linker_.shared_files) {
      if (earlier->soname == file->soname) opened.file = earlier.get();
    }
    if (!opened.file) opened.file = linker_.shared_files.emplace_back(std::move(file)).get();
  }
  inputs_.push_back({state.as_needed ? Input::Kind::SharedAsNeeded : Input::Kind::Shared, opened.file});
}

void InputOpener::add_script(const Opened& opened, InputState state) {
  if (open_scripts_.size() == limits::kScriptDepth)
    linker_.fatal("{}: linker scripts include each other more than {} deep", opened.path, limits::kScriptDepth);
  if (++scripts_read_ > limits::kScriptsRead)
    linker_.fatal("{}: linker scripts are read more than {} times", opened.path, limits::kScriptsRead);
  open_scripts_.push_back(opened.path);
  for (const InputArgument& argument : parse_script(linker_, opened.path, as_text(opened.bytes), state)) {
    add_argument(argument);
  }
  open_scripts_.pop_back();
}

}  // namespace

std::vector<Input> open_inputs(Linker& linker) {
  std::vector<Input> inputs = InputOpener(linker).open_all();
  protect_option_files(linker.options);
  const std::optional<FileIdentity> output = identify_file(std::string(linker.options.output).c_str());
  if (output && find_file_use(*output) == FileUse::Input) {
    linker.fatal("the output {} is also an input", linker.options.output);
  }
  return inputs;
}

int open_file(Linker& linker, const std::string& path) {
  MappedFile file;
  if (const int error = file.open(path.c_str(), MappedFile::Access::Sparse)) return error;
  linker.opened_paths.push_back(linker.arena().copy_string(path));
  linker.mapped_files.push_back(std::move(file));
  return 0;
}

std::string_view read_option_file(Linker& linker, std::string_view path) {
  const int error = open_file(linker, std::string(path));
  if (!error) return without_byte_order_mark(linker.mapped_files.back().text());
  for (const std::string& folder : library_search_path(linker)) {
    if (open_file(linker, format("{}/{}", folder, path)) == 0)
      return without_byte_order_mark(linker.mapped_files.back().text());
  }
  linker.fatal("cannot open {}: {}", path, describe_errno(error));
}

std::vector<std::string> library_search_path(const Linker& linker) {
  std::vector<std::string> folders;
  const auto add = [&](std::string folder) {
    if (std::count(folders.begin(), folders.end(), folder) == 0) folders.push_back(std::move(folder));
  };
  for (const std::string_view folder : linker.options.library_folders) add(under_sysroot(linker, folder));
  if (!linker.options.search_system_folders) return folders;
  const auto add_system = [&](std::string_view folder) { add(std::string(linker.options.sysroot).append(folder)); };
  for (const std::string_view folder : linker.architecture.library_folders) add_system(folder);
  for (const std::string_view folder :
       {"/usr/local/lib64", "/lib64", "/usr/lib64", "/usr/local/lib", "/lib", "/usr/lib"})
    add_system(folder);
  return folders;
}

void remove_old_output(const Linker& linker) {
  // The link may have stopped before it opened them.
  protect_option_files(linker.options);
  for (const InputArgument& input : linker.options.inputs) {
    if (input.kind == InputArgument::Kind::File || input.kind == InputArgument::Kind::Script) protect_input(input.name);
  }
  remove_stale_output(std::string(linker.options.output).c_str());
}

ObjectFile& create_object(Linker& linker, std::string_view path, std::span<const u8> bytes) {
  ObjectFile& file = *linker.object_storage.emplace_back(std::make_unique<ObjectFile>());
  file.path = path;
  file.bytes = bytes;
  return file;
}

}  // namespace quern::link
