// Reads assembly text into an Assembly. Its state (macros, conditions, the syntax, the section stack) carries over from
// one piece of text to the next. Errors go to the assembly's messages.
#pragma once

#include "base/mapped_file.h"
#include "mc/assemble.h"
#include "mc/parser/instruction_reader.h"
#include "mc/parser/macro.h"

namespace quern::mc {

class Parser {
 public:
  Parser(Assembly& assembly, Syntax syntax, u64 max_expansion_bytes = limits::kAssemblerExpansionBytes);

  // The text and the path must outlive the object.
  void parse(std::string_view text, std::string_view path, u32 origin);
  // The parser must stay until the assembly is finished too: it owns the included files, which messages quote.
  void finish();

  std::span<const std::string> include_folders;
  // Gives each instruction a line row, unless the text has its own. The folder is the compilation's.
  std::optional<std::string> line_info_folder;

 private:
  friend struct DirectiveTable;

  struct Input {
    StatementReader reader;
    std::string_view text;
    Location first;  // of the text; 0 for an expansion, whose statements are all where it was asked for
  };
  struct Conditional {
    Location location;
    bool is_active;
    bool is_decided;  // no later branch can be taken
    bool has_else = false;
  };
  struct SectionState {
    SectionId current;
    SectionId previous;
  };
  struct SectionOptions;
  // The offset of the CFA, which .cfi_adjust_cfa_offset and .cfi_rel_offset count from.
  struct FrameState {
    SectionId section;
    i64 cfa_offset = 0;
    std::vector<i64> remembered;
  };

  // parser.cpp
  void run(std::string_view text, Location first);
  void statement();
  void define_local_label(std::string_view digits);
  void assign(SymbolId symbol, bool may_redefine);
  void assign_formula(SymbolId symbol);
  bool try_directive(std::string_view name);
  bool is_skipping() const { return !conditionals_.empty() && !conditionals_.back().is_active; }
  bool has_stopped() const { return has_ended_ || is_leaving_macro_ || assembly_.has_too_many_errors(); }
  void ignore(int);
  void set_syntax(int syntax);
  void report(int kind);
  void end(int);
  template <class Read>
  void comma_list(Read read) {
    if (scanner_.at_end()) return;
    do read();
    while (scanner_.accept(','));
  }
  // After a comma; an argument may also be left empty.
  bool has_optional_argument() { return scanner_.accept(',') && scanner_.peek() != ',' && !scanner_.at_end(); }

  // data_directives.cpp
  void integers(int size);
  void words(int);
  void wide_integers(int);
  void lebs(int is_signed);
  void floats(int format);
  void strings(int character_size);
  void space(int);
  void fill(int);
  void block(int size);
  void nops(int);
  void origin(int);
  void align_bytes(int fill_size);
  void align_as_usual(int);
  void align_power(int fill_size);
  void align(u64 alignment, u32 fill_size);
  void include_binary(int);
  void ident(int);
  void relocation(int);

  // symbol_directives.cpp
  void binding(int binding);
  void visibility(int visibility);
  void type(int);
  void size(int);
  void set(int may_redefine);
  void set_formula(int);
  void common(int is_local);
  void weak_reference(int);
  void version(int);
  void standard_section(int section);
  void section(int pushes);
  SectionOptions read_section_options();
  void subsection(int);
  void previous_section(int);
  void pop_section(int);
  void enter_section(SectionId section);
  i32 subsection_number() { return expressions_.constant_in(0, INT32_MAX, "a subsection"); }

  // debug_directives.cpp
  void file(int);
  void loc(int);
  void add_generated_line();
  void cfi_start(int);
  void cfi_end(int);
  void cfi_operation(int op);
  void cfi_adjust_offset(int);
  void cfi_relative_offset(int);
  void cfi_escape(int);
  void cfi_pointer(int is_personality);
  void cfi_signal_frame(int);
  void cfi_negate_state(int);
  void cfi_b_key_frame(int);
  void cfi_return_column(int);
  void cfi_sections(int);
  Frame& open_frame();
  FrameState& frame_state();
  u32 dwarf_register();
  void add_cfi(CfiOp op, u32 dwarf_register, i64 offset);

  // control_directives.cpp
  void if_(int test);
  void else_if(int);
  void else_(int);
  void end_if(int);
  bool evaluate_condition(int test);
  Conditional& innermost_conditional();
  void define_macro(int);
  void purge_macro(int);
  void set_alternate_macros(int is_on) { macro_context_.is_alternate = is_on; }
  void exit_macro(int);
  void stray_end(int);
  bool try_macro(std::string_view name);
  void repeat(int);
  void repeat_with(int by_character);
  void include(int);
  const MappedFile& open_included(std::string_view name, std::string_view& path, u64 wanted = MappedFile::kAll);
  std::string read_body(bool is_macro);
  void run_nested(std::string_view text, Location first);
  [[noreturn]] void give_up(std::string reason);

  Assembly& assembly_;
  Scanner scanner_;
  ExpressionParser expressions_;
  std::unique_ptr<InstructionReader> instructions_;
  Input* input_ = nullptr;
  std::string string_;

  SectionId previous_section_;
  FlatVector<SectionState> section_stack_;
  std::vector<FrameState> frame_states_;
  bool is_statement_ = true;
  NameMap generated_files_;

  FlatVector<Conditional> conditionals_;
  NameMap macro_numbers_;
  std::vector<std::unique_ptr<Macro>> macros_;
  std::vector<std::unique_ptr<MappedFile>> included_files_;
  const u64 max_expansion_bytes_;
  u64 expansion_budget_ = max_expansion_bytes_;
  MacroContext macro_context_{expressions_};
  u32 nesting_ = 0;
  u32 macro_nesting_ = 0;
  bool is_leaving_macro_ = false;
  bool has_ended_ = false;
};

// The arguments that directives.def gives to some of the functions above.
enum ConditionTest {
  kIfNonZero,
  kIfZero,
  kIfPositive,
  kIfNotNegative,
  kIfNegative,
  kIfNotPositive,
  kIfDefined,
  kIfUndefined,
  kIfBlank,
  kIfNotBlank,
  kIfSame,
  kIfDifferent
};
enum ReportKind { kReportError, kReportWarning };
inline constexpr int kUnterminated = 0;  // in place of a character size, for .ascii

}  // namespace quern::mc
