#include "pp/files.h"

#include <tsl/robin_map.h>
#include <unistd.h>

#include <cerrno>
#include <deque>
#include <set>

#include "base/path.h"
#include "diag/pp_diags.h"
#include "pp/observer.h"

namespace quern {

namespace {

constexpr std::size_t kExpectedPathCount = 128;

std::string_view directory_of(const FoundFile& found) { return folder_of(found.file->source.path); }

// As UTF-16 has when it starts with ASCII.
bool has_alternate_nuls(std::string_view text) {
  return text.size() >= 4 && !text[0] != !text[1] && !text[0] == !text[2] && !text[1] == !text[3];
}

// Text from a classic Mac has no line feed at all.
bool ends_lines_with_returns(std::string_view text) {
  return text.find('\n') == std::string_view::npos && text.find('\r') != std::string_view::npos;
}

}  // namespace

struct FileTable::Tables {
  std::deque<InputFile> files;
  tsl::robin_map<std::string_view, InputFile*> by_path{kExpectedPathCount};  // Null for a missing file.
  tsl::robin_map<std::string_view, bool> folder_exists;
  std::set<FileIdentity> once_only;
  std::set<std::string_view> missing_dependencies;
};

FileTable::FileTable(const PreprocessorOptions& options, LexerContext& context)
    : options_(options), context_(context), tables_(std::make_unique<Tables>()) {
  build_search_path();
}

FileTable::~FileTable() = default;

void FileTable::build_search_path() {
  const auto add = [&](const std::vector<std::string>& paths, HeaderKind kind) {
    for (const std::string& path : paths) dirs_.push_back({path, kind});
  };
  add(options_.quote_dirs, HeaderKind::User);
  first_angled_dir_ = dirs_.size();
  add(options_.include_dirs, HeaderKind::User);
  add(options_.system_dirs, HeaderKind::ExternCSystem);
  for (const auto& [path, is_toolchain] : options_.standard_dirs) {
    const bool is_cxx = is_toolchain && path.find("/c++/") != std::string::npos;
    dirs_.push_back({path, is_cxx ? HeaderKind::System : HeaderKind::ExternCSystem, true, is_toolchain});
  }
  add(options_.after_dirs, HeaderKind::ExternCSystem);
  if (dirs_.size() > options_.standard_dirs.size()) drop_repeated_dirs();
}

// #include_next would find the same file again in a repeated folder. A system folder keeps its place and its standing
// even when -I names it first.
void FileTable::drop_repeated_dirs() {
  std::vector<std::optional<FileIdentity>> identities;
  std::set<FileIdentity> system_dirs;
  for (const SearchDir& dir : dirs_) {
    identities.push_back(identify_file(dir.path.data()));
    if (identities.back() && dir.header_kind != HeaderKind::User) system_dirs.insert(*identities.back());
  }
  std::set<FileIdentity> seen;
  const u32 first_angled = std::exchange(first_angled_dir_, 0);
  u32 kept = 0;
  for (u32 i = 0; i < dirs_.size(); ++i) {
    if (i == first_angled) seen.clear();
    if (!identities[i] || (dirs_[i].header_kind == HeaderKind::User && system_dirs.contains(*identities[i]))) continue;
    if (!seen.insert(*identities[i]).second) continue;
    first_angled_dir_ += i < first_angled;
    dirs_[kept++] = dirs_[i];
  }
  dirs_.resize(kept);
}

InputFile& FileTable::new_file(std::string_view path) {
  InputFile& file = tables_->files.emplace_back();
  file.source.path = context_.sources.arena().copy_string(path);
  return file;
}

InputFile& FileTable::open_main_file(std::string_view path) {
  const bool is_stdin = path == "-";
  InputFile& file = new_file(is_stdin ? "<stdin>" : path);
  const int error = is_stdin ? file.contents.open_descriptor(STDIN_FILENO, MappedFile::Access::Padded)
                             : file.contents.open(file.source.path.data(), MappedFile::Access::Padded);
  if (error) context_.diags.fatal({}, Diag::CannotOpenSource, path, describe_errno(error));
  file.source.text = file.contents.text();
  dependencies_.push_back({is_stdin ? "-" : file.source.path, false});
  file.is_dependency = true;
  if (!is_stdin) tables_->by_path[file.source.path] = &file;
  return file;
}

InputFile& FileTable::add_text(std::string_view path, std::string_view text) {
  InputFile& file = new_file(path);
  file.source.text = padded_copy(text);
  return file;
}

InputFile* FileTable::open_in(std::string_view dir, const HeaderName& name, u64 wanted) {
  path_ = dir;
  if (!path_.empty() && path_.back() != '/') path_ += '/';
  // Most misses are whole folders, such as bits/, that only one place in the search path has.
  const std::size_t slash = name.text.find('/');
  const std::size_t folder_size = slash == std::string_view::npos ? 0 : path_.size() + slash + 1;
  path_ += name.text;
  const auto folder = tables_->folder_exists.find(std::string_view(path_).substr(0, folder_size));
  if (folder != tables_->folder_exists.end() && !folder->second) return nullptr;
  if (const auto known = tables_->by_path.find(path_); known != tables_->by_path.end()) return known->second;

  MappedFile contents;
  const int error = contents.open(path_.c_str(), MappedFile::Access::Padded, wanted);
  if (!error) {
    InputFile& file = new_file(path_);
    file.contents = std::move(contents);
    file.source.text = file.contents.text();
    // This may be only the start of a device, of which the next use wants more.
    if (file.contents.size() == wanted) return &file;
    return tables_->by_path[file.source.path] = &file;
  }
  if (error != ENOENT && error != ENOTDIR && error != EISDIR) {
    context_.diags.fatal(name.loc, Diag::CannotOpenSource, path_, describe_errno(error));
  }
  const std::string_view path = context_.sources.arena().copy_string(path_);
  if (folder_size && folder == tables_->folder_exists.end()) {
    path_.resize(folder_size);
    tables_->folder_exists[path.substr(0, folder_size)] = access(path_.c_str(), F_OK) == 0;
  }
  return tables_->by_path[path] = nullptr;
}

FoundFile FileTable::find_header(const HeaderName& name, const FoundFile& includer, bool is_next) {
  if (name.text.starts_with('/')) return {open_in({}, name), FoundFile::kNotFromSearch, includer.header_kind};
  u32 first = name.is_angled ? first_angled_dir_ : 0;
  if (is_next && includer.next_dir != FoundFile::kNotFromSearch) {
    first = includer.next_dir;
  } else if (InputFile* file = name.is_angled ? nullptr : open_in(directory_of(includer), name)) {
    file->source.is_toolchain_header |= includer.file->source.is_toolchain_header;
    file->is_standard |= includer.file->is_standard;
    return {file, 0, includer.header_kind};
  }
  for (u32 i = first; i < dirs_.size(); ++i) {
    if (InputFile* file = open_in(dirs_[i].path, name)) {
      file->source.is_toolchain_header |= dirs_[i].is_toolchain;
      file->is_standard |= dirs_[i].is_standard;
      return {file, i + 1, std::max(dirs_[i].header_kind, includer.header_kind)};
    }
  }
  return {};
}

InputFile* FileTable::find_resource(const HeaderName& name, const FoundFile& includer, u64 wanted) {
  if (name.text.starts_with('/')) return open_in({}, name, wanted);
  InputFile* file = name.is_angled ? nullptr : open_in(directory_of(includer), name, wanted);
  for (const std::string& dir : options_.embed_dirs) {
    if (!file) file = open_in(dir, name, wanted);
  }
  return file;
}

std::string_view FileTable::padded_copy(std::string_view text) {
  char* copy = static_cast<char*>(context_.sources.arena().allocate(text.size() + kSourcePadding));
  std::fill_n(std::copy(text.begin(), text.end(), copy), kSourcePadding, '\0');
  return {copy, text.size()};
}

std::string_view FileTable::convert_to_utf8(const InputFile& file, std::string_view text, const char* charset,
                                            SourceLoc loc) {
  CharsetConverter converter;
  if (!converter.open(charset, "UTF-8")) context_.diags.fatal({}, Diag::UnknownCharset, charset);
  std::string converted;
  if (converter.convert(text, converted) != text.size()) {
    const std::size_t line = 1 + std::count(converted.begin(), converted.end(), '\n');
    context_.diags.fatal(loc, Diag::CannotDecodeFile, line, file.source.path, charset);
  }
  if (options_.observer) options_.observer->converted(file, charset);
  return padded_copy(converted);
}

std::string_view FileTable::replace_trigraphs(std::string_view text) {
  std::string replaced;
  std::vector<std::size_t> offsets;
  std::size_t copied = 0;
  for (std::size_t at = text.find("??"); at != std::string_view::npos; at = text.find("??", at + 1)) {
    const char value = trigraph_value(text.data()[at + 2]);
    if (!value) continue;
    offsets.push_back(replaced.append(text.substr(copied, at - copied)).size());
    replaced += value;
    copied = at + 3;
  }
  if (offsets.empty()) return text;
  text = padded_copy(replaced.append(text.substr(copied)));
  std::vector<const char*>& places = context_.trigraphs;
  auto place = places.insert(std::lower_bound(places.begin(), places.end(), text.data()), offsets.size(), nullptr);
  for (const std::size_t offset : offsets) *place++ = &text[offset];
  return text;
}

void FileTable::decode(InputFile& file, SourceLoc loc) {
  if (std::exchange(file.is_decoded, true)) return;
  constexpr std::string_view kUtf8Mark = "\xef\xbb\xbf";
  std::string_view& text = file.source.text;
  if (text.size() > limits::kSourceFileBytes)
    context_.diags.fatal(loc, Diag::FileTooLarge, file.source.path, limits::kSourceFileBytes);
  if (text.starts_with(kUtf8Mark)) {
    text.remove_prefix(kUtf8Mark.size());
  } else if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    text = convert_to_utf8(file, text, text.substr(2, 2) == std::string_view("\0\0", 2) ? "UTF-32" : "UTF-16", loc);
  } else if (!options_.charsets.input.empty() && !options_.already_preprocessed && !file.is_standard) {
    text = convert_to_utf8(file, text, options_.charsets.input.c_str(), loc);
  }
  if (has_alternate_nuls(text)) context_.diags.fatal(loc, Diag::UnmarkedUtf16, file.source.path);
  if (ends_lines_with_returns(text)) {
    std::string lines(text);
    std::replace(lines.begin(), lines.end(), '\r', '\n');
    text = padded_copy(lines);
  }
  // The line by which a script names `quern run`.
  if (text.starts_with("#!")) text.remove_prefix(std::min(text.find('\n'), text.size()));
  if (context_.language.trigraphs && !options_.already_preprocessed) text = replace_trigraphs(text);
}

void FileTable::mark_once_only(const InputFile& file) { tables_->once_only.insert(file.contents.identity()); }

bool FileTable::is_once_only(const InputFile& file) const {
  return tables_->once_only.contains(file.contents.identity());
}

void FileTable::add_dependency(InputFile& file, bool is_system) {
  if (!std::exchange(file.is_dependency, true)) dependencies_.push_back({file.source.path, is_system});
}

void FileTable::add_missing_dependency(std::string_view path, bool is_system) {
  path = context_.sources.arena().copy_string(path);
  if (tables_->missing_dependencies.insert(path).second) dependencies_.push_back({path, is_system});
}

}  // namespace quern
