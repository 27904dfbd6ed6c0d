// --why: the shortest chain of references from something that every link keeps to a symbol. If no such chain exists,
// the symbol came with its file, and the chain is that of the archive members that asked for each other.
#include <unordered_map>

#include "link/explain/explain.h"
#include "link/explain/places.h"
#include "link/provided_symbols.h"
#include "link/references.h"

namespace quern::link {
namespace {

class ReasonFinder {
 public:
  explicit ReasonFinder(Linker& linker);

  std::string explain(std::string_view name);

 private:
  // How a section was first reached: by a relocation of `from`, or as a root.
  struct Arrival {
    const InputSection* from = nullptr;
    const ElfRelocation* relocation = nullptr;
    std::string_view root_reason;
  };

  void reach(const InputSection& section, const Arrival& arrival);
  void search();
  const Symbol* find_symbol(std::string_view name) const;
  std::optional<Arrival> first_use(const Symbol& symbol) const;
  void append_references(std::string& text, Arrival arrival);
  void append_members(std::string& text, const InputFile* file) const;

  Linker& linker_;
  Places places_;
  std::unordered_map<const InputSection*, Arrival> arrivals_;
  std::vector<const InputSection*> reached_;
  std::size_t searched_ = 0;
};

ReasonFinder::ReasonFinder(Linker& linker) : linker_(linker), places_(linker) {
  const std::vector<Symbol*> roots = root_symbols(linker);
  for (const bool is_exported : {false, true}) {
    for (const Symbol* symbol : roots) {
      if (!symbol->section || (symbol->is_exported && !symbol->is_root) != is_exported) continue;
      const bool is_entry = symbol->name() == entry_name(linker.options);
      reach(*symbol->section, {.root_reason = is_entry          ? "the entry point"
                                              : is_exported     ? "exported"
                                              : symbol->is_root ? "named on the command line"
                                                                : "run by the loader"});
    }
    search();
  }
  for (const ObjectFile* file : linker.objects) {
    for (const InputSection& section : file->own_sections) {
      if (section.is_root) reach(section, {.root_reason = "in a section that is always kept"});
    }
  }
  search();
}

void ReasonFinder::reach(const InputSection& section, const Arrival& arrival) {
  if (arrivals_.try_emplace(&section, arrival).second) reached_.push_back(&section);
}

void ReasonFinder::search() {
  while (searched_ < reached_.size()) {
    const InputSection& section = *reached_[searched_++];
    for_each_reference(section, [&](const InputSection& target, const ElfRelocation* relocation) {
      reach(target, {&section, relocation});
    });
  }
}

// The name may be mangled, or as in the source, with or without parameters.
const Symbol* ReasonFinder::find_symbol(std::string_view name) const {
  if (const Symbol* symbol = linker_.symbols.find(name); symbol && (symbol->used_by_object || symbol->is_root))
    return symbol;
  for (u32 index = 0; index < linker_.symbols.size(); ++index) {
    const Symbol& symbol = linker_.symbols[index];
    if (!symbol.used_by_object) continue;
    const std::string shown = linker_.display(symbol.name());
    if (shown.starts_with(name) && (shown.size() == name.size() || shown[name.size()] == '(')) return &symbol;
  }
  return nullptr;
}

std::optional<ReasonFinder::Arrival> ReasonFinder::first_use(const Symbol& symbol) const {
  for (const InputSection* section : reached_) {
    if (!section->file) continue;
    const ObjectFile& file = *section->file;
    for (const ElfRelocation& relocation : section->relocations()) {
      if (relocation.symbol < file.table.entries.size() && file.symbol(relocation.symbol) == &symbol)
        return Arrival{section, &relocation};
    }
  }
  return std::nullopt;
}

void ReasonFinder::append_references(std::string& text, Arrival arrival) {
  for (; arrival.from; arrival = arrivals_.at(arrival.from)) {
    const InputSection& from = *arrival.from;
    const Relocations own = from.relocations();
    if (!arrival.relocation) {
      append_format(text, "  kept for the __start_ and __stop_ symbols of {}\n", from.output->name);
    } else if (arrival.relocation >= own.data() && arrival.relocation < own.data() + own.size()) {
      append_format(text, "  used by {}\n", places_.of_use({&from, arrival.relocation}).text());
    } else {
      append_format(text, "  used by the unwind tables of {}, for {}\n", from.file->name(), places_.holder(from, 0));
    }
  }
  append_format(text, "  which is {}\n", arrival.root_reason);
}

void ReasonFinder::append_members(std::string& text, const InputFile* file) const {
  while (file && !file->is_shared && static_cast<const ObjectFile*>(file)->wanted_symbol) {
    const auto& member = static_cast<const ObjectFile&>(*file);
    append_format(text, "  {} was taken for '{}'\n", member.name(), linker_.display(member.wanted_symbol->name()));
    file = member.wanted_by;
    append_format(text, "  which {} refers to\n", file ? file->name() : "the command line");
  }
  if (file) append_format(text, "  {} is an input of the link\n", file->name());
}

std::string ReasonFinder::explain(std::string_view name) {
  const Symbol* symbol = find_symbol(name);
  if (!symbol) return format("'{}' is not a global symbol of this link\n", name);
  const std::string definer = symbol->is_undefined() ? "nothing"
                              : symbol->file         ? places_.of_definition(*symbol->file, symbol->file_index).text()
                                                     : "the linker";
  std::string text = format("'{}' is defined by {}\n", linker_.display(symbol->name()), definer);
  const auto arrival = arrivals_.find(symbol->section);
  if (const std::optional<Arrival> use = first_use(*symbol)) {
    append_references(text, *use);
  } else if (arrival != arrivals_.end()) {
    if (arrival->second.from) text += "  it shares its section with something that is\n";
    append_references(text, arrival->second);
  } else {
    text += symbol->section && !symbol->section->is_live ? "  nothing that is kept uses it, so it was dropped\n"
                                                         : "  nothing that runs uses it\n";
    append_members(text, symbol->file);
  }
  return text;
}

}  // namespace

void print_reasons(Linker& linker) {
  if (linker.options.why.empty()) return;
  ReasonFinder finder(linker);
  for (const std::string_view name : linker.options.why) linker.print(finder.explain(name));
}

}  // namespace quern::link
