// Gathers the problems with symbols, and words them.
#include "link/explain/explain.h"

#include <unordered_map>

#include "link/explain/causes.h"

namespace quern::link {
namespace {

constexpr std::size_t kMostUsesShown = 3;
// An explanation searches all inputs, so only the first problems get one.
constexpr std::size_t kMostExplained = 20;

struct Uses {
  const Symbol* symbol;
  std::vector<Site> sites;
};

std::string cause_text(const Cause& cause) { return format("\n  cause: {}\n  fix: {}", cause.cause, cause.fix); }

class Reporter {
 public:
  explicit Reporter(Linker& linker) : linker_(linker), options_(linker.options), places_(linker) {}

  void report();

 private:
  void gather_uses();
  std::string describe_uses(const Uses& uses, bool in_detail);
  void report_duplicates();
  void report_undefined();
  void report_discarded(const Uses& uses);
  void report_warning(const Uses& uses);
  void report_required();
  void report_library_references();

  Linker& linker_;
  const Options& options_;
  Places places_;
  std::vector<Uses> uses_;
};

void Reporter::report() {
  gather_uses();
  if (!options_.allow_multiple_definitions) report_duplicates();
  report_undefined();
  for (const Uses& uses : uses_) {
    if (uses.symbol->binding == STB_LOCAL) report_discarded(uses);
    if (uses.symbol->has_warning) report_warning(uses);
  }
  report_required();
  if (options_.allow_library_undefined == Choice::No ||
      (options_.allow_library_undefined == Choice::Default && !options_.is_shared())) {
    report_library_references();
  }
}

void Reporter::gather_uses() {
  std::unordered_map<const Symbol*, std::size_t> positions;
  for (const ObjectFile* file : linker_.objects) {
    for (const Site& site : file->reported_sites) {
      const Symbol* symbol = file->symbol(site.relocation->symbol);
      if (symbol->is_missing && file->table.entries[site.relocation->symbol].binding() == STB_WEAK) continue;
      const auto [entry, is_new] = positions.try_emplace(symbol, uses_.size());
      if (is_new) uses_.push_back({symbol});
      uses_[entry->second].sites.push_back(site);
    }
  }
}

std::string Reporter::describe_uses(const Uses& uses, bool in_detail) {
  if (!in_detail) return "\n  used by " + uses.sites[0].section->file->name();
  std::string text;
  const std::size_t shown = std::min(uses.sites.size(), kMostUsesShown);
  for (const Site& site : std::span(uses.sites).first(shown)) {
    const std::string line = "\n  used by " + places_.of_use(site).text();
    if (!text.ends_with(line)) text += line;
  }
  if (shown < uses.sites.size()) append_format(text, "\n  and {} more", uses.sites.size() - shown);
  return text;
}

void Reporter::report_duplicates() {
  std::size_t count = 0;
  for (const Duplicate& duplicate : linker_.duplicates) {
    const Symbol& symbol = *duplicate.symbol;
    // Before there were groups, sections with such names did their job.
    const InputSection* section = duplicate.file->section_of(duplicate.file->table.entries[duplicate.index]);
    if (!symbol.file || (section && duplicate.file->section_name(*section).starts_with(".gnu.linkonce."))) continue;
    const bool in_detail = count++ < kMostExplained;
    const Place first = in_detail ? places_.of_definition(*symbol.file, symbol.file_index) : Place{symbol.file->name()};
    const Place second =
        in_detail ? places_.of_definition(*duplicate.file, duplicate.index) : Place{duplicate.file->name()};
    linker_.report(
        options_.keep_going ? Severity::Warning : Severity::Error,
        format("duplicate symbol: {}\n  defined by {}\n  and by {}{}", linker_.display(symbol.name()), first.text(),
               second.text(), in_detail ? cause_text(explain_duplicate(duplicate, first, second)) : ""));
  }
}

void Reporter::report_undefined() {
  std::vector<const Uses*> missing;
  std::vector<const Symbol*> explained;
  for (const Uses& uses : uses_) {
    if (!uses.symbol->is_missing || uses.symbol->binding == STB_LOCAL) continue;
    missing.push_back(&uses);
    if (explained.size() < kMostExplained) explained.push_back(uses.symbol);
  }
  if (missing.empty()) return;
  const std::vector<Cause> causes = explain_undefined(linker_, places_, explained);
  for (std::size_t i = 0; i < missing.size(); ++i) {
    const bool in_detail = i < causes.size();
    const bool is_repeat =
        in_detail && i > 0 && causes[i].cause == causes[i - 1].cause && causes[i].fix == causes[i - 1].fix;
    const std::string cause = is_repeat ? "\n  cause and fix: as above" : in_detail ? cause_text(causes[i]) : "";
    linker_.report(options_.unresolved, format("undefined symbol: {}{}{}", linker_.display(missing[i]->symbol->name()),
                                               describe_uses(*missing[i], in_detail), cause));
  }
}

void Reporter::report_discarded(const Uses& uses) {
  // Exception tables may mention discarded copies of inline functions; nothing reads those entries.
  const auto is_harmless = [&](const Site& site) {
    return site.section->output == &linker_.section(Standard::ExceptionTables);
  };
  if (std::all_of(uses.sites.begin(), uses.sites.end(), is_harmless)) return;
  const ObjectFile& file = *uses.sites[0].section->file;
  linker_.error("'{}' is in a section that was discarded{}{}",
                linker_.display(file.symbol_name(uses.symbol->file_index)), describe_uses(uses, true),
                cause_text({"another object has a COMDAT group of the same name, and that one was kept",
                            "refer to the group's contents only through global symbols"}));
}

void Reporter::report_warning(const Uses& uses) {
  const auto warn_for = [&](const InputFile* file) {
    for (const u32 index : file->warning_sections) {
      if (file->warned_name(index) != uses.symbol->name() || uses.sites[0].section->file == file) continue;
      const std::string_view text = as_text(file->elf.contents(file->elf.sections()[index]));
      linker_.warn("{}{}", text.substr(0, text.find('\0')), describe_uses(uses, true));
      return true;
    }
    return false;
  };
  if (uses.symbol->kind == SymbolKind::Shared && warn_for(uses.symbol->file)) return;
  for (const ObjectFile* file : linker_.objects) {
    if (warn_for(file)) return;
  }
}

void Reporter::report_required() {
  for (const std::string_view name : options_.required) {
    if (linker_.symbols.find(name)->is_undefined())
      linker_.error("undefined symbol: {}\n  --require-defined asks for it", linker_.display(name));
  }
}

// A library's reference is known to be unmet only if all the libraries that it depends on are at hand.
void Reporter::report_library_references() {
  const auto is_at_hand = [&](std::string_view soname) { return linker_.find_shared(soname) != nullptr; };
  if (linker_.lacks_indirect_file && !linker_.indirect_files.empty()) return;
  for (const auto& reference : linker_.library_references) {
    const SharedFile* file = reference.first;
    const Symbol* symbol = reference.second;
    if (symbol->kind == SymbolKind::Shared || symbol->is_exported) continue;
    const u32 hash = gnu_hash(symbol->name());
    const std::vector<std::string_view> dependencies = file->dependencies();
    const auto defines_it = [&](const auto& other) { return other->find(symbol->name(), hash); };
    if (std::ranges::any_of(linker_.shared_files, defines_it) ||
        std::ranges::any_of(linker_.indirect_files, defines_it) ||
        !std::all_of(dependencies.begin(), dependencies.end(), is_at_hand)) {
      continue;
    }
    const Cause cause =
        symbol->is_undefined()
            ? Cause{"that library needs it, and none of the inputs defines it", "add the file or library that does"}
            : Cause{"it is defined, but hidden from shared libraries",
                    "give it default visibility, and do not make it local in a version script"};
    linker_.report(options_.unresolved, format("undefined symbol: {}\n  used by {}{}", linker_.display(symbol->name()),
                                               file->name(), cause_text(cause)));
  }
}

}  // namespace

void report_symbol_problems(Linker& linker) {
  print_reasons(linker);
  Reporter(linker).report();
}

}  // namespace quern::link
