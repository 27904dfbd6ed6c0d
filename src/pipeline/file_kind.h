// The kinds of input, and how a file's name or -x tells them apart.
#pragma once

#include "base/common.h"
#include "target/language.h"

namespace quern::pipeline {

enum class FileKind : u8 {
  C,
  CHeader,
  PreprocessedC,
  Cxx,
  CxxHeader,
  PreprocessedCxx,
  AssemblyWithCpp,
  Assembly,
  Ir,
  Bytecode,
  LinkerInput,   // an object, an archive, a shared library or a script
  LinkerOption,  // not a file at all
};

struct FileKindInfo {
  std::string_view name;      // for -x
  std::string_view suffixes;  // each ends with a space
  Language language;
  FileKind preprocessed;  // what the preprocessor makes of it; itself if it is not preprocessed
  FileKind as_cxx;        // what the C++ driver takes it for
  bool is_header = false;
};

const FileKindInfo& describe(FileKind kind);
inline bool needs_preprocessing(FileKind kind) { return describe(kind).preprocessed != kind; }
inline bool is_for_linker(FileKind kind) { return kind >= FileKind::LinkerInput; }
// The usual one, with its dot.
std::string_view suffix_of(FileKind kind);

std::optional<FileKind> find_file_kind(std::string_view name);
// A file with no known suffix is for the linker.
FileKind file_kind_of(std::string_view path);

}  // namespace quern::pipeline
