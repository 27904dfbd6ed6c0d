// The state of the preprocessor. Its functions are spread over files by subject, in the order declared here.
//
// Tokens come from the innermost of a stack of contexts (macro expansions and other lists of tokens), or from the
// lexer when there is none. A macro may not expand while its context is on the stack, and a context that has run out
// stays there until a token is asked for.
#pragma once

#include "base/small_vector.h"
#include "pp/files.h"
#include "pp/lexer.h"
#include "pp/literals.h"
#include "pp/macro.h"
#include "pp/observer.h"
#include "pp/preprocessor.h"

namespace quern {

using TokenList = FlatVector<Token>;

enum class Directive : u8 {
#define DIRECTIVE(kind, name) kind,
#include "pp/directives.def"
  Unknown
};

// Appends the tokens' spellings, with a space wherever one was written between them.
void append_spellings(std::string& out, std::span<const Token> tokens);
// Appends `text` as a string literal that stands for it.
void append_string_literal(std::string& out, std::string_view text);

class PreprocessorCore {
 public:
  PreprocessorCore(const PreprocessorOptions& options, const LanguageOptions& language, const Target& target,
                   NameTable& names, SourceManager& sources, Diagnostics& diags);

  // preprocessor.cpp
  void open_file(std::string_view path) { main_file_ = &files_.open_main_file(path); }
  void open_text(std::string_view path, std::string_view text);
  // Fills the buffer unless Eof comes first, and returns the end of what was written.
  Token* read(Token* out, Token* end);
  std::size_t read_for_compiler(std::span<Token> buffer);
  void discard_tokens();
  LiteralDecoder& literals() { return literals_; }
  const FileTable& files() const { return files_; }
  std::string describe_position() const;

  // printer.cpp
  void print(const PrintOptions& options, TextSink& sink);

 private:
  friend class ConditionEvaluator;
  friend class DefinitionParser;
  friend class MacroCall;

  struct Context {
    const Token* next;
    const Token* end;
    Macro* macro = nullptr;
    TokenList* owned = nullptr;  // Goes back to the pool with this context.
    u32 loc_bias = 0;            // Turns locations in a definition into those of this expansion.
    u8 trailing_flags = 0;       // For the token after the last.
    bool is_barrier = false;     // Gives EndOfList when it has run out, and is popped by whoever pushed it.
  };

  struct OpenFile {
    Lexer lexer;  // Up to date only while another file is being read.
    FoundFile found;
    SourceSegment segment;
    u32 outer_conditionals = 0;
    const char* first_token = nullptr;
  };

  struct Conditional {
    SourceLoc loc;
    Directive last_directive;
    bool was_taken;
    Name* guard;  // Set if this is an #ifndef that opens its file.
  };

  struct EmbedParameters {
    u64 limit = ~u64{0};
    u64 offset = 0;
    TokenList prefix;
    TokenList suffix;
    TokenList if_empty;
    std::string unknown;

    u64 end() const { return offset + std::min(limit, ~offset); }
  };

  // preprocessor.cpp
  void start();
  void define_predefined_macros();
  void apply_macro_option(const MacroOption& option);
  void enter_synthetic_file(std::string_view path, std::string_view text);
  void enter_next_input();
  void enter_file(const FoundFile& found, SourceLoc included_from);
  void start_segment(SourceSegment::Reason reason);
  // False at the end of the translation unit.
  bool leave_file();
  bool starts_directive(const Token& token) const;
  void report_stray(const Token& token);

  // expansion.cpp
  void next_unexpanded(Token& token);
  void next_expanded(Token& token);
  // Turns `token`, which has just been read, into the first token of what it expands to.
  void expand_from(Token& token);
  void next_from_file(Token& token);
  Token* read_contexts(Token* out, Token* end);
  // If `token`, whose name has a Macro, starts an expansion, pushes it and returns true. Otherwise the token, perhaps
  // changed, is to be passed on.
  bool expand(Token& token);
  bool replace_in_place(Token& token, const Macro& macro);
  bool next_is_left_parenthesis();
  // Appends the expansion of `tokens` on their own, and returns the flags left over for a token after them.
  u8 expand_list(std::span<const Token> tokens, TokenList& out);
  u32 record_expansion(const Token& name, const Macro& macro);
  void charge(std::size_t work, const TokenList* list = nullptr);
  void push_list(TokenList* list);
  void push_deferred();
  void pop_context();
  TokenList* take_list();
  void give_back(TokenList* list) { free_lists_.push_back(list); }
  // Lexes text that the preprocessor made up, giving each token the location `loc`.
  void lex_text(std::string_view text, SourceLoc loc, TokenList& out);

  // definitions.cpp
  void handle_define();
  void handle_undef();
  bool read_macro_name(Token& name, Directive directive);
  void install_macro(Name* name, Macro* macro);
  const MacroBody& body_of(Macro& macro) { return macro.body ? *macro.body : parse_body(macro, true); }
  const MacroBody& parse_body(Macro& macro, bool is_late);
  bool same_definition(Macro& first, Macro& second);
  std::string definition_text(const Name* name);
  void echo_definition(const Name* name);

  // builtin_macros.cpp
  void define_builtin_macros();
  bool expand_builtin(Token& token, MacroKind kind);
  void check_reserved_name(const Token& token);
  std::string file_literal(std::string_view path) const;
  std::string time_literal(MacroKind kind, SourceLoc loc);
  u32 evaluate_feature_test(const Token& test, MacroKind kind);
  u32 evaluate_file_test(const Token& test, MacroKind kind);

  // directives.cpp
  Directive directive_of(const Token& token) const;
  static std::string_view name_of(Directive directive);
  void handle_directive(const Token& hash);
  void dispatch_directive(const Token& hash, const Token& name, Directive directive);
  void expect_end_of_line(Directive directive);
  void finish_directive();
  void read_line(TokenList& out);
  void handle_if(const Token& hash, const Token& name, Directive directive);
  bool test_condition(Directive directive, Name*& guard);
  // Returns whether the text after the directive is to be read.
  bool handle_alternative(const Token& name, Directive directive);
  void handle_endif(const Token& name);
  void skip_group();
  void observe(const Token& name, PreprocessorObserver::Branch branch) {
    if (observer_) observer_->branched(name, branch);
  }
  void handle_message(const Token& name, Directive directive);
  void handle_line(const Token* marker_number);
  void read_marker_flags(SourceSegment& segment);
  void handle_ident(const Token& hash, Directive directive);
  void pass_assembler_line(const Token& hash, const Token& name);

  // condition.cpp
  // Evaluates the rest of the line, or up to a closing parenthesis. If the expression is `!defined X`, sets `guard`.
  std::optional<i64> evaluate_condition(TokenKind terminator, Name** guard = nullptr);

  // includes.cpp
  std::optional<HeaderName> read_header_name(std::string_view user);
  void handle_include(const Token& name, Directive directive);
  void include(const HeaderName& name, Directive directive);
  bool read_embed_parameters(EmbedParameters& parameters, TokenKind terminator);
  bool read_balanced_tokens(TokenList& out);
  void handle_embed();
  static std::span<const u8> embedded_bytes(const InputFile& file, const EmbedParameters& parameters);

  // pragmas.cpp
  void handle_pragma_directive(const Token& hash);
  bool expand_pragma_operator(const Token& token);
  void handle_pragma(SourceLoc loc, std::span<const Token> tokens);
  // Returns whether the pragma is one that the preprocessor takes.
  bool handle_gcc_pragma(SourceLoc loc, std::span<const Token> tokens);
  void handle_diagnostic_pragma(SourceLoc loc, std::span<const Token> tokens);
  void handle_macro_stack_pragma(std::span<const Token> tokens, bool is_push);
  void handle_dependency_pragma(SourceLoc loc, std::span<const Token> tokens);
  void forward_pragma(SourceLoc loc, std::span<const Token> tokens, bool expands);

  const PreprocessorOptions& options_;
  PreprocessorObserver* const observer_;
  const LanguageOptions& language_;
  const Target& target_;
  NameTable& names_;
  SourceManager& sources_;
  Diagnostics& diags_;
  Arena& arena_;
  LexerContext lexer_context_;
  FileTable files_;
  LiteralDecoder literals_;

  Lexer lexer_;
  FlatVector<Context> contexts_;
  u8 pending_flags_ = 0;  // Left by a macro's name for the next token.
  bool in_directive_ = false;
  bool in_arguments_ = false;  // Being collected from the file.
  bool out_of_locations_ = false;
  u32 barrier_depth_ = 0;
  Token outermost_call_;
  std::size_t expansion_work_ = 0;  // Since the outermost call began.
  TokenList deferred_;              // Pragmas and lines for the printer, waiting to go out.
  std::vector<std::unique_ptr<TokenList>> lists_;
  FlatVector<TokenList*> free_lists_;
  std::string scratch_;

  InputFile* main_file_ = nullptr;
  FlatVector<OpenFile> open_files_;
  FlatVector<Conditional> conditionals_;
  u32 next_input_ = 0;  // Counts the files that options bring in before the main one.
  u32 entered_file_count_ = 0;
  u64 self_included_bytes_ = 0;
  bool is_in_main_file_ = false;
  const PrintOptions* print_options_ = nullptr;  // Set while printing.

  FlatVector<Directive> directives_by_name_;
  Name* defined_name_;
  Name* va_args_name_;
  Name* va_opt_name_;
  Macro poison_{.kind = MacroKind::Poisoned};
  bool has_poison_ = false;
  std::vector<std::pair<Name*, Macro*>> pushed_macros_;
  u32 counter_ = 0;
  std::optional<i64> start_time_;
};

}  // namespace quern
