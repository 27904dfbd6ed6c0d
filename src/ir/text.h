// The IR as text, which parses back. docs/ir.md describes the syntax.
#pragma once

#include "ir/module.h"

namespace quern::ir {

// Values and blocks are numbered afresh in layout order.
void print_function(std::string& out, const Module& module, const Function& function);

// A sink that appends the whole module to `out` when it finishes.
std::unique_ptr<Sink> make_printer(Module& module, std::string& out);

struct ParseError {
  u32 line;
  std::string message;
};

// Reads and verifies all of `text`, and only then hands its definitions to `sink` and finishes that.
std::optional<ParseError> parse_module(std::string_view text, Module& module, Sink& sink);

}  // namespace quern::ir
