// Runs the actions of options.def, one option at a time.
#include "driver/command_line.h"

#include "base/build_paths.h"
#include "base/format.h"
#include "base/parse_number.h"
#include "base/response_file.h"
#include "base/text.h"
#include "diag/driver_diags.h"
#include "driver/option_table.h"
#include "driver/pending_options.h"
#include "driver/warning_names.h"

namespace quern::driver {
namespace {

using codegen::StackProtector;
using pipeline::FileKind;
using pipeline::LinkOptions;
using pipeline::Product;
using pipeline::SaveTemps;
using Words = std::vector<std::string_view>;

template <class T>
struct Choice {
  std::string_view name;
  T value;
};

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
      if (personality_ == Personality::Preprocessor && build_.inputs.empty() && !build_.verbose) add_file("-");
      pending_.settle(build_, diagnostics_);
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
    if (is_aarch64() && word_.starts_with("-m")) return refuse(pending_.aarch64.apply(word_));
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
      pending_.guessed_language |= !file_kind_;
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
    if (check_value(build_.language(language).set_standard(name), name))
      pending_.standards[static_cast<u8>(language)] = name;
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
    choose(when, pending_.color, {{"always", true}, {"never", false}, {"auto", std::nullopt}});
  }

  // Optimization

  void set_optimization(std::string_view name) {
    using enum opt::Level;
    opt::Level& level = build_.optimizer.level;
    const bool is_high = !name.empty() && name[0] >= '3' && name.find_first_not_of("0123456789") == name.npos;
    choose(
        is_high ? "3" : name, level,
        {{"0", None}, {"g", Debug}, {"", O1}, {"1", O1}, {"s", Size}, {"z", Size}, {"2", O2}, {"3", O3}, {"fast", O3}});
    pending_.optimize_fast = name == "fast";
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
    pending_.fast_math_given = true;
    driver::set_fast_math(build_, on);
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
    if (remove_prefix(setting, "ssp-buffer-size=")) read_number(setting, pending_.smallest_guarded_buffer);
  }

  void set_control_flow_protection(std::string_view kind) {
    choose(kind, pending_.control_flow_protection, {{"none", 0}, {"branch", 1}, {"return", 2}, {"full", 3}});
    if (is_aarch64() && pending_.control_flow_protection) refuse("it is for x86-64");
    codegen_.protect_branches = pending_.control_flow_protection & 1;
    codegen_.protect_returns = pending_.control_flow_protection & 2;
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
  Words preprocessor_words_;
  Words assembler_words_;
  X86Features& features_ = build_.lower.x86_features;
  PendingOptions pending_;
};

}  // namespace

bool read_command_line(Personality personality, std::span<const std::string_view> arguments, CommandLine& result) {
  return OptionReader(personality, result).run(arguments);
}

}  // namespace quern::driver
