// The plan of a build: which steps each source goes through, and the name of every file that is written.
#pragma once

#include "pipeline/options.h"

namespace quern::pipeline {

// One run of a stage, or of several that pass their results on in memory.
struct Step {
  std::string input;  // after a step with no output file, only a name for messages
  FileKind kind;
  Product product;
  std::string output;                    // "-" is standard output; if empty, the result stays in memory
  const StoredModule* stored = nullptr;  // the input, if that is bytecode
};

// The work for one source. Jobs do not depend on each other.
struct Job {
  std::vector<Step> steps;
  std::string dependency_file;          // written by the first step, if not empty
  std::string dependency_target;        // if neither this nor an option names one, it comes from the source's name
  bool shares_dependency_file = false;  // then the rule is left in the job's result instead
  bool is_linked = false;
};

struct Plan {
  std::vector<Job> jobs;        // in the order of the inputs
  std::string image;            // the linker's output; empty if nothing is linked
  std::string bytecode;         // the file that takes the modules of all jobs, if that is the goal
  std::string dependency_file;  // the one that jobs share, if they do
  bool writes_stream = false;   // jobs write to standard output, or to one device or pipe, so they must take turns
};

// Reports a fatal error if the options do not fit together, or if an output would destroy an input.
Plan make_plan(const BuildOptions& options, Diagnostics& diagnostics);

}  // namespace quern::pipeline
