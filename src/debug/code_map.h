// What a back end found out about one function's code: which scope each stretch belongs to, and where variables are.
#pragma once

#include "debug/records.h"

namespace quern::debug {

// Numbers the marked places in the code, in order. Point 0 is the start of the function and the last is its end.
using Point = u32;

// A call that was inlined, by its number. Number 0 stands for the function itself.
struct InlinedCall {
  u32 caller = 0;
  EntryId scope = {};  // around the call
  u32 file = 0;
  u32 line = 0;
};

// Lasts until the next one.
struct Stretch {
  Point start;
  u32 call;
  EntryId scope;
};

// A value at run time: a base plus `offset`; then what memory holds there, if `is_loaded`; then plus `addend`.
struct Source {
  enum class Base : u8 { Register, Zero, Symbol };

  Base base = Base::Zero;
  bool is_loaded = false;
  u32 number = 0;  // a register's in DWARF, or a symbol's
  i64 offset = 0;
  i32 addend = 0;

  bool operator==(const Source&) const = default;
};

// Some bytes of a variable, or with `is_address` all of it.
struct Piece {
  [[no_unique_address]] Source source;  // the rest fits in its padding
  u8 offset = 0;
  u8 size = 0;
  u8 whole_size = 0;
  bool is_address = false;

  bool operator==(const Piece&) const = default;
};

struct VariableRange {
  u32 call;
  EntryId variable;
  u32 first_piece;
  u32 piece_count;
  Point start = 0;
  Point end = 0;
  bool includes_end = false;  // it still holds before the instruction at `end` runs
  bool is_fixed = false;      // it holds throughout, whatever the points say
};

struct CodeMap {
  u32 start_symbol = kNoSymbol;
  // By point: its distance from the start, or for a function that is assembly text its label.
  std::span<const u32> offsets;
  std::span<const std::string_view> labels;
  std::span<const InlinedCall> calls;
  std::span<const Stretch> stretches;
  std::span<const VariableRange> variables;  // sorted by call, variable and start
  std::span<const Piece> pieces;

  Point end() const { return offsets.size() + labels.size() - 1; }
};

}  // namespace quern::debug
