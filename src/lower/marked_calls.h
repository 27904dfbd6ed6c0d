// The `error` and `warning` attributes, which object to a call only if the optimizer does not remove it. Lowering marks
// the callees, and this sink, which stands after the optimizer, reports the calls that are left.
#pragma once

#include <unordered_map>

#include "diag/diagnostics.h"
#include "ir/module.h"

namespace quern::lower {

class MarkedCalls final : public ir::Sink {
 public:
  struct Mark {
    SourceLoc loc;  // of the call
    bool is_error;
    std::string callee;
    std::string message;
  };

  MarkedCalls(const ir::Module& module, const SourceManager& sources, Diagnostics& diagnostics, ir::Sink& next)
      : module_(module), sources_(sources), diagnostics_(diagnostics), next_(next) {}

  void mark(ir::GlobalId callee, Mark mark) { marks_.try_emplace(callee.index, std::move(mark)); }

  ir::Function& begin_function() override { return next_.begin_function(); }
  void end_function(ir::Function& function) override;
  void define_variable(ir::GlobalId id, const ir::Data& data) override { next_.define_variable(id, data); }
  void add_assembly(std::string_view text, u32 source) override { next_.add_assembly(text, source); }
  void finish() override { next_.finish(); }

 private:
  void report_calls(const ir::Function& function);

  const ir::Module& module_;
  const SourceManager& sources_;
  Diagnostics& diagnostics_;
  ir::Sink& next_;
  std::unordered_map<u32, Mark> marks_;  // by the callee's index
};

}  // namespace quern::lower
