// Shared libraries are searched through their own hash tables, as the loader does, so that the cost of linking
// against one does not depend on its size.
#include "link/input_files.h"

namespace quern::link {

using object::ElfDynamic;
using object::ElfWord;

void SharedFile::read() {
  is_shared = true;
  elf = object::ElfFile(bytes);
  table = elf.symbols(elf.find_section(SHT_DYNSYM));
  if (const ElfSection* section = elf.find_section(SHT_GNU_versym)) {
    version_indices_ = elf.table<object::ElfVersionIndex>(*section);
    versions_ = elf.versions();
  }
  dynamic_ = elf.find_section(SHT_DYNAMIC);
  if (!dynamic_) object::throw_format_error("a shared library without a dynamic section cannot be linked");
  for (const ElfDynamic& entry : elf.table<ElfDynamic>(*dynamic_)) {
    if (entry.tag == DT_SONAME) soname = elf.linked_strings(*dynamic_).at(entry.value);
    if (entry.tag == DT_FLAGS_1 && (entry.value & DF_1_PIE)) {
      object::throw_format_error("this is an executable, which cannot be an input of a link");
    }
  }
  for (u32 index = 1; index < elf.sections().size(); ++index) {
    if (std::string_view(elf.name(elf.sections()[index])).starts_with(kWarningSectionPrefix))
      warning_sections.push_back(index);
  }

  first_hashed_ = table.entries.size();
  if (const ElfSection* section = elf.find_section(SHT_GNU_HASH)) return read_hash_table(*section);
  for (u32 index = table.first_global; index < table.entries.size(); ++index) {
    sorted_hashes_.push_back(u64{gnu_hash(table.name(table.entries[index]))} << 32 | index);
  }
  std::sort(sorted_hashes_.begin(), sorted_hashes_.end());
}

void SharedFile::read_hash_table(const ElfSection& section) {
  const std::span<const ElfWord> words = elf.table<ElfWord>(section);
  const u64 bloom_end = words.size() < 4 ? 4 : 4 + u64{words[2].value} * 2;
  if (words.size() < bloom_end || words.size() - bloom_end < words[0].value || !std::has_single_bit(words[2].value)) {
    object::throw_format_error("damaged file: bad .gnu.hash");
  }
  bloom_ = elf.contents(section).subspan(16, u64{words[2].value} * 8);
  bloom_shift_ = words[3].value % 32;
  buckets_ = words.subspan(bloom_end, words[0].value);
  chains_ = words.subspan(bloom_end + buckets_.size());
  // A table that holds nothing does not tell where the undefined symbols end.
  if (chains_.empty()) return;
  first_hashed_ = std::min<u32>(u32{words[1].value}, table.entries.size());
  chains_ = chains_.first(std::min(chains_.size(), table.entries.size() - first_hashed_));
}

u32 SharedFile::find(std::string_view name, u32 hash, std::string_view version) const {
  if (buckets_.empty()) {
    auto entry = std::lower_bound(sorted_hashes_.begin(), sorted_hashes_.end(), u64{hash} << 32);
    for (; entry != sorted_hashes_.end() && *entry >> 32 == hash; ++entry) {
      if (matches(*entry, name, version)) return *entry;
    }
    return 0;
  }
  const u64 filter = load<u64>(&bloom_[hash / 64 * 8 & (bloom_.size() - 1)]);
  if (!(filter >> hash % 64 & filter >> (hash >> bloom_shift_) % 64 & 1)) return 0;
  for (u32 index = buckets_[hash % buckets_.size()].value; index && index - first_hashed_ < chains_.size(); ++index) {
    const u32 link = chains_[index - first_hashed_].value;
    if ((link | 1) == (hash | 1) && matches(index, name, version)) return index;
    if (link & 1) break;
  }
  return 0;
}

bool SharedFile::matches(u32 index, std::string_view name, std::string_view version) const {
  const ElfSymbol& entry = table.entries[index];
  if (entry.is_undefined() || entry.binding() == STB_LOCAL || table.name(entry) != name) return false;
  if (!version.empty()) return version_name(index) == version;
  return !version_of(index).is_hidden() && version_of(index).index() != VER_NDX_LOCAL;
}

std::string_view SharedFile::version_name(u32 index) const {
  const u16 version = version_of(index).index();
  return version < versions_.size() ? versions_[version].name : std::string_view();
}

std::vector<std::string_view> SharedFile::dependencies() const {
  std::vector<std::string_view> names;
  for (const ElfDynamic& entry : elf.table<ElfDynamic>(*dynamic_)) {
    if (entry.tag == DT_NEEDED) names.emplace_back(elf.linked_strings(*dynamic_).at(entry.value));
  }
  return names;
}

}  // namespace quern::link
