// Compiles functions with the baseline emitter, when they are first called.
#pragma once

#include "run/jit/session.h"

namespace quern::run::jit {

class FirstTier final : public EarlyCompiler {
 public:
  explicit FirstTier(Session& session) : session_(session) {}

  bool runs_once(const ModuleIndex& index, const ir::Function& function) const override;
  bool make_early_body(u32 function, ir::Function& body) override;
  [[noreturn]] void serve();

 private:
  ir::Function make_body(u32 function);
  bool is_compiled(u32 function) const;
  SmallVector<u32> choose_batch(u32 function) const;
  void compile(std::span<const u32> functions);

  Session& session_;
  ThreadPool threads_{1};
};

}  // namespace quern::run::jit
