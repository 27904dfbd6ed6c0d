// Bytecode: modules stored in a file, which every later Quern can read. docs/bytecode.md has the format.
#pragma once

#include "ir/module_store.h"

namespace quern::ir {

// Any change that an older reader would misread takes a new version, and the readers of the old ones stay.
inline constexpr u32 kBytecodeVersion = 1;

// Thrown by the readers. The message completes "cannot load FILE: ".
struct BytecodeError {
  std::string message;
};

struct BytecodeModule {
  std::string source_name;
  std::vector<std::string> settings;  // the options that outlast lowering, as words whose meaning is the pipeline's
  std::string contents;               // from encode_module
};

struct BytecodeFile {
  std::string target;
  std::vector<std::string> libraries;  // as they follow -l
  bool needs_cxx_library = false;
  std::vector<BytecodeModule> modules;
};

std::string write_bytecode(const BytecodeFile& file);
// Checks the frame of the file, and leaves its modules encoded.
BytecodeFile read_bytecode(std::string_view bytes);

enum class DebugDetail : u8 {
  None,
  Places,  // lines, and the names of variables and inlined functions: enough for the interpreter, not for a debugger
  Full,
};

// Gives nothing if the module is too large for the format.
std::optional<std::string> encode_module(const ModuleStore& store, DebugDetail detail);
// Verifies the whole module, and only then hands it to the sink. Debug records with less than `least_detail` are
// dropped. Returns the detail of those that were kept.
DebugDetail decode_module(std::string_view contents, DebugDetail least_detail, Module& module, Sink& sink);

}  // namespace quern::ir
