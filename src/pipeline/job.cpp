// Connects the stages. A source is one stream: the front end pulls tokens from the preprocessor, and pushes each
// finished definition through lowering and the optimizer into the code generator.
#include "pipeline/job.h"

#include "base/activity.h"
#include "base/format.h"
#include "base/mapped_file.h"
#include "base/output_file.h"
#include "base/path.h"
#include "base/stack.h"
#include "base/thread_pool.h"
#include "codegen/code_generator.h"
#include "diag/driver_diags.h"
#include "ir/module_store.h"
#include "ir/text.h"
#include "lower/marked_calls.h"
#include "object/elf_writer.h"
#include "pipeline/bytecode.h"
#include "pipeline/observer.h"
#include "pipeline/origin.h"
#include "pipeline/stage_clock.h"

namespace quern::pipeline {
namespace {

// Build systems that precompile a header need only a file of that name: they also pass the header to -include.
constexpr std::string_view kPrecompiledHeader = "Quern checked this header. It reads the header itself each time.\n";

// For less, a second thread costs about as much as it saves.
constexpr u64 kSmallestSourceReadAhead = 256 << 10;

// Where the result of a step goes: a file, or memory for the next step.
class Destination final : public TextSink {
 public:
  Destination(std::string_view path, std::string& memory, Diagnostics& diagnostics,
              OutputFile::Mode mode = OutputFile::Mode::Data)
      : path_(path), memory_(memory), diagnostics_(diagnostics) {
    if (!path.empty()) check(file_.open(path, mode));
  }

  void write(std::string_view text) override {
    if (path_.empty()) {
      memory_ += text;
    } else {
      file_.write(text);
    }
  }

  void write(const object::Object& object, object::Compression compression) {
    const object::ElfImage image(object, path_.empty() ? object::Compression::None : compression);
    if (path_.empty()) {
      memory_ = image.to_string();
      return;
    }
    for (const std::span<const u8> piece : image.pieces()) file_.write(piece);
  }

  // Text for a terminal or a pipe is let through even after an error.
  void flush() {
    if (path_ == "-") file_.flush();
  }

  // After an error, a file is not made.
  void finish() {
    if (!path_.empty() && !diagnostics_.has_errors()) check(file_.commit());
  }

 private:
  void check(int error) {
    if (error) diagnostics_.fatal({}, Diag::CannotWrite, path_, describe_errno(error));
  }

  std::string_view path_;
  std::string& memory_;
  Diagnostics& diagnostics_;
  OutputFile file_;
};

ir::RelocationModel relocation_model(const LanguageOptions& language) {
  if (language.pic == PicLevel::None) return ir::RelocationModel::Static;
  return language.pie ? ir::RelocationModel::Pie : ir::RelocationModel::Pic;
}

// Keeps copies, which are as small as can be, and lets the builder's grown tables serve the next function.
class CompactStore final : public ir::ModuleStore {
 public:
  using ModuleStore::ModuleStore;

  ir::Function& begin_function() override {
    return spare_.empty() ? ModuleStore::begin_function() : *spare_.pop_back();
  }

  void end_function(ir::Function& function) override {
    ModuleStore::end_function(ModuleStore::begin_function() = function);
    function.clear();
    spare_.push_back(&function);
  }

 private:
  SmallVector<ir::Function*> spare_;
};

class PlacesInSources final : public ir::SourcePlaces {
 public:
  explicit PlacesInSources(const SourceManager& sources) : sources_(sources) {}

  std::string describe(u32 source) const override {
    const PresumedLoc place = sources_.presumed(SourceLoc{source});
    return format("{}:{}", place.file, place.line);
  }

 private:
  const SourceManager& sources_;
};

// One step, and the state of every stage in it. Members are declared in the order in which they depend on each other.
class StepRunner {
 public:
  StepRunner(const Job& job, const Step& step, const JobContext& context, StageClock& clock, std::string input_text)
      : job_(job),
        step_(step),
        context_(context),
        options_(context.options),
        language_(options_.language(describe(step.kind).language)),
        clock_(clock),
        observer_(options_.observer ? &options_.observer->job(job) : nullptr),
        input_text_(std::move(input_text)),
        diagnostics_(options_.diagnostics, &sources_) {}

  // Appends its messages to the result, and leaves there what it made in memory.
  bool run(JobResult& result) {
    const Activity activity(Activity::kCompiling, input_name());
    if (observer_) observer_->begin_step(sources_, diagnostics_);
    try {
      if (step_.kind == FileKind::Assembly) {
        assemble(result);
      } else if (step_.kind == FileKind::Ir) {
        compile_ir(result);
      } else if (step_.kind == FileKind::Bytecode) {
        compile_bytecode();
      } else {
        compile_source(result);
      }
    } catch (const FatalError&) {
      failed_ = true;
    } catch (const NestedTooDeeply&) {
      diagnostics_.report(Diag::UnitNestedTooDeeply, input_name(), limits::kNestingBytes / limits::kMiB);
    }
    if (step_.kind != FileKind::Assembly) diagnostics_.finish_unit(input_name(), step_.output);
    result.messages += diagnostics_.take_text();
    result.object = std::move(made_);
    result.dependency_rule += dependency_rule_;
    if (store_ && step_.product != Product::Bytecode) result.kept = {&*store_, &sources_, codegen_options_};
    if (observer_) observer_->end_step(step_, !has_failed(), result.messages, result.object);
    return !has_failed();
  }

  // Leaves what a kept module needs. Records for debuggers borrow too much of the tree's text to do without it.
  void release_tree() {
    if (module_->debug) return;
    for (u32 index = 0; index < module_->global_count(); ++index) {
      ir::Global& global = (*module_)[ir::GlobalId(index)];
      for (std::string_view* text : {&global.name, &global.section, &global.version}) {
        if (!text->empty()) *text = module_->arena.copy_string(*text);
      }
    }
    global_log_.reset();
    lowering_.reset();
    front_end_.reset();
  }

 private:
  bool is_first() const { return &step_ == &job_.steps.front(); }
  bool has_failed() const { return failed_ || diagnostics_.has_errors(); }
  std::string_view input_name() const { return step_.input == "-" ? "<stdin>" : std::string_view(step_.input); }

  std::string_view read_input() {
    if (!is_first() && (&step_)[-1].output.empty()) return input_text_;
    const auto access = MappedFile::Access::Padded;
    const int error = step_.input == "-" ? input_.open_descriptor(0, access) : input_.open(step_.input.c_str(), access);
    if (error) diagnostics_.fatal({}, Diag::CannotRead, step_.input, describe_errno(error));
    return input_.text();
  }

  template <class... Contents>
  void write_output(std::string_view path, const Contents&... contents) {
    if (has_failed()) return;
    const StageClock::Scope scope(clock_, Stage::Write);
    Destination destination(path, made_, diagnostics_);
    destination.write(contents...);
    destination.finish();
  }

  void assemble(JobResult& result) {
    const StageClock::Scope scope(clock_, Stage::Assemble);
    object::Object object;
    failed_ = !mc::assemble_file(input_name(), read_input(), options_.assembler, object, result.messages);
    write_output(step_.output, object, options_.assembler.compression);
  }

  void compile_source(JobResult& result) {
    start_preprocessor();
    if (step_.product <= Product::Preprocessed || language_.language == Language::Assembler) {
      preprocess();
    } else if (step_.product == Product::Nothing) {
      run_front_end(nullptr);
      write_dependencies();
    } else if (step_.product == Product::Object && describe(step_.kind).is_header) {
      run_front_end(nullptr);
      write_dependencies();
      write_output(step_.output, kPrecompiledHeader);
    } else {
      ir::Sink& back_end = start_back_end();
      Sink& lowering = lowering_.emplace(language_, lowering_options(), diagnostics_, *module_, back_end).sink();
      run_front_end(job_.is_linked ? &global_log_.emplace(lowering) : &lowering);
      if (global_log_ && !has_failed()) {
        result.globals = global_log_->notes(sources_, language_.is_cxx(), context_.compares_types);
      }
      write_dependencies();
      write_compiled();
    }
  }

  void compile_ir(JobResult& result) {
    const StageClock::Scope scope(clock_, Stage::Front);
    ir::Sink& back_end = start_back_end();
    if (const auto error = ir::parse_module(read_input(), *module_, back_end)) {
      result.messages += format("{}:{}: error: {}\n", input_name(), error->line, error->message);
      failed_ = true;
    }
    write_compiled();
  }

  void compile_bytecode() {
    const StageClock::Scope scope(clock_, Stage::Front);
    origin_.source = step_.stored->source_name;
    ir::Sink& back_end = start_back_end();
    debug_detail_ = load_module(*step_.stored, options_, *module_, back_end, diagnostics_);
    write_compiled();
  }

  // C++ is read whole before it is parsed, and a stage that is watched or timed runs alone.
  bool reads_ahead() const {
    if (language_.language != Language::C || step_.product <= Product::Preprocessed) return false;
    if (observer_ || options_.time_report) return false;
    return size_of_file(step_.input.c_str()) >= kSmallestSourceReadAhead && context_.threads.thread_count() > 1;
  }

  void start_preprocessor() {
    const StageClock::Scope scope(clock_, Stage::Preprocess);
    preprocessor_options_ = context_.toolchain.preprocessor_options(language_.language);
    preprocessor_options_.already_preprocessed = !needs_preprocessing(step_.kind);
    if (options_.time_report) preprocessor_options_.read_time = &read_time_;
    if (observer_) observer_->adjust(preprocessor_options_);
    if (reads_ahead()) preprocessor_options_.threads = &context_.threads;
    preprocessor_.emplace(preprocessor_options_, language_, *options_.target, names_.emplace(), sources_, diagnostics_);
    if (needs_preprocessing(step_.kind)) return preprocessor_->open_file(step_.input);
    const std::string_view text = read_input();
    origin_ = read_origin(text);
    preprocessor_->open_text(input_name(), text);
  }

  void preprocess() {
    const StageClock::Scope scope(clock_, Stage::Preprocess);
    if (step_.product != Product::Preprocessed) {
      preprocessor_->discard_tokens();
      return write_dependencies();
    }
    Destination destination(step_.output, made_, diagnostics_);
    const PrintOptions print = options_.goal == Product::Preprocessed ? options_.print : PrintOptions{};
    DirectoryMarker marker(destination, options_.lower.debug_info && options_.lower.marks_directory &&
                                            print.line_markers && print.macros != PrintOptions::Macros::Only &&
                                            language_.language != Language::Assembler);
    preprocessor_->print(print, marker);
    destination.flush();
    write_dependencies();
    destination.finish();
  }

  // This comes before the step's output and leaves no gap, so that wherever a run is killed, make finds an output
  // beside a rule that is at least as new.
  void write_dependencies() {
    if (!is_first() || job_.dependency_file.empty() || has_failed()) return;
    DependencyOptions rule = options_.dependencies;
    if (rule.targets.empty() && !job_.dependency_target.empty()) rule.targets.push_back({job_.dependency_target, true});
    const std::string text = preprocessor_->dependency_rule(rule);
    const StageClock::Scope scope(clock_, Stage::Write);
    Destination destination(job_.shares_dependency_file ? std::string_view() : job_.dependency_file, dependency_rule_,
                            diagnostics_, OutputFile::Mode::Gapless);
    destination.write(text);
    destination.finish();
  }

  void run_front_end(Sink* sink) {
    const StageClock::Scope scope(clock_, Stage::Front);
    front_options_ = options_.front;
    if (observer_) observer_->adjust(front_options_);
    if (observer_ && sink) sink = &observer_->watch(*sink, language_);
    front_context_.emplace(FrontContext{front_options_, language_, *options_.target, *names_, sources_, diagnostics_});
    front_end_.emplace(*front_context_, *preprocessor_, sink).run();
    clock_.transfer(Stage::Front, Stage::Preprocess, read_time_);
  }

  lower::Options lowering_options() {
    lower::Options options = options_.lower;
    if (marked_calls_) options.marked_calls = &*marked_calls_;
    if (observer_) observer_->adjust(options);
    if (step_.product == Product::Bytecode && !options.debug_info) {
      // For the interpreter's reports. Optimized code keeps few variables that they could name.
      options.debug_info = true;
      options.lines_only = language_.optimize != 0;
    }
    if (!options.debug_info) return options;
    options.sources = &sources_;
    options.main_file = origin_.source.empty() ? input_name() : origin_.source;
    options.directory = origin_.directory.empty() ? current_directory() : origin_.directory;
    return options;
  }

  // Returns the sink for the module's definitions.
  ir::Sink& start_back_end() {
    choose_codegen_options();
    optimizer_options_ = options_.optimizer;
    relocation_model_ = relocation_model(language_);
    if (step_.stored) apply_settings(*step_.stored, carried_options());
    module_.emplace(relocation_model_, options_.target->arch).places = &places_;
    if (step_.product <= Product::Ir) printer_ = ir::make_printer(*module_, ir_text_);
    const bool keeps_module =
        step_.product == Product::Bytecode ||
        (context_.kept_form != KeptForm::None && job_.is_linked && step_.product == Product::Object);
    ir::Sink& last = printer_ ? *printer_ : keeps_module ? store_.emplace(*module_) : start_code_generator();
    if (store_ && context_.kept_form == KeptForm::AsLowered) return last;
    if (observer_) observer_->adjust(optimizer_options_);
    optimizer_ = opt::make_optimizer(*module_, optimizer_options_, context_.threads,
                                     marked_calls_.emplace(*module_, sources_, diagnostics_, last));
    ir::Sink& first = clock_.watch(Stage::Optimize, *optimizer_);
    return observer_ ? observer_->watch(first, *module_) : first;
  }

  void choose_codegen_options() {
    codegen_options_ = options_.codegen;
    codegen_options_.text = step_.product == Product::Assembly;
    codegen_options_.unwind_tables |= language_.exceptions;
    codegen_options_.file_name = file_name_of(origin_.source.empty() ? input_name() : origin_.source);
  }

  ir::Sink& start_code_generator() {
    generator_ = codegen::make_code_generator(*module_, codegen_options_, context_.threads, diagnostics_);
    return clock_.watch(Stage::Generate, *generator_);
  }

  CarriedOptions carried_options() { return {relocation_model_, codegen_options_, optimizer_options_}; }

  void write_compiled() {
    if (!has_failed() && step_.product == Product::Bytecode) {
      made_ = store_module(*store_, codegen_options_.file_name, language_.is_cxx(), debug_detail_, carried_options(),
                           diagnostics_);
    }
    if (has_failed() || store_) return;
    if (step_.product == Product::Ir) write_output(step_.output, std::string_view(ir_text_));
    if (step_.product == Product::Assembly) write_output(step_.output, generator_->output().text());
    if (step_.product == Product::Object)
      write_output(step_.output, generator_->output().object(), options_.assembler.compression);
  }

  const Job& job_;
  const Step& step_;
  const JobContext& context_;
  const BuildOptions& options_;
  const LanguageOptions& language_;
  StageClock& clock_;
  JobObserver* const observer_;
  u64 read_time_ = 0;  // what the front end spent waiting for tokens
  bool failed_ = false;

  std::string input_text_;  // what the step before left in memory
  MappedFile input_;
  Origin origin_;  // of a preprocessed input
  std::string made_;
  std::string dependency_rule_;
  SourceManager sources_;
  PlacesInSources places_{sources_};
  Diagnostics diagnostics_;

  PreprocessorOptions preprocessor_options_;
  FrontOptions front_options_;
  opt::Options optimizer_options_;
  ir::RelocationModel relocation_model_{};
  ir::DebugDetail debug_detail_ = options_.lower.debug_info ? ir::DebugDetail::Full : ir::DebugDetail::Places;
  codegen::Options codegen_options_;
  std::optional<NameTable> names_;
  std::optional<Preprocessor> preprocessor_;
  std::optional<FrontContext> front_context_;
  std::optional<FrontEnd> front_end_;
  std::optional<ir::Module> module_;
  std::optional<lower::Lowering> lowering_;
  std::optional<GlobalLog> global_log_;
  std::string ir_text_;
  std::unique_ptr<ir::Sink> printer_;
  std::optional<CompactStore> store_;
  std::optional<lower::MarkedCalls> marked_calls_;
  // Last, so that their workers have stopped before anything that they read is destroyed.
  std::unique_ptr<codegen::CodeGenerator> generator_;
  std::unique_ptr<ir::Sink> optimizer_;
};

}  // namespace

JobResult run_job(const Job& job, const JobContext& context) {
  JobResult result{.succeeded = true};
  StageClock clock(context.options.time_report);
  for (const Step& step : job.steps) {
    if (result.succeeded) {
      auto runner = std::make_unique<StepRunner>(job, step, context, clock, std::move(result.object));
      result.succeeded = runner->run(result);
      if (result.succeeded && result.kept.store && !context.keeps_memory) runner->release_tree();
      if (result.kept.store || (result.succeeded && context.keeps_memory)) static_cast<void>(runner.release());
    }
    if (!result.succeeded && !step.output.empty() && step.output != "-") remove_stale_output(step.output.c_str());
  }
  result.messages += clock.report(job.steps.front().input);
  return result;
}

}  // namespace quern::pipeline
