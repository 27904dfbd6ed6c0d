// The table of input kinds.
#include "pipeline/file_kind.h"

#include "base/path.h"

namespace quern::pipeline {
namespace {

using enum FileKind;

// In the order of FileKind.
constexpr FileKindInfo kKinds[] = {
    {"c", ".c ", Language::C, PreprocessedC, Cxx},
    {"c-header", ".h ", Language::C, PreprocessedC, CxxHeader, true},
    {"cpp-output", ".i ", Language::C, PreprocessedC, PreprocessedCxx},
    {"c++", ".cpp .cc .cxx .c++ .cp .CPP .C ", Language::Cxx, PreprocessedCxx, Cxx},
    {"c++-header", ".hpp .hh .hxx .h++ .hp .HPP .H .tcc ", Language::Cxx, PreprocessedCxx, CxxHeader, true},
    {"c++-cpp-output", ".ii ", Language::Cxx, PreprocessedCxx, PreprocessedCxx},
    {"assembler-with-cpp", ".S .sx ", Language::Assembler, Assembly, AssemblyWithCpp},
    {"assembler", ".s ", Language::Assembler, Assembly, Assembly},
    {"ir", ".ir ", Language::C, Ir, Ir},
    {"bytecode", ".qbc ", Language::C, Bytecode, Bytecode},
    {"", ".o ", Language::C, LinkerInput, LinkerInput},
    {"", "", Language::C, LinkerOption, LinkerOption},
};
static_assert(std::size(kKinds) == static_cast<std::size_t>(LinkerOption) + 1);

FileKind kind_of_row(const FileKindInfo& row) { return static_cast<FileKind>(&row - kKinds); }

}  // namespace

const FileKindInfo& describe(FileKind kind) { return kKinds[static_cast<u8>(kind)]; }

std::string_view suffix_of(FileKind kind) {
  const std::string_view suffixes = describe(kind).suffixes;
  return suffixes.substr(0, suffixes.find(' '));
}

std::optional<FileKind> find_file_kind(std::string_view name) {
  for (const FileKindInfo& row : kKinds) {
    if (row.name == name && !name.empty()) return kind_of_row(row);
  }
  return std::nullopt;
}

FileKind file_kind_of(std::string_view path) {
  const std::string_view suffix = path.substr(without_suffix(path).size());
  if (suffix.empty() || suffix.find(' ') != std::string_view::npos) return LinkerInput;
  const std::string word = std::string(suffix) + ' ';
  for (const FileKindInfo& row : kKinds) {
    if (row.suffixes.find(word) != std::string_view::npos) return kind_of_row(row);
  }
  return LinkerInput;
}

}  // namespace quern::pipeline
