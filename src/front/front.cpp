#include "front/front.h"

#include "ast/builtins.h"
#include "base/text.h"
#include "front/literals/literals.h"
#include "front/parse/parser.h"
#include "front/sema/attributes.h"
#include "front/sema/cxx/state.h"
#include "front/sema/definitions.h"
#include "front/warn/warnings.h"

namespace quern {

namespace {

TypeModel type_model(const FrontContext& context) {
  const bool is_x87 = context.target.long_double_format == LongDoubleFormat::X87;
  return {.is_cxx = context.language.is_cxx(),
          .char_is_signed = context.language.char_is_signed,
          .wchar_is_signed = context.target.wchar_is_signed && !context.language.short_wchar,
          .wchar_size = context.language.short_wchar ? context.target.short_size : context.target.wchar_size,
          .long_double_format = is_x87 ? FloatFormat::X87 : FloatFormat::Quad,
          .adjustment_shift = context.target.has_arm_cxx_abi,
          .largest_vector_alignment = context.target.arch == Arch::AArch64 ? context.target.biggest_alignment : ~0u};
}

bool has_builtin(std::string_view name, const LanguageOptions& language) {
  const Builtin builtin = name.starts_with("__") ? find_builtin(name) : find_library_function(name);
  if (builtin == Builtin::None || builtin == Builtin::HasAttribute) return false;
  return !(builtin_info(builtin).flags & (language.is_cxx() ? BuiltinInfo::kCOnly : BuiltinInfo::kCxxOnly));
}

bool is_for_other_processor(std::string_view builtin, Arch arch) {
  if (arch == Arch::X86_64) return builtin.starts_with("__builtin_aarch64_");
  return builtin.starts_with("__builtin_ia32_") || builtin.starts_with("__builtin_cpu_");
}

template <Arch kArch>
u32 query_feature(FeatureTest test, std::string_view scope, std::string_view name, const LanguageOptions& language) {
  if (test == FeatureTest::Builtin) return has_builtin(name, language) && !is_for_other_processor(name, kArch);
  const u32 version = scope.empty() ? standard_attribute_version(name, language.is_cxx()) : 0;
  const bool may_be_gnu =
      scope.empty() ? test == FeatureTest::Attribute || language.is_cxx() : without_underscores(scope) == "gnu";
  if (version != 0 || !may_be_gnu) return version;
  const AttributeAction action = find_attribute(name, kArch).action;
  return action != AttributeAction::Unknown && action != AttributeAction::Refused;
}

}  // namespace

struct FrontEnd::Parts {
  Parts(const FrontContext& context, Preprocessor& preprocessor, Sink* sink)
      : sema(context, type_model(context)),
        definitions(sema, sink),
        evaluator(sema.types, sema.arena, context.language, definitions),
        literals(preprocessor.literals(), sema.types, context.language, context.diags),
        pragmas(sema),
        tokens(preprocessor, sema, context.language),
        reparser(sema, tokens) {
    sema.definitions = &definitions;
    sema.evaluator = &evaluator;
    sema.literals = &literals;
    sema.pragmas = &pragmas;
    if (!sema.cxx) return;
    sema.cxx_state = &cxx_state.emplace(sema);
    cxx_state->reparser = &reparser;
    // As with g++, `using namespace std;` needs no header.
    declare_namespace(sema, context.names.intern("std"), false, {}, {});
  }

  Sema sema;
  Definitions definitions;
  Evaluator evaluator;
  LiteralBuilder literals;
  Pragmas pragmas;
  TokenStream tokens;
  DeferredParser reparser;
  std::optional<CxxState> cxx_state;
};

FrontEnd::FrontEnd(const FrontContext& context, Preprocessor& preprocessor, Sink* sink)
    : parts_(std::make_unique<Parts>(context, preprocessor, sink)) {}

FrontEnd::~FrontEnd() = default;

void FrontEnd::run() {
  with_deep_stack([&] {
    parts_->definitions.begin();
    Parser(parts_->sema, parts_->tokens).parse_unit();
    parts_->pragmas.finish();
    parts_->definitions.finish();
    warn_about_unused_statics(parts_->sema);
  });
}

FeatureQuery feature_query_for(Arch arch) {
  return arch == Arch::X86_64 ? query_feature<Arch::X86_64> : query_feature<Arch::AArch64>;
}

}  // namespace quern
