// Chooses steps and file names as gcc's driver does.
#include "pipeline/plan.h"

#include <sys/stat.h>

#include "base/format.h"
#include "base/mapped_file.h"
#include "diag/driver_diags.h"

namespace quern::pipeline {
namespace {

class Planner {
 public:
  Planner(const BuildOptions& options, Diagnostics& diagnostics) : options_(options), diagnostics_(diagnostics) {}

  Plan run() {
    if (options_.inputs.empty()) diagnostics_.fatal({}, Diag::NoInputFiles);
    bool links = false;
    for (const Input& input : options_.inputs) {
      if (is_for_linker(input.kind) && options_.goal == Product::Image) {
        links = true;
      } else if (has_work(input)) {
        plan_.jobs.push_back(plan_job(input));
        links |= plan_.jobs.back().is_linked;
      }
    }
    if (links) {
      plan_.image = options_.output.empty() ? "a.out" : options_.output;
    } else if (options_.goal == Product::Bytecode) {
      if (plan_.jobs.empty()) diagnostics_.fatal({}, Diag::NoInputFiles);
      const std::string_view first = without_suffix(file_name_of(plan_.jobs.front().steps.front().input));
      plan_.bytecode = options_.output.empty() ? format("{}.qbc", first == "-" ? "a" : first) : options_.output;
    } else if (!options_.output.empty() && plan_.jobs.size() > 1 && options_.goal != Product::Nothing) {
      diagnostics_.fatal({}, Diag::OneOutputForManyInputs);
    }
    check_outputs();
    return std::move(plan_);
  }

 private:
  // Warns about a file that the build stops too early to use.
  bool has_work(const Input& input) {
    if (input.kind == FileKind::LinkerOption) return false;
    const bool is_native = input.kind == FileKind::LinkerInput || describe(input.kind).language == Language::Assembler;
    if (is_native && options_.goal == Product::Bytecode) diagnostics_.fatal({}, Diag::NotForBytecode, input.text);
    if (input.kind == FileKind::LinkerInput) {
      if (!identify_file(input.text.data()))
        diagnostics_.fatal({}, Diag::CannotRead, input.text, describe_errno(errno));
      diagnostics_.report(Diag::UnusedLinkerInput, input.text);
      return false;
    }
    if (options_.goal <= Product::Preprocessed && !needs_preprocessing(input.kind)) {
      diagnostics_.report(Diag::AlreadyPreprocessed, input.text);
      return false;
    }
    if (options_.goal < Product::Object && input.kind == FileKind::Assembly) {
      diagnostics_.report(Diag::AlreadyAssembly, input.text);
      return false;
    }
    return true;
  }

  Job plan_job(const Input& input) {
    const FileKindInfo& info = describe(input.kind);
    const bool is_assembly = info.language == Language::Assembler;
    Product goal = std::min(options_.goal, Product::Object);
    if (is_assembly && (goal == Product::Ir || goal == Product::Assembly)) goal = Product::Preprocessed;
    const bool saves = options_.save_temps != SaveTemps::No && !info.is_header;

    Job job;
    job.is_linked = options_.goal == Product::Image && !info.is_header;
    Step next{.input = std::string(input.text), .kind = input.kind, .stored = input.stored};
    const auto stop_on_the_way = [&](Product product, FileKind made) {
      job.steps.push_back(
          {next.input, next.kind, product, saves ? temporary_name(input, made) : "", std::exchange(next.stored, {})});
      if (saves) next.input = job.steps.back().output;
      next.kind = made;
    };
    if (needs_preprocessing(next.kind) && goal > Product::Nothing && (saves || is_assembly)) {
      stop_on_the_way(Product::Preprocessed, info.preprocessed);
    }
    if (saves && goal == Product::Object && !is_assembly) stop_on_the_way(Product::Assembly, FileKind::Assembly);
    next.product = goal;
    if (!job.is_linked) {
      next.output = output_name(input, goal);
    } else if (saves) {
      next.output = temporary_name(input, FileKind::LinkerInput);
    }
    job.steps.push_back(std::move(next));
    if (needs_preprocessing(input.kind)) plan_dependencies(job, input);
    plan_.writes_standard_output |= job.steps.back().output == "-" || job.dependency_file == "-";
    return job;
  }

  static std::string_view stem_of(const Input& input) { return without_suffix(file_name_of(input.text)); }

  std::string output_name(const Input& input, Product goal) const {
    if (goal == Product::Nothing || goal == Product::Dependencies || goal == Product::Bytecode) return "";
    if (!options_.output.empty()) return std::string(options_.output);
    if (goal == Product::Preprocessed || goal == Product::Ir) return "-";
    if (goal == Product::Object && describe(input.kind).is_header) return format("{}.gch", input.text);
    return format("{}{}", stem_of(input), goal == Product::Assembly ? ".s" : ".o");
  }

  std::string temporary_name(const Input& input, FileKind kind) const {
    const bool beside_output = options_.save_temps == SaveTemps::BesideOutput && !options_.output.starts_with("/dev/");
    return format("{}{}{}", beside_output ? folder_of(options_.output) : "", stem_of(input), suffix_of(kind));
  }

  void plan_dependencies(Job& job, const Input& input) const {
    const std::string_view output = options_.output;
    if (options_.goal == Product::Dependencies) {
      job.dependency_file = output.empty() ? "-" : output;
    } else if (options_.dependencies_as_side_effect) {
      job.dependency_file = format("{}.d", output.empty() ? stem_of(input) : without_suffix(output));
      if (options_.goal != Product::Preprocessed) job.dependency_target = output;
    } else {
      return;
    }
    if (!options_.dependency_file.empty()) job.dependency_file = options_.dependency_file;
  }

  void check_outputs() {
    check_output(plan_.image, Product::Image);
    check_output(plan_.bytecode, Product::Image);
    for (const Job& job : plan_.jobs) {
      check_output(job.dependency_file, Product::Dependencies);
      for (const Step& step : job.steps) check_output(step.output, step.product);
    }
  }

  void check_output(const std::string& path, Product product) {
    struct stat status;
    if (path.empty() || path == "-" || stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return;
    if (input_files_.empty()) identify_inputs();
    if (std::ranges::binary_search(input_files_, FileIdentity{status.st_dev, status.st_ino})) {
      diagnostics_.fatal({}, Diag::OutputIsInput, path);
    }
    // The slip `cc -o main.c main` would otherwise cost the user a source file.
    if (product >= Product::Object && needs_preprocessing(file_kind_of(path))) {
      diagnostics_.fatal({}, Diag::OutputIsSource, path);
    }
  }

  void identify_inputs() {
    for (const Input& input : options_.inputs) {
      if (input.kind == FileKind::LinkerOption || input.text == "-") continue;
      if (const auto identity = identify_file(input.text.data())) input_files_.push_back(*identity);
    }
    std::ranges::sort(input_files_);
  }

  const BuildOptions& options_;
  Diagnostics& diagnostics_;
  Plan plan_;
  std::vector<FileIdentity> input_files_;
};

}  // namespace

Plan make_plan(const BuildOptions& options, Diagnostics& diagnostics) { return Planner(options, diagnostics).run(); }

}  // namespace quern::pipeline
