// Bytecode files as the inputs and the output of a build.
#pragma once

#include "ir/bytecode/bytecode.h"
#include "pipeline/options.h"

namespace quern::pipeline {

// A module of a bytecode file that is an input.
struct StoredModule : ir::BytecodeModule {
  std::string_view path;  // of the file
};

// Gives `options` itself unless it has bytecode inputs. Otherwise it reads those, and gives options that last as long
// as the process: with one input for each module, and the libraries that the files ask for. Null after printing an
// error.
const BuildOptions* open_bytecode_inputs(const BuildOptions& options);

// The options that a module carries from the command that made it to those that compile it.
struct CarriedOptions {
  ir::RelocationModel& relocation_model;
  codegen::Options& codegen;
  opt::Options& optimizer;
};

// Adds what the module asks for to what the command does.
void apply_settings(const StoredModule& stored, const CarriedOptions& options);
// Hands the module to the sink, and returns how much it says about its source.
ir::DebugDetail load_module(const StoredModule& stored, const BuildOptions& options, ir::Module& module, ir::Sink& sink,
                            Diagnostics& diagnostics);

// A file of one module.
std::string store_module(const ir::ModuleStore& store, std::string_view source_name, bool is_cxx,
                         ir::DebugDetail detail, const CarriedOptions& options, Diagnostics& diagnostics);
// Joins such files, and writes the result.
void write_bytecode_file(std::string_view path, std::span<const std::string_view> parts, const BuildOptions& options,
                         Diagnostics& diagnostics);

}  // namespace quern::pipeline
