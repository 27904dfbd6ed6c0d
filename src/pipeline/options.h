// Everything that a user can say about a build. The driver fills it in, and each stage is handed its own part.
#pragma once

#include "codegen/options.h"
#include "diag/diagnostics.h"
#include "front/front.h"
#include "lower/lower.h"
#include "mc/assemble.h"
#include "opt/optimizer.h"
#include "pipeline/file_kind.h"
#include "pp/preprocessor.h"

namespace quern::pipeline {

class BuildObserver;

// What a build or one of its steps makes, from the earliest stop to the latest.
enum class Product : u8 { Dependencies, Preprocessed, Nothing, Ir, Bytecode, Assembly, Object, Image };

struct StoredModule;

// A file, or a word for the linker whose place among the files matters.
struct Input {
  std::string_view text;
  FileKind kind;
  const StoredModule* stored = nullptr;  // for bytecode, once the file has been opened
};

struct LinkOptions {
  enum class Image : u8 { Pie, Fixed, Shared, Relocatable };

  Image image = Image::Pie;
  bool is_static = false;
  bool static_pie = false;
  bool static_libgcc = false;
  bool static_libstdcxx = false;
  bool start_files = true;
  bool default_libraries = true;
  bool libc = true;
  bool libstdcxx = false;
  std::vector<std::string_view> library_dirs;  // -L
  std::vector<std::string_view> settings;      // words for the linker whose place does not matter
};

enum class SaveTemps : u8 { No, InCurrentFolder, BesideOutput };

// Views point into the command line, and are followed by a NUL wherever they name a file.
struct BuildOptions {
  const LanguageOptions& language(Language which) const { return languages[static_cast<u8>(which)]; }
  LanguageOptions& language(Language which) { return languages[static_cast<u8>(which)]; }

  std::vector<Input> inputs;
  std::string_view output;
  Product goal = Product::Image;
  SaveTemps save_temps = SaveTemps::No;

  bool dependencies_as_side_effect = false;  // -MD, -MMD
  std::string_view dependency_file;          // -MF

  std::string_view sysroot;
  std::vector<std::string_view> prefixes;  // -B
  bool standard_includes = true;
  bool standard_cxx_includes = true;

  unsigned thread_count = 0;  // zero: one for each processor
  bool verbose = false;
  bool dry_run = false;
  bool time_report = false;
  bool is_interpreted = false;
  BuildObserver* observer = nullptr;

  const Target* target = &kHostTarget;
  std::array<LanguageOptions, 3> languages = {LanguageOptions::defaults(Language::C),
                                              LanguageOptions::defaults(Language::Cxx),
                                              LanguageOptions::defaults(Language::Assembler)};
  DiagnosticOptions diagnostics;
  PreprocessorOptions preprocessor;
  PrintOptions print;
  DependencyOptions dependencies;
  FrontOptions front;
  lower::Options lower;
  opt::Options optimizer;
  codegen::Options codegen;
  mc::AssemblerOptions assembler;
  LinkOptions link;
};

}  // namespace quern::pipeline
