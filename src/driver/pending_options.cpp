#include "driver/pending_options.h"

#include <unistd.h>

#include <cstdlib>

#include "base/format.h"
#include "diag/driver_diags.h"

namespace quern::driver {
namespace {

using codegen::StackProtector;
using pipeline::BuildOptions;

bool standard_error_shows_color() {
  const char* terminal = std::getenv("TERM");
  return terminal && std::string_view(terminal) != "dumb" && !std::getenv("NO_COLOR") && isatty(STDERR_FILENO);
}

bool has_source_in(const BuildOptions& build, Language language) {
  return std::ranges::any_of(build.inputs, [&](const pipeline::Input& input) {
    return input.kind < pipeline::FileKind::Ir && describe(input.kind).language == language;
  });
}

void warn_of_unused_standards(const PendingOptions& pending, const BuildOptions& build, Diagnostics& diagnostics) {
  for (const Language language : {Language::C, Language::Cxx}) {
    const std::string_view standard = pending.standards[static_cast<u8>(language)];
    const bool is_c = language == Language::C;
    if (!standard.empty() && has_source_in(build, is_c ? Language::Cxx : Language::C) &&
        !has_source_in(build, language))
      diagnostics.report(Diag::StandardOfOtherLanguage, standard, is_c ? "C++" : "C");
  }
}

void settle_code(const PendingOptions& pending, BuildOptions& build) {
  codegen::Options& code = build.codegen;
  const bool is_aarch64 = build.target->arch == Arch::AArch64;
  if (code.stack_protector == StackProtector::Buffers &&
      pending.smallest_guarded_buffer < PendingOptions::kUsualGuardedBuffer) {
    code.stack_protector = StackProtector::Strong;
  }
  code.omit_frame_pointer = pending.omit_frame_pointer.value_or(code.optimize);
  code.unwind_tables = pending.asynchronous_unwind_tables || pending.unwind_tables;
  code.general_registers_only =
      is_aarch64 ? pending.aarch64.general_registers_only() : !build.lower.x86_features.has("sse2");
  build.optimizer.vector_registers = !code.general_registers_only;
  code.protect_branches |= pending.aarch64.protects_branches();
  code.protect_returns |= pending.aarch64.protects_returns();
  if (is_aarch64 && pending.aarch64.fixes_cortex_a53_843419()) build.link.settings.push_back("--fix-cortex-a53-843419");
}

// The user's -D and -U come after these.
void add_implied_macros(const PendingOptions& pending, BuildOptions& build) {
  std::vector<MacroOption> macros;
  if (build.target->arch == Arch::AArch64) pending.aarch64.append_macros(macros);
  for (const X86Features::Macro& macro : build.lower.x86_features.macros())
    macros.push_back({macro.is_defined, std::string(macro.name)});
  const LanguageOptions& cxx = build.language(Language::Cxx);
  if (build.front.aligned_new && !cxx.cxx_at_least(2017)) {
    macros.insert(macros.end(), {{true, "__cpp_aligned_new=201606L"}, {true, "__STDCPP_DEFAULT_NEW_ALIGNMENT__=16"}});
  }
  if (build.front.sized_deallocation && !cxx.cxx_at_least(2014))
    macros.push_back({true, "__cpp_sized_deallocation=201309L"});
  if (pending.control_flow_protection) macros.push_back({true, format("__CET__={}", pending.control_flow_protection)});
  build.preprocessor.macros.insert(build.preprocessor.macros.begin(), macros.begin(), macros.end());
}

}  // namespace

void set_fast_math(BuildOptions& build, bool on) {
  for (LanguageOptions& language : build.languages) {
    language.fast_math = on;
    language.math_errno = !on;
  }
}

void PendingOptions::settle(BuildOptions& build, Diagnostics& diagnostics) const {
  if (guessed_language && build.goal > pipeline::Product::Preprocessed)
    diagnostics.report(Diag::StandardInputNeedsLanguage);
  if (preprocessed) {
    for (pipeline::Input& input : build.inputs) input.kind = describe(input.kind).preprocessed;
  }
  warn_of_unused_standards(*this, build, diagnostics);
  for (LanguageOptions& language : build.languages) {
    language.asm_keywords &= language.is_cxx() ? gnu_keywords.value_or(language.gnu) : language.gnu;
  }
  if (const std::optional<std::string_view> name = opt::find_unknown_pass(build.optimizer))
    diagnostics.report(Diag::UnknownOptimizerPass, *name);
  if (optimize_fast && !fast_math_given) set_fast_math(build, true);
  build.diagnostics.color = color ? *color : standard_error_shows_color();
  settle_code(*this, build);
  add_implied_macros(*this, build);
}

}  // namespace quern::driver
