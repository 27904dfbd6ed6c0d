// Writes a finished module: chooses sections, gives symbols their attributes, and lays down code and data.
#pragma once

#include "codegen/options.h"
#include "debug/code_map.h"
#include "ir/module.h"
#include "mc/module.h"

namespace quern::codegen {

// A function, a variable, or with no global a piece of assembly.
struct Definition {
  ir::GlobalId global = {};
  const mc::FunctionCode* code = nullptr;
  ir::Data data = {};
  std::string_view assembly = {};
  u32 source = 0;
  const debug::CodeMap* code_map = nullptr;
};

// `is_referenced` has an entry for each global, set for those that code refers to.
void emit_module(const ir::Module& module, const Options& options, std::span<const Definition* const> definitions,
                 std::span<bool> is_referenced, mc::Module& out);

}  // namespace quern::codegen
