// What the loader reads: .dynsym with its names, hash tables and versions, and .dynamic.
#include <map>

#include "base/bytes.h"
#include "link/output_sections.h"
#include "link/passes.h"
#include "link/script.h"
#include "link/symbol_entries.h"

namespace quern::link {
namespace {

using object::ElfDynamic;

template <class Word>
void append_words(std::string& out, const std::vector<Word>& words) {
  out.append(reinterpret_cast<const char*>(words.data()), words.size() * sizeof(Word));
}

// The hash function of .hash and of version records.
u32 sysv_hash(std::string_view name) {
  u32 hash = 0;
  for (const u8 c : name) {
    hash = (hash << 4) + c;
    hash = (hash ^ (hash >> 24 & 0xf0)) & 0x0fffffff;
  }
  return hash;
}

std::string joined(const Options::Names& names) {
  std::string text;
  for (auto name = names.begin(); name != names.end(); ++name) {
    if (std::find(names.begin(), name, *name) == name) text.append(name == names.begin() ? "" : ":").append(*name);
  }
  return text;
}

void write_dynamic_symbols(Linker& linker, const Part& part, u8* out) {
  auto* next = reinterpret_cast<ElfSymbol*>(out);
  for (u32 index = part.first; index < part.last; ++index) {
    const OutputSymbol symbol = describe_global(linker, *linker.dynamic_symbols[index], true);
    *next = symbol.entry;
    next->name = linker.dynamic_name_offsets[index];
    // The loader asks only whether a symbol has a section.
    next++->section = symbol.short_section() == SHN_XINDEX ? 1 : symbol.short_section();
  }
}

void write_dynamic_names(Linker& linker, const Part& part, u8* out) {
  for (u32 index = part.first; index < part.last; ++index) {
    const std::string_view name = linker.dynamic_symbols[index]->name_without_version();
    out = static_cast<u8*>(mempcpy(out, name.data(), name.size())) + 1;
  }
}

std::vector<ElfDynamic> dynamic_entries(const Linker& linker) {
  const Options& options = linker.options;
  std::vector<ElfDynamic> entries = linker.fixed_dynamic_entries;
  // Adds a section's address, and its size if there is a tag for that.
  const auto add_section = [&](Standard id, i64 address_tag, i64 size_tag = DT_NULL) {
    const OutputSection& section = linker.section(id);
    if (section.size) entries.push_back({address_tag, section.address});
    if (section.size && size_tag != DT_NULL) entries.push_back({size_tag, section.size});
    return section.size != 0;
  };
  for (const auto& [tag, name] : {std::pair(DT_INIT, options.init), std::pair(DT_FINI, options.fini)}) {
    const Symbol* symbol = linker.symbols.find(name);
    if (symbol && symbol->is_defined()) entries.push_back({tag, symbol->value});
  }
  add_section(Standard::PreinitArray, DT_PREINIT_ARRAY, DT_PREINIT_ARRAYSZ);
  add_section(Standard::InitArray, DT_INIT_ARRAY, DT_INIT_ARRAYSZ);
  add_section(Standard::FiniArray, DT_FINI_ARRAY, DT_FINI_ARRAYSZ);
  add_section(Standard::SysvHash, DT_HASH);
  add_section(Standard::GnuHash, DT_GNU_HASH);
  add_section(Standard::DynamicNames, DT_STRTAB, DT_STRSZ);
  if (add_section(Standard::DynamicSymbols, DT_SYMTAB)) entries.push_back({DT_SYMENT, sizeof(ElfSymbol)});
  if (!options.is_shared()) entries.push_back({DT_DEBUG, 0});
  add_section(Standard::PltGot, DT_PLTGOT);
  if (add_section(Standard::PltRelocations, DT_JMPREL, DT_PLTRELSZ)) entries.push_back({DT_PLTREL, DT_RELA});
  if (add_section(Standard::DynamicRelocations, DT_RELA, DT_RELASZ))
    entries.push_back({DT_RELAENT, sizeof(ElfRelocation)});
  if (linker.relative_count) entries.push_back({DT_RELACOUNT, linker.relative_count});
  if (add_section(Standard::PackedRelocations, DT_RELR, DT_RELRSZ)) entries.push_back({DT_RELRENT, 8});
  add_section(Standard::Versions, DT_VERSYM);
  if (add_section(Standard::DefinedVersions, DT_VERDEF))
    entries.push_back({DT_VERDEFNUM, linker.section(Standard::DefinedVersions).info});
  if (add_section(Standard::NeededVersions, DT_VERNEED))
    entries.push_back({DT_VERNEEDNUM, linker.section(Standard::NeededVersions).info});
  entries.push_back({DT_NULL, 0});
  return entries;
}

void write_dynamic(Linker& linker, const Part& part, u8* out) {
  std::memcpy(out, dynamic_entries(linker).data(), part.size);
}

class TableBuilder {
 public:
  explicit TableBuilder(Linker& linker) : linker_(linker), options_(linker.options), symbols_(linker.dynamic_symbols) {}

  void build();

 private:
  u32 add_name(std::string_view name);
  void add_fixed_entries();
  void add_flags();
  void select_symbols();
  void sort_by_gnu_hash(std::size_t first_hashed);
  void create_sysv_hash();
  void create_defined_versions();
  void create_needed_versions();
  void create_symbols_and_names();

  Linker& linker_;
  const Options& options_;
  std::vector<Symbol*>& symbols_;
  std::string names_ = std::string(1, '\0');
  std::vector<u32> library_names_;
  std::vector<u16> version_indices_;
};

void TableBuilder::build() {
  add_fixed_entries();
  add_flags();
  select_symbols();
  if (options_.sysv_hash) create_sysv_hash();
  create_defined_versions();
  create_needed_versions();
  create_symbols_and_names();
  linker_.section(Standard::Dynamic).add_part(write_dynamic, dynamic_entries(linker_).size() * sizeof(ElfDynamic));

  for (const Standard id : {Standard::SysvHash, Standard::GnuHash, Standard::Versions, Standard::DynamicRelocations,
                            Standard::PltRelocations}) {
    linker_.section(id).link = &linker_.section(Standard::DynamicSymbols);
  }
  for (const Standard id :
       {Standard::DynamicSymbols, Standard::DefinedVersions, Standard::NeededVersions, Standard::Dynamic}) {
    linker_.section(id).link = &linker_.section(Standard::DynamicNames);
  }
}

u32 TableBuilder::add_name(std::string_view name) {
  const u32 offset = names_.size();
  names_.append(name).push_back('\0');
  return offset;
}

void TableBuilder::add_fixed_entries() {
  const auto add = [&](i64 tag, std::string_view text) {
    linker_.fixed_dynamic_entries.push_back({tag, add_name(text)});
  };
  for (const SharedFile* file : linker_.needed_files) {
    library_names_.push_back(names_.size());
    add(DT_NEEDED, file->soname);
  }
  if (!options_.soname.empty()) add(DT_SONAME, options_.soname);
  if (!options_.run_paths.empty()) add(options_.new_tags ? DT_RUNPATH : DT_RPATH, joined(options_.run_paths));
  if (!options_.audits.empty()) add(DT_AUDIT, joined(options_.audits));
  if (!options_.dependency_audits.empty()) add(DT_DEPAUDIT, joined(options_.dependency_audits));
  for (const std::string_view name : options_.filters) add(DT_FILTER, name);
  for (const std::string_view name : options_.auxiliaries) add(DT_AUXILIARY, name);
}

void TableBuilder::add_flags() {
  const bool is_symbolic = options_.is_shared() && options_.symbolic == Symbolic::All &&
                           options_.dynamic_lists.empty() && options_.exported_lists.empty() &&
                           options_.exported_patterns.empty();
  const u64 flags = options_.dynamic_flags | (options_.bind_now ? DF_BIND_NOW : 0) | (is_symbolic ? DF_SYMBOLIC : 0) |
                    (linker_.has_text_relocations ? DF_TEXTREL : 0) | (linker_.has_static_tls ? DF_STATIC_TLS : 0);
  const u64 flags_1 = options_.dynamic_flags_1 | (options_.bind_now ? DF_1_NOW : 0) |
                      (options_.kind == OutputKind::PositionIndependent ? DF_1_PIE : 0);
  if (linker_.has_text_relocations) linker_.fixed_dynamic_entries.push_back({DT_TEXTREL, 0});
  if (flags) linker_.fixed_dynamic_entries.push_back({DT_FLAGS, flags});
  if (flags_1) linker_.fixed_dynamic_entries.push_back({DT_FLAGS_1, flags_1});
}

void TableBuilder::select_symbols() {
  symbols_ = linker_.select_symbols([&](const Symbol& symbol) {
    if (!symbol.is_external()) return symbol.is_exported;
    return symbol.is_preemptible &&
           (symbol.needs || (symbol.used_by_object && !symbol.is_missing && !options_.gc_sections));
  });
  // Other modules must be able to find a function that is known by its PLT entry here.
  const auto hashed = std::stable_partition(symbols_.begin(), symbols_.end(), [](const Symbol* symbol) {
    return symbol->is_external() && !(symbol->needs & kNeedsAddress);
  });
  if (options_.gnu_hash) sort_by_gnu_hash(hashed - symbols_.begin());
}

// Buckets are runs of .dynsym, with a Bloom filter of two bits a symbol in front.
void TableBuilder::sort_by_gnu_hash(std::size_t first_hashed) {
  constexpr u32 kBloomShift = 26;
  const std::vector<Symbol*> hashed(symbols_.begin() + first_hashed, symbols_.end());
  std::vector<u32> hashes(hashed.size());
  linker_.parallel_ranges(hashed.size(), Linker::kSymbolsPerTask, [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) hashes[i] = gnu_hash(hashed[i]->name_without_version());
  });
  const u32 bucket_count = hashed.size() / 4 | 1;
  std::vector<u64> bloom(std::bit_ceil(hashed.size() * 12 / 64 + 1));
  std::vector<u32> ends(bucket_count + 1);
  for (const u32 hash : hashes) {
    bloom[hash / 64 & (bloom.size() - 1)] |= u64{1} << hash % 64 | u64{1} << (hash >> kBloomShift) % 64;
    ++ends[hash % bucket_count + 1];
  }
  std::vector<u32> buckets(bucket_count);
  for (u32 bucket = 0; bucket < bucket_count; ++bucket) {
    if (ends[bucket + 1]) buckets[bucket] = 1 + first_hashed + ends[bucket];
    ends[bucket + 1] += ends[bucket];
  }
  std::vector<u32> chains(hashed.size());
  for (std::size_t i = 0; i < hashed.size(); ++i) {
    const u32 position = ends[hashes[i] % bucket_count]++;
    symbols_[first_hashed + position] = hashed[i];
    chains[position] = hashes[i] & ~1;
  }
  for (u32 bucket = 0; bucket < bucket_count; ++bucket) {
    if (buckets[bucket]) chains[ends[bucket] - 1] |= 1;
  }

  std::string contents;
  append_words<u32>(contents, {bucket_count, u32(1 + first_hashed), u32(bloom.size()), kBloomShift});
  append_words(contents, bloom);
  append_words(contents, buckets);
  append_words(contents, chains);
  linker_.section(Standard::GnuHash).set_contents(std::move(contents));
}

void TableBuilder::create_sysv_hash() {
  const u32 count = symbols_.size() + 1;
  std::vector<u32> buckets(count);
  std::vector<u32> chains(count);
  for (u32 index = 1; index < count; ++index) {
    chains[index] = std::exchange(buckets[sysv_hash(symbols_[index - 1]->name_without_version()) % count], index);
  }
  std::string contents;
  append_words<u32>(contents, {count, count});
  append_words(contents, buckets);
  append_words(contents, chains);
  linker_.section(Standard::SysvHash).set_contents(std::move(contents));
}

void TableBuilder::create_defined_versions() {
  if (linker_.versions.empty()) return;
  OutputSection& section = linker_.section(Standard::DefinedVersions);
  section.info = linker_.versions.size() + 1;
  const VersionDefinition base{options_.module_name()};
  std::string contents;
  for (u16 index = VER_NDX_GLOBAL; index <= section.info; ++index) {
    const VersionDefinition& version = index == VER_NDX_GLOBAL ? base : linker_.versions[index - kFirstDefinedVersion];
    const u16 count = 1 + version.parents.size();
    const u32 size = sizeof(Elf64_Verdef) + count * sizeof(Elf64_Verdaux);
    contents += representation_of(Elf64_Verdef{VER_DEF_CURRENT, u16(&version == &base ? VER_FLG_BASE : 0), index, count,
                                               sysv_hash(version.name), sizeof(Elf64_Verdef),
                                               index == section.info ? 0 : size});
    for (u16 i = 0; i < count; ++i) {
      contents += representation_of(Elf64_Verdaux{add_name(i ? version.parents[i - 1] : version.name),
                                                  u32(i + 1 == count ? 0 : sizeof(Elf64_Verdaux))});
    }
  }
  section.set_contents(std::move(contents));
}

void TableBuilder::create_needed_versions() {
  std::map<const InputFile*, std::map<std::string_view, u16>> needed;
  u16 next_index = kFirstDefinedVersion + linker_.versions.size();
  const auto index_of = [&](const InputFile* file, std::string_view name) {
    u16& index = needed[file][name];
    if (next_index >= object::ElfVersionIndex::kHidden) linker_.fatal("too many symbol versions");
    return index ? index : index = next_index++;
  };
  version_indices_.resize(symbols_.size() + 1);
  for (u32 i = 0; i < symbols_.size(); ++i) {
    Symbol& symbol = *symbols_[i];
    symbol.dynamic_index = i + 1;
    const bool is_from_library = !symbol.is_undefined() && symbol.file && symbol.file->is_shared;
    const std::string_view name =
        is_from_library ? static_cast<SharedFile*>(symbol.file)->version_name(symbol.file_index) : "";
    version_indices_[i + 1] = name.empty() ? symbol.version : index_of(symbol.file, name);
  }

  OutputSection& section = linker_.section(Standard::NeededVersions);
  std::string contents;
  for (std::size_t i = 0; i < linker_.needed_files.size(); ++i) {
    const SharedFile* file = linker_.needed_files[i];
    if (!needed.contains(file)) continue;
    // glibc asks for this, so that a release that does not know DT_RELR refuses to load the file.
    if (linker_.section(Standard::PackedRelocations).size && file->soname.starts_with("libc.so."))
      index_of(file, "GLIBC_ABI_DT_RELR");
    std::size_t left = needed[file].size();
    const u32 size = ++section.info == needed.size() ? 0 : sizeof(Elf64_Verneed) + left * sizeof(Elf64_Vernaux);
    contents +=
        representation_of(Elf64_Verneed{VER_NEED_CURRENT, u16(left), library_names_[i], sizeof(Elf64_Verneed), size});
    for (const auto& [name, index] : needed[file]) {
      contents += representation_of(
          Elf64_Vernaux{sysv_hash(name), 0, index, add_name(name), u32(--left ? sizeof(Elf64_Vernaux) : 0)});
    }
  }
  section.set_contents(std::move(contents));
  if (needed.empty() && linker_.versions.empty()) return;
  std::string indices;
  append_words(indices, version_indices_);
  linker_.section(Standard::Versions).set_contents(std::move(indices));
}

void TableBuilder::create_symbols_and_names() {
  OutputSection& table = linker_.section(Standard::DynamicSymbols);
  table.info = 1;
  table.set_contents(std::string(sizeof(ElfSymbol), '\0'));
  add_item_parts(table, write_dynamic_symbols, symbols_.size(), [](u32) { return sizeof(ElfSymbol); });

  OutputSection& names = linker_.section(Standard::DynamicNames);
  u64 end = names_.size();
  names.set_contents(std::move(names_));
  linker_.dynamic_name_offsets.reserve(symbols_.size());
  add_item_parts(names, write_dynamic_names, symbols_.size(), [&](u32 index) {
    const u64 size = symbols_[index]->name_without_version().size() + 1;
    linker_.dynamic_name_offsets.push_back(std::exchange(end, end + size));
    return size;
  });
  if (end >> 32) linker_.fatal("the names of the dynamic symbols take more than 4 GiB");
}

}  // namespace

void create_dynamic_tables(Linker& linker) {
  if (linker.is_dynamic) TableBuilder(linker).build();
}

}  // namespace quern::link
