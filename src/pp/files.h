// Finding and reading source files, and translation phase 1. No path is opened twice.
#pragma once

#include "base/mapped_file.h"
#include "pp/lexer.h"
#include "pp/preprocessor.h"

namespace quern {

struct InputFile {
  SourceFile source;  // Its text is set by FileTable::decode.
  MappedFile contents;
  Name* guard = nullptr;     // While this macro is defined, the file adds nothing.
  bool is_standard = false;  // From the system's or the compiler's folders, and so UTF-8 whatever the options say.
  bool is_decoded = false;
  bool was_entered = false;
  bool is_dependency = false;
};

// A file, and what follows from the way in which it was found.
struct FoundFile {
  static constexpr u32 kNotFromSearch = ~u32{0};

  InputFile* file = nullptr;
  u32 next_dir = kNotFromSearch;  // Where an #include_next in it starts to look.
  HeaderKind header_kind = HeaderKind::User;
};

struct HeaderName {
  std::string_view text;  // Without its delimiters.
  bool is_angled = false;
  SourceLoc loc;
};

struct Dependency {
  std::string_view path;
  bool is_system;
};

class FileTable {
 public:
  FileTable(const PreprocessorOptions& options, LexerContext& context);
  ~FileTable();

  // Failure is fatal.
  InputFile& open_main_file(std::string_view path);
  InputFile& add_text(std::string_view path, std::string_view text);
  // `includer` holds the directive. The file is null if there is none; any other failure is fatal.
  FoundFile find_header(const HeaderName& name, const FoundFile& includer, bool is_next);
  // The caller needs no more than the first `wanted` bytes.
  InputFile* find_resource(const HeaderName& name, const FoundFile& includer, u64 wanted);

  // Brings the text into UTF-8 and replaces its trigraphs, the first time that it is called.
  void decode(InputFile& file, SourceLoc loc);

  void mark_once_only(const InputFile& file);
  bool is_once_only(const InputFile& file) const;

  void add_dependency(InputFile& file, bool is_system);
  void add_missing_dependency(std::string_view path, bool is_system);
  // The main file is first.
  std::span<const Dependency> dependencies() const { return dependencies_; }
  // The make rule that names them.
  std::string dependency_rule(const DependencyOptions& options) const;

 private:
  struct SearchDir {
    std::string_view path;
    HeaderKind header_kind;
    bool is_standard = false;
    bool is_toolchain = false;
  };
  struct Tables;

  void build_search_path();
  void drop_repeated_dirs();
  InputFile& new_file(std::string_view path);
  InputFile* open_in(std::string_view dir, const HeaderName& name, u64 wanted = MappedFile::kAll);
  std::string_view convert_to_utf8(const InputFile& file, std::string_view text, const char* charset, SourceLoc loc);
  std::string_view replace_trigraphs(std::string_view text);
  std::string_view padded_copy(std::string_view text);

  const PreprocessorOptions& options_;
  LexerContext& context_;
  std::vector<SearchDir> dirs_;
  u32 first_angled_dir_ = 0;
  std::unique_ptr<Tables> tables_;
  std::vector<Dependency> dependencies_;
  std::string path_;
};

}  // namespace quern
