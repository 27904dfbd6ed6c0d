// Runs the jobs of a plan in parallel, and then the linker on what they left in memory.
#include "pipeline/build.h"

#include <cstdio>

#include "base/activity.h"
#include "base/file_ledger.h"
#include "base/format.h"
#include "base/output_file.h"
#include "base/stack.h"
#include "base/thread_pool.h"
#include "diag/driver_diags.h"
#include "link/link.h"
#include "pipeline/bytecode.h"
#include "pipeline/link_command.h"
#include "pipeline/observer.h"
#include "pipeline/program.h"
#include "pipeline/stage_clock.h"
#include "pipeline/verbose.h"

namespace quern::pipeline {
namespace {

void report(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

class Build {
 public:
  Build(const BuildOptions& options, KeptForm kept_form)
      : options_(options),
        kept_form_(kept_form),
        diagnostics_(options.diagnostics),
        toolchain_(options),
        threads_(std::in_place, options.thread_count) {}

  bool run() {
    bool succeeded = false;
    try {
      succeeded = compile() && (plan_.image.empty() || run_linker());
      if (succeeded && !plan_.bytecode.empty() && !options_.dry_run) write_bytecode();
    } catch (const FatalError&) {
      succeeded = false;
      flush_diagnostics();
    }
    if (!succeeded && !plan_.bytecode.empty()) remove_stale_output(plan_.bytecode.c_str());
    if (!succeeded && !plan_.image.empty()) remove_old_image();
    return succeeded;
  }

  std::optional<Program> make_program() {
    try {
      const bool succeeded = compile() && prepare_link();
      threads_.reset();
      if (succeeded) return std::move(program_);
    } catch (const FatalError&) {
      diagnostics_.flush();
    }
    return {};
  }

 private:
  bool compile() {
    plan_ = make_plan(options_, diagnostics_);
    flush_diagnostics();
    if (options_.observer) options_.observer->planned(plan_);
    return !diagnostics_.has_errors() && run_jobs();
  }

  void flush_diagnostics() {
    const std::string text = diagnostics_.take_text();
    report(text);
    if (options_.observer) options_.observer->reported(text);
  }

  bool run_jobs() {
    for (const Job& job : plan_.jobs) {
      const FileKind kind = job.steps.front().kind;
      if (kind != FileKind::Assembly) toolchain_.preprocessor_options(describe(kind).language);
      if (options_.verbose) report(describe_job(job, toolchain_));
    }
    if (options_.dry_run || plan_.jobs.empty()) return true;

    results_.resize(plan_.jobs.size());
    const JobContext context{options_,  toolchain_, *threads_, plan_.jobs.size() == 1, plan_.jobs.size() > 1,
                             kept_form_};
    with_deep_stack([&] {
      if (plan_.jobs.size() == 1 || plan_.writes_stream) {
        for (std::size_t index = 0; index < plan_.jobs.size(); ++index) run_and_report(index, context);
      } else {
        threads_->parallel_for(plan_.jobs.size(), [&](std::size_t index) { run_and_report(index, context); });
      }
    });
    if (!std::ranges::all_of(results_, [](const auto& result) { return result->succeeded; })) return false;
    if (!plan_.dependency_file.empty()) write_shared_dependency_file();
    return true;
  }

  void write_shared_dependency_file() {
    std::string rules;
    for (const std::optional<JobResult>& result : results_) rules += result->dependency_rule;
    if (const int error = write_file(plan_.dependency_file, rules, OutputFile::Mode::Gapless)) {
      diagnostics_.fatal({}, Diag::CannotWrite, plan_.dependency_file, describe_errno(error));
    }
  }

  // If the linker has not run, nobody knows which of its words name inputs.
  void remove_old_image() const {
    const auto spare = [](std::string_view word) { protect_input(word.substr(word.find('=') + 1)); };
    for (const Input& input : options_.inputs) spare(input.text);
    for (const std::string_view word : options_.link.settings) spare(word);
    remove_stale_output(plan_.image.c_str());
  }

  void run_and_report(std::size_t index, const JobContext& context) {
    JobResult result = run_job(plan_.jobs[index], context);
    const Lock lock(results_mutex_);
    results_[index] = std::move(result);
    for (; reported_ < results_.size() && results_[reported_]; ++reported_) {
      report(results_[reported_]->messages);
    }
  }

  void write_bytecode() {
    std::vector<std::string_view> parts;
    for (const std::optional<JobResult>& result : results_) parts.push_back(result->object);
    write_bytecode_file(plan_.bytecode, parts, options_, diagnostics_);
  }

  bool prepare_link() {
    program_.options = &options_;
    program_.link_command = make_link_command(options_, plan_, toolchain_, diagnostics_);
    if (options_.verbose) report(describe_command(toolchain_.linker(), program_.link_command));
    for (std::size_t index = 0; index < results_.size(); ++index) {
      JobResult& result = *results_[index];
      if (result.object.empty() && !result.kept.store) continue;
      program_.units.push_back({std::string(object_name(plan_.jobs[index])), std::move(result.object),
                                std::move(result.globals), result.kept});
    }
    program_.message_sink().warn_about_types(diagnostics_);
    flush_diagnostics();
    return !diagnostics_.has_errors();
  }

  bool run_linker() {
    link::Observer* const observer = options_.observer ? options_.observer->link() : nullptr;
    if (options_.observer && !observer) return true;
    StageClock clock(options_.time_report);
    const Activity activity("linking");
    if (!prepare_link()) return false;
    if (options_.dry_run) return true;
    SourceAwareSink streams = program_.message_sink();
    bool succeeded;
    {
      const StageClock::Scope scope(clock, Stage::Link);
      succeeded = program_.link({.pool = &*threads_, .process_exits_next = true, .observer = observer}, streams);
    }
    if (options_.time_report) report(clock.report(plan_.image));
    return succeeded;
  }

  const BuildOptions& options_;
  const KeptForm kept_form_;
  Diagnostics diagnostics_;
  Toolchain toolchain_;
  std::optional<ThreadPool> threads_;
  Plan plan_;
  Program program_;

  Mutex results_mutex_;  // guards the next two while jobs run
  std::vector<std::optional<JobResult>> results_;
  std::size_t reported_ = 0;
};

}  // namespace

bool run_build(const BuildOptions& options) {
  const BuildOptions* const opened = open_bytecode_inputs(options);
  return opened && Build(*opened, KeptForm::None).run();
}

std::optional<Program> compile_to_modules(const BuildOptions& options, KeptForm form) {
  const BuildOptions* const opened = open_bytecode_inputs(options);
  if (!opened) return {};
  // Never destroyed: the modules refer to its plan and its toolchain.
  return (new Build(*opened, form))->make_program();
}

}  // namespace quern::pipeline
