// Runs the actions of options.def, and then settles what depends on several options.
#include "driver/command_line.h"

#include <unistd.h>

#include <cstdlib>

#include "base/build_paths.h"
#include "base/format.h"
#include "base/parse_number.h"
#include "base/response_file.h"
#include "diag/driver_diags.h"
#include "driver/aarch64_options.h"
#include "driver/option_table.h"
#include "driver/warning_names.h"

namespace quern::driver {
namespace {

using codegen::StackProtector;
using pipeline::FileKind;
using pipeline::LinkOptions;
using pipeline::Product;
using pipeline::SaveTemps;
using Words = std::vector<std::string_view>;

constexpr u32 kUsualGuardedBuffer = 8;  // gcc's default for ssp-buffer-size

template <class T>
struct Choice {
  std::string_view name;
  T value;
};

bool standard_error_shows_color() {
  const char* terminal = std::getenv("TERM");
  return terminal && std::string_view(terminal) != "dumb" && !std::getenv("NO_COLOR") && isatty(STDERR_FILENO);
}

class OptionReader {
 public:
  OptionReader(Personality personality, CommandLine& result) : personality_(personality), result_(result) {}

  bool run(std::span<const std::string_view> arguments) {
    link_.libstdcxx = personality_ == Personality::Cxx;
    if (personality_ == Personality::Preprocessor) stop_at(Product::Preprocessed);
    use_target(kHostTarget);
    try {
      const ExpandedArguments expanded = expand_response_files(arguments, result_.arena);
      if (!expanded.error.empty()) diagnostics_.fatal({}, Diag::BadResponseFile, expanded.error);
      read(expanded.arguments);
      read_preprocessor_words();
      read_assembler_words();
      settle();
    } catch (const FatalError&) {
      // Its reason is flushed with the rest.
    }
    diagnostics_.flush();
    return !diagnostics_.has_errors();
  }

 private:
  struct Item {
    std::string_view word;
    std::optional<OptionMatch> option;  // nothing for a file
  };

  void read(std::span<const std::string_view> words) {
    std::vector<Item> items;
    for (std::size_t index = 0; index < words.size(); ++index) {
      Item item{word_ = words[index]};
      if (word_.size() > 1 && word_[0] == '-') {
        item.option = match_option(word_);
        if (!item.option) {
          reject_option();
          continue;
        }
        if (item.option->takes_next_word) {
          if (++index == words.size()) diagnostics_.fatal({}, Diag::MissingOptionValue, word_);
          item.option->value = words[index];
        }
      }
      // A standard or a target sets defaults that other options override, wherever they stand.
      if (item.option && sets_defaults(*item.option->row)) {
        apply(item);
      } else {
        items.push_back(item);
      }
    }
    for (const Item& item : items) apply(item);
  }

  static bool sets_defaults(const OptionRow& row) {
    return row.spellings.starts_with("-std=") || row.spellings.starts_with("-ansi") ||
           row.spellings.starts_with("--target");
  }

  void apply(const Item& item) {
    word_ = item.word;
    if (!item.option) return add_file(item.word);
    if (is_aarch64() && word_.starts_with("-m")) return refuse(aarch64_.apply(word_));
    const OptionRow& row = *item.option->row;
    if (row.kind == RowKind::Refused) diagnostics_.report(Diag::RefusedOption, word_, row.help);
    const std::string_view value = item.option->value;
    const bool on = item.option->on;
    switch (row.line) {
#define SECTION(title)
#define OPTION(spellings, help, ...) \
  case __LINE__:                     \
    __VA_ARGS__;                     \
    break;
#define HINT(spellings, help)
#define REFUSED(spellings, help)
#include "driver/options.def"
#undef SECTION
#undef OPTION
#undef HINT
#undef REFUSED
    default: break;
    }
  }

  // Values

  void reject_option() { diagnostics_.report(Diag::UnknownOption, word_); }

  void refuse(std::string_view reason) {
    if (!reason.empty()) diagnostics_.report(Diag::RefusedOption, word_, reason);
  }

  bool check_value(bool is_valid, std::string_view value) {
    if (!is_valid) diagnostics_.report(Diag::BadOptionValue, value, word_);
    return is_valid;
  }

  template <class Number>
  void read_number(std::string_view value, Number& number) {
    check_value(parse_number(value, number), value);
  }

  template <class T>
  void choose(std::string_view value, T& result, std::initializer_list<Choice<std::type_identity_t<T>>> choices) {
    const auto choice = std::ranges::find(choices, value, &Choice<T>::name);
    if (check_value(choice != choices.end(), value)) result = choice->value;
  }

  std::string_view keep(std::string_view text) { return result_.arena.copy_string(text); }

  void split_into(std::string_view list, Words& words) {
    for_each_piece(list, ',', [&](std::string_view piece) { words.push_back(keep(piece)); });
  }

  // Stages and files

  void stop_at(Product product) { build_.goal = std::min(build_.goal, product); }

  void ask(Question question, std::string_view subject = {}) {
    if (question == Question::Help) {
      check_value(subject.empty() || subject == "markdown" || subject == "man" || subject == "names", subject);
    }
    if (result_.question != Question::None) return;
    result_.question = question;
    result_.subject = subject;
  }

  void set_file_kind(std::string_view name) {
    file_kind_ = pipeline::find_file_kind(name);
    check_value(file_kind_ || name == "none", name);
  }

  void add_file(std::string_view path) {
    if (personality_ == Personality::Preprocessor && !build_.inputs.empty()) {
      if (!build_.output.empty()) diagnostics_.report(Diag::TooManyFilesForCpp);
      build_.output = path;
      return;
    }
    FileKind kind = pipeline::file_kind_of(path);
    if (kind == FileKind::LinkerInput && (path == "-" || personality_ == Personality::Preprocessor)) {
      kind = FileKind::C;
      guessed_language_ |= !file_kind_;
    }
    if (personality_ == Personality::Cxx) kind = describe(kind).as_cxx;
    build_.inputs.push_back({path, file_kind_.value_or(kind)});
  }

  // Preprocessor

  void list_dependencies(bool system_headers, bool stops) {
    build_.dependencies.system_headers = system_headers;
    if (stops) stop_at(Product::Dependencies);
    build_.dependencies_as_side_effect = !stops;
  }

  void add_prefix_map(std::string_view value, PrefixMap& map) { check_value(add_mapping(map, value), value); }

  // Here -MD and -MMD take the name of the file, as they do for gcc's preprocessor.
  void read_preprocessor_words() {
    Words words;
    for (const std::string_view word : preprocessor_words_) {
      words.push_back(word);
      if (word == "-MD" || word == "-MMD") words.push_back("-MF");
    }
    read(words);
  }

  // Language

  template <class T>
  void set_language(T LanguageOptions::*field, std::type_identity_t<T> value) {
    for (LanguageOptions& language : build_.languages) language.*field = value;
  }

  void set_limit(u32 LanguageOptions::*field, std::string_view value) {
    constexpr u64 kHighestLimit = 1 << 30;
    u64 limit = 0;
    read_number(value, limit);
    set_language(field, std::min(limit, kHighestLimit));
  }

  void set_standard(std::string_view name) {
    const Language language = name.find("++") != std::string_view::npos ? Language::Cxx : Language::C;
    if (check_value(build_.language(language).set_standard(name), name)) standards_[static_cast<u8>(language)] = name;
  }

  void set_oldest_standards() {
    build_.language(Language::C).set_standard("c89");
    build_.language(Language::Cxx).set_standard("c++98");
  }

  void set_builtins(bool on) { build_.front.builtins = build_.optimizer.builtins = on; }

  void set_hosted(bool on) {
    set_language(&LanguageOptions::hosted, on);
    set_builtins(on);
  }

  // Diagnostics

  // As in gcc, turning off an unknown warning is no mistake.
  void add_warning(std::string_view option) {
    if (option.empty()) option = "extra";
    const std::string_view name = option.starts_with("error=") ? option.substr(option.find('=') + 1) : option;
    if (!option.starts_with("no-") && !is_known_warning(name)) return reject_option();
    diagnostic_options_.add_warning_option(option);
  }

  void set_color(std::string_view when) {
    choose(when, color_, {{"always", true}, {"never", false}, {"auto", std::nullopt}});
  }

  // Optimization

  void set_optimization(std::string_view name) {
    using enum opt::Level;
    opt::Level& level = build_.optimizer.level;
    const bool is_high = !name.empty() && name[0] >= '3' && name.find_first_not_of("0123456789") == name.npos;
    choose(
        is_high ? "3" : name, level,
        {{"0", None}, {"g", Debug}, {"", O1}, {"1", O1}, {"s", Size}, {"z", Size}, {"2", O2}, {"3", O3}, {"fast", O3}});
    optimize_fast_ = name == "fast";
    codegen_.optimize = level != None;
    codegen_.optimize_size = level == Size;
    set_language(&LanguageOptions::optimize, level == None ? 0 : level <= O1 ? 1 : level <= O2 ? 2 : 3);
    set_language(&LanguageOptions::optimize_size, level == Size);
  }

  void set_inlining(bool on) {
    build_.optimizer.inline_functions = on;
    set_language(&LanguageOptions::inlining, on);
  }

  void set_fast_math(bool on) {
    fast_math_given_ = true;
    set_language(&LanguageOptions::fast_math, on);
    set_language(&LanguageOptions::math_errno, !on);
  }

  // gcc allows more numbers after colons, which only limit the padding.
  void set_function_alignment(std::string_view value) {
    u16 bytes = 0;
    read_number(value.substr(0, value.find(':')), bytes);
    codegen_.function_alignment = bytes ? std::bit_ceil(u32{bytes}) : 0;
  }

  // Code

  bool is_aarch64() const { return build_.target->arch == Arch::AArch64; }

  void use_target(const Target& target) {
    build_.target = &target;
    build_.assembler.arch = target.arch;
    set_language(&LanguageOptions::char_is_signed, target.char_is_signed);
  }

  void set_target(std::string_view triple) {
    const Target* target = find_target(triple);
    target ? use_target(*target) : refuse("the targets are x86_64-linux-gnu and aarch64-linux-gnu");
  }

  void set_position_independence(bool on, PicLevel level, bool for_executable) {
    const LanguageOptions& current = build_.language(Language::C);
    if (!on && for_executable && !current.pie) return;  // -fno-pie does not undo -fPIC
    set_language(&LanguageOptions::pic, on ? level : PicLevel::None);
    set_language(&LanguageOptions::pie, on && for_executable);
  }

  void set_visibility(std::string_view name) {
    using enum Visibility;
    choose(name, build_.lower.visibility,
           {{"default", Default}, {"hidden", Hidden}, {"protected", Protected}, {"internal", Internal}});
  }

  void set_tls_model(std::string_view name) {
    using enum TlsModel;
    choose(name, build_.lower.tls_model,
           {{"global-dynamic", GlobalDynamic},
            {"local-dynamic", LocalDynamic},
            {"initial-exec", InitialExec},
            {"local-exec", LocalExec}});
  }

  void set_stack_protector(StackProtector kind, u8 macro_value) {
    codegen_.stack_protector = kind;
    set_language(&LanguageOptions::stack_protector, macro_value);
  }

  void set_parameter(std::string_view setting) {
    constexpr std::string_view kBufferSize = "ssp-buffer-size=";
    if (setting.starts_with(kBufferSize)) read_number(setting.substr(kBufferSize.size()), smallest_guarded_buffer_);
  }

  void set_control_flow_protection(std::string_view kind) {
    choose(kind, control_flow_protection_, {{"none", 0}, {"branch", 1}, {"return", 2}, {"full", 3}});
    if (is_aarch64() && control_flow_protection_) refuse("it is for x86-64");
    codegen_.protect_branches = control_flow_protection_ & 1;
    codegen_.protect_returns = control_flow_protection_ & 2;
  }

  void use_general_registers_only() {
    features_.request("mmx", false);
    features_.request("sse", false);
  }

  void set_assembly_syntax(std::string_view name) {
    choose(name, codegen_.syntax, {{"att", mc::Syntax::Att}, {"intel", mc::Syntax::Intel}});
  }

  void set_debug_information(bool on) { build_.assembler.generate_line_info = build_.lower.debug_info = on; }

  void set_compression(std::string_view name) {
    const std::optional<object::Compression> method = object::find_compression(name);
    if (!check_value(method.has_value(), name)) return;
    build_.assembler.compression = *method;
    add_link_setting({"--compress-debug-sections", name});
  }

  void read_assembler_words() {
    build_.assembler.include_folders = preprocessor_.include_dirs;
    for (const auto& [from, to] : build_.lower.prefix_map) build_.assembler.prefix_maps.push_back(from + "=" + to);
    const std::string error = mc::read_assembler_options(assembler_words_, build_.assembler);
    if (!error.empty()) diagnostics_.report(Diag::BadAssemblerOption, error);
  }

  // Linking

  void set_executable(LinkOptions::Image image) {
    if (link_.image == LinkOptions::Image::Pie || link_.image == LinkOptions::Image::Fixed) link_.image = image;
  }

  void pass_to_linker(const Words& words) {
    for (const std::string_view word : words) build_.inputs.push_back({word, FileKind::LinkerOption});
  }

  void pass_list_to_linker(std::string_view list) {
    Words words;
    split_into(list, words);
    std::erase(words, "");
    pass_to_linker(words);
  }

  // Unlike the above, this does not count as something to link.
  void add_link_setting(const Words& words) { link_.settings.insert(link_.settings.end(), words.begin(), words.end()); }

  // What depends on several options

  void settle() {
    if (personality_ == Personality::Preprocessor && build_.inputs.empty() && !build_.verbose) add_file("-");
    if (guessed_language_ && build_.goal > Product::Preprocessed) diagnostics_.report(Diag::StandardInputNeedsLanguage);
    if (preprocessed_) {
      for (pipeline::Input& input : build_.inputs) input.kind = describe(input.kind).preprocessed;
    }
    warn_of_unused_standard(Language::C, Language::Cxx, "C++");
    warn_of_unused_standard(Language::Cxx, Language::C, "C");
    for (LanguageOptions& language : build_.languages) {
      language.asm_keywords &= language.is_cxx() ? gnu_keywords_.value_or(language.gnu) : language.gnu;
    }
    check_pass_names();
    if (optimize_fast_ && !fast_math_given_) set_fast_math(true);
    diagnostic_options_.color = color_ ? *color_ : standard_error_shows_color();
    settle_code();
  }

  void check_pass_names() {
    const std::optional<std::string_view> name = opt::find_unknown_pass(build_.optimizer);
    if (name) diagnostics_.report(Diag::UnknownOptimizerPass, *name);
  }

  void warn_of_unused_standard(Language of_option, Language of_sources, std::string_view sources_name) {
    const auto has_source_in = [&](Language language) {
      return std::ranges::any_of(build_.inputs, [&](const pipeline::Input& input) {
        return input.kind < FileKind::Ir && describe(input.kind).language == language;
      });
    };
    const std::string_view standard = standards_[static_cast<u8>(of_option)];
    if (!standard.empty() && has_source_in(of_sources) && !has_source_in(of_option)) {
      diagnostics_.report(Diag::StandardOfOtherLanguage, standard, sources_name);
    }
  }

  void settle_code() {
    if (codegen_.stack_protector == StackProtector::Buffers && smallest_guarded_buffer_ < kUsualGuardedBuffer) {
      codegen_.stack_protector = StackProtector::Strong;
    }
    codegen_.omit_frame_pointer = omit_frame_pointer_.value_or(codegen_.optimize);
    codegen_.unwind_tables = asynchronous_unwind_tables_ || unwind_tables_;
    codegen_.general_registers_only = is_aarch64() ? aarch64_.general_registers_only() : !features_.has("sse2");
    build_.optimizer.vector_registers = !codegen_.general_registers_only;
    codegen_.protect_branches |= aarch64_.protects_branches();
    codegen_.protect_returns |= aarch64_.protects_returns();
    if (is_aarch64() && aarch64_.fixes_cortex_a53_843419()) add_link_setting({"--fix-cortex-a53-843419"});

    // The user's -D and -U come after these.
    std::vector<MacroOption> macros;
    if (is_aarch64()) aarch64_.append_macros(macros);
    for (const X86Features::Macro& macro : features_.macros())
      macros.push_back({macro.is_defined, std::string(macro.name)});
    const LanguageOptions& cxx = build_.language(Language::Cxx);
    if (build_.front.aligned_new && !cxx.cxx_at_least(2017)) {
      macros.insert(macros.end(), {{true, "__cpp_aligned_new=201606L"}, {true, "__STDCPP_DEFAULT_NEW_ALIGNMENT__=16"}});
    }
    if (build_.front.sized_deallocation && !cxx.cxx_at_least(2014))
      macros.push_back({true, "__cpp_sized_deallocation=201309L"});
    if (control_flow_protection_) macros.push_back({true, format("__CET__={}", control_flow_protection_)});
    preprocessor_.macros.insert(preprocessor_.macros.begin(), macros.begin(), macros.end());
  }

  const Personality personality_;
  CommandLine& result_;
  pipeline::BuildOptions& build_ = result_.build;
  DiagnosticOptions& diagnostic_options_ = build_.diagnostics;
  PreprocessorOptions& preprocessor_ = build_.preprocessor;
  codegen::Options& codegen_ = build_.codegen;
  LinkOptions& link_ = build_.link;
  Diagnostics diagnostics_{diagnostic_options_};

  std::string_view word_;  // the option being applied
  std::optional<FileKind> file_kind_;
  std::array<std::string_view, 2> standards_;  // as given for C and for C++
  Words preprocessor_words_;
  Words assembler_words_;
  X86Features& features_ = build_.lower.x86_features;
  AArch64Options aarch64_;
  std::optional<bool> color_;
  std::optional<bool> gnu_keywords_;
  std::optional<bool> omit_frame_pointer_;
  int control_flow_protection_ = 0;  // the value of __CET__
  u32 smallest_guarded_buffer_ = kUsualGuardedBuffer;
  bool guessed_language_ = false;
  bool preprocessed_ = false;
  bool optimize_fast_ = false;
  bool fast_math_given_ = false;
  bool asynchronous_unwind_tables_ = true;
  bool unwind_tables_ = false;
};

}  // namespace

bool read_command_line(Personality personality, std::span<const std::string_view> arguments, CommandLine& result) {
  return OptionReader(personality, result).run(arguments);
}

}  // namespace quern::driver
