// Chooses steps and file names as gcc's driver does.
#include "pipeline/plan.h"

#include <sys/stat.h>

#include <set>

#include "base/file_ledger.h"
#include "base/format.h"
#include "base/path.h"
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
      } else if (has_work(input) && !is_repeated(input)) {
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
    gather_dependency_files();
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

  // Making the same file from the same source again would add nothing.
  bool is_repeated(const Input& input) {
    if (options_.inputs.size() == 1 || (options_.goal != Product::Object && options_.goal != Product::Assembly))
      return false;
    return !input.stored && !sources_.insert(input.text).second;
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
    plan_.writes_stream |= job.steps.back().output == "-" || job.dependency_file == "-";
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
      if (options_.goal != Product::Preprocessed) {
        job.dependency_target = output;
      } else if (job.dependency_file == output && options_.dependency_file.empty()) {
        // As with gcc, `-E -MD -o NAME.d` asks for the rule alone.
        job.steps.back().product = Product::Dependencies;
        job.steps.back().output.clear();
      }
    } else {
      return;
    }
    if (!options_.dependency_file.empty()) job.dependency_file = options_.dependency_file;
  }

  // Where several sources go into one file, so do their rules.
  void gather_dependency_files() {
    const bool has_one_result = !plan_.image.empty() || !plan_.bytecode.empty() || options_.goal <= Product::Nothing;
    if (plan_.jobs.size() == 1 || !has_one_result || (options_.output.empty() && options_.dependency_file.empty()))
      return;
    for (Job& job : plan_.jobs) {
      if (job.dependency_file.empty() || job.dependency_file == "-") continue;
      plan_.dependency_file = job.dependency_file;
      job.shares_dependency_file = true;
    }
  }

  // Other spellings of one name are found when the second file is written.
  void check_names_differ() {
    std::vector<std::pair<std::string_view, std::string_view>> outputs;  // each with its source
    for (const Job& job : plan_.jobs) {
      if (!job.shares_dependency_file) outputs.emplace_back(job.dependency_file, job.steps.front().input);
      for (const Step& step : job.steps) outputs.emplace_back(step.output, job.steps.front().input);
    }
    std::ranges::sort(outputs);
    for (std::size_t i = 1; i < outputs.size(); ++i) {
      const auto [path, source] = outputs[i];
      if (path != outputs[i - 1].first || path.empty() || path == "-") continue;
      if (identify_file(path.data()) && !is_regular_file(path.data())) {
        plan_.writes_stream = true;
      } else {
        diagnostics_.fatal({}, Diag::OutputTwice, outputs[i - 1].second, source, path);
      }
    }
  }

  void check_outputs() {
    if (plan_.jobs.size() > 1) check_names_differ();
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
    if (!std::exchange(has_protected_inputs_, true)) protect_inputs();
    if (find_file_use({status.st_dev, status.st_ino}) == FileUse::Input)
      diagnostics_.fatal({}, Diag::OutputIsInput, path);
    // The slip `cc -o main.c main` would otherwise cost the user a source file.
    if ((product >= Product::Object || product == Product::Dependencies) && needs_preprocessing(file_kind_of(path))) {
      diagnostics_.fatal({}, Diag::OutputIsSource, path);
    }
  }

  void protect_inputs() const {
    for (const Input& input : options_.inputs) {
      if (input.kind != FileKind::LinkerOption && input.text != "-") protect_input(input.text);
    }
  }

  const BuildOptions& options_;
  Diagnostics& diagnostics_;
  Plan plan_;
  std::set<std::string_view> sources_;
  bool has_protected_inputs_ = false;
};

}  // namespace

Plan make_plan(const BuildOptions& options, Diagnostics& diagnostics) { return Planner(options, diagnostics).run(); }

}  // namespace quern::pipeline
