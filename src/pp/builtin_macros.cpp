// The macros whose value is worked out at each use: __LINE__, __DATE__, __has_include and their kin.
#include <cstdlib>
#include <ctime>

#include "base/build_paths.h"
#include "base/format.h"
#include "base/path.h"
#include "diag/pp_diags.h"
#include "pp/core.h"

namespace quern {

namespace {

// The values of __has_embed.
enum EmbedStatus : u32 { kEmbedNotFound, kEmbedFound, kEmbedEmpty };

constexpr i64 kLastEpoch = 253402300799;  // The end of the year 9999.

}  // namespace

void append_string_literal(std::string& out, std::string_view text) {
  out += '"';
  for (const char c : text) {
    if (static_cast<u8>(c) < ' ') {
      append_format(out, "\\{:03o}", static_cast<u8>(c));
      continue;
    }
    if (c == '"' || c == '\\') out += '\\';
    out += c;
  }
  out += '"';
}

void PreprocessorCore::define_builtin_macros() {
  static constexpr std::pair<MacroKind, std::string_view> kBuiltins[] = {
#define BUILTIN_MACRO(kind, name) {MacroKind::kind, name},
#include "pp/builtin_macros.def"
  };
  for (const auto& [kind, name] : kBuiltins) names_.intern(name)->macro = arena_.make<Macro>(Macro{.kind = kind});
  va_args_name_->macro = va_opt_name_->macro = arena_.make<Macro>(Macro{.kind = MacroKind::VariadicName});
}

void PreprocessorCore::check_reserved_name(const Token& token) {
  // A macro that was defined before the poison may still use the name.
  if (token.loc.in_macro() || !token.name->macro) return;
  diags_.report(token.loc, token.name->macro == &poison_ ? Diag::PoisonedName : Diag::VariadicNameOutsideMacro,
                token.name);
}

bool PreprocessorCore::expand_builtin(Token& token, MacroKind kind) {
  const SourceLoc place = out_of_locations_ ? outermost_call_.loc : token.loc;
  std::string text;
  switch (kind) {
  case MacroKind::Line: text = std::to_string(sources_.presumed_line(place)); break;
  case MacroKind::File:
  case MacroKind::FileName: {
    const std::string_view path = sources_.segment(sources_.expansion_loc(place)).presumed_path;
    text = file_literal(kind == MacroKind::File ? path : file_name_of(path));
    break;
  }
  case MacroKind::BaseFile: text = file_literal(main_file_->source.path); break;
  case MacroKind::IncludeLevel: text = std::to_string(open_files_.size() - 1); break;
  case MacroKind::Counter: text = std::to_string(counter_++); break;
  case MacroKind::Date:
  case MacroKind::Time:
  case MacroKind::Timestamp:
    diags_.report(token.loc, Diag::UnreproducibleTime, token.name);
    text = time_literal(kind, token.loc);
    break;
  case MacroKind::PragmaOperator: return !in_directive_ && !barrier_depth_ && expand_pragma_operator(token);
  case MacroKind::HasInclude:
  case MacroKind::HasIncludeNext:
  case MacroKind::HasEmbed: text = std::to_string(evaluate_file_test(token, kind)); break;
  case MacroKind::HasBuiltin:
  case MacroKind::HasAttribute:
  case MacroKind::HasCAttribute:
  case MacroKind::HasCppAttribute: text = std::to_string(evaluate_feature_test(token, kind)); break;
  default:
    check_reserved_name(token);
    token.flags |= Token::kNoExpand;
    return false;
  }
  const Token name = token;
  token = lexer_context_.make_token(text[0] == '"' ? TokenKind::StringLiteral : TokenKind::Number, token.loc, text);
  token.flags |= name.flags;
  if (observer_) {
    observer_->called(name, *name.name->macro, {}, name.loc == outermost_call_.loc);
    observer_->replaced({&token, 1}, 0);
  }
  return false;
}

std::string PreprocessorCore::file_literal(std::string_view path) const {
  std::string literal;
  append_string_literal(literal, mapped_path(options_.macro_prefix_map, path));
  return literal;
}

std::string PreprocessorCore::time_literal(MacroKind kind, SourceLoc loc) {
  const char* epoch = kind == MacroKind::Timestamp ? nullptr : std::getenv("SOURCE_DATE_EPOCH");
  std::time_t time = open_files_.back().found.file->contents.modification_time();
  if (epoch) {
    char* end = nullptr;
    time = std::strtoll(epoch, &end, 10);
    if (end == epoch || *end || time < 0 || time > kLastEpoch) diags_.fatal(loc, Diag::BadSourceDateEpoch, kLastEpoch);
  } else if (kind != MacroKind::Timestamp) {
    if (!start_time_) start_time_ = std::time(nullptr);
    time = *start_time_;
  }
  std::tm parts{};
  epoch ? gmtime_r(&time, &parts) : localtime_r(&time, &parts);
  char text[64];
  if (kind == MacroKind::Date) return {text, std::strftime(text, sizeof text, "\"%b %e %Y\"", &parts)};
  if (kind == MacroKind::Time) return {text, std::strftime(text, sizeof text, "\"%T\"", &parts)};
  return {text, std::strftime(text, sizeof text, "\"%a %b %e %T %Y\"", &parts)};
}

u32 PreprocessorCore::evaluate_feature_test(const Token& test, MacroKind kind) {
  // The operand is expanded here, but a test within it would recurse without bound.
  const ScopedValue hidden(test.name->macro, nullptr);
  Token token;
  const auto take = [&] {
    next_expanded(token);
    return token.kind;
  };
  std::string_view scope;
  std::string_view name;
  if (take() == TokenKind::LParen && take() < TokenKind::Number) {
    name = token.name->text();
    if (take() == TokenKind::ColonColon && kind != MacroKind::HasBuiltin && take() < TokenKind::Number) {
      scope = std::exchange(name, token.name->text());
      take();
    }
  }
  if (name.empty() || !token.is(TokenKind::RParen)) {
    diags_.report(test.loc, Diag::MalformedFeatureTest, test.name, "an identifier");
    return 0;
  }
  if (!options_.feature_query) return 0;
  const FeatureTest feature = kind == MacroKind::HasBuiltin      ? FeatureTest::Builtin
                              : kind == MacroKind::HasAttribute  ? FeatureTest::Attribute
                              : kind == MacroKind::HasCAttribute ? FeatureTest::CAttribute
                                                                 : FeatureTest::CppAttribute;
  return options_.feature_query(feature, scope, name, language_);
}

u32 PreprocessorCore::evaluate_file_test(const Token& test, MacroKind kind) {
  if (!in_directive_) diags_.report(test.loc, Diag::FileTestOutsideDirective, test.name);
  const ScopedValue hidden(test.name->macro, nullptr);
  Token token;
  next_expanded(token);
  if (!token.is(TokenKind::LParen)) {
    diags_.report(test.loc, Diag::MalformedFeatureTest, test.name, "a header name");
    return 0;
  }
  const std::optional<HeaderName> name = read_header_name(test.name->text());
  if (!name) return 0;
  if (kind == MacroKind::HasEmbed) {
    EmbedParameters parameters;
    if (!read_embed_parameters(parameters, TokenKind::RParen) || !parameters.unknown.empty()) return kEmbedNotFound;
    parameters.limit = std::min<u64>(parameters.limit, 1);
    const InputFile* file = files_.find_resource(*name, open_files_.back().found, parameters.end());
    return !file ? kEmbedNotFound : embedded_bytes(*file, parameters).empty() ? kEmbedEmpty : kEmbedFound;
  }
  next_expanded(token);
  if (!token.is(TokenKind::RParen)) diags_.report(test.loc, Diag::MalformedFeatureTest, test.name, "a header name");
  return files_.find_header(*name, open_files_.back().found, kind == MacroKind::HasIncludeNext).file != nullptr;
}

}  // namespace quern
