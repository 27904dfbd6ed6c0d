// Translation phases 1 to 4: from the bytes of a source file to its fully expanded tokens.
#pragma once

#include "base/common.h"
#include "base/limits.h"
#include "base/name.h"
#include "diag/diagnostics.h"
#include "diag/source_loc.h"
#include "pp/charset.h"
#include "pp/token.h"
#include "target/language.h"
#include "target/system_paths.h"
#include "target/target.h"

namespace quern {

class LiteralDecoder;
class PreprocessorCore;
class PreprocessorObserver;
class ReadAhead;
class ThreadPool;

enum class FeatureTest : u8 { Builtin, Attribute, CAttribute, CppAttribute };

// Answers __has_builtin and its kin. `scope` is the `gnu` of gnu::packed, or empty; underscores are as written.
using FeatureQuery = u32 (*)(FeatureTest test, std::string_view scope, std::string_view name,
                             const LanguageOptions& language);

struct MacroOption {
  bool is_define;    // -D or -U
  std::string text;  // NAME, NAME=VALUE or NAME(a)=VALUE
};

struct PreprocessorOptions {
  std::vector<MacroOption> macros;              // In command-line order.
  std::vector<std::string> quote_dirs;          // -iquote
  std::vector<std::string> include_dirs;        // -I
  std::vector<std::string> system_dirs;         // -isystem
  std::vector<SystemIncludeDir> standard_dirs;  // From find_system_include_dirs(); empty for -nostdinc.
  std::vector<std::string> after_dirs;          // -idirafter
  std::vector<std::string> embed_dirs;          // --embed-dir
  std::vector<std::string> macro_files;         // -imacros
  std::vector<std::string> forced_includes;     // -include
  std::vector<std::pair<std::string, std::string>> macro_prefix_map;  // Old and new start of __FILE__.
  CharsetOptions charsets;
  FeatureQuery feature_query = nullptr;  // Without one, every answer is 0.
  u64* read_time = nullptr;              // If set, read() adds the nanoseconds that it takes.
  PreprocessorObserver* observer = nullptr;
  ThreadPool* threads = nullptr;  // If set, read() works ahead on them. It must then be called only up to Eof.
  u32 max_include_depth = limits::kIncludeDepth;
  bool already_preprocessed = false;       // A .i or .ii file: only line markers and pragmas are obeyed.
  bool no_target_macros = false;           // -undef
  bool missing_headers_generated = false;  // -MG
};

// How -E prints.
struct PrintOptions {
  enum class Macros : u8 { None, Only /* -dM */, Definitions /* -dD */, Names /* -dN */ };

  bool line_markers = true;    // Off with -P.
  bool keep_comments = false;  // -C
  Macros macros = Macros::None;
};

// How the -M family prints.
struct DependencyOptions {
  struct RuleTarget {
    std::string text;
    bool needs_quoting;  // True for -MQ and for the default target, false for -MT.
  };

  std::vector<RuleTarget> targets;  // If empty: the source's base name, with .o.
  bool system_headers = true;       // Off with -MM and -MMD.
  bool phony_targets = false;       // -MP
};

// Receives printed text, piece by piece.
class TextSink {
 public:
  virtual void write(std::string_view text) = 0;

 protected:
  ~TextSink() = default;
};

// Preprocesses one translation unit. Any member may throw FatalError after reporting its reason.
class Preprocessor {
 public:
  // All arguments must outlive this object, and it must outlive every use of its tokens and locations.
  Preprocessor(const PreprocessorOptions& options, const LanguageOptions& language, const Target& target,
               NameTable& names, SourceManager& sources, Diagnostics& diags);
  ~Preprocessor();

  // Call one of these first. The path "-" is standard input.
  void open_file(std::string_view path);
  void open_text(std::string_view path, std::string_view text);

  // Then one of the next three.

  // Fills the start of `buffer`, which is not empty, and returns the number of tokens, at least one. The last token
  // of the unit is Eof, and further calls give Eof again. Pragmas that the preprocessor does not consume (it takes
  // once, push_macro, pop_macro and GCC's system_header, poison, warning, error, dependency and diagnostic) arrive as
  // Pragma, their tokens, PragmaEnd; macros are expanded only in message and redefine_extname. Stray characters
  // are reported and dropped.
  std::size_t read(std::span<Token> buffer);
  // -E
  void print(const PrintOptions& options, TextSink& sink);
  // Reads to the end and drops the tokens, for -M.
  void discard_tokens();

  // The make rule for the files read so far.
  std::string dependency_rule(const DependencyOptions& options) const;

  LiteralDecoder& literals();

 private:
  std::unique_ptr<ReadAhead> ahead_;
  std::unique_ptr<PreprocessorCore> core_;
};

}  // namespace quern
