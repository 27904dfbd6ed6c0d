#include "run/image_linker.h"

#include <cstdio>

#include "base/format.h"
#include "base/path.h"
#include "base/thread_pool.h"
#include "diag/run_diags.h"
#include "pipeline/program.h"
#include "run/bridge.h"
#include "run/image_file.h"
#include "run/machine.h"

namespace quern::run {
namespace {

constexpr std::string_view kClosingObject = "<quern run>";
// Far enough above Quern's own heap, and within the reach of code that is not position-independent.
constexpr std::string_view kFixedImageBase = "--image-base=0x50000000";
constexpr u32 kFirstLabelNumber = 0x1000;

// Keeps what the linker reports, since a link that fails may not be the last.
class HeldMessages final : public link::MessageSink {
 public:
  explicit HeldMessages(pipeline::SourceAwareSink sources) : sources_(std::move(sources)) {}

  void report(std::string_view message) override { text += message; }
  void print(std::string_view output) override { sources_.print(output); }
  std::optional<link::SourcePlace> find_in_source(std::size_t input, std::string_view symbol) override {
    return sources_.find_in_source(input, symbol);
  }
  std::optional<link::Cause> explain_from_sources(std::string_view symbol) override {
    return sources_.explain_from_sources(symbol);
  }

  std::string text;

 private:
  pipeline::SourceAwareSink sources_;
};

bool exports_thread_local(const ImageFile& file) {
  return std::ranges::any_of(file.dynamic_symbols().entries, [](const object::ElfSymbol& symbol) {
    return symbol.type() == STT_TLS && !symbol.is_undefined();
  });
}

// The loader then has to find room for a library's data beside the thread pointer, and it has next to none.
bool has_own_thread_offsets(const ImageFile& file) {
  const object::ElfSection* section = file.elf().find_section(".rela.dyn");
  const object::ElfSymbolTable symbols = file.dynamic_symbols();
  return section && std::ranges::any_of(file.elf().table<object::ElfRelocation>(*section), [&](const auto& relocation) {
           return relocation.type == kMachine.thread_offset_relocation &&
                  (relocation.symbol == 0 || !symbols.entries[relocation.symbol].is_undefined());
         });
}

// A short C program seldom needs anything from the start files, libgcc or the other files that -lc stands for, and
// reading them is half of its link.
std::vector<std::string> without_support_files(const pipeline::Program& program) {
  constexpr std::string_view kSupportFiles[] = {"Scrt1.o", "crti.o", "crtbeginS.o", "crtendS.o",
                                                "crtn.o",  "-lgcc",  "-lgcc_s"};
  std::vector<std::string> command = program.link_command;
  if (program.options->link.libstdcxx) return command;
  std::erase_if(command, [&](std::string_view word) { return std::ranges::count(kSupportFiles, file_name_of(word)); });
  std::ranges::replace(command, std::string_view("-lc"), std::string_view("-l:libc.so.6"));
  command.emplace_back("--entry=main");
  return command;
}

}  // namespace

bool ImageLinker::link(ImageCode code, u32 variable_padding, EarlyCompiler* early_compiler) {
  Outcome outcome{false};
  if (code != ImageCode::All) {
    index_modules();
    if (early_compiler && all_runs_once(*early_compiler)) {
      const ScopedValue command(program_.link_command, without_support_files(program_));
      outcome = link_whole({});
    } else {
      outcome = make_and_link([&](u32 unit, Diagnostics& diagnostics) {
        return make_outline(layout, unit, variable_padding, early_compiler, diagnostics);
      });
    }
  }
  // Only real code lets the linker say who needs a missing symbol, and the optimizer may remove the need.
  if (!outcome.succeeded) {
    Outcome whole = link_whole(program_.options->optimizer);
    if (!whole.succeeded || code != ImageCode::Stubs) outcome = std::move(whole);
  }
  std::fputs(outcome.messages.c_str(), stderr);
  return outcome.succeeded;
}

bool ImageLinker::all_runs_once(const EarlyCompiler& early_compiler) const {
  return std::ranges::all_of(layout.modules, [&](const std::optional<ModuleIndex>& index) {
    return !index || std::ranges::all_of(index->entries, [&](const ModuleIndex::Entry& entry) {
      return !entry.body || !index->has_stub(entry.body->global) || early_compiler.runs_once(*index, *entry.body);
    });
  });
}

ImageLinker::Outcome ImageLinker::link_whole(const opt::Options& options) {
  layout = {};
  ThreadPool threads(program_.options->thread_count);
  return make_and_link([&](u32 unit, Diagnostics& diagnostics) {
    return compile_whole(program_.units[unit].kept, options, threads, diagnostics);
  });
}

void ImageLinker::index_modules() {
  layout.modules.resize(program_.units.size());
  u32 label_number = kFirstLabelNumber;
  for (u32 unit = 0; unit < program_.units.size(); ++unit) {
    if (!program_.units[unit].kept.store) continue;
    ModuleIndex& index = layout.modules[unit].emplace(program_.units[unit].kept);
    for (u32 number = 0; number < index.entries.size(); ++number) {
      layout.function_count += index.has_stub(ir::GlobalId(number));
      if (index.module[ir::GlobalId(number)].kind != ir::GlobalKind::Label) continue;
      index.entries[number].place = std::exchange(label_number, label_number + kLabelStep);
    }
  }
}

template <class MakeObject>
ImageLinker::Outcome ImageLinker::make_and_link(const MakeObject& make_object) {
  Outcome outcome;
  for (u32 number = 0; number < program_.units.size(); ++number) {
    pipeline::Program::Unit& unit = program_.units[number];
    if (!unit.kept.store) continue;
    Diagnostics diagnostics(program_.options->diagnostics, unit.kept.sources);
    try {
      unit.object = make_object(number, diagnostics);
    } catch (const FatalError&) {
      QUERN_CHECK(diagnostics.has_errors());
    }
    outcome.succeeded &= !diagnostics.has_errors();
    outcome.messages += diagnostics.take_text();
  }
  if (!outcome.succeeded) return outcome;

  Diagnostics diagnostics(program_.options->diagnostics);
  program_.units.push_back({std::string(kClosingObject), make_closing_object(layout, diagnostics)});
  const Outcome linked = link_objects();
  program_.units.pop_back();
  return {linked.succeeded, outcome.messages + linked.messages};
}

// An executable takes any object, but its thread-local data has to fit Quern's room, where libraries and debuggers do
// not look for it.
ImageLinker::Outcome ImageLinker::link_objects() {
  Outcome outcome = run_linker(false);
  if (!outcome.succeeded) return outcome;
  bool fits = true;
  {
    const ImageFile file(descriptor_);
    const object::ElfSegment* data = file.find_segment(PT_TLS);
    if (!data) return outcome;
    fits = data->memory_size <= ThreadRoom::kSize && data->alignment <= ThreadRoom::kAlignment;
    if (fits && !program_.options->lower.debug_info && !exports_thread_local(file)) return outcome;
  }
  outcome = run_linker(true);
  if (outcome.succeeded && !has_own_thread_offsets(ImageFile(descriptor_))) return outcome;
  if (fits) return run_linker(false);
  outcome.succeeded = false;
  Diagnostics diagnostics(program_.options->diagnostics);
  diagnostics.report(Diag::TooMuchThreadData, ThreadRoom::kSize, ThreadRoom::kAlignment);
  outcome.messages += diagnostics.take_text();
  return outcome;
}

std::vector<std::string> ImageLinker::more_arguments() const {
  const pipeline::BuildOptions& options = *program_.options;
  std::vector<std::string> words{std::string(kClosingObject), "-o", format("/proc/self/fd/{}", descriptor_),
                                 "--build-id=none"};
  // Nobody can read the file once it is loaded, and fewer segments are quicker to map.
  if (!options.lower.debug_info) words.insert(words.end(), {"--strip-all", "-znoseparate-code"});
  if (options.link.image == pipeline::LinkOptions::Image::Fixed) words.emplace_back(kFixedImageBase);

  // The loader is to find the shared libraries where the linker did.
  for (const std::string_view folder : options.link.library_dirs) words.push_back(format("-rpath={}", folder));
  for (const pipeline::Input& input : options.inputs) {
    if (input.kind != pipeline::FileKind::LinkerInput || input.text.ends_with(".o") || input.text.ends_with(".a"))
      continue;
    const std::string_view folder = folder_of(input.text);
    words.push_back(format("-rpath={}", folder.empty() ? "." : folder));
  }

  // The closing object's references are weak, since no target has all of these, and so take nothing from an archive.
  bool has_wide_numbers = false;
  for (const std::optional<ModuleIndex>& index : layout.modules) {
    if (!index || !index->has_wide_numbers || std::exchange(has_wide_numbers, true)) continue;
    for (u32 number = 0; number < kRuntimeFunctionCount; ++number) {
      const ir::GlobalId id(number);
      if (is_for_wide_numbers(id)) words.push_back(format("--undefined={}", index->module[id].name));
    }
  }
  return words;
}

ImageLinker::Outcome ImageLinker::run_linker(bool is_library) {
  std::vector<std::string> command = program_.link_command;
  for (std::string& word : more_arguments()) command.push_back(std::move(word));
  if (is_library) command.insert(command.end(), {"-shared", "-Bsymbolic", "--no-undefined"});
  const ScopedValue whole_command(program_.link_command, std::move(command));
  HeldMessages messages(program_.message_sink());
  const bool succeeded = program_.link({.process_exits_next = true, .thread_offset = ThreadRoom::offset()}, messages);
  return {succeeded, std::move(messages.text)};
}

}  // namespace quern::run
