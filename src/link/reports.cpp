// The map, the cross references, the traces and the dependency file.
#include <map>

#include "base/make_syntax.h"
#include "base/output_file.h"
#include "link/passes.h"

namespace quern::link {
namespace {

void write_text(Linker& linker, std::string_view path, std::string_view text) {
  if (path == "-") return linker.print(text);
  const int error = write_file(path, text, OutputFile::Mode::Gapless);
  if (error) linker.error("cannot write {}: {}", path, describe_errno(error));
}

void append_taken_members(const Linker& linker, std::string& text) {
  text += "Archive members, and the references that they were taken for\n\n";
  for (const ObjectFile* file : linker.objects) {
    if (!file->wanted_symbol) continue;
    append_format(text, "{}\n    {} ({})\n", file->name(),
                  file->wanted_by ? file->wanted_by->name() : "the command line",
                  linker.display(file->wanted_symbol->name()));
  }
}

void append_map(Linker& linker, std::string& text) {
  std::multimap<const InputSection*, const Symbol*> symbols;
  std::vector<Symbol*> defined = linker.select_symbols([](const Symbol& symbol) { return symbol.section; });
  std::stable_sort(defined.begin(), defined.end(), [](auto* a, auto* b) { return a->value < b->value; });
  for (const Symbol* symbol : defined) symbols.emplace(symbol->section, symbol);

  append_taken_members(linker, text);
  append_format(text, "\n{:>16} {:>10} {:>6}  Output section / input section / symbol\n", "Address", "Size", "Align");
  for (const OutputSection* section : linker.ordered) {
    if (!section->is_emitted() || section->name.empty()) continue;
    append_format(text, "{:16x} {:10x} {:6}  {}\n", section->address, section->size, section->alignment, section->name);
    for (const InputSection* member : section->members) {
      append_format(
          text, "{:16x} {:10x} {:6}      {}\n", member->address(), member->size, member->alignment(),
          member->file ? format("{}:({})", member->file->name(), member->file->section_name(*member)) : "<linker>");
      for (auto [entry, end] = symbols.equal_range(member); entry != end; ++entry) {
        append_format(text, "{:16x} {:17}          {}\n", entry->second->value, "",
                      linker.display(entry->second->name()));
      }
    }
  }
}

// Calls `visit(symbol, file, is_definition)` for each mention of a global by an object.
template <class Visit>
void for_each_mention(const Linker& linker, const Visit& visit) {
  for (const ObjectFile* file : linker.objects) {
    for (u32 index = file->table.first_global; index < file->table.entries.size(); ++index) {
      visit(file->global(index), *file, !file->table.entries[index].is_undefined());
    }
  }
}

void append_cross_references(const Linker& linker, std::string& text) {
  std::map<std::string_view, std::vector<const InputFile*>> files;
  for_each_mention(linker, [&](const Symbol& symbol, const ObjectFile& file, bool) {
    const InputFile* definer = symbol.is_undefined() ? nullptr : symbol.file;
    std::vector<const InputFile*>& list = files[symbol.name()];
    if (list.empty() && definer) list.push_back(definer);
    if (&file != definer) list.push_back(&file);
  });
  append_format(text, "\nCross Reference Table\n\n{:49} File\n", "Symbol");
  for (const auto& [name, list] : files) {
    for (const InputFile* file : list)
      append_format(text, "{:49} {}\n", file == list[0] ? linker.display(name) : "", file->name());
  }
}

void print_traces(Linker& linker) {
  std::string text;
  if (linker.options.trace_files) {
    for (const InputFile* file : linker.objects) append_format(text, "{}\n", file->name());
    for (const InputFile* file : linker.needed_files) append_format(text, "{}\n", file->name());
  }
  for (const std::string_view name : linker.options.traced_symbols) {
    const Symbol* traced = linker.symbols.find(name);
    if (!traced) continue;
    for_each_mention(linker, [&](const Symbol& symbol, const ObjectFile& file, bool is_definition) {
      if (&symbol == traced)
        append_format(text, "{}: {} {}\n", file.name(), is_definition ? "definition of" : "reference to", name);
    });
    if (!traced->is_undefined() && traced->file && traced->file->is_shared) {
      append_format(text, "{}: definition of {}\n", traced->file->name(), name);
    }
  }
  if (!text.empty()) linker.print(text);
}

std::string escaped_for_make(Linker& linker, std::string_view path, MakeRole role) {
  if (!can_name_in_make(path)) linker.fatal("a dependency file cannot name '{}': {}", path, kWhatMakeCannotName);
  return quote_for_make(path, role);
}

void write_dependencies(Linker& linker) {
  std::vector<std::string_view> paths = linker.opened_paths;
  sort_unique(paths);
  std::string rule = escaped_for_make(linker, linker.options.output, MakeRole::Target) + ":";
  std::string empty_rules;
  for (const std::string_view path : paths) {
    append_format(rule, " \\\n  {}", escaped_for_make(linker, path, MakeRole::Prerequisite));
    append_format(empty_rules, "\n{}:\n", escaped_for_make(linker, path, MakeRole::Target));
  }
  write_text(linker, linker.options.dependency_file, rule + "\n" + empty_rules);
}

}  // namespace

void write_reports(Linker& linker) {
  const Options& options = linker.options;
  print_traces(linker);
  std::string text;
  if (!options.map_file.empty()) append_map(linker, text);
  if (options.cross_references) append_cross_references(linker, text);
  if (!text.empty()) write_text(linker, options.map_file.empty() ? "-" : options.map_file, text);
  if (!options.dependency_file.empty()) write_dependencies(linker);
}

}  // namespace quern::link
