// The sink in front of code generation. When optimizing it keeps everything. At -O0 it keeps only what always_inline
// concerns, and until such a function is declared it does not so much as look at a body.
#include "opt/optimizer.h"

#include "opt/module_optimizer.h"

namespace quern::opt {
namespace {

class Optimizer final : public Sink {
 public:
  Optimizer(Module& module, const Options& options, ThreadPool& threads, Sink& next)
      : module_(module),
        options_(options),
        threads_(threads),
        next_(next),
        store_(module),
        facts_(module),
        keeps_all_(options.level != Level::None || !options.passes.empty()) {}

  Function& begin_function() override {
    if (spare_.empty()) return *functions_.emplace_back(std::make_unique<Function>());
    return *spare_.pop_back();
  }

  void end_function(Function& function) override {
    if (keeps_all_ || concerns_inlining(function)) {
      // A copy is as small as can be, and the builder's grown tables serve the next function.
      store_.end_function(store_.begin_function() = function);
    } else {
      Function& out = next_.begin_function();
      std::swap(out, function);
      next_.end_function(out);
    }
    function.clear();
    spare_.push_back(&function);
  }

  void define_variable(GlobalId id, const Data& data) override {
    if (keeps_all_) return store_.define_variable(id, data);
    for (const DataReference& reference : data.references) pin(reference.target);
    next_.define_variable(id, data);
  }

  void add_assembly(std::string_view text, u32 source) override {
    (keeps_all_ ? static_cast<Sink&>(store_) : next_).add_assembly(text, source);
  }

  void finish() override {
    if (!store_.definitions().empty()) {
      // These may have been given the attribute after a body that refers to them went by unread.
      for (u32 index = 0; index < unwatched_count_; ++index) pin(GlobalId(index));
      optimize_module(store_, facts_, options_, pinned_, threads_, next_);
    }
    next_.finish();
  }

 private:
  bool is_for_inlining(GlobalId id) const {
    return module_[id].has(kAttrAlwaysInline) || module_[id].linkage == Linkage::InlineOnly;
  }

  void pin(GlobalId id) {
    if (id.index >= pinned_.size()) pinned_.resize(module_.global_count());
    pinned_[id.index] = true;
  }

  bool concerns_inlining(const Function& function) {
    if (is_for_inlining(function.global)) return true;
    while (!is_watching_ && unwatched_count_ < module_.global_count()) {
      is_watching_ = module_[GlobalId(unwatched_count_)].has(kAttrAlwaysInline);
      unwatched_count_ += !is_watching_;
    }
    if (!is_watching_) return false;
    bool calls_one = false;
    for (const Inst& inst : function.insts) {
      calls_one |=
          is_call(inst.op) && inst.args[0].is_global() && module_[inst.args[0].global()].has(kAttrAlwaysInline);
    }
    if (calls_one) return true;
    for (const Inst& inst : function.insts) {
      function.for_each_operand(inst, [&](Value operand) {
        if (operand.is_global()) pin(operand.global());
      });
    }
    return false;
  }

  Module& module_;
  const Options& options_;
  ThreadPool& threads_;
  Sink& next_;
  ModuleStore store_;
  Facts facts_;
  const bool keeps_all_;
  std::vector<std::unique_ptr<Function>> functions_;
  SmallVector<Function*> spare_;

  // For -O0.
  FlatVector<bool> pinned_;  // by global: what has gone through may refer to it
  u32 unwatched_count_ = 0;
  bool is_watching_ = false;
};

}  // namespace

std::unique_ptr<Sink> make_optimizer(Module& module, const Options& options, ThreadPool& threads, Sink& next) {
  return std::make_unique<Optimizer>(module, options, threads, next);
}

}  // namespace quern::opt
