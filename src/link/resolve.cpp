// Symbol resolution. Inputs are taken from left to right exactly as GNU ld takes them, so that where it succeeds the
// same definitions win and members are linked in the same order. Whatever is still missing at the end is then looked
// for in every library, so that their order does not matter.
#include <queue>

#include "link/background.h"
#include "link/inputs.h"
#include "link/library.h"
#include "link/passes.h"
#include "link/provided_symbols.h"

namespace quern::link {
namespace {

// A reference, ready to be looked up in shared libraries.
struct Query {
  explicit Query(Symbol& wanted) : symbol(&wanted), name(wanted.name_without_version()), hash(gnu_hash(name)) {}

  std::string_view version() const { return symbol->name().substr(std::min(name.size() + 1, symbol->name().size())); }

  Symbol* symbol;
  std::string_view name;
  u32 hash;
};

// Which of two definitions wins.
enum class Strength : u8 { None, Weak, Common, Strong };

Strength strength_of(const Symbol& symbol) {
  if (symbol.is_external()) return Strength::None;
  if (symbol.kind == SymbolKind::Common) return Strength::Common;
  return symbol.binding == STB_WEAK ? Strength::Weak : Strength::Strong;
}

Strength strength_of(const ElfSymbol& entry) {
  if (entry.is_common()) return Strength::Common;
  return entry.binding() == STB_WEAK ? Strength::Weak : Strength::Strong;
}

class Resolver {
 public:
  explicit Resolver(Linker& linker) : linker_(linker), symbols_(linker.symbols) {}

  void resolve(std::span<const Input> inputs);

 private:
  void add_command_line_symbols();
  void add_root(std::string_view name);
  bool visit(const Input& input);
  void search_until_settled(std::span<const Input> inputs);
  void search_out_of_order(std::span<const Input> inputs);
  void bind_remaining_references();

  void add_object(ObjectFile& file);
  void intern_globals(ObjectFile& file);
  void add_reference(ObjectFile& file, u32 index);
  void add_definition(ObjectFile& file, u32 index);
  void merge_common(Symbol& symbol, ObjectFile& file, u32 index);
  void want(Symbol& symbol, InputFile* file);

  void add_shared(SharedFile& file, bool as_needed);
  void mark_needed(SharedFile& file);
  bool bind(const Query& query, SharedFile& file);
  bool bind_to_needed(const Query& query);
  void look_up_fresh_references();
  void forget_resolved();

  void search_library(Library& library);
  bool is_worth_taking(Library& library, u32 position);

  Linker& linker_;
  SymbolTable& symbols_;
  BackgroundReader reader_{linker_};
  std::vector<Symbol*> fresh_;  // wanted, and not yet looked for in the shared libraries
  std::vector<Query> pending_;  // wanted, and not in those that are needed so far
  std::vector<std::pair<Symbol*, Symbol*>> redirections_;
};

void Resolver::resolve(std::span<const Input> inputs) {
  add_command_line_symbols();
  std::vector<std::size_t> open_groups;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (inputs[i].kind == Input::Kind::StartGroup) {
      open_groups.push_back(i);
    } else if (inputs[i].kind == Input::Kind::EndGroup) {
      if (open_groups.empty()) linker_.fatal("--end-group without --start-group");
      search_until_settled(inputs.subspan(open_groups.back(), i - open_groups.back()));
      open_groups.pop_back();
    } else if (inputs[i].kind == Input::Kind::Object) {
      add_object(static_cast<ObjectFile&>(*inputs[i].file));
    } else {
      visit(inputs[i]);
    }
  }
  search_out_of_order(inputs);
  reader_.finish();
  bind_remaining_references();
}

void Resolver::add_command_line_symbols() {
  const Options& options = linker_.options;
  for (const std::string_view name : options.wrapped) {
    Symbol& original = symbols_.intern(name);
    Symbol& wrapper = symbols_.intern(linker_.arena().copy_string(format("__wrap_{}", name)));
    Symbol& real = symbols_.intern(linker_.arena().copy_string(format("__real_{}", name)));
    original.is_redirected = real.is_redirected = true;
    redirections_.insert(redirections_.end(), {{&original, &wrapper}, {&real, &original}});
  }
  for (const Assignment& assignment : options.assignments) {
    if (assignment.only_if_needed) continue;
    Symbol& symbol = symbols_.intern(assignment.name);
    symbol.kind = SymbolKind::Defined;
    symbol.used_by_object = true;
  }
  for (const Assignment& assignment : options.assignments) {
    if (!assignment.target.empty() && !assignment.only_if_needed) add_root(assignment.target);
  }
  for (const std::string_view name : options.undefined) add_root(name);
  for (const std::string_view name : options.required) add_root(name);
  if (!entry_name(options).empty() && !parse_number(entry_name(options))) add_root(entry_name(options));
}

void Resolver::add_root(std::string_view name) {
  Symbol& symbol = symbols_.intern(name);
  symbol.is_root = true;
  want(symbol, nullptr);
}

// Searches a library of either kind, and returns whether that linked anything.
bool Resolver::visit(const Input& input) {
  const std::size_t linked = linker_.objects.size() + linker_.needed_files.size();
  if (input.kind == Input::Kind::Library) {
    linker_.reading(*input.file, [&] { search_library(static_cast<Library&>(*input.file)); });
  } else if (input.kind == Input::Kind::Shared || input.kind == Input::Kind::SharedAsNeeded) {
    linker_.reading(*input.file,
                    [&] { add_shared(static_cast<SharedFile&>(*input.file), input.kind != Input::Kind::Shared); });
  }
  return linked != linker_.objects.size() + linker_.needed_files.size();
}

void Resolver::search_until_settled(std::span<const Input> inputs) {
  for (bool changed = true; changed;) {
    changed = false;
    for (const Input& input : inputs) changed |= visit(input);
  }
}

void Resolver::search_out_of_order(std::span<const Input> inputs) {
  look_up_fresh_references();
  forget_resolved();
  const auto is_provided = [](const Query& query) { return is_provided_name(query.name); };
  if (!std::all_of(pending_.begin(), pending_.end(), is_provided)) search_until_settled(inputs);
}

void Resolver::bind_remaining_references() {
  // Weak references take what happens to be there.
  if (!linker_.needed_files.empty()) {
    for (Symbol* symbol : linker_.select_symbols([](const Symbol& candidate) {
           const bool is_unbound = candidate.is_undefined() || (candidate.kind == SymbolKind::Shared &&
                                                                !static_cast<SharedFile*>(candidate.file)->is_needed);
           return is_unbound && candidate.used_by_object;
         })) {
      symbol->kind = SymbolKind::Undefined;
      bind_to_needed(Query(*symbol));
    }
  }

  // A reference to `name@version` is met by a definition of `name@@version`.
  bool is_any_redirected = false;
  for (Symbol* symbol : linker_.versioned) {
    Symbol* plain = symbol->is_external() ? symbols_.find(symbol->name_without_version()) : nullptr;
    if (!plain || !plain->is_defined() || !plain->has_version || !plain->file) continue;
    const std::string_view full_name = plain->file->table.name(plain->file->table.entries[plain->file_index]);
    if (full_name.substr(plain->name_size) != format("@{}", symbol->name().substr(plain->name_size))) continue;
    *symbol = {.name_data = symbol->name_data, .name_size = symbol->name_size, .has_version = true};
    symbol->is_redirected = is_any_redirected = true;
  }
  if (!is_any_redirected) return;
  linker_.for_each_object([&](ObjectFile& file) {
    for (ObjectFile::Global& global : file.globals) {
      const Symbol& symbol = *global.symbol;
      if (symbol.is_redirected && symbol.has_version && !symbol.used_by_object)
        global.symbol = symbols_.find(symbol.name_without_version());
    }
  });
}

void Resolver::add_object(ObjectFile& file) {
  linker_.reading(file, [&] {
    scan_object(linker_, file);
    linker_.objects.push_back(&file);
    linker_.uses_gnu_extensions |= file.bytes[EI_OSABI] == ELFOSABI_GNU;
    intern_globals(file);
    for (Group& group : file.groups) {
      if (group.is_kept) continue;
      Symbol& signature = file.is_local(group.signature) ? symbols_.intern(file.symbol_name(group.signature))
                                                         : file.global(group.signature);
      group.is_kept = !signature.names_group;
      signature.names_group = true;
    }
    for (u32 index = file.table.first_global; index < file.table.entries.size(); ++index) {
      file.table.entries[index].is_undefined() ? add_reference(file, index) : add_definition(file, index);
    }
  });
  reader_.add(file);
}

void Resolver::intern_globals(ObjectFile& file) {
  constexpr std::size_t kLookahead = 8;
  const ElfSymbol* entries = file.table.entries.data() + file.table.first_global;
  for (std::size_t i = 0; i < file.globals.size(); ++i) {
    if (i + kLookahead < file.globals.size()) symbols_.prefetch(file.globals[i + kLookahead].name.hash);
    const auto name = file.globals[i].name;
    Symbol& symbol = symbols_.intern({file.table.name(entries[i]), name.size}, name.hash);
    file.globals[i].symbol = &symbol;
    if (name.has_version && !symbol.has_version) [[unlikely]] {
      symbol.has_version = true;
      linker_.versioned.push_back(&symbol);
    }
  }
}

void Resolver::add_reference(ObjectFile& file, u32 index) {
  const ElfSymbol& entry = file.table.entries[index];
  Symbol*& slot = file.globals[index - file.table.first_global].symbol;
  if (slot->is_redirected && entry.is_undefined()) [[unlikely]] {
    slot = std::find_if(redirections_.begin(), redirections_.end(), [&](auto& r) { return r.first == slot; })->second;
  }
  Symbol& symbol = *slot;
  const bool is_strong = entry.binding() != STB_WEAK;
  symbol.restrict_visibility(entry.visibility());
  symbol.used_by_object = true;
  symbol.strongly_used |= is_strong;
  if (!symbol.is_external()) return;

  if (symbol.kind == SymbolKind::Shared) {
    if (symbol.visibility == STV_DEFAULT) {
      if (is_strong) mark_needed(static_cast<SharedFile&>(*symbol.file));
      return;
    }
    // Only this output can define a symbol that is not visible outside it.
    symbol.kind = SymbolKind::Undefined;
    symbol.is_wanted = false;
    symbol.file = nullptr;
  }
  if (symbol.type == STT_NOTYPE && entry.type() == STT_TLS) symbol.type = STT_TLS;
  if (!symbol.file) symbol.file = &file;
  if (symbol.strongly_used) want(symbol, &file);
}

void Resolver::want(Symbol& symbol, InputFile* file) {
  if (symbol.is_wanted || !symbol.is_undefined()) return;
  symbol.is_wanted = true;
  symbol.file = file;
  fresh_.push_back(&symbol);
}

void Resolver::add_definition(ObjectFile& file, u32 index) {
  const ElfSymbol& entry = file.table.entries[index];
  Symbol& symbol = file.global(index);
  const Strength present = strength_of(symbol);
  const Strength offered = strength_of(entry);
  symbol.restrict_visibility(entry.visibility());
  symbol.used_by_object = true;
  if (offered == Strength::Weak && present != Strength::None) return;
  if (entry.is_in_section() && file.is_discarded(file.table.section_index(entry))) return add_reference(file, index);
  if (present == Strength::Common || offered == Strength::Common) merge_common(symbol, file, index);

  if (offered == Strength::Strong && present == Strength::Strong) {
    // An assignment overrides an object, and `.symver name, name@@version` defines one thing twice.
    if (!symbol.file) return;
    const ElfSymbol& first = symbol.file->table.entries[symbol.file_index];
    const bool is_same_place = first.section == entry.section && first.value == entry.value;
    if (!is_same_place || (symbol.file != &file && entry.section != SHN_ABS)) {
      if (entry.binding() != STB_GNU_UNIQUE) linker_.duplicates.push_back({&symbol, &file, index});
    } else if (symbol.file == &file && std::strchr(file.table.name(entry), '@')) {
      symbol.file_index = index;
    }
  }
  if (offered <= present) return;
  symbol.kind = entry.is_common() ? SymbolKind::Common : SymbolKind::Defined;
  symbol.file = &file;
  symbol.file_index = index;
  symbol.table_index = entry.is_in_section() ? file.table.section_index(entry) : 0;
  symbol.value = entry.value;
  symbol.type = entry.type() == STT_COMMON ? STT_OBJECT : entry.type();
  symbol.binding = entry.binding();
  if (entry.is_common()) linker_.commons.push_back(&symbol);
}

// Common symbols become one, as large as the largest and as aligned as the strictest. Their value is the alignment.
void Resolver::merge_common(Symbol& symbol, ObjectFile& file, u32 index) {
  if (symbol.is_external() || !symbol.file) return;
  if (linker_.options.warn_common) {
    linker_.warn("{}: multiple common symbols or definitions of '{}'; another is in {}", file.name(),
                 linker_.display(symbol.name()), symbol.file->name());
  }
  const ElfSymbol& entry = file.table.entries[index];
  if (symbol.kind != SymbolKind::Common || !entry.is_common()) return;
  symbol.value = std::max(symbol.value, u64{entry.value});
  if (entry.size > symbol.file->table.entries[symbol.file_index].size) {
    symbol.file = &file;
    symbol.file_index = index;
  }
}

void Resolver::add_shared(SharedFile& file, bool as_needed) {
  if (file.is_needed) return;
  look_up_fresh_references();
  bool is_used = !as_needed;
  for (const Query& query : pending_) {
    const InputFile* user = query.symbol->file;
    if (!query.symbol->is_undefined() || !bind(query, file) || is_used) continue;
    // A library that uses this one and says so will bring it along by itself.
    const bool is_only_for_library = user && user->is_shared && !query.symbol->strongly_used;
    const std::vector<std::string_view> brought =
        is_only_for_library ? static_cast<const SharedFile*>(user)->dependencies() : std::vector<std::string_view>();
    is_used = std::count(brought.begin(), brought.end(), file.soname) == 0;
  }
  forget_resolved();
  if (is_used) mark_needed(file);
}

void Resolver::mark_needed(SharedFile& file) {
  if (std::exchange(file.is_needed, true)) return;
  linker_.needed_files.push_back(&file);
  for (const Query& query : pending_) {
    if (query.symbol->is_undefined()) bind(query, file);
  }
  for (u32 index = std::max(file.table.first_global, 1u); index < file.end_of_undefined(); ++index) {
    const ElfSymbol& entry = file.table.entries[index];
    if (!entry.is_undefined()) continue;
    Symbol& symbol = symbols_.intern(file.table.name(entry));
    symbol.known_to_library = true;
    // A reference with a version was met by some library when this one was linked.
    if (entry.binding() == STB_WEAK || file.version_of(index).index() > VER_NDX_GLOBAL) continue;
    linker_.library_references.emplace_back(&file, &symbol);
    want(symbol, &file);
  }
}

bool Resolver::bind(const Query& query, SharedFile& file) {
  Symbol& symbol = *query.symbol;
  const u32 index = symbol.visibility == STV_DEFAULT ? file.find(query.name, query.hash, query.version()) : 0;
  if (!index) return false;
  symbol.kind = SymbolKind::Shared;
  symbol.file = &file;
  symbol.file_index = index;
  symbol.type = file.table.entries[index].type();
  return true;
}

bool Resolver::bind_to_needed(const Query& query) {
  const std::vector<SharedFile*>& files = linker_.needed_files;
  return std::any_of(files.begin(), files.end(), [&](SharedFile* file) { return bind(query, *file); });
}

void Resolver::look_up_fresh_references() {
  for (Symbol* symbol : fresh_) {
    if (!symbol->is_undefined()) continue;
    const Query query(*symbol);
    if (!bind_to_needed(query)) pending_.push_back(query);
  }
  fresh_.clear();
}

void Resolver::forget_resolved() {
  std::erase_if(pending_, [](const Query& query) { return !query.symbol->is_undefined(); });
}

// GNU ld reads the index from top to bottom again and again until a round takes nothing. The same members are taken
// in the same order here, but each round visits only the positions that might be wanted.
void Resolver::search_library(Library& library) {
  look_up_fresh_references();
  while (!pending_.empty() && !pending_.back().symbol->is_undefined()) pending_.pop_back();
  if (library.is_wholly_taken || (pending_.empty() && linker_.commons.empty())) return;
  library.read_index();

  // Each key is a round and a position.
  std::priority_queue<u64, std::vector<u64>, std::greater<>> candidates;
  SmallVector<u32> positions;
  if (linker_.commons.empty() && pending_.size() < library.index.size()) {
    forget_resolved();
    for (const Query& query : pending_) library.find(query.symbol->name(), positions);
    for (const u32 position : positions) candidates.push(position);
  } else {
    for (u32 position = 0; position < library.index.size(); ++position) {
      if (is_worth_taking(library, position)) candidates.push(position);
    }
  }
  while (!candidates.empty()) {
    const u64 round = candidates.top() >> 32;
    const u32 position = candidates.top();
    candidates.pop();
    if (!is_worth_taking(library, position)) continue;

    const object::ArchiveSymbol& entry = library.index[position];
    ObjectFile& member = library.member(linker_, entry.member_offset);
    library.is_taken(entry.member_offset) = true;
    member.wanted_symbol = symbols_.find(entry.name, library.hashes[position]);
    member.wanted_by = member.wanted_symbol->file;
    add_object(member);

    const std::size_t first_new = pending_.size();
    look_up_fresh_references();
    positions.clear();
    for (std::size_t i = first_new; i < pending_.size(); ++i) library.find(pending_[i].symbol->name(), positions);
    for (const u32 next : positions) candidates.push((round + (next < position)) << 32 | next);
  }
}

bool Resolver::is_worth_taking(Library& library, u32 position) {
  const object::ArchiveSymbol& entry = library.index[position];
  const Symbol* symbol = symbols_.find(entry.name, library.hashes[position]);
  if (!symbol || (symbol->kind != SymbolKind::Common && !(symbol->is_undefined() && symbol->is_wanted))) return false;
  if (library.is_taken(entry.member_offset)) return false;
  if (symbol->is_undefined()) return true;

  // A common symbol gives way to a member that really defines the variable.
  ObjectFile& member = library.member(linker_, entry.member_offset);
  scan_object(linker_, member);
  const std::span<const ElfSymbol> entries = member.table.entries.subspan(member.table.first_global);
  return std::any_of(entries.begin(), entries.end(), [&](const ElfSymbol& candidate) {
    return !candidate.is_undefined() && strength_of(candidate) == Strength::Strong && candidate.type() != STT_FUNC &&
           member.table.name(candidate) == entry.name;
  });
}

u64 total_size(std::span<ObjectFile* const> files) {
  u64 size = 0;
  for (const ObjectFile* file : files) size += file->bytes.size();
  return size;
}

}  // namespace

void read_inputs(Linker& linker) {
  const std::vector<Input> inputs = open_inputs(linker);
  std::vector<ObjectFile*> files;
  for (const Input& input : inputs) {
    if (input.kind == Input::Kind::Object) files.push_back(static_cast<ObjectFile*>(input.file));
  }
  linker.consider_threads(total_size(files));
  linker.parallel_for(files.size(),
                      [&](std::size_t i) { linker.reading(*files[i], [&] { scan_object(linker, *files[i]); }); });
  // Most symbols are named by several objects.
  std::size_t mentions = 0;
  for (const ObjectFile* file : files) mentions += file->globals.size();
  linker.symbols.reserve(mentions / 3);

  Resolver(linker).resolve(inputs);

  const Options& options = linker.options;
  linker.is_dynamic = options.is_position_independent() || !linker.needed_files.empty();
}

}  // namespace quern::link
