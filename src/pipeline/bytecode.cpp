#include "pipeline/bytecode.h"

#include <deque>

#include "base/format.h"
#include "base/mapped_file.h"
#include "base/output_file.h"
#include "base/path.h"
#include "diag/driver_diags.h"

namespace quern::pipeline {
namespace {

// A setting is stored if the option has this value. Released words must keep their meanings.
template <class Options, class T>
struct Setting {
  std::string_view word;
  T Options::*member;
  T value;
};

using codegen::StackProtector;

constexpr Setting<codegen::Options, bool> kCodegenSettings[] = {
    {"optimized", &codegen::Options::optimize, true},
    {"optimized_for_size", &codegen::Options::optimize_size, true},
    {"function_sections", &codegen::Options::function_sections, true},
    {"data_sections", &codegen::Options::data_sections, true},
    {"no_bss", &codegen::Options::zero_data_in_bss, false},
    {"unwind_tables", &codegen::Options::unwind_tables, true},
    {"omit_frame_pointer", &codegen::Options::omit_frame_pointer, true},
    {"no_red_zone", &codegen::Options::red_zone, false},
    {"no_plt", &codegen::Options::use_plt, false},
    {"no_jump_tables", &codegen::Options::jump_tables, false},
    {"general_registers_only", &codegen::Options::general_registers_only, true},
    {"stack_clash_protection", &codegen::Options::stack_clash_protection, true},
    {"protect_branches", &codegen::Options::protect_branches, true},
    {"protect_returns", &codegen::Options::protect_returns, true}};

constexpr Setting<codegen::Options, StackProtector> kProtectorSettings[] = {
    {"stack_protector_explicit", &codegen::Options::stack_protector, StackProtector::Explicit},
    {"stack_protector", &codegen::Options::stack_protector, StackProtector::Buffers},
    {"stack_protector_strong", &codegen::Options::stack_protector, StackProtector::Strong},
    {"stack_protector_all", &codegen::Options::stack_protector, StackProtector::All}};

constexpr Setting<codegen::Options, mc::Syntax> kSyntaxSettings[] = {
    {"intel_syntax", &codegen::Options::syntax, mc::Syntax::Intel}};

constexpr Setting<opt::Options, bool> kOptimizerSettings[] = {
    {"no_inlining", &opt::Options::inline_functions, false},
    {"no_tail_calls", &opt::Options::tail_calls, false},
    {"no_builtins", &opt::Options::builtins, false},
    {"no_vector_registers", &opt::Options::vector_registers, false},
    {"rounding_math", &opt::Options::rounding_math, true},
    {"keep_unused", &opt::Options::keep_unused, true}};

constexpr std::string_view kSharedLibrarySetting = "pic";

// Calls visit(word, option, value) for each setting.
template <class Visit>
void for_each_setting(const CarriedOptions& options, Visit visit) {
  const auto visit_all = [&](auto& holder, const auto& settings) {
    for (const auto& setting : settings) visit(setting.word, holder.*setting.member, setting.value);
  };
  visit_all(options.codegen, kCodegenSettings);
  visit_all(options.codegen, kProtectorSettings);
  visit_all(options.codegen, kSyntaxSettings);
  visit_all(options.optimizer, kOptimizerSettings);
  visit(kSharedLibrarySetting, options.relocation_model, ir::RelocationModel::Pic);
}

bool is_known_setting(std::string_view wanted) {
  ir::RelocationModel model{};
  codegen::Options codegen;
  opt::Options optimizer;
  bool is_known = false;
  for_each_setting({model, codegen, optimizer},
                   [&](std::string_view word, auto&, auto) { is_known |= word == wanted; });
  return is_known;
}

class OpenedInputs {
 public:
  explicit OpenedInputs(const BuildOptions& given) : options(given) { options.inputs.clear(); }

  void add_all(const BuildOptions& given, Diagnostics& diagnostics) {
    const auto is_file = [](const Input& input) { return input.kind != FileKind::LinkerOption; };
    const bool is_alone = std::ranges::count_if(given.inputs, is_file) == 1;
    for (const Input& input : given.inputs) {
      if (input.kind != FileKind::Bytecode || given.goal <= Product::Preprocessed) {
        options.inputs.push_back(input);
        continue;
      }
      try {
        add_file(input.text, is_alone, diagnostics);
      } catch (const ir::BytecodeError& error) {
        diagnostics.fatal({}, Diag::BadBytecode, input.text, error.message);
      }
    }
  }

  BuildOptions options;

 private:
  std::string_view keep(std::string text) { return texts_.emplace_back(std::move(text)); }

  void add_file(std::string_view path, bool is_alone, Diagnostics& diagnostics) {
    MappedFile mapped;
    if (const int error = path == "-" ? mapped.open_descriptor(0) : mapped.open(path.data())) {
      diagnostics.fatal({}, Diag::CannotRead, path, describe_errno(error));
    }
    ir::BytecodeFile file = ir::read_bytecode(mapped.text());
    if (file.target != options.target->triple) {
      throw ir::BytecodeError{format("it was made for {}, not for {}", file.target, options.target->triple)};
    }
    if (file.modules.size() > 1 && (options.goal == Product::Object || options.goal == Product::Assembly)) {
      join_objects(path, is_alone, diagnostics);
    }
    for (std::size_t index = 0; index < file.modules.size(); ++index) {
      const StoredModule& stored = modules_.emplace_back(StoredModule{std::move(file.modules[index]), path});
      if (const auto unknown = std::ranges::find_if_not(stored.settings, is_known_setting);
          unknown != stored.settings.end()) {
        throw ir::BytecodeError{format("it needs a newer Quern: this one does not know the setting '{}'", *unknown)};
      }
      // The linker tells objects in memory by their names.
      const std::string_view name =
          index == 0 ? path : keep(format("{}({}: {})", path == "-" ? "<stdin>" : path, index + 1, stored.source_name));
      options.inputs.push_back({name, FileKind::Bytecode, &stored});
    }
    if (options.link.image == LinkOptions::Image::Relocatable) return;
    for (const std::string& library : file.libraries)
      options.inputs.push_back({keep("-l" + library), FileKind::LinkerOption});
    options.link.libstdcxx |= file.needs_cxx_library;
  }

  // One object for several modules takes a relocatable link.
  void join_objects(std::string_view path, bool is_alone, Diagnostics& diagnostics) {
    if (!is_alone || options.goal == Product::Assembly) diagnostics.fatal({}, Diag::SeveralModules, path);
    options.goal = Product::Image;
    options.link.image = LinkOptions::Image::Relocatable;
    if (options.output.empty()) options.output = keep(format("{}.o", without_suffix(file_name_of(path))));
  }

  std::deque<std::string> texts_;
  std::deque<StoredModule> modules_;
};

}  // namespace

const BuildOptions* open_bytecode_inputs(const BuildOptions& options) {
  if (std::ranges::find(options.inputs, FileKind::Bytecode, &Input::kind) == options.inputs.end()) return &options;
  Diagnostics diagnostics(options.diagnostics);
  auto opened = std::make_unique<OpenedInputs>(options);
  try {
    opened->add_all(options, diagnostics);
  } catch (const FatalError&) {
    diagnostics.flush();
    return nullptr;
  }
  return &opened.release()->options;
}

void apply_settings(const StoredModule& stored, const CarriedOptions& options) {
  const StackProtector asked = options.codegen.stack_protector;
  for_each_setting(options, [&](std::string_view word, auto& option, auto value) {
    if (contains(stored.settings, word)) option = value;
  });
  options.codegen.stack_protector = std::max(options.codegen.stack_protector, asked);
}

ir::DebugDetail load_module(const StoredModule& stored, const BuildOptions& options, ir::Module& module, ir::Sink& sink,
                            Diagnostics& diagnostics) {
  const bool keeps_places = options.is_interpreted || options.goal == Product::Bytecode;
  try {
    return ir::decode_module(stored.contents, keeps_places ? ir::DebugDetail::Places : ir::DebugDetail::Full, module,
                             sink);
  } catch (const ir::BytecodeError& error) {
    diagnostics.fatal({}, Diag::BadBytecode, stored.path, error.message);
  }
}

std::string store_module(const ir::ModuleStore& store, std::string_view source_name, bool is_cxx,
                         ir::DebugDetail detail, const CarriedOptions& options, Diagnostics& diagnostics) {
  std::optional<std::string> contents = ir::encode_module(store, detail);
  if (!contents) diagnostics.fatal({}, Diag::TooLargeForBytecode, source_name);
  ir::BytecodeFile file{.target = "any", .needs_cxx_library = is_cxx};
  ir::BytecodeModule& module =
      file.modules.emplace_back(ir::BytecodeModule{std::string(source_name), {}, std::move(*contents)});
  for_each_setting(options, [&](std::string_view word, auto& option, auto value) {
    if (option == value) module.settings.emplace_back(word);
  });
  return ir::write_bytecode(file);
}

void write_bytecode_file(std::string_view path, std::span<const std::string_view> parts, const BuildOptions& options,
                         Diagnostics& diagnostics) {
  ir::BytecodeFile whole{.target = std::string(options.target->triple), .needs_cxx_library = options.link.libstdcxx};
  for (const std::string_view bytes : parts) {
    ir::BytecodeFile part = ir::read_bytecode(bytes);
    whole.needs_cxx_library |= part.needs_cxx_library;
    whole.modules.push_back(std::move(part.modules.front()));
  }
  for (const Input& input : options.inputs) {
    if (input.kind != FileKind::LinkerOption || !input.text.starts_with("-l") || input.text.size() == 2) continue;
    whole.libraries.emplace_back(input.text.substr(2));
  }
  OutputFile file;
  int error = file.open(path);
  if (error == 0) {
    file.write(ir::write_bytecode(whole));
    error = file.commit();
  }
  if (error != 0) diagnostics.fatal({}, Diag::CannotWrite, path, describe_errno(error));
}

}  // namespace quern::pipeline
