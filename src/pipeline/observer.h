// How `quern explain` watches a build. Each stage has an observer of its own, and this is where they are put in place.
#pragma once

#include "pipeline/plan.h"

namespace quern::link {
class Observer;
}

namespace quern::pipeline {

// Watches one source, on the thread that compiles it.
class JobObserver {
 public:
  // Before each step. The options are the step's own copies.
  virtual void begin_step(const SourceManager& sources, const Diagnostics& diagnostics) = 0;
  virtual void adjust(PreprocessorOptions& options) = 0;
  virtual void adjust(FrontOptions& options) = 0;
  virtual void adjust(lower::Options& options) = 0;
  virtual void adjust(opt::Options& options) = 0;
  // Each returns a sink to use in place of `next`.
  virtual Sink& watch(Sink& next, const LanguageOptions& language) = 0;
  virtual ir::Sink& watch(ir::Sink& next, const ir::Module& module) = 0;
  // The stages are still there, whether or not they failed. `made` is what the step left in memory.
  virtual void end_step(const Step& step, bool succeeded, std::string_view messages, std::string_view made) = 0;

 protected:
  ~JobObserver() = default;
};

class BuildObserver {
 public:
  // Comes before the others, unless the options make no plan.
  virtual void planned(const Plan& plan) = 0;
  virtual JobObserver& job(const Job& job) = 0;
  // Null if the build is to stop before the link.
  virtual link::Observer* link() = 0;
  // A message that belongs to no job and is not the linker's.
  virtual void reported(std::string_view text) = 0;

 protected:
  ~BuildObserver() = default;
};

}  // namespace quern::pipeline
