// #define and #undef. A definition is only crossed when it is met, and parsed at its first use. Definitions that could
// be wrong in a way that must be reported, and that are not in a system header, are parsed at once.
#include "diag/pp_diags.h"
#include "diag/warn_diags.h"
#include "pp/core.h"

namespace quern {

namespace {

bool same_token(const Token& first, const Token& second) {
  if (first.kind != second.kind || ((first.flags ^ second.flags) & ~Token::kMadeUp)) return false;
  return first.kind >= TokenKind::Parameter ? first.length == second.length : first.spelling() == second.spelling();
}

// Whether `text`, which follows a left parenthesis, plainly starts with distinct one-word parameters and the right one.
bool has_plain_parameters(const char* text) {
  SmallVector<std::string_view, 8> seen;
  if (*text == ')') return true;
  while (seen.size() < 8) {
    text += *text == ' ';
    const std::string_view name(text, is_letter(*text) ? word_length_in_block(text) : 0);
    if (name.empty() || contains(seen, name)) return false;
    seen.push_back(name);
    text += name.size();
    if (*text++ != ',') return text[-1] == ')';
  }
  return false;
}

}  // namespace

class DefinitionParser {
 public:
  DefinitionParser(PreprocessorCore& core, const Macro& macro, bool is_late)
      : core_(core),
        macro_(macro),
        lexer_(core.lexer_context_, {macro.text, macro.size}, macro.loc),
        tokens_(*core.take_list()),
        is_late_(is_late) {
    lexer_.silence();
  }
  DefinitionParser(const DefinitionParser&) = delete;
  DefinitionParser& operator=(const DefinitionParser&) = delete;
  ~DefinitionParser() { core_.give_back(&tokens_); }

  MacroBody parse();

 private:
  void advance() { lexer_.lex_in_line(token_); }
  bool parse_parameters();
  bool parse_replacement(bool in_va_opt);
  bool parse_operand(u8 flags, bool in_va_opt);
  bool parse_va_opt();
  bool is_parameter(const Token& token) const {
    return token.is_word() && token.name->macro && token.name->macro->kind == MacroKind::Parameter;
  }
  bool is_va_opt(const Token& token) const {
    return body_.is_variadic && token.is_word() && token.name == core_.va_opt_name_;
  }
  template <class... Args>
  bool fail(const DiagInfo& diag, const Args&... args) {
    core_.diags_.report(token_.loc, diag, args...);
    return false;
  }

  PreprocessorCore& core_;
  const Macro& macro_;
  Lexer lexer_;
  TokenList& tokens_;
  const bool is_late_;
  Token token_;
  MacroBody body_;
  SmallVector<Name*, 8> parameters_;
};

MacroBody DefinitionParser::parse() {
  advance();
  advance();
  body_.is_valid = macro_.kind == MacroKind::ObjectLike || parse_parameters();

  // For a moment each parameter's name points at its index, and hides any macro.
  SmallVector<Macro, 8> markers;
  SmallVector<Macro*, 8> hidden;
  markers.reserve(parameters_.size());
  for (Name* name : parameters_) {
    if (name->macro && name->macro->kind == MacroKind::Parameter) body_.is_valid = fail(Diag::DuplicateParameter, name);
    hidden.push_back(name->macro);
    name->macro = &markers.push_back({.size = markers.size(), .kind = MacroKind::Parameter});
  }
  body_.is_valid = body_.is_valid && parse_replacement(false);
  for (u32 i = parameters_.size(); i-- > 0;) parameters_[i]->macro = hidden[i];

  if (!body_.is_valid) tokens_.clear();
  body_.tokens = core_.arena_.copy(tokens_);
  body_.parameters = core_.arena_.copy(parameters_);
  return body_;
}

bool DefinitionParser::parse_parameters() {
  advance();
  while (!parameters_.empty() || !token_.is(TokenKind::RParen)) {
    if (parameters_.size() == limits::kMacroParameters) return fail(Diag::DefinitionTooLarge, limits::kMacroParameters);
    if (token_.is_word()) {
      if (token_.name == core_.va_args_name_) core_.check_reserved_name(token_);
      parameters_.push_back(token_.name);
      advance();
    } else if (token_.is(TokenKind::Ellipsis)) {
      parameters_.push_back(core_.va_args_name_);
    } else {
      return fail(Diag::ExpectedParameterName);
    }
    body_.is_variadic = token_.is(TokenKind::Ellipsis);
    if (body_.is_variadic && parameters_.back() != core_.va_args_name_) {
      core_.diags_.report(token_.loc, Diag::VariadicMacroExtension, "a name for a macro's variable arguments");
    } else if (body_.is_variadic && core_.language_.year < (core_.language_.is_cxx() ? 2011 : 1999)) {
      core_.diags_.report(token_.loc, Diag::VariadicMacroExtension, "before C99 and C++11, a variadic macro");
    }
    if (body_.is_variadic) advance();
    if (token_.is(TokenKind::RParen)) break;
    if (body_.is_variadic || !token_.is(TokenKind::Comma)) return fail(Diag::UnclosedParameterList);
    advance();
  }
  advance();
  return true;
}

// Parses to the end of the line, or to the parenthesis that closes __VA_OPT__.
bool DefinitionParser::parse_replacement(bool in_va_opt) {
  constexpr u32 kNone = ~u32{0};
  u32 last_operand = kNone;
  u32 depth = 0;
  u8 flags = 0;
  token_.flags &= ~Token::kSpaceBefore;
  while (!token_.is(TokenKind::EndOfLine) && !(in_va_opt && depth == 0 && token_.is(TokenKind::RParen))) {
    if (token_.is(TokenKind::HashHash)) {
      if (last_operand == kNone) return fail(Diag::PasteAtEnd);
      tokens_[last_operand].flags |= Token::kPasteAfter | Token::kUnexpanded;
      body_.needs_substitution = true;
      flags = Token::kUnexpanded;
      advance();
      continue;
    }
    depth += token_.is(TokenKind::LParen) - token_.is(TokenKind::RParen);
    last_operand = tokens_.size();
    if (!parse_operand(std::exchange(flags, 0), in_va_opt)) return false;
  }
  return !flags || fail(Diag::PasteAtEnd);
}

bool DefinitionParser::parse_operand(u8 flags, bool in_va_opt) {
  if (token_.is(TokenKind::Hash) && macro_.kind == MacroKind::FunctionLike) {
    const Token hash = token_;
    advance();
    if (!is_parameter(token_) && !is_va_opt(token_)) {
      tokens_.push_back(hash);
      return core_.language_.language == Language::Assembler || fail(Diag::StringizeWithoutParameter);
    }
    token_.flags = (hash.flags & Token::kSpaceBefore) | Token::kStringize;
  }
  Token& operand = tokens_.push_back(token_);
  operand.flags |= flags;
  if (is_parameter(token_)) {
    operand.kind = TokenKind::Parameter;
    operand.length = token_.name->macro->size;
    body_.needs_substitution = true;
  } else if (is_va_opt(token_)) {
    return in_va_opt ? fail(Diag::NestedVaOpt) : parse_va_opt();
  } else if (token_.is_word() && token_.name->macro && token_.name->macro->kind < MacroKind::Parameter) {
    if (!is_late_) core_.check_reserved_name(token_);
  }
  advance();
  return true;
}

bool DefinitionParser::parse_va_opt() {
  const u32 index = tokens_.size() - 1;
  advance();
  if (!token_.is(TokenKind::LParen)) return fail(Diag::MalformedVaOpt);
  advance();
  if (!parse_replacement(true)) return false;
  if (!token_.is(TokenKind::RParen)) return fail(Diag::MalformedVaOpt);
  const u32 size = tokens_.size() - index - 1;
  if (size > limits::kMacroParameters) return fail(Diag::DefinitionTooLarge, limits::kMacroParameters);
  tokens_[index].kind = TokenKind::VaOpt;
  tokens_[index].length = size;
  body_.needs_substitution = true;
  advance();
  return true;
}

const MacroBody& PreprocessorCore::parse_body(Macro& macro, bool is_late) {
  return *(macro.body = arena_.make<MacroBody>(DefinitionParser(*this, macro, is_late).parse()));
}

bool PreprocessorCore::read_macro_name(Token& name, Directive directive) {
  lexer_.lex_in_line(name);
  if (name.is(TokenKind::EndOfLine)) {
    diags_.report(name.loc, Diag::MissingMacroName, name_of(directive));
  } else if (!name.is_word()) {
    const bool is_operator = name.kind >= TokenKind::LParen && is_letter(name.literal_text()[0]);
    diags_.report(name.loc, is_operator ? Diag::OperatorAsMacroName : Diag::BadMacroName, name.literal_text());
  } else if (name.name == defined_name_ && (directive == Directive::Define || directive == Directive::Undef)) {
    diags_.report(name.loc, Diag::ReservedMacroName, name.name);
  } else {
    if (name.name->macro && name.name->macro->kind < MacroKind::Parameter) check_reserved_name(name);
    return name.name->macro != &poison_;
  }
  return false;
}

void PreprocessorCore::handle_define() {
  Token name;
  if (!read_macro_name(name, Directive::Define)) return;
  const char* text = lexer_.position_of(name.loc);
  const char* after_name = lexer_.position();
  const Lexer::SkippedLine line = lexer_.skip_line();
  const bool is_function_like = *after_name == '(';
  Macro* macro = arena_.make<Macro>(text, nullptr, static_cast<u32>(line.end - text), name.loc,
                                    is_function_like ? MacroKind::FunctionLike : MacroKind::ObjectLike);

  const SourceSegment& segment = open_files_.back().segment;
  if (segment.header_kind == HeaderKind::User) {
    if (!is_function_like && after_name != line.end && !is_blank(*after_name) && *after_name != '/') {
      diags_.report(lexer_.location_of(after_name), Diag::NoSpaceAfterMacroName);
    }
    const bool needs_check =
        line.may_have_operators || has_poison_ || (is_function_like && !has_plain_parameters(after_name + 1));
    if (needs_check && !parse_body(*macro, false).is_valid) return;
  }
  install_macro(name.name, macro);
  if (print_options_) echo_definition(name.name);
}

void PreprocessorCore::install_macro(Name* name, Macro* macro) {
  Macro* previous = is_defined(name) ? name->macro : nullptr;
  if (previous && diags_.is_enabled(Diag::MacroRedefined, macro->loc)) {
    if (previous->is_builtin()) {
      diags_.report(macro->loc, Diag::BuiltinMacroRedefined, name);
    } else if (!same_definition(*previous, *macro)) {
      diags_.report(macro->loc, Diag::MacroRedefined, name);
      diags_.report(previous->loc, Diag::PreviousMacroDefinition);
    }
  }
  name->macro = macro;
}

bool PreprocessorCore::same_definition(Macro& first, Macro& second) {
  if (std::string_view(first.text, first.size) == std::string_view(second.text, second.size)) return true;
  const MacroBody& one = body_of(first);
  const MacroBody& other = body_of(second);
  return first.kind == second.kind && one.is_variadic == other.is_variadic &&
         std::equal(one.parameters.begin(), one.parameters.end(), other.parameters.begin(), other.parameters.end()) &&
         std::equal(one.tokens.begin(), one.tokens.end(), other.tokens.begin(), other.tokens.end(), same_token);
}

void PreprocessorCore::handle_undef() {
  Token name;
  if (!read_macro_name(name, Directive::Undef)) return;
  if (is_defined(name.name)) {
    if (name.name->macro->is_builtin()) diags_.report(name.loc, Diag::BuiltinMacroUndefined, name.name);
    name.name->macro = nullptr;
  }
  expect_end_of_line(Directive::Undef);
  if (print_options_) echo_definition(name.name);
}

// For -dD and -dN.
void PreprocessorCore::echo_definition(const Name* name) {
  if (print_options_->macros < PrintOptions::Macros::Definitions) return;
  std::string text = is_defined(name) ? "#define " : "#undef ";
  const bool is_whole = is_defined(name) && print_options_->macros == PrintOptions::Macros::Definitions;
  text += is_whole ? definition_text(name) : name->text();
  const SourceLoc loc = is_defined(name) ? name->macro->loc : lexer_.location();
  deferred_.push_back(lexer_context_.make_token(TokenKind::Verbatim, loc, text));
}

// In the canonical form that gcc prints.
std::string PreprocessorCore::definition_text(const Name* name) {
  const MacroBody& body = body_of(*name->macro);
  std::string text(name->text());
  if (name->macro->kind == MacroKind::FunctionLike) {
    text += '(';
    for (const Name* parameter : body.parameters) {
      if (text.back() != '(') text += ',';
      if (parameter != va_args_name_) text += parameter->text();
    }
    text += body.is_variadic ? "...)" : ")";
  }
  text += ' ';
  const Token* va_opt = nullptr;
  for (const Token& token : body.tokens) {
    if (token.flags & Token::kSpaceBefore) text += ' ';
    if (token.flags & Token::kStringize) text += '#';
    text += token.kind >= TokenKind::Parameter ? token.name->text() : token.spelling();
    if (token.is(TokenKind::VaOpt)) {
      va_opt = &token;
      text += '(';
    } else if (token.flags & Token::kPasteAfter) {
      text += " ##";
    }
    if (va_opt && &token == va_opt + va_opt->length) text += va_opt->flags & Token::kPasteAfter ? ") ##" : ")";
  }
  return text;
}

}  // namespace quern
