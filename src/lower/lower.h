// The entry to lowering: a Sink for the front end that turns each definition into IR and hands it to an ir::Sink.
#pragma once

#include "ast/sink.h"
#include "target/language.h"
#include "target/x86_features.h"

namespace quern {
class Diagnostics;
}

namespace quern::ir {
class Module;
class Sink;
}  // namespace quern::ir

namespace quern::lower {

class MarkedCalls;
class Observer;

// The options that only lowering reads. It also obeys LanguageOptions: optimize, inlining, exceptions, rtti,
// threadsafe_statics, math_errno and stack_protector.
struct Options {
  Visibility visibility = Visibility::Default;  // -fvisibility
  TlsModel tls_model = TlsModel::Unspecified;   // -ftls-model
  bool hide_inlines = false;                    // -fvisibility-inlines-hidden
  bool common = false;                          // -fcommon
  bool wrapv = false;                           // -fwrapv, -fno-strict-overflow
  bool rounding_math = false;                   // -frounding-math
  bool strict_aliasing = true;                  // it has an effect from -O2
  bool unique_objects = true;                   // off with -fno-gnu-unique
  bool debug_info = false;                      // -g
  bool debug_library = false;                   // -g3
  bool lines_only = false;     // with debug_info: no variables or types, and exactly the code that is made without it
  bool checks_shifts = false;  // for the interpreter: in unoptimized code, a signed << gets kNoSignedWrap
  X86Features x86_features;
  MarkedCalls* marked_calls = nullptr;
  Observer* observer = nullptr;

  // For debug information.
  const SourceManager* sources = nullptr;
  std::string main_file;
  std::string directory;
  bool marks_directory = true;                                  // -E names it too, unless -fno-working-directory
  std::vector<std::pair<std::string, std::string>> prefix_map;  // -fdebug-prefix-map
};

class Unit;

// Lowers one translation unit. Everything given here must outlive it. Errors go to `diagnostics`, and after one
// `output` is not finished.
class Lowering {
 public:
  Lowering(const LanguageOptions& language, const Options& options, Diagnostics& diagnostics, ir::Module& module,
           ir::Sink& output);
  Lowering(const Lowering&) = delete;
  Lowering& operator=(const Lowering&) = delete;
  ~Lowering();

  Sink& sink();

 private:
  std::unique_ptr<Unit> unit_;
};

}  // namespace quern::lower
