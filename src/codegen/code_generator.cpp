// Runs a back end over the functions of a module as they arrive, on worker threads once there are enough of them, and
// puts the results together in the order of arrival.
//
// The output cannot depend on the threads: a function's code is decided by the function and by what was known of the
// globals when it was handed over (see ir::Module::binds_locally), and all else is read after the last one.
#include "codegen/code_generator.h"

#include <charconv>

#include "base/activity.h"
#include "base/thread_pool.h"
#include "codegen/aarch64/emitter.h"
#include "codegen/module_emitter.h"
#include "codegen/x86_64/emitter.h"
#include "diag/codegen_diags.h"
#include "ir/verifier.h"
#include "mc/function_code.h"

namespace quern::codegen {
namespace {

// Work is measured in instructions at the baseline's speed.
constexpr u64 kOptimizingWorkFactor = 8;
constexpr u64 kWorkBeforeThreads = 20'000;
constexpr u64 kBatchWork = 6'000;
// With more than this waiting for each worker, the producer does the next batch itself.
constexpr u32 kBatchesPerWorker = 3;

struct Job {
  Definition* definition;
  ir::Function* function;
  u32 number;
  u32 attributes;
  u32 start_symbol;  // for debug records
};

using Batch = std::vector<Job>;

struct Failure {
  Job job;
  CompileError error;
};

std::unique_ptr<Emitter> make_emitter(ir::Module& module, const Options& options, const mc::OutputOptions& output) {
  if (module.arch == Arch::AArch64) return std::make_unique<aarch64::Emitter>(module, options, output);
  return std::make_unique<x86_64::Emitter>(module, options, output);
}

// What one thread at a time compiles with, and what it has made.
struct Worker {
  Worker(ir::Module& module, const Options& options, const mc::OutputOptions& output)
      : emitter(make_emitter(module, options, output)),
        compiler(options.optimize ? emitter->make_optimizing_compiler() : emitter->make_baseline_compiler()) {}

  std::unique_ptr<Emitter> emitter;
  std::unique_ptr<FunctionCompiler> compiler;
  Arena code;
  std::vector<Failure> failures;
  Batch postponed;
};

class Generator final : public CodeGenerator, mc::SymbolNames {
 public:
  Generator(ir::Module& module, const Options& options, ThreadPool& threads, Diagnostics& diagnostics)
      : module_(module),
        options_(options),
        threads_(threads),
        diagnostics_(diagnostics),
        output_options_{this, options.text, options.syntax, module.arch},
        own_worker_(module, options, output_options_),
        tasks_(threads) {}

  ir::Function& begin_function() override;
  void end_function(ir::Function& function) override;
  void define_variable(ir::GlobalId id, const ir::Data& data) override;
  void add_assembly(std::string_view text, u32 source) override;
  void finish() override;
  const mc::Module& output() const override { return *output_; }

 private:
  std::string_view name(mc::SymbolId symbol) const override { return module_[ir::GlobalId(symbol.index)].name; }

  Definition* add_definition(const Definition& definition) {
    Definition* stored = arena_.make<Definition>(definition);
    definitions_.push_back(stored);
    return stored;
  }
  bool compile(Worker& worker, const Job& job, bool names_are_final);
  void schedule(const Job& job);
  void flush_batch();
  void run_batch(Batch& batch, bool names_are_final);
  template <class Visit>
  void for_each_worker(Visit visit) {
    visit(own_worker_);
    for (const std::unique_ptr<Worker>& worker : idle_workers_) visit(*worker);
  }
  void name_private_globals();
  void compile_postponed();
  bool report_failures();

  ir::Module& module_;
  const Options& options_;
  ThreadPool& threads_;
  Diagnostics& diagnostics_;
  const mc::OutputOptions output_options_;
  std::unique_ptr<mc::Module> output_;

  Arena arena_;
  FlatVector<const Definition*> definitions_;
  std::vector<std::unique_ptr<ir::Function>> functions_;
  FlatVector<ir::Function*> free_functions_;
  Worker own_worker_;
  Batch batch_;
  u64 batch_work_ = 0;
  u64 total_work_ = 0;
  bool names_are_final_ = false;

  Mutex mutex_;  // guards the three below
  std::vector<std::unique_ptr<Worker>> idle_workers_;
  FlatVector<ir::Function*> returned_functions_;
  u32 unfinished_batches_ = 0;

  TaskGroup tasks_;  // last, so that it is stopped before anything that it uses is destroyed
};

ir::Function& Generator::begin_function() {
  if (free_functions_.empty()) return *functions_.emplace_back(std::make_unique<ir::Function>());
  ir::Function& function = *free_functions_.pop_back();
  function.clear();
  return function;
}

void Generator::end_function(ir::Function& function) {
#ifndef NDEBUG
  ir::verify_or_abort(module_, function, options_.optimize ? "optimization" : "lowering");
#endif
  module_.mark_defined(function.global);
  const ir::Global& global = module_[function.global];
  if (global.linkage == ir::Linkage::InlineOnly) {
    free_functions_.push_back(&function);
    return;
  }
  const Job job{add_definition({.global = function.global}), &function, module_.take_function_number(),
                global.attributes,
                module_.debug ? module_.debug->start_symbol(function.global.index) : debug::kNoSymbol};
  if (options_.text) return own_worker_.postponed.push_back(job);
  schedule(job);
}

void Generator::define_variable(ir::GlobalId id, const ir::Data& data) {
  module_.mark_defined(id);
  add_definition({.global = id, .data = {arena_.copy(data.bytes), arena_.copy(data.references)}});
}

void Generator::add_assembly(std::string_view text, u32 source) {
  add_definition({.assembly = arena_.copy_string(text), .source = source});
}

// Returns whether the function is done with.
bool Generator::compile(Worker& worker, const Job& job, bool names_are_final) {
  Emitter& emitter = *worker.emitter;
  const auto name = [&] { return emitter.module.describe(job.function->global); };
  const Activity activity("generating code for", &name);
  emitter.function = job.function;
  emitter.function_number = job.number;
  emitter.attributes = job.attributes;
  emitter.names_are_final = names_are_final;
  emitter.start_symbol = job.start_symbol;
  const bool must_wait = !names_are_final && !job.function->asms.empty();
  if (!must_wait) {
    try {
      worker.compiler->compile();
      job.definition->code = emitter.buffer.finish(worker.code);
      job.definition->code_map = emitter.recorder.finish(worker.code, job.definition->code->is_text);
      return true;
    } catch (CompileError& error) {
      worker.failures.push_back({job, std::move(error)});
      return true;
    } catch (const NeedsFinalNames&) {
    }
  }
  worker.postponed.push_back(job);
  return false;
}

void Generator::schedule(const Job& job) {
  const u64 work = job.function->insts.size() * (options_.optimize ? kOptimizingWorkFactor : 1);
  total_work_ += work;
  if (total_work_ < kWorkBeforeThreads || threads_.thread_count() == 1) {
    if (compile(own_worker_, job, names_are_final_)) free_functions_.push_back(job.function);
    return;
  }
  batch_.push_back(job);
  batch_work_ += work;
  if (batch_work_ >= kBatchWork) flush_batch();
}

void Generator::flush_batch() {
  bool is_backlogged = false;
  {
    const Lock lock(mutex_);
    free_functions_.append(returned_functions_);
    returned_functions_.clear();
    is_backlogged = unfinished_batches_ > (threads_.thread_count() - 1) * kBatchesPerWorker;
    ++unfinished_batches_;
  }
  batch_work_ = 0;
  auto task = [this, batch = std::exchange(batch_, {}), names_are_final = names_are_final_]() mutable {
    run_batch(batch, names_are_final);
  };
  if (is_backlogged) return task();
  tasks_.run(std::move(task));
}

void Generator::run_batch(Batch& batch, bool names_are_final) {
  std::unique_ptr<Worker> worker;
  if (const Lock lock(mutex_); !idle_workers_.empty()) {
    worker = std::move(idle_workers_.back());
    idle_workers_.pop_back();
  }
  if (!worker) worker = std::make_unique<Worker>(module_, options_, output_options_);
  for (Job& job : batch) {
    if (!compile(*worker, job, names_are_final)) job.function = nullptr;
  }
  const Lock lock(mutex_);
  for (const Job& job : batch) {
    if (job.function) returned_functions_.push_back(job.function);
  }
  idle_workers_.push_back(std::move(worker));
  --unfinished_batches_;
}

void Generator::name_private_globals() {
  constexpr std::string_view kPrefix = ".Lg";
  for (u32 index = 0; index < module_.global_count(); ++index) {
    ir::Global& global = module_[ir::GlobalId(index)];
    if (global.linkage != ir::Linkage::Private && !global.name.empty()) continue;
    std::array<char, 16> text{};
    char* end = std::to_chars(std::copy(kPrefix.begin(), kPrefix.end(), text.data()), text.end(), index).ptr;
    global.name = module_.arena.copy_string({text.data(), end});
  }
}

void Generator::compile_postponed() {
  const auto drain = [this] {
    for (const Job& job : std::exchange(batch_, {})) compile(own_worker_, job, names_are_final_);
    tasks_.wait();
  };
  drain();
  names_are_final_ = true;
  Batch postponed;
  for_each_worker(
      [&](Worker& worker) { postponed.insert(postponed.end(), worker.postponed.begin(), worker.postponed.end()); });
  for (const Job& job : postponed) schedule(job);
  drain();
}

bool Generator::report_failures() {
  std::vector<Failure> failures;
  for_each_worker(
      [&](Worker& worker) { failures.insert(failures.end(), worker.failures.begin(), worker.failures.end()); });
  std::sort(failures.begin(), failures.end(),
            [](const Failure& a, const Failure& b) { return a.job.number < b.job.number; });
  for (const auto& [job, error] : failures) {
    if (error.source != 0) {
      diagnostics_.report(SourceLoc{error.source}, Diag::CannotGenerate, error.message);
    } else {
      diagnostics_.report(Diag::CannotGenerateFunction, module_[job.definition->global].name, error.message);
    }
  }
  return !failures.empty();
}

void Generator::finish() {
  name_private_globals();
  compile_postponed();
  if (report_failures()) return;
  FlatVector<bool> is_referenced;
  is_referenced.assign(module_.global_count(), false);
  for_each_worker([&](Worker& worker) {
    const FlatVector<bool>& seen = worker.emitter->is_referenced;
    for (u32 index = 0; index < std::min(seen.size(), is_referenced.size()); ++index)
      is_referenced[index] |= seen[index];
  });
  output_ = mc::make_module(output_options_);
  emit_module(module_, options_, definitions_, is_referenced, *output_);
  output_->finish();
  for (const mc::AssemblyMessage& message : output_->messages()) {
    const SourceLoc where{message.origin == mc::AssemblyMessage::kNoOrigin ? 0 : message.origin};
    diagnostics_.report(where, message.is_warning ? Diag::AssemblerWarning : Diag::CannotGenerate, message.text);
    if (!message.source_line.empty()) diagnostics_.report(Diag::InAssemblyLine, message.source_line);
  }
}

}  // namespace

std::unique_ptr<CodeGenerator> make_code_generator(ir::Module& module, const Options& options, ThreadPool& threads,
                                                   Diagnostics& diagnostics) {
  return std::make_unique<Generator>(module, options, threads, diagnostics);
}

}  // namespace quern::codegen
