// The entry to code generation: a sink that turns a module's definitions into an object or assembly text.
//
// Lowering feeds it directly at -O0. The optimizer is a sink in front of it, which hands a body on with
// `Function& out = sink.begin_function(); out = std::move(body); sink.end_function(out);`.
#pragma once

#include "codegen/options.h"
#include "ir/module.h"
#include "mc/module.h"

namespace quern {
class Diagnostics;
class ThreadPool;
}  // namespace quern

namespace quern::codegen {

class CodeGenerator : public ir::Sink {
 public:
  // Valid after finish(), unless that reported an error.
  virtual const mc::Module& output() const = 0;
};

// The arguments must outlive the generator. Errors are reported during finish().
std::unique_ptr<CodeGenerator> make_code_generator(ir::Module& module, const Options& options, ThreadPool& threads,
                                                   Diagnostics& diagnostics);

}  // namespace quern::codegen
