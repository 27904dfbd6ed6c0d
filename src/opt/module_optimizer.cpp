// The three stages of the pipeline each run on all needed functions in parallel; the second goes in waves, from callees
// to callers. What one function learns of another is published only between stages and waves, so the output is the same
// for any number of threads.
#include "opt/module_optimizer.h"

#include "opt/analysis/cost.h"
#include "opt/pipeline.h"
#include "opt/program.h"

namespace quern::opt {
namespace {

// With fewer instructions than this, starting or waking a thread costs more than it saves.
constexpr u64 kMinParallelWork = 1500;
// Larger functions are not offered to the inliner once the waves are over.
constexpr u32 kMaxLateInlineSize = 200;

using Node = Program::Node;

void release(Function& function) { const Function taken = std::move(function); }

class ModuleOptimizer {
 public:
  ModuleOptimizer(ModuleStore& store, Facts& facts, const Options& options, std::span<const bool> pinned,
                  ThreadPool& threads)
      : store_(store),
        module_(store.module()),
        facts_(facts),
        options_(options),
        threads_(threads),
        pipeline_(options),
        program_(store, facts, options, pinned) {}

  void run_listed_passes() {
    for (Node& node : program_.nodes()) {
      if (!node.function) continue;
      Body body(*node.function, facts_, options_);
      body.level = std::max(options_.level, Level::O2);
      body.table_owner = &facts_;
      pipeline_.run_listed(body);
      body.compact();
      facts_[node.global].inlinable = describe_for_inlining(body);
    }
  }

  void run_stages() {
    std::vector<Node*> functions;
    for (Node& node : program_.nodes()) {
      if (node.function) functions.push_back(&node);
    }
    for_each(functions, [&](Node& node, u32) { find_first_references(node); });
    for_each(program_.find_needed(), [&](Node& node, u32) { run_stage(node, &Pipeline::prepare); });
    functions = program_.find_needed();
    for (Node* node : functions) {
      if (!node->function->case_pool.empty()) run_alone(*node, &Pipeline::make_tables);
    }
    lighten(functions);

    program_.find_needed();
    program_.count_references();
    program_.propagate_arguments();
    for (const std::vector<Node*>& wave : program_.schedule()) integrate(wave);
    // Inlining has made more arguments constant, and has opened the wrappers of _FORTIFY_SOURCE.
    lighten(program_.find_needed());

    functions = program_.find_needed();
    program_.count_references();
    std::erase_if(functions, [&](const Node* node) { return module_[node->global].linkage == Linkage::InlineOnly; });
    finish(functions);

    // What an InlineOnly body refers to is no longer of interest.
    for (Node& node : program_.nodes()) {
      if (module_[node.global].linkage == Linkage::InlineOnly) node.references.clear();
    }
    program_.find_needed();
    program_.forget_unneeded();
  }

  void forward_to(Sink& next) {
    if (options_.time) pipeline_.report_times();
    // Code generation can use the memory of the bodies that were dropped.
    for (const ModuleStore::Definition& definition : store_.definitions()) {
      if (definition.function && !module_[definition.function->global].is_defined) release(*definition.function);
    }
    for (const ModuleStore::Definition& definition : store_.definitions()) {
      if (definition.function) {
        if (module_[definition.function->global].is_defined)
          next.end_function(next.begin_function() = std::move(*definition.function));
      } else if (!definition.variable) {
        next.add_assembly(definition.assembly, definition.source);
      } else if (module_[definition.variable].is_defined) {
        next.define_variable(definition.variable, definition.data);
      }
    }
    for (const GlobalId table : facts_.tables()) {
      if (module_[table].is_defined) next.define_variable(table, *facts_[table].contents);
    }
  }

 private:
  // Calls work(node, index), on the largest first so that no thread is left with one at the end.
  template <class Work>
  void for_each(const std::vector<Node*>& nodes, const Work& work) {
    FlatVector<u32> order;
    u64 total = 0;
    const auto size_at = [&](u32 index) { return nodes[index]->function->insts.size(); };
    for (u32 index = 0; index < nodes.size(); ++index) total += size_at(order.push_back(index));
    if (pipeline_.is_serial() || total < kMinParallelWork || nodes.size() == 1) {
      for (const u32 index : order) work(*nodes[index], index);
      return;
    }
    std::ranges::sort(order, std::greater(), size_at);
    threads_.parallel_for(order.size(), [&](std::size_t at) { work(*nodes[order[at]], order[at]); });
  }

  // Names resolve to their targets from here on. Code that nothing reaches counts too, until the first stage drops it.
  void find_first_references(Node& node) {
    Function& function = *node.function;
    for (Inst& inst : function.insts) {
      function.for_each_operand(inst, [&](Value& operand) {
        if (!operand.is_global()) return;
        operand = facts_[operand.global()].target;
        node.references.push_back({operand.global(), PointerUse::Escape});
      });
    }
  }

  using Stage = void (Pipeline::*)(Body&);

  // While no other thread is at work, so that the stage may add to the module.
  void run_alone(Node& node, Stage stage, GlobalFacts* summary = nullptr) { run_stage(node, stage, summary, &facts_); }

  void run_stage(Node& node, Stage stage, GlobalFacts* summary = nullptr, Facts* table_owner = nullptr) {
    Body body(*node.function, facts_, options_);
    body.level = node.level;
    body.table_owner = table_owner;
    (pipeline_.*stage)(body);
    body.compact();
    node.references = find_references(body);
    node.size = size_of_function(body.function);
    if (summary) summarize(body, *summary);
  }

  void summarize(Body& body, GlobalFacts& summary) const {
    const GlobalId id = body.function.global;
    const Global& global = module_[id];
    summary.inlinable = describe_for_inlining(body);
    if (body.level < Level::O1 || module_.is_replaceable(id) || global.has(kAttrNoIpa) ||
        global.linkage == Linkage::InlineOnly)
      return;
    const Effects found = infer_effects(body);
    Effects& effects = summary.effects;
    effects = {effects.reads & found.reads, effects.writes & found.writes, effects.may_unwind && found.may_unwind,
               effects.may_return && found.may_return, effects.may_stall && found.may_stall};
    // The copy that the linker keeps may be less optimized than this one.
    if (global.linkage != Linkage::LinkOnce) summary.unused_operands = find_unused_operands(body);
  }

  template <class Predicate>
  bool refers_to(const Node& node, const Predicate& predicate) const {
    return std::ranges::any_of(node.references,
                               [&](const Reference& reference) { return predicate(facts_[reference.global]); });
  }

  // A module's own puts may well be written with printf, so what such definitions use is left alone.
  void lighten(const std::vector<Node*>& functions) {
    std::vector<Node*> implementers = program_.reached_from(facts_.library_definitions());
    std::ranges::sort(implementers);
    for (Node* node : functions) {
      if (refers_to(*node, [](const GlobalFacts& facts) { return may_lighten(facts.library); }) &&
          !std::ranges::binary_search(implementers, node)) {
        run_alone(*node, &Pipeline::lighten);
      }
    }
  }

  void integrate(const std::vector<Node*>& wave) {
    std::vector<GlobalFacts> summaries;
    for (const Node* node : wave) summaries.push_back(facts_[node->global]);
    const auto copies_labels = [&](const Node& node) {
      return refers_to(node, [](const GlobalFacts& facts) { return facts.inlinable.has_labels; });
    };
    FlatVector<bool> runs_alone;
    for (const Node* node : wave) runs_alone.push_back(copies_labels(*node));
    for_each(wave, [&](Node& node, u32 index) {
      if (!runs_alone[index]) run_stage(node, &Pipeline::integrate, &summaries[index]);
    });
    for (u32 index = 0; index < wave.size(); ++index) {
      if (runs_alone[index]) run_alone(*wave[index], &Pipeline::integrate, &summaries[index]);
    }
    for (u32 index = 0; index < wave.size(); ++index) facts_[wave[index]->global] = summaries[index];
  }

  void finish(const std::vector<Node*>& functions) {
    // A body that may still be inlined is copied, since its own function is about to change it.
    std::vector<std::unique_ptr<Function>> copies;
    for (const Node* node : functions) {
      Inlinable& inlinable = facts_[node->global].inlinable;
      if (inlinable.size > kMaxLateInlineSize && !module_[node->global].has(kAttrAlwaysInline)) inlinable = {};
      if (inlinable.function)
        inlinable.function = copies.emplace_back(std::make_unique<Function>(*node->function)).get();
    }
    for_each(functions, [&](Node& node, u32) { run_stage(node, &Pipeline::finish); });
  }

  ModuleStore& store_;
  Module& module_;
  Facts& facts_;
  const Options& options_;
  ThreadPool& threads_;
  Pipeline pipeline_;
  Program program_;
};

}  // namespace

void optimize_module(ModuleStore& store, Facts& facts, const Options& options, std::span<const bool> pinned,
                     ThreadPool& threads, Sink& next) {
  facts.read_declarations();
  ModuleOptimizer optimizer(store, facts, options, pinned, threads);
  if (options.passes.empty()) {
    optimizer.run_stages();
  } else {
    optimizer.run_listed_passes();
  }
  optimizer.forward_to(next);
}

}  // namespace quern::opt
