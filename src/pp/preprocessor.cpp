// The outermost loop, and the stack of open files.
#include "pp/preprocessor.h"

#include "base/activity.h"
#include "base/clock.h"
#include "base/format.h"
#include "base/utf8.h"
#include "diag/pp_diags.h"
#include "pp/core.h"
#include "pp/keywords.h"
#include "pp/read_ahead.h"
#include "target/predefined.h"

namespace quern {

namespace {

constexpr std::string_view kCommandLine = "<command-line>";

}  // namespace

Preprocessor::Preprocessor(const PreprocessorOptions& options, const LanguageOptions& language, const Target& target,
                           NameTable& names, SourceManager& sources, Diagnostics& diags)
    : ahead_(options.threads ? std::make_unique<ReadAhead>(options, language, names, sources, diags) : nullptr),
      core_(std::make_unique<PreprocessorCore>(options, language, target, names,
                                               ahead_ ? ahead_->own_sources() : sources,
                                               ahead_ ? ahead_->own_diags() : diags)) {}

Preprocessor::~Preprocessor() {
  if (ahead_) ahead_->stop();
}

void Preprocessor::open_file(std::string_view path) { core_->open_file(path); }
void Preprocessor::open_text(std::string_view path, std::string_view text) { core_->open_text(path, text); }

std::size_t Preprocessor::read(std::span<Token> buffer) {
  return ahead_ ? ahead_->read(*core_, buffer) : core_->read_for_compiler(buffer);
}

LiteralDecoder& Preprocessor::literals() { return ahead_ ? ahead_->literals() : core_->literals(); }

void Preprocessor::print(const PrintOptions& options, TextSink& sink) {
  const auto place = [this] { return core_->describe_position(); };
  const Activity activity("preprocessing at", &place);
  core_->print(options, sink);
}

void Preprocessor::discard_tokens() {
  const auto place = [this] { return core_->describe_position(); };
  const Activity activity("preprocessing at", &place);
  core_->discard_tokens();
}

std::string Preprocessor::dependency_rule(const DependencyOptions& options) const {
  return core_->files().dependency_rule(options);
}

PreprocessorCore::PreprocessorCore(const PreprocessorOptions& options, const LanguageOptions& language,
                                   const Target& target, NameTable& names, SourceManager& sources, Diagnostics& diags)
    : options_(options),
      observer_(options.observer),
      language_(language),
      target_(target),
      names_(names),
      sources_(sources),
      diags_(diags),
      arena_(sources.arena()),
      lexer_context_(language, names, sources, diags),
      files_(options, lexer_context_),
      literals_(language, options.charsets, diags, arena_, observer_),
      lexer_(lexer_context_, {}, {}),
      defined_name_(names.intern("defined")),
      va_args_name_(names.intern("__VA_ARGS__")),
      va_opt_name_(names.intern("__VA_OPT__")) {
  install_keywords(names, language, target.arch);
  for (u8 i = 0; Directive{i} != Directive::Unknown; ++i) {
    const u32 id = names.intern(name_of(Directive{i}))->id;
    directives_by_name_.resize(names.size(), Directive::Unknown);
    directives_by_name_[id] = Directive{i};
  }
  if (observer_) observer_->begin(lexer_context_);
}

void PreprocessorCore::open_text(std::string_view path, std::string_view text) {
  main_file_ = &files_.add_text(path, text);
  files_.add_dependency(*main_file_, false);
}

std::string PreprocessorCore::describe_position() const {
  if (open_files_.empty()) return "the start";
  const PresumedLoc place = sources_.presumed(lexer_.location());
  return format("{}:{}:{}", place.file, place.line, place.column);
}

void PreprocessorCore::start() {
  if (!options_.already_preprocessed) {
    define_builtin_macros();
    define_predefined_macros();
    for (const MacroOption& option : options_.macros) apply_macro_option(option);
  }
  enter_synthetic_file(kCommandLine, {});
  push_deferred();
}

void PreprocessorCore::define_predefined_macros() {
  scratch_.clear();
  append_predefined_macros(scratch_, language_, target_,
                           {options_.charsets.exec, options_.charsets.wide_exec, options_.no_target_macros});
  scratch_ += "__STDC_EMBED_NOT_FOUND__ 0\n__STDC_EMBED_FOUND__ 1\n__STDC_EMBED_EMPTY__ 2\n";
  enter_synthetic_file("<built-in>", scratch_);
  while (lexer_.bytes_left()) {
    handle_define();
    lexer_.finish_line();
  }
}

void PreprocessorCore::apply_macro_option(const MacroOption& option) {
  std::string text = option.text.substr(0, option.text.find('\n'));
  if (const std::size_t equals = text.find('='); option.is_define && equals != std::string::npos) {
    text[equals] = ' ';
  } else if (option.is_define) {
    text += " 1";
  }
  enter_synthetic_file(kCommandLine, text);
  const ScopedValue in_directive(in_directive_, true);
  option.is_define ? handle_define() : handle_undef();
  lexer_.finish_line();
}

// These files stand at the bottom of the stack, one after the other.
void PreprocessorCore::enter_synthetic_file(std::string_view path, std::string_view text) {
  InputFile& file = files_.add_text(path, text);
  file.source.is_synthetic = file.is_decoded = true;
  open_files_.clear();
  enter_file({&file}, {});
}

// Goes on to the next file that an option names, or else to the main file.
void PreprocessorCore::enter_next_input() {
  const SourceLoc loc = lexer_.location();
  std::size_t index = next_input_++;
  if (!options_.already_preprocessed) {
    if (index < options_.macro_files.size()) {
      include({options_.macro_files[index], false, loc}, Directive::Include);
      for (Token token; open_files_.size() > 1;) {
        next_expanded(token);
        if (token.is(TokenKind::Eof)) leave_file();
      }
      pending_flags_ = 0;
      return;
    }
    index -= options_.macro_files.size();
    if (index == 0) {
      const HeaderName name{"stdc-predef.h", true, loc};
      const bool is_wanted = language_.hosted && !options_.standard_dirs.empty();
      if (is_wanted && files_.find_header(name, open_files_.back().found, false).file)
        include(name, Directive::Include);
      return;
    }
    if (--index < options_.forced_includes.size()) {
      return include({options_.forced_includes[index], false, loc}, Directive::Include);
    }
  }
  is_in_main_file_ = true;
  open_files_.clear();
  enter_file({main_file_}, {});
}

void PreprocessorCore::enter_file(const FoundFile& found, SourceLoc included_from) {
  if (++entered_file_count_ > limits::kEnteredFiles)
    diags_.fatal(included_from, Diag::TooManyIncludes, limits::kEnteredFiles);
  InputFile& file = *found.file;
  files_.decode(file, included_from);
  const auto is_same = [&](const OpenFile& open) { return open.found.file == &file; };
  if (std::exchange(file.was_entered, true) && std::ranges::any_of(open_files_, is_same) &&
      (self_included_bytes_ += file.source.text.size()) > limits::kSelfIncludedBytes) {
    diags_.fatal(included_from, Diag::TooMuchSelfInclusion, limits::kSelfIncludedBytes / limits::kMiB);
  }
  if (!open_files_.empty()) open_files_.back().lexer = lexer_;
  lexer_ = Lexer(lexer_context_, file.source.text, lexer_.location());
  const SourceSegment segment{.file = &file.source,
                              .presumed_path = file.source.path,
                              .included_from = included_from,
                              .header_kind = found.header_kind};
  open_files_.push_back({lexer_, found, segment, conditionals_.size()});
  start_segment(included_from ? SourceSegment::Reason::Enter : SourceSegment::Reason::Rename);
  if (included_from) open_files_.back().first_token = lexer_.peek();
  if (observer_ && !file.source.is_synthetic) observer_->entered(found, included_from, lexer_.location());
}

// Starts a segment like the open file's, at the lexer's position.
void PreprocessorCore::start_segment(SourceSegment::Reason reason) {
  SourceSegment& segment = open_files_.back().segment;
  segment.start = lexer_.location().advanced(1);
  if (segment.start.raw + lexer_.bytes_left() + 1 >= SourceLoc::kMacroBit) diags_.fatal({}, Diag::UnitTooLarge);
  segment.offset = lexer_.position() - segment.file->text.data();
  segment.reason = reason;
  lexer_.set_location(segment.start);
  sources_.add_segment(segment);
}

bool PreprocessorCore::leave_file() {
  while (conditionals_.size() > open_files_.back().outer_conditionals) {
    const Conditional conditional = conditionals_.pop_back();
    diags_.report(conditional.loc, Diag::UnterminatedConditional, name_of(conditional.last_directive));
  }
  if (open_files_.size() == 1) {
    if (is_in_main_file_) return false;
    enter_next_input();
    return true;
  }
  const SourceLoc end = lexer_.location();
  if (observer_) observer_->left(end);
  open_files_.pop_back();
  lexer_ = open_files_.back().lexer;
  lexer_.set_location(end);
  start_segment(SourceSegment::Reason::Return);
  return true;
}

bool PreprocessorCore::starts_directive(const Token& token) const {
  if (!token.is(TokenKind::Hash) || !(token.flags & Token::kLineStart)) return false;
  if (!options_.already_preprocessed) return true;
  // -E indents a # that came out of a macro.
  const char* hash = lexer_.position_of(token.loc);
  return hash == main_file_->source.text.data() || hash[-1] == '\n';
}

Token* PreprocessorCore::read(Token* out, Token* end) {
  if (open_files_.empty()) start();
  while (out != end) {
    if (!contexts_.empty()) {
      out = read_contexts(out, end);
      continue;
    }
    Token* const first = out;
    out = lexer_.lex_plain_tokens(out, end);
    const bool is_directive = out != end && starts_directive(*out);
    first->flags |= std::exchange(pending_flags_, 0);
    if (out == end) break;
    if (out->is_word()) {
      outermost_call_ = *out;
      expansion_work_ = 0;
      out += !expand(*out);
    } else if (is_directive) {
      handle_directive(Token(*out));
      push_deferred();
    } else if (!out->is(TokenKind::Eof)) {
      ++out;
    } else if (!leave_file()) {
      return out + 1;
    }
  }
  return out;
}

std::size_t PreprocessorCore::read_for_compiler(std::span<Token> buffer) {
  Token* const begin = buffer.data();
  Token* end = begin;
  if (options_.read_time) *options_.read_time -= nanoseconds_now();
  if (observer_) observer_->reading();
  while (end == begin) {
    end = read(begin, begin + buffer.size());
    if (!lexer_context_.saw_stray) break;
    end = std::remove_if(begin, end, [&](const Token& token) {
      if (token.is(TokenKind::Stray)) report_stray(token);
      return token.is(TokenKind::Stray);
    });
  }
  if (options_.read_time) *options_.read_time += nanoseconds_now();
  if (observer_) observer_->has_read({begin, end});
  return end - begin;
}

void PreprocessorCore::report_stray(const Token& token) {
  const std::string_view text = token.literal_text();
  const Utf8Character character = decode_utf8(text);
  if (const std::size_t quote = text.find_first_of("\"'"); quote != std::string_view::npos) {
    diags_.report(token.loc, Diag::UnterminatedLiteral, text[quote]);
  } else if (!character.size) {
    diags_.report(token.loc, Diag::StrayNonUtf8, format("{:o}", static_cast<u8>(text[0])));
  } else if (character.size > 1) {
    diags_.report(token.loc, Diag::StrayUnicode, text, format("{:04X}", u32{character.code}));
  } else {
    diags_.report(token.loc, Diag::StrayCharacter, text);
  }
}

void PreprocessorCore::discard_tokens() {
  std::array<Token, 256> buffer;
  while (!read(buffer.begin(), buffer.end())[-1].is(TokenKind::Eof)) {
    if (contexts_.empty()) sources_.release_expansions(0);
  }
}

}  // namespace quern
