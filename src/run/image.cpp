// Both sides of an image in one process.
#include "run/image.h"

#include "run/image_file.h"
#include "run/image_linker.h"
#include "run/loaded_image.h"

namespace quern::run {

class Image::State final : public LoadedImage::Host {
 public:
  State(pipeline::Program& program, const ImageOptions& image_options, Executor& executor)
      : descriptor(create_memory_file("program")),
        options(image_options),
        linker(program, descriptor),
        executor_(executor) {}

  void attach(LoadedImage& image) override {
    loaded = &image;
    executor_.attach(facade);
  }

  void* resolve(u32 function) override {
    void* entry = executor_.entry_of(linker.layout.functions[function]);
    __atomic_store_n(&loaded->slots()[function], entry, __ATOMIC_RELEASE);
    return entry;
  }

  const int descriptor;
  const ImageOptions options;
  ImageLinker linker;
  LoadedImage* loaded = nullptr;
  Image facade{*this};

 private:
  Executor& executor_;
};

Image* Image::load(pipeline::Program& program, const ImageOptions& options, Executor& executor) {
  try {
    State& state = *new State(program, options, executor);
    if (!state.linker.link(ImageCode::Stubs, options.variable_padding)) return nullptr;
    LoadedImage::load(state.descriptor, {}, state);
    return &state.facade;
  } catch (const SystemError& error) {
    error.report(program.options->diagnostics);
    return nullptr;
  }
}

void* Image::address(GlobalRef global) const {
  const ModuleIndex& index = *state_.linker.layout.modules[global.unit];
  const u32 place = index[global.id].place;
  if (place == ModuleIndex::kNone) return nullptr;
  switch (index.module[global.id].kind) {
  case ir::GlobalKind::Label: return reinterpret_cast<void*>(u64{place});
  case ir::GlobalKind::ThreadLocal: return LoadedImage::call_accessor(state_.loaded->accessors()[place]);
  default: return state_.loaded->addresses()[place];
  }
}

std::optional<GlobalRef> Image::function_at(const void* address) const {
  const std::optional<u32> function = state_.loaded->function_at(address);
  return function ? std::optional(state_.linker.layout.functions[*function]) : std::nullopt;
}

std::vector<PaddedVariable> Image::padded_variables() const {
  std::vector<PaddedVariable> variables;
  const auto& modules = state_.linker.layout.modules;
  for (u32 unit = 0; unit < modules.size(); ++unit) {
    for (u32 number = 0; modules[unit] && number < modules[unit]->entries.size(); ++number) {
      const GlobalRef global{unit, ir::GlobalId(number)};
      const u32 padding = modules[unit]->entries[number].padding;
      if (padding == ModuleIndex::kNone) continue;
      const u64 padding_end =
          reinterpret_cast<u64>(state_.loaded->addresses()[padding]) + state_.options.variable_padding;
      const u64 own_address = align_up(padding_end, modules[unit]->module[global.id].alignment);
      if (reinterpret_cast<u64>(address(global)) == own_address) variables.push_back({global, address(global)});
    }
  }
  return variables;
}

void Image::run(std::span<const std::string_view> arguments) { state_.loaded->run(arguments); }

}  // namespace quern::run
