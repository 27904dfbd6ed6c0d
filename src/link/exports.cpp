// Which symbols cross the boundary of the output: their versions, whether they are exported, and whether the loader
// may bind references to some other module's definition.
#include <unordered_map>

#include "link/glob.h"
#include "link/inputs.h"
#include "link/passes.h"
#include "link/script.h"
#include "object/demangle.h"

namespace quern::link {
namespace {

// Finds the pattern that decides for a name. As in GNU ld, an exact name beats a wildcard, and that beats a lone `*`;
// among wildcards `global` beats `local`, and then the later version wins.
class PatternSet {
 public:
  explicit PatternSet(std::span<const SymbolPattern> patterns);

  bool empty() const { return is_empty_; }
  const SymbolPattern* match(std::string_view name) const;

 private:
  using Literals = std::unordered_map<std::string_view, const SymbolPattern*>;

  Literals literals_;
  Literals demangled_literals_;
  std::vector<const SymbolPattern*> wildcards_;
  bool needs_demangling_ = false;
  bool is_empty_;
};

PatternSet::PatternSet(std::span<const SymbolPattern> patterns) : is_empty_(patterns.empty()) {
  for (const SymbolPattern& pattern : patterns) {
    needs_demangling_ |= pattern.is_demangled;
    if (!pattern.is_literal) {
      wildcards_.push_back(&pattern);
    } else {
      (pattern.is_demangled ? demangled_literals_ : literals_).try_emplace(pattern.text, &pattern);
    }
  }
  const auto rank = [](const SymbolPattern* pattern) { return std::pair(pattern->text == "*", -pattern->version); };
  std::stable_sort(wildcards_.begin(), wildcards_.end(), [&](auto* a, auto* b) { return rank(a) < rank(b); });
}

const SymbolPattern* PatternSet::match(std::string_view name) const {
  if (const auto found = literals_.find(name); found != literals_.end()) return found->second;
  const std::string demangled = needs_demangling_ ? object::demangle(name) : std::string();
  if (const auto found = demangled_literals_.find(demangled); found != demangled_literals_.end()) return found->second;
  for (const SymbolPattern* pattern : wildcards_) {
    if (glob_matches(pattern->text, pattern->is_demangled ? demangled : name)) return pattern;
  }
  return nullptr;
}

std::vector<SymbolPattern> read_dynamic_lists(Linker& linker) {
  const Options& options = linker.options;
  std::vector<SymbolPattern> patterns;
  for (const Options::Names* paths : {&options.dynamic_lists, &options.exported_lists}) {
    for (const std::string_view path : *paths)
      parse_dynamic_list(linker, path, read_option_file(linker, path), patterns);
  }
  for (const std::string_view text : options.exported_patterns) patterns.push_back({text});
  return patterns;
}

void check_version_patterns(Linker& linker) {
  for (const SymbolPattern& pattern : linker.version_patterns) {
    if (!pattern.is_literal || pattern.is_demangled || pattern.version == VER_NDX_LOCAL) continue;
    const Symbol* symbol = linker.symbols.find(pattern.text);
    const auto is_versioned_form = [&](const Symbol* other) { return other->name_without_version() == pattern.text; };
    if ((symbol && symbol->is_defined()) ||
        std::any_of(linker.versioned.begin(), linker.versioned.end(), is_versioned_form))
      continue;
    linker.error("the version script names '{}', which is not defined", pattern.text);
  }
}

// Applies the versions that `.symver` wrote into the names of definitions.
void apply_named_versions(Linker& linker) {
  std::unordered_map<std::string_view, u16> indices;
  for (std::size_t i = 0; i < linker.versions.size(); ++i)
    indices.try_emplace(linker.versions[i].name, kFirstDefinedVersion + i);
  for (Symbol* symbol : linker.versioned) {
    if (!symbol->is_defined() || !symbol->file) continue;
    const std::string_view full_name = symbol->file->table.name(symbol->file->table.entries[symbol->file_index]);
    if (full_name.find('@') == std::string_view::npos) continue;
    const std::string_view version = full_name.substr(full_name.rfind('@') + 1);
    if (!version.empty() && !indices.contains(version)) {
      if (linker.options.is_shared()) {
        linker.error(
            "{}: symbol '{}' has the undefined version {}\n  fix: define {} in a version script (--version-script)",
            symbol->file->name(), linker.display(symbol->name_without_version()), version, version);
      }
      indices[version] = kFirstDefinedVersion + linker.versions.size();
      linker.versions.push_back({version});
    }
    symbol->version = version.empty() ? VER_NDX_GLOBAL : indices[version];
    if (symbol->name().size() == full_name.size()) symbol->version |= object::ElfVersionIndex::kHidden;
    symbol->has_named_version = true;
  }
}

// `.symver name, name@version` leaves `name` itself in the object, and it is not meant as a second export.
void hide_unversioned_twins(Linker& linker) {
  for (const Symbol* symbol : linker.versioned) {
    Symbol* twin = symbol->has_named_version ? linker.symbols.find(symbol->name_without_version()) : nullptr;
    if (!twin || twin == symbol || !twin->is_defined() || twin->has_named_version) continue;
    const bool is_same_place = twin->section == symbol->section && twin->value == symbol->value;
    if (twin->version == object::ElfVersionIndex{symbol->version}.index() ||
        (is_same_place && twin->version == VER_NDX_GLOBAL)) {
      twin->version = VER_NDX_LOCAL;
      twin->is_exported = twin->is_preemptible = false;
    }
  }
}

// A library that defines a symbol too must use the executable's definition. The shorter list is looked up in the other.
void find_interposed_symbols(Linker& linker) {
  std::vector<const SharedFile*> large;
  for (const SharedFile* file : linker.needed_files) {
    if (file->table.entries.size() > linker.symbols.size()) {
      large.push_back(file);
      continue;
    }
    linker.reading(*file, [&] {
      for (const ElfSymbol& entry : file->table.entries.subspan(file->table.first_global)) {
        if (Symbol* symbol = linker.symbols.find(file->table.name(entry))) symbol->known_to_library = true;
      }
    });
  }
  if (large.empty()) return;
  linker.for_each_symbol([&](Symbol& symbol) {
    if (!symbol.is_defined() || symbol.is_hidden() || symbol.known_to_library) return;
    const u32 hash = gnu_hash(symbol.name());
    symbol.known_to_library =
        std::any_of(large.begin(), large.end(), [&](auto* file) { return file->find(symbol.name(), hash); });
  });
}

bool is_bound_inside(const Options& options, const Symbol& symbol) {
  if (!options.dynamic_lists.empty() || options.dynamic_list_data) return true;
  switch (options.symbolic) {
  case Symbolic::None: return false;
  case Symbolic::All: return true;
  case Symbolic::NonWeak: return symbol.binding != STB_WEAK;
  case Symbolic::Functions: return symbol.is_function();
  case Symbolic::NonWeakFunctions: return symbol.is_function() && symbol.binding != STB_WEAK;
  }
  QUERN_UNREACHABLE("unknown binding rule");
}

void decide_import(const Linker& linker, Symbol& symbol) {
  const Options& options = linker.options;
  if (symbol.kind == SymbolKind::Shared) {
    symbol.is_preemptible = true;
    return;
  }
  const bool has_loader = options.is_shared() || (linker.is_dynamic && !options.no_interpreter);
  const bool can_import = symbol.visibility == STV_DEFAULT && symbol.name_without_version().size() == symbol.name_size;
  const bool may_stay_undefined = options.ignore_object_undefined || (options.is_shared() && !options.no_undefined);
  symbol.is_missing = symbol.strongly_used && !(can_import && may_stay_undefined);
  symbol.is_preemptible =
      has_loader && can_import && (symbol.strongly_used || options.dynamic_undefined_weak != Choice::No);
}

}  // namespace

void decide_exports(Linker& linker) {
  const Options& options = linker.options;
  for (const std::string_view path : options.version_scripts)
    parse_version_script(linker, path, read_option_file(linker, path));
  if (options.no_undefined_version) check_version_patterns(linker);
  u16 default_version = VER_NDX_GLOBAL;
  if (options.default_version) {
    default_version = kFirstDefinedVersion + linker.versions.size();
    linker.versions.push_back({options.module_name()});
  }
  apply_named_versions(linker);
  if (!options.is_shared() && !options.export_dynamic) find_interposed_symbols(linker);

  const std::vector<SymbolPattern> listed_patterns = read_dynamic_lists(linker);
  const PatternSet listed(listed_patterns);
  const PatternSet versions(linker.version_patterns);
  linker.for_each_symbol([&](Symbol& symbol) {
    if (symbol.is_external()) return decide_import(linker, symbol);
    if (symbol.is_hidden()) return;
    if (!symbol.has_named_version) {
      const SymbolPattern* pattern = versions.empty() ? nullptr : versions.match(symbol.name());
      const bool is_excluded = symbol.file && static_cast<ObjectFile*>(symbol.file)->is_export_excluded;
      symbol.version = pattern && pattern->version != VER_NDX_GLOBAL ? pattern->version : default_version;
      if (is_excluded) symbol.version = VER_NDX_LOCAL;
    }
    if (symbol.version == VER_NDX_LOCAL || !linker.is_dynamic) return;
    const bool is_listed = (options.dynamic_list_data && symbol.type == STT_OBJECT) ||
                           (!listed.empty() && listed.match(symbol.name_without_version()));
    symbol.is_exported = options.is_shared() || options.export_dynamic || symbol.known_to_library || is_listed;
    symbol.is_preemptible = options.is_shared() && symbol.visibility == STV_DEFAULT &&
                            (is_listed || symbol.binding == STB_GNU_UNIQUE || !is_bound_inside(options, symbol));
  });
  hide_unversioned_twins(linker);
}

}  // namespace quern::link
