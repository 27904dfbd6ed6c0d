// Runs one source through its steps.
#pragma once

#include "pipeline/global_log.h"
#include "pipeline/kept_module.h"
#include "pipeline/plan.h"
#include "pipeline/toolchain.h"

namespace quern {
class ThreadPool;
}

namespace quern::pipeline {

// Whether a linked job stops at the IR, if it has any, and leaves that in JobResult::kept.
enum class KeptForm : u8 { None, AsLowered, Optimized };

struct JobContext {
  const BuildOptions& options;
  Toolchain& toolchain;  // its preprocessor options for the job's language are already made
  ThreadPool& threads;
  bool keeps_memory;    // the process ends soon, so giving memory back would only cost time
  bool compares_types;  // several sources go into one link
  KeptForm kept_form;
};

struct JobResult {
  bool succeeded = false;
  std::string messages;             // for standard error
  std::string object;               // of a job that is linked without being saved
  std::string dependency_rule;      // of a job that shares its dependency file
  std::vector<GlobalNote> globals;  // of a job that is linked
  KeptModule kept;
};

// After a failure, the output of the step that failed and those of later steps do not exist.
JobResult run_job(const Job& job, const JobContext& context);

}  // namespace quern::pipeline
