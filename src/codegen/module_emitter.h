// Writes a finished module: chooses sections, gives symbols their attributes, and lays down code and data.
#pragma once

#include "codegen/options.h"
#include "debug/records.h"
#include "ir/module.h"
#include "mc/module.h"

namespace quern::codegen {

// Where a variable that the debug records know lies in its frame.
struct VariablePlace {
  u32 entry;
  i32 offset;
  u8 base_register;  // by its DWARF number
};

// A function, a variable, or with no global a piece of assembly.
struct Definition {
  ir::GlobalId global = {};
  const mc::FunctionCode* code = nullptr;
  ir::Data data = {};
  std::string_view assembly = {};
  u32 source = 0;
  debug::CodeRange range = {};
  std::span<const VariablePlace> variables = {};
};

// `is_referenced` has an entry for each global, set for those that code refers to.
void emit_module(const ir::Module& module, const Options& options, std::span<const Definition* const> definitions,
                 std::span<bool> is_referenced, mc::Module& out);

}  // namespace quern::codegen
