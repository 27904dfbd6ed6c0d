// The front end: parses and checks one translation unit, and hands its definitions to a sink.
#pragma once

#include "ast/sink.h"
#include "base/limits.h"
#include "pp/preprocessor.h"

namespace quern {

class FrontObserver;

struct FrontOptions {
  bool parse_everything = false;  // also the bodies in system headers that nothing uses
  bool builtins = true;           // off with -fno-builtin: a name like `memcpy` then means nothing special
  bool short_enums = false;
  bool aligned_new = false;         // also before C++17
  bool sized_deallocation = false;  // also before C++14
  u32 template_depth = limits::kTemplateDepth;
  u32 template_work = limits::kTemplateWork;
  FrontObserver* observer = nullptr;
};

struct FrontContext {
  const FrontOptions& options;
  const LanguageOptions& language;
  const Target& target;
  NameTable& names;
  SourceManager& sources;
  Diagnostics& diags;
};

// Owns the tree, so it must outlive every use that the sink makes of it.
class FrontEnd {
 public:
  // `preprocessor` has its file open. Without a sink the unit is only checked.
  FrontEnd(const FrontContext& context, Preprocessor& preprocessor, Sink* sink);
  ~FrontEnd();

  // Errors go to the diagnostics. May throw FatalError.
  void run();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

// The value for PreprocessorOptions::feature_query.
FeatureQuery feature_query_for(Arch arch);

}  // namespace quern
