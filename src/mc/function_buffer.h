// The part of building one function that no architecture changes: labels, constants, jump tables, unwind and line
// records. A buffer belongs to one thread, touches no shared state and is reused from function to function; see
// each processor's code_buffer.h for instructions. The result goes to Module::append.
#pragma once

#include "base/arena.h"
#include "mc/cfi.h"
#include "mc/exception_table.h"
#include "mc/machine.h"

namespace quern::mc {

// A finished function. It lives in the arena given to finish().
struct FunctionCode;

struct LineRow {
  u32 file = 1;  // see Module::add_source_file
  u32 line = 0;
  u32 column = 0;
  bool is_statement = true;
  bool ends_prologue = false;
};

struct FunctionOptions {
  bool has_unwind_info = true;
  // Must be set for inline_assembly() to be called.
  bool has_inline_assembly = false;
};

class FunctionBuffer : public TargetSpeller {
 public:
  FunctionBuffer(const FunctionBuffer&) = delete;
  FunctionBuffer& operator=(const FunctionBuffer&) = delete;

  // Module::append defines `symbol` at the first byte and sets its size.
  void begin(SymbolId symbol, FunctionOptions options = {});
  const FunctionCode* finish(Arena& arena);

  Label new_label() { return new_labels(1); }
  // `count` labels with consecutive numbers; returns the first. After begin() numbers start at 0.
  Label new_labels(u32 count) {
    std::fill_n(labels_.extend(count), count, kUnbound);
    return Label(labels_.size() - count);
  }
  void bind(Label label) {
    QUERN_ASSERT(labels_[label.index] == kUnbound);
    labels_[label.index] = here();
    if (is_text_) [[unlikely]] {
      print_definition(text_, label);
    }
  }
  // Two are equal only if no code lies between them, apart from inline assembly.
  Position here() const { return {static_cast<u32>(cursor_ - start_), fragments_.count()}; }
  // From the start of the function. After finish(), unless that made text.
  u32 address_of(Label label) const;
  // Defines a symbol here. This is how static data refers to a label (computed goto).
  void define(SymbolId symbol);
  // Pads with no-ops, unless that takes more than `max_skip` bytes or the function has inline assembly.
  void align(u32 alignment, u32 max_skip = ~0u);

  // Read-only data that belongs to the function. Address it through the returned label.
  Label constant(std::span<const u8> bytes, u32 alignment);
  // Signed 32-bit distances from the start of the table to each target.
  Label jump_table(std::span<const Label> targets);

  void cfi(CfiOp op, u32 dwarf_register = 0, i32 offset = 0);
  void line(const LineRow& row);

  // Exception tables (Itanium C++ ABI). A function with a personality gets an LSDA.
  void set_personality(SymbolId personality) { personality_ = personality; }
  // The selector that the landing pad receives for this type_info; no symbol means catch (...).
  i32 catch_selector(SymbolId type_info) { return exceptions_.catch_selector(type_info); }
  // The (negative) selector of an exception specification.
  i32 filter_selector(std::span<const SymbolId> allowed_types) { return exceptions_.filter_selector(allowed_types); }
  // Sites are added in address order. `selectors` are tried in order; 0, last, is a cleanup, and so is an empty list.
  // Without a landing pad unwinding passes through; a call outside every site terminates.
  void add_call_site(Label begin, Label end, Label landing_pad, std::span<const i32> selectors) {
    exceptions_.add_call_site(begin, end, landing_pad, selectors);
  }

  // `text` has its operands substituted (see CodeBuffer::print). It is parsed by Module::append, whose errors carry
  // `origin`.
  void inline_assembly(std::string_view text, u32 origin);
  // Append the spelling that assembly text needs.
  void print(std::string& out, Target target) const final;

 protected:
  explicit FunctionBuffer(const OutputOptions& options);
  ~FunctionBuffer();

  // Makes sure of at least kRoom bytes at the cursor.
  void make_room();
  void add_field(u32 distance_from_cursor, u32 relocation, Target target, i64 addend) {
    fields_.push_back({{here().offset + distance_from_cursor, fragments_.count()}, relocation, target, addend});
  }

  // In text, call this before the branch is printed.
  void add_branch(Fragment branch, Label target) {
    branch.offset = here().offset;
    branch.kind = Fragment::Kind::Branch;
    branch.detail = target.index;
    fragments_.add(branch);
    if (is_text_) [[unlikely]] {
      branch_lines_.push_back(text_.size());
    }
  }

  static constexpr u32 kRoom = 32;

  u8* cursor_ = nullptr;
  // While the cursor is below this there are kRoom bytes to write to. Null when printing text, which sends every
  // instruction down the slow path; it is still encoded there, for its length.
  u8* limit_ = nullptr;
  FragmentList fragments_;
  const OutputOptions options_;
  bool is_text_ = false;
  std::string text_;

 private:
  static constexpr u32 kInConstants = ~0u;  // in place of a label's fragment
  static constexpr Position kUnbound = {~0u, ~0u};

  struct PendingField {
    Position position;
    u32 relocation;
    Target target;
    i64 addend;
  };
  struct TableEntry {
    u32 offset;
    u32 table_offset;
    Label target;
  };
  struct Definition {
    SymbolId symbol;
    Position position;
  };
  struct Line {
    Position position;
    LineRow row;
  };
  struct InlineText {
    std::size_t begin;
    std::size_t end;
    u32 origin;
  };

  Label start_constant(u32 alignment);
  void print_definition(std::string& out, Target target) const;
  void relax();
  void pin_long_branches();
  void finish_text(FunctionCode& function, Arena& arena);
  void finish_code(FunctionCode& function, Arena& arena);
  void finish_data(FunctionCode& function, Arena& arena);

  const Machine& machine_;
  u8* start_ = nullptr;
  Bytes storage_;
  SymbolId symbol_;
  SymbolId personality_;
  FunctionOptions function_options_;
  u32 alignment_ = 1;
  u32 constants_alignment_ = 1;
  FlatVector<Position> labels_;
  FlatVector<PendingField> fields_;
  FlatVector<Definition> definitions_;
  FlatVector<Line> lines_;
  CfiProgram cfi_;
  Bytes constants_;
  FlatVector<TableEntry> table_entries_;
  ExceptionTable exceptions_;
  Bytes scratch_;
  std::string constants_text_;
  FlatVector<std::size_t> branch_lines_;  // where each branch starts in the text
  FlatVector<InlineText> inline_texts_;
};

}  // namespace quern::mc
