// `quern dump`: the views of views.h, in the order that they are asked for.
#include "inspect/inspect.h"
#include "inspect/tool.h"
#include "inspect/views.h"

namespace quern::inspect {
namespace {

enum class Option : u8 {
#define QUERN_OPTION(id, letters, name, value, help) id,
#include "inspect/dump_options.def"
};

constexpr ToolOption kOptions[] = {
#define QUERN_OPTION(id, letters, name, value, help) {letters, name, value, help},
#include "inspect/dump_options.def"
};

class Dump final : public Tool {
 public:
  Dump() : Tool("dump", "[option...] file...") {}

 private:
  struct View {
    Option option;
    std::string_view name;  // of the function or section, if only one is wanted
    bool was_found = false;
  };

  void run(Arguments arguments) override;
  void inspect(const Subject& subject) override;
  void show(const object::ElfFile& file, Option option, std::string_view name);

  ViewOptions options_;
  std::vector<View> views_;
  std::vector<std::string_view> files_;
  bool has_read_any_ = false;
};

void Dump::run(Arguments arguments) {
  bool shows_whole_files = false;
  for (const ParsedOption& parsed : parse(arguments, kOptions, files_)) {
    const auto option = static_cast<Option>(parsed.index);
    options_.demangle |= option == Option::Demangle;
    options_.intel_syntax |= option == Option::Intel;
    if (option == Option::Bytes && parsed.value.empty()) {
      shows_whole_files = true;
    } else if (option <= Option::Bytes) {
      views_.push_back({option, parsed.value});
    }
  }
  if (files_.empty()) fatal("no file was named");
  if (views_.empty() && !shows_whole_files) views_.push_back({Option::All});
  for (const std::string_view path : files_) {
    if (!views_.empty()) inspect_file(path);
    if (shows_whole_files) show_bytes(out_, open(path).bytes(), 0);
  }
  for (const View& view : views_) {
    if (view.name.empty() || view.was_found || !has_read_any_) continue;
    error(format("there is no {} '{}'", view.option == Option::Code ? "function" : "section", view.name));
  }
}

void Dump::show(const object::ElfFile& file, Option option, std::string_view name) {
  switch (option) {
  case Option::Header: return show_header(out_, file);
  case Option::Sections: return show_sections(out_, file);
  case Option::Segments: return show_segments(out_, file);
  case Option::Symbols: return show_symbols(out_, file, options_);
  case Option::Relocations: return show_relocations(out_, file, options_);
  case Option::Dynamic: return show_dynamic_entries(out_, file);
  case Option::Code: return show_code(out_, file, name, options_);
  case Option::Bytes:
    if (const object::ElfSection* section = file.find_section(name)) {
      append_format(out_, "\nBytes of {}:\n", name);
      show_bytes(out_, file.contents(*section), section->address);
    }
    return;
  default:
    for (u8 each = 0; each < static_cast<u8>(Option::All); ++each) show(file, Option{each}, name);
  }
}

void Dump::inspect(const Subject& subject) {
  const object::ElfFile file(subject.bytes);
  for (View& view : views_) {
    const std::size_t size = out_.size();
    show(file, view.option, view.name);
    view.was_found |= out_.size() != size;
  }
  if (!out_.empty()) out_.insert(0, format("{}{}:\n", has_read_any_ ? "\n" : "", subject.name()));
  has_read_any_ = true;
}

}  // namespace

int run_dump(Arguments arguments) { return Dump().main(arguments); }

}  // namespace quern::inspect
