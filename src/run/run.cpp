#include "run/run.h"

#include <cerrno>

#include "diag/run_diags.h"
#include "pipeline/toolchain.h"
#include "run/interpreter/interpreter.h"
#include "run/jit/jit.h"

namespace quern::run {
namespace {

// There is one command for both languages. Compiled inputs may be in either.
bool needs_cxx_library(const pipeline::BuildOptions& build) {
  bool may_need = false;
  for (const pipeline::Input& input : build.inputs) {
    if (input.kind < pipeline::FileKind::Ir && describe(input.kind).language == Language::Cxx) return true;
    may_need |= input.kind >= pipeline::FileKind::Ir && input.kind != pipeline::FileKind::LinkerOption;
  }
  return may_need && !pipeline::Toolchain(build).find_library_file("libstdc++.so").empty();
}

}  // namespace

void run_program(pipeline::BuildOptions& build, const RunOptions& options) {
  if (build.target->arch != kHostArch) {
    Diagnostics diagnostics(build.diagnostics);
    diagnostics.report(Diag::CannotRunTarget, build.target->triple);
    return diagnostics.flush();
  }
  build.link.libstdcxx = needs_cxx_library(build);
  program_invocation_name = const_cast<char*>(options.arguments[0].data());
  program_invocation_short_name = basename(program_invocation_name);
  if (options.interpret) return interpreter::run(build, options);
  jit::run(build, options);
}

}  // namespace quern::run
