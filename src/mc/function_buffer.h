// The part of building one function that no architecture changes: labels, constants, jump tables, unwind and line
// records. A buffer belongs to one thread, touches no shared state and is reused from function to function; see
// x86_64/code_buffer.h for instructions. The result goes to Module::append.
#pragma once

#include "base/arena.h"
#include "base/small_vector.h"
#include "mc/reference.h"

namespace quern::mc {

// A finished function. It lives in the arena given to finish().
struct FunctionCode;

// The .cfi_ directives. Registers have their DWARF numbers.
enum class CfiOp : u8 {
  DefCfa,          // register, offset
  DefCfaRegister,  // register
  DefCfaOffset,    // offset
  Offset,          // register, its offset from the CFA
  Restore,         // register
  RememberState,
  RestoreState,
};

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

class FunctionBuffer {
 public:
  // Module::append defines `symbol` at the first byte and sets its size.
  void begin(SymbolId symbol, FunctionOptions options = {});
  const FunctionCode* finish(Arena& arena);

  Label new_label();
  // `count` labels with consecutive numbers; returns the first. After begin() numbers start at 0.
  Label new_labels(u32 count);
  void bind(Label label);
  // Defines a symbol here. This is how static data refers to a label (computed goto).
  void define(SymbolId symbol);
  // Pads with no-ops, unless that takes more than `max_skip` bytes.
  void align(u32 alignment, u32 max_skip = ~0u);

  // Read-only data that belongs to the function. Address it through the returned label.
  Label constant(std::span<const u8> bytes, u32 alignment);
  // Signed 32-bit distances from the start of the table to each target.
  Label jump_table(std::span<const Label> targets);

  void cfi(CfiOp op, u32 dwarf_register = 0, i32 offset = 0);
  void line(const LineRow& row);

  // Exception tables (Itanium C++ ABI). A function with a personality gets an LSDA.
  void set_personality(SymbolId personality);
  // The selector that the landing pad receives for this type_info; no symbol means catch (...).
  i32 catch_selector(SymbolId type_info);
  // The (negative) selector of an exception specification.
  i32 filter_selector(std::span<const SymbolId> allowed_types);
  // Sites are added in address order. `selectors` are tried in order; 0, last, is a cleanup, and so is an empty list.
  // Without a landing pad unwinding passes through; a call outside every site terminates.
  void add_call_site(Label begin, Label end, Label landing_pad, std::span<const i32> selectors);

  // `text` has its operands substituted (see CodeBuffer::print). It is parsed by Module::append, whose errors carry
  // `origin`.
  void inline_assembly(std::string_view text, u32 origin);
  // Append the spelling that assembly text needs.
  void print(std::string& out, Target target) const;

 protected:
  explicit FunctionBuffer(const OutputOptions& options);
};

}  // namespace quern::mc
