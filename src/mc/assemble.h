// Assembles a whole file of text, for `.s` inputs and `quern as`.
#pragma once

#include "base/limits.h"
#include "mc/module.h"
#include "object/compression.h"

namespace quern::mc {

struct AssemblerOptions {
  Arch arch = kHostArch;
  Syntax syntax = Syntax::Att;
  std::vector<std::string> include_folders;
  std::vector<std::string> definitions;  // NAME=VALUE
  std::vector<std::string> prefix_maps;  // OLD=NEW, for the paths in line tables
  bool generate_line_info = false;       // -g
  bool keep_temporary_symbols = false;   // -L
  bool fatal_warnings = false;
  bool suppress_warnings = false;
  std::optional<bool> executable_stack;
  object::Compression compression = object::Compression::None;  // for whoever writes the object to a file
  u64 max_expansion_bytes = limits::kAssemblerExpansionBytes;
};

// Fills `object`, whose names may point into `text`. Errors and warnings are appended to `report`, ready to print.
// Returns false after an error.
bool assemble_file(std::string_view path, std::string_view text, const AssemblerOptions& options,
                   object::Object& object, std::string& report);

// The same for several files, read as one.
struct AssemblySource {
  std::string_view path;
  std::string_view text;
};
bool assemble_files(std::span<const AssemblySource> sources, const AssemblerOptions& options, object::Object& object,
                    std::string& report);

// Applies the words of -Wa, and -Xassembler to `options`. Returns what is wrong with them, or nothing.
std::string read_assembler_options(std::span<const std::string_view> words, AssemblerOptions& options);

// `quern as`, given the arguments after the subcommand. Returns the exit status.
int assembler_main(std::span<const std::string_view> arguments);

}  // namespace quern::mc
