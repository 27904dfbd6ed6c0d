// The IR as text, which parses back. docs/ir.md describes the syntax.
#pragma once

#include "ir/module.h"

namespace quern::ir {

// Values and blocks are numbered afresh in layout order.
void print_function(std::string& out, const Module& module, const Function& function);

// For a view that follows a function through its edits: the number to print for each id.
struct Numbering {
  std::span<const i32> values;  // negative for an instruction that has no result
  std::span<const i32> blocks;
  std::span<const i32> slots;
};

inline bool has_result(const Inst& inst) { return inst.type != Type::Void || inst.op == Op::Asm; }
// Parts of print_function, each without indentation, location or newline.
void print_heading(std::string& out, const Module& module, const Function& function);
void print_slot(std::string& out, const Slot& slot, i32 number);
void print_instruction(std::string& out, const Module& module, const Function& function, InstId id,
                       const Numbering& numbering);

// A sink that appends the whole module to `out` when it finishes.
std::unique_ptr<Sink> make_printer(Module& module, std::string& out);

struct ParseError {
  u32 line;
  std::string message;
};

// Reads and verifies all of `text`, and only then hands its definitions to `sink` and finishes that.
std::optional<ParseError> parse_module(std::string_view text, Module& module, Sink& sink);

}  // namespace quern::ir
