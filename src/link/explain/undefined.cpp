// Why a symbol is undefined. The evidence is what the inputs define under the same or a similar name; the guesses are
// tried from the most certain to the least.
#include "link/explain/causes.h"
#include "link/explain/installed.h"
#include "link/explain/source_name.h"
#include "link/library.h"

namespace quern::link {
namespace {

// Something that an input defines.
struct Definition {
  std::string_view symbol;
  const InputFile* file;
  u32 index;  // zero in an archive's index
  bool is_local;
};

struct Candidate : Definition {
  SourceName name;
};

std::vector<Definition> list_definitions(Linker& linker) {
  std::vector<Definition> definitions;
  const auto add = [&](const InputFile& file, const object::ElfSymbolTable& table, bool locals_only) {
    for (u32 index = 1; index < (locals_only ? table.first_global : table.entries.size()); ++index) {
      const ElfSymbol& entry = table.entries[index];
      if (entry.is_undefined() || entry.type() == STT_SECTION || entry.type() == STT_FILE) continue;
      definitions.push_back({table.name(entry), &file, index, index < table.first_global});
    }
  };
  for (const ObjectFile* file : linker.objects) add(*file, file->table, false);
  for (const std::unique_ptr<Library>& library : linker.libraries) {
    for (const object::ArchiveSymbol& entry : library->index)
      definitions.push_back({entry.name, library.get(), 0, false});
  }
  for (const std::unique_ptr<SharedFile>& file : linker.shared_files) {
    linker.reading(*file, [&] {
      add(*file, file->table, false);
      add(*file, file->elf.symbols(file->elf.find_section(SHT_SYMTAB)), true);
    });
  }
  return definitions;
}

// A cheap test that spares demangling most names: whether `symbol` holds `base` or something close to it.
bool may_be_similar(std::string_view symbol, std::string_view base) {
  if (!symbol.starts_with("_Z")) return symbol == base || is_misspelling(symbol, base);
  if (base.starts_with("operator")) return symbol.size() < 64;
  if (base.starts_with('~')) base.remove_prefix(1);
  // One slip leaves one half whole, except for the letter in the middle; a change of case may be anywhere.
  const auto has = [&](std::string_view part) {
    return std::search(symbol.begin(), symbol.end(), part.begin(), part.end(),
                       [](char a, char b) { return (a | 0x20) == (b | 0x20); }) != symbol.end();
  };
  return has(base.substr(0, base.size() / 2)) || has(base.substr(std::min(base.size(), base.size() / 2 + 1)));
}

class Detective {
 public:
  Detective(Linker& linker, Places& places, std::span<const Definition> definitions, const Symbol& symbol);

  // These need no search of the installed libraries.
  std::optional<Cause> from_inputs();
  Cause from_installed(const InstalledLibrary& library) const;
  Cause from_name_alone();

 private:
  template <class Test>
  const Candidate* find(const Test& test) const {
    const auto found = std::find_if(candidates_.begin(), candidates_.end(), test);
    return found == candidates_.end() ? nullptr : &*found;
  }
  bool is_same_entity(const SourceName& other) const { return other.qualified() == name_.qualified(); }
  std::string where(const Candidate& candidate) {
    return candidate.index ? places_.of_definition(*candidate.file, candidate.index).text() : candidate.file->name();
  }

  std::optional<Cause> unreachable_definition();
  std::optional<Cause> internal_linkage();
  std::optional<Cause> language_linkage();
  std::optional<Cause> other_declaration();
  Cause missing_key_function() const;

  Linker& linker_;
  Places& places_;
  const Symbol& symbol_;
  SourceName name_;
  std::vector<Candidate> candidates_;
};

Detective::Detective(Linker& linker, Places& places, std::span<const Definition> definitions, const Symbol& symbol)
    : linker_(linker), places_(places), symbol_(symbol), name_(symbol.name_without_version()) {
  if (symbol.name().starts_with("_ZT")) return;  // the compiler's own: tables, type information and thunks
  for (const Definition& definition : definitions) {
    if (!may_be_similar(definition.symbol, name_.base) || definition.symbol.starts_with("_ZT")) continue;
    SourceName name(definition.symbol);
    if (name.base == name_.base || is_misspelling(name.base, name_.base))
      candidates_.push_back({definition, std::move(name)});
  }
}

std::optional<Cause> Detective::from_inputs() {
  for (const auto guess :
       {&Detective::unreachable_definition, &Detective::internal_linkage, &Detective::language_linkage}) {
    if (std::optional<Cause> cause = (this->*guess)()) return cause;
  }
  if (symbol_.name() == "main") {
    const Candidate* near = find([](const Candidate& other) { return !other.file->is_shared; });
    if (near)
      return Cause{format("there is no 'main', but {} defines '{}'", where(*near), near->name.full),
                   "name it 'main', outside any namespace or class"};
    return Cause{"a program starts in its function 'main', and none of the inputs defines one",
                 "add the file that has 'main'; or, to make an object or a library instead, use -c or -shared"};
  }
  // The standard library has many overloads; a missing one means that the library is missing.
  return name_.scope.starts_with("std") || name_.base.starts_with("operator ") ? std::nullopt : other_declaration();
}

// A shared library has the very symbol.
std::optional<Cause> Detective::unreachable_definition() {
  const Candidate* found = find(
      [&](const Candidate& other) { return other.file->is_shared && other.symbol == symbol_.name_without_version(); });
  if (!found) return std::nullopt;
  const std::string library = found->file->name();
  if (found->is_local) {
    return Cause{format("{} has it, but does not export it", library),
                 "give it default visibility there, and list it in the library's version script if there is one"};
  }
  if (symbol_.visibility != STV_DEFAULT) {
    return Cause{format("it is declared hidden or protected here, so the definition in {} cannot be used", library),
                 "declare it with default visibility"};
  }
  const std::string_view version = static_cast<const SharedFile*>(found->file)->version_name(found->index);
  if (symbol_.has_version)
    return Cause{format("{} has it in {}", library, version.empty() ? "no version" : format("version {}", version)),
                 "ask for a version that the library has"};
  return Cause{format("{} keeps it only for old programs, as version {}", library, version),
               "use the function or variable that has replaced it"};
}

std::optional<Cause> Detective::internal_linkage() {
  const Candidate* found = find([&](const Candidate& other) {
    return other.is_local && !other.file->is_shared && is_same_entity(other.name) &&
           (!other.name.is_mangled || !name_.is_mangled || other.name.parameters == name_.parameters);
  });
  if (!found) return std::nullopt;
  if (found->name.full.find("(anonymous namespace)") != std::string::npos) {
    return Cause{format("{} defines it in an unnamed namespace, which other files cannot see", where(*found)),
                 "move it out of the unnamed namespace"};
  }
  const InputSection* section = static_cast<const ObjectFile*>(found->file)->target_section(found->index);
  if (found->name.is_mangled && !found->name.is_function() && section && !(section->flags & SHF_WRITE)) {
    return Cause{format("{} defines it as 'const' or 'static', which in C++ keeps it inside that file", where(*found)),
                 "write 'extern' before that definition, or include its 'extern' declaration there"};
  }
  return Cause{format("{} defines it as 'static', so other files cannot see it", where(*found)),
               "remove 'static' from that definition"};
}

std::optional<Cause> Detective::language_linkage() {
  const Candidate* found = find([&](const Candidate& other) {
    const SourceName& mangled = name_.is_mangled ? name_ : other.name;
    return !other.is_local && other.name.is_mangled != name_.is_mangled && is_same_entity(other.name) &&
           mangled.is_function() && !mangled.is_template;
  });
  if (!found) return std::nullopt;
  if (name_.is_mangled) {
    return Cause{
        format("it is declared with C++ linkage here, but {} defines '{}' with C linkage", where(*found), name_.base),
        "declare it extern \"C\", or put extern \"C\" { } around the #include of its header"};
  }
  return Cause{
      format("it is used with C linkage, but {} defines '{}' with C++ linkage", where(*found), found->name.full),
      "define it extern \"C\""};
}

std::optional<Cause> Detective::other_declaration() {
  const auto is_offered = [](const Candidate& other) { return !other.is_local; };
  if (const Candidate* found =
          find([&](const Candidate& other) { return is_offered(other) && is_same_entity(other.name); })) {
    if (name_.is_template) {
      return Cause{
          format("a template is compiled only where its definition is visible; {} has '{}', but not this instance",
                 where(*found), found->name.full),
          "move the template's definition into its header, or instantiate it explicitly for these arguments"};
    }
    if (found->name.parameters == name_.parameters) {
      return Cause{
          format("{} defines '{}', which differs in its ABI tag or template arguments", where(*found),
                 found->name.full),
          "declare it with the same type in both files, and compile them with the same _GLIBCXX_USE_CXX11_ABI"};
    }
    return Cause{format("{} defines '{}', which has other parameters or qualifiers", where(*found), found->name.full),
                 "make the declaration and the definition agree, or define this overload too"};
  }
  const Candidate* found = find([&](const Candidate& other) {
    return is_offered(other) && !other.file->is_shared && other.name.base == name_.base &&
           other.name.parameters == name_.parameters && !name_.is_template;
  });
  if (!found) return std::nullopt;
  return Cause{format("{} defines '{}', which is in another namespace or class", where(*found), found->name.full),
               format("if that is meant to be this one, define it as '{}'", name_.qualified())};
}

Cause Detective::from_installed(const InstalledLibrary& library) const {
  if (library.name == "stdc++" || library.name == "gcc_eh") {
    return {"it is part of the C++ runtime, which a C compiler's command does not link",
            "link with c++ instead of cc, or add -lstdc++"};
  }
  return {format("it is in {}, which is not linked", library.path), format("add -l{}", library.name)};
}

// The table and the type information of a class are compiled with its first virtual function that is not inline.
Cause Detective::missing_key_function() const {
  Cause result{format("the first virtual function of '{}' that is neither inline nor pure is not defined, and the "
                      "class's tables are compiled with it",
                      name_.qualified()),
               "define that function (it is often the destructor), or declare it '= 0'"};
  for (u32 index = 0; index < linker_.symbols.size(); ++index) {
    const Symbol& other = linker_.symbols[index];
    if (!other.is_missing || other.name().starts_with("_ZT") || other.name().find(name_.base) == std::string_view::npos)
      continue;
    if (const SourceName name(other.name()); name.scope == name_.qualified() && name.is_function()) {
      append_format(result.cause, "; '{}' is missing too", name.full);
      break;
    }
  }
  if (symbol_.name().starts_with("_ZTI")) result.fix += "; if it is defined, compile its file without -fno-rtti";
  return result;
}

Cause Detective::from_name_alone() {
  if (std::optional<Cause> known = linker_.sink.explain_from_sources(symbol_.name())) return *known;
  if (symbol_.name().starts_with("_ZTV") || symbol_.name().starts_with("_ZTI") || symbol_.name().starts_with("_ZTT"))
    return missing_key_function();
  if (name_.is_template && name_.is_function()) {
    return {
        "a template is compiled only where its definition is visible, and this one seems to be defined only in a "
        "source file",
        "move the template's definition into its header, or instantiate it explicitly for these arguments"};
  }
  const Candidate* near = find([&](const Candidate& other) {
    return !other.is_local && other.name.base != name_.base && other.name.scope == name_.scope &&
           other.name.parameters == name_.parameters;
  });
  if (near)
    return {format("{} defines '{}', which is spelled almost the same", where(*near), near->name.full),
            "use the same spelling in both places"};
  if (!name_.scope.empty() && !name_.is_function()) {
    return {
        "it is declared but never defined; if it is a static data member, its declaration in its class does not define "
        "it",
        format(
            "define '{}', with its type, in one source file, or declare it 'inline', or link the file that defines it",
            name_.full)};
  }
  return {"it is declared, but none of the inputs defines it", "define it, or add the file or library that does"};
}

}  // namespace

std::vector<Cause> explain_undefined(Linker& linker, Places& places, std::span<const Symbol* const> symbols) {
  const std::vector<Definition> definitions = list_definitions(linker);
  std::vector<Detective> detectives;
  std::vector<std::optional<Cause>> known;
  std::vector<std::string_view> unexplained;
  for (const Symbol* symbol : symbols) {
    known.push_back(detectives.emplace_back(linker, places, definitions, *symbol).from_inputs());
    if (!known.back()) unexplained.push_back(symbol->name());
  }
  const auto installed = find_installed(linker, unexplained);
  std::vector<Cause> causes;
  for (std::size_t i = 0; i < symbols.size(); ++i) {
    const auto library = installed.find(symbols[i]->name());
    causes.push_back(known[i]                     ? *known[i]
                     : library != installed.end() ? detectives[i].from_installed(library->second)
                                                  : detectives[i].from_name_alone());
  }
  return causes;
}

}  // namespace quern::link
