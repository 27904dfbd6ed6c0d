// #include and #embed.
#include <cerrno>

#include "base/text.h"
#include "diag/pp_diags.h"
#include "pp/core.h"

namespace quern {

namespace {

// A shorter #embed is not worth a token of its own kind.
constexpr std::size_t kFewestPackedBytes = 64;

// The spellings of the numbers from 0 to 255, four bytes apart.
constexpr auto kByteSpellings = [] {
  std::array<char, 256 * 4 + kByteBlockSize> table{};
  for (u32 value = 0; value < 256; ++value) {
    u32 at = value * 4;
    if (value >= 100) table[at++] = static_cast<char>('0' + value / 100);
    if (value >= 10) table[at++] = static_cast<char>('0' + value / 10 % 10);
    table[at] = static_cast<char>('0' + value % 10);
  }
  return table;
}();

Token byte_token(u8 value, SourceLoc loc) {
  Token token{TokenKind::Number, Token::kMadeUp, static_cast<u16>(1 + (value >= 10) + (value >= 100)), loc};
  token.text = &kByteSpellings[std::size_t{value} * 4];
  return token;
}

}  // namespace

// `user` is the directive or operator, for messages.
std::optional<HeaderName> PreprocessorCore::read_header_name(std::string_view user) {
  std::string_view text;
  SourceLoc loc;
  if (contexts_.empty() && in_directive_) {
    loc = lexer_.location_of(lexer_.peek_in_line());
    text = lexer_.lex_header_name();
  }
  if (text.empty()) {
    Token token;
    next_expanded(token);
    loc = token.loc;
    if (token.is(TokenKind::StringLiteral) && token.text[0] == '"') text = token.literal_text();
    if (token.is(TokenKind::Less)) {
      std::string joined = "<";
      do {
        next_expanded(token);
        if ((token.flags & Token::kSpaceBefore) && !token.is(TokenKind::Greater)) joined += ' ';
        joined += token.spelling();
      } while (!token.is(TokenKind::Greater) && (token.kind < TokenKind::Eof || token.is(TokenKind::Stray)));
      if (token.is(TokenKind::Greater)) text = arena_.copy_string(joined);
    }
  }
  if (text.size() <= 2 || text.find('\0') != std::string_view::npos) {
    diags_.report(loc, text.size() == 2 ? Diag::EmptyHeaderName : Diag::ExpectedHeaderName, user);
    return std::nullopt;
  }
  return HeaderName{text.substr(1, text.size() - 2), text[0] == '<', loc};
}

void PreprocessorCore::handle_include(const Token& name, Directive directive) {
  std::optional<HeaderName> header = read_header_name("#include");
  if (!header) return;
  expect_end_of_line(directive);
  if (directive == Directive::IncludeNext && open_files_.size() == 1)
    diags_.report(name.loc, Diag::IncludeNextInMainFile);
  header->loc = sources_.expansion_loc(header->loc);
  finish_directive();
  include(*header, directive);
}

void PreprocessorCore::include(const HeaderName& name, Directive directive) {
  const FoundFile& includer = open_files_.back().found;
  const FoundFile found = files_.find_header(name, includer, directive == Directive::IncludeNext);
  if (!found.file) {
    if (!options_.missing_headers_generated) {
      const bool expects_system = name.is_angled && !options_.standard_dirs.empty();
      const std::string package =
          expects_system ? find_missing_header_package(target_, language_.language, options_.standard_dirs) : "";
      if (!package.empty()) diags_.fatal(name.loc, Diag::MissingSystemHeader, name.text, package);
      diags_.fatal(name.loc, Diag::CannotOpenSource, name.text, describe_errno(ENOENT));
    }
    return files_.add_missing_dependency(name.text, name.is_angled || includer.header_kind != HeaderKind::User);
  }
  InputFile& file = *found.file;
  const auto skip = [&](PreprocessorObserver::Skip reason) {
    if (observer_) observer_->skipped(found, name.loc, reason);
  };
  if (file.guard && is_defined(file.guard)) return skip(PreprocessorObserver::Skip::Guard);
  if (files_.is_once_only(file)) return skip(PreprocessorObserver::Skip::Once);
  if (directive == Directive::Import) {
    files_.mark_once_only(file);
    if (file.was_entered) return skip(PreprocessorObserver::Skip::Once);
  }
  if (open_files_.size() >= options_.max_include_depth)
    diags_.fatal(name.loc, Diag::IncludeTooDeep, options_.max_include_depth);
  files_.add_dependency(file, found.header_kind != HeaderKind::User);
  enter_file(found, name.loc);
}

// Reads from after a left parenthesis to the one that closes it.
bool PreprocessorCore::read_balanced_tokens(TokenList& out) {
  Token token;
  for (u32 depth = 1;; out.push_back(token).flags |= Token::kNoExpand) {
    next_expanded(token);
    if (token.kind >= TokenKind::Eof && !token.is(TokenKind::Stray)) return false;
    depth += token.is(TokenKind::LParen) - token.is(TokenKind::RParen);
    if (depth == 0) return true;
  }
}

bool PreprocessorCore::read_embed_parameters(EmbedParameters& parameters, TokenKind terminator) {
  Token token;
  const auto fail = [&](const DiagInfo& diag, std::string_view name = {}) {
    diags_.report(token.loc, diag, name);
    return false;
  };
  std::vector<std::string> seen;
  for (next_expanded(token); !token.is(terminator);) {
    if (!token.is_word()) return fail(Diag::MalformedEmbedParameter);
    std::string name(without_underscores(token.name->text()));
    next_expanded(token);
    if (token.is(TokenKind::ColonColon)) {
      next_expanded(token);
      if (!token.is_word()) return fail(Diag::MalformedEmbedParameter);
      name.append("::").append(without_underscores(token.name->text()));
      next_expanded(token);
    }
    TokenList ignored;
    TokenList* list = name == "prefix"     ? &parameters.prefix
                      : name == "suffix"   ? &parameters.suffix
                      : name == "if_empty" ? &parameters.if_empty
                                           : &ignored;
    const bool is_number = name == "limit" || name == "gnu::offset";
    if (!is_number && list == &ignored) {
      parameters.unknown = name;
      if (!token.is(TokenKind::LParen)) continue;
    } else if (contains(seen, name)) {
      return fail(Diag::RepeatedEmbedParameter, name);
    } else {
      seen.push_back(name);
    }
    if (!token.is(TokenKind::LParen)) return fail(Diag::MalformedEmbedParameter);
    if (is_number) {
      const std::optional<i64> value = evaluate_condition(TokenKind::RParen);
      if (!value) return false;
      if (*value < 0) return fail(Diag::NegativeEmbedParameter, name);
      (name == "limit" ? parameters.limit : parameters.offset) = *value;
    } else if (!read_balanced_tokens(*list)) {
      return fail(Diag::MalformedEmbedParameter);
    }
    next_expanded(token);
  }
  return true;
}

std::span<const u8> PreprocessorCore::embedded_bytes(const InputFile& file, const EmbedParameters& parameters) {
  const std::span<const u8> rest =
      file.contents.bytes().subspan(std::min<u64>(parameters.offset, file.contents.size()));
  return rest.first(std::min<u64>(parameters.limit, rest.size()));
}

void PreprocessorCore::handle_embed() {
  const std::optional<HeaderName> name = read_header_name("#embed");
  EmbedParameters parameters;
  if (!name || !read_embed_parameters(parameters, TokenKind::EndOfLine)) return;
  if (!parameters.unknown.empty()) {
    diags_.report(name->loc, Diag::UnknownEmbedParameter, parameters.unknown);
    return;
  }
  InputFile* file = files_.find_resource(*name, open_files_.back().found, parameters.end());
  if (!file && options_.missing_headers_generated) return files_.add_missing_dependency(name->text, name->is_angled);
  if (!file) diags_.fatal(name->loc, Diag::CannotOpenSource, name->text, describe_errno(ENOENT));
  files_.add_dependency(*file, false);
  finish_directive();

  const std::span<const u8> bytes = embedded_bytes(*file, parameters);
  TokenList& out = *take_list();
  out.append(bytes.empty() ? parameters.if_empty : parameters.prefix);
  const Token comma = lexer_context_.make_token(TokenKind::Comma, name->loc, ",");
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (i > 0) out.push_back(comma);
    // Among a macro's arguments, the commas must be there to be counted.
    if (i == 1 && bytes.size() >= kFewestPackedBytes && !in_arguments_) {
      const std::string_view middle(reinterpret_cast<const char*>(&bytes[1]), bytes.size() - 2);
      out.push_back(lexer_context_.make_token(TokenKind::Embed, name->loc, middle));
      i = middle.size();
    } else {
      out.push_back(byte_token(bytes[i], name->loc));
    }
  }
  if (!bytes.empty()) out.append(parameters.suffix);
  if (!out.empty()) out.front().flags |= Token::kLineStart | Token::kSpaceBefore;
  push_list(&out);
}

}  // namespace quern
