// .rela.dyn and .relr.dyn. Relative relocations come first, so that the loader can apply them in a tight loop; the
// others are sorted by symbol, because it remembers its last lookup.
#include <map>

#include "base/bytes.h"
#include "link/output_sections.h"
#include "link/passes.h"
#include "link/relocate.h"
#include "link/slots.h"

namespace quern::link {
namespace {

u64 address_of(const Site& site) { return site.section->address_of(site.relocation->offset); }

bool is_relative(const Linker& linker, const GotWord& word) {
  return got_value(linker, word).type == linker.architecture.dynamic.relative;
}

void write_relative_sites(Linker& linker, const Part& part, u8* out) {
  auto* next = reinterpret_cast<ElfRelocation*>(out);
  for (const ObjectFile* file : std::span(linker.objects).subspan(part.first, part.last - part.first)) {
    constexpr std::size_t kLookahead = 16;
    for (const Site& site : file->relative_sites) {
      if (&site + kLookahead < file->relative_sites.end()) __builtin_prefetch((&site)[kLookahead].relocation);
      *next++ = {address_of(site), linker.architecture.dynamic.relative, 0,
                 i64(target_address(*file, *site.relocation))};
    }
  }
}

void write_other_relocations(Linker& linker, const Part&, u8* out) {
  const auto& types = linker.architecture.dynamic;
  auto* const first = reinterpret_cast<ElfRelocation*>(out);
  ElfRelocation* next = first;
  for (u32 index = 0; index < linker.got.size(); ++index) {
    const GotValue word = got_value(linker, linker.got[index]);
    if (!word.type || (word.type == types.relative && linker.options.pack_relative)) continue;
    *next++ = {linker.got_address(index), word.type, word.symbol ? word.symbol->dynamic_index : 0, i64(word.value)};
  }
  for (const Symbol* symbol : linker.copied_symbols) *next++ = {symbol->value, types.copy, symbol->dynamic_index, 0};
  for (const ObjectFile* file : linker.objects) {
    for (const Site& site : file->symbolic_sites) {
      *next++ = {address_of(site), types.absolute, file->global(site.relocation->symbol).dynamic_index,
                 site.relocation->addend};
    }
  }
  const auto rank = [&](const ElfRelocation& relocation) {
    return u64{relocation.symbol} * 2 + (relocation.type != types.relative);
  };
  std::stable_sort(first, next, [&](auto& a, auto& b) { return rank(a) < rank(b); });
}

// An even word is the place of a relocation, and an odd one a bitmap of the 63 words that come next.
void append_packed(std::string& out, std::span<const u64> offsets) {
  constexpr u64 kWordsPerBitmap = 63;
  const auto append = [&](u64 word) { out.append(representation_of(word)); };
  for (std::size_t i = 0; i < offsets.size();) {
    append(offsets[i]);
    for (u64 base = offsets[i++] + 8;; base += kWordsPerBitmap * 8) {
      u64 bitmap = 0;
      for (; i < offsets.size() && offsets[i] - base < kWordsPerBitmap * 8; ++i)
        bitmap |= u64{1} << (offsets[i] - base) / 8;
      if (!bitmap) break;
      append(bitmap << 1 | 1);
    }
  }
}

void write_packed(Linker& linker, const Part& part, u8* out) {
  const u8* words = as_bytes(part.section->contents).data() + part.offset;
  for (u64 offset = 0; offset < part.size; offset += 8) {
    const u64 word = load<u64>(words + offset);
    store<u64>(out + offset, word & 1 ? word : word + linker.output_sections[part.first].address);
  }
}

// Each output section is packed by itself, so the size does not depend on addresses.
void pack_relative_relocations(Linker& linker) {
  std::map<const OutputSection*, std::vector<u64>> offsets;
  for (u32 index = 0; index < linker.got.size(); ++index) {
    if (is_relative(linker, linker.got[index])) offsets[&linker.section(Standard::Got)].push_back(u64{index} * 8);
  }
  for (ObjectFile* file : linker.objects) {
    const Site* end = std::remove_if(file->relative_sites.begin(), file->relative_sites.end(), [&](const Site& site) {
      const InputSection& section = *site.section;
      const bool is_aligned =
          section.kind == SectionKind::Plain && section.alignment() >= 8 && site.relocation->offset % 8 == 0;
      if (is_aligned) offsets[section.output].push_back(section.offset + site.relocation->offset);
      return is_aligned;
    });
    file->relative_sites.truncate(end - file->relative_sites.begin());
  }
  OutputSection& packed = linker.section(Standard::PackedRelocations);
  for (u32 index = 0; index < linker.output_sections.size(); ++index) {
    const auto found = offsets.find(&linker.output_sections[index]);
    if (found == offsets.end()) continue;
    std::sort(found->second.begin(), found->second.end());
    append_packed(packed.contents, found->second);
    packed.add_part(write_packed, packed.contents.size() - packed.size, index);
  }
}

}  // namespace

void create_dynamic_relocations(Linker& linker) {
  if (!linker.is_dynamic) return;
  if (linker.options.pack_relative) pack_relative_relocations(linker);
  OutputSection& section = linker.section(Standard::DynamicRelocations);
  u64 others = linker.copied_symbols.size();
  add_item_parts(section, write_relative_sites, linker.objects.size(), [&](u32 index) {
    linker.relative_count += linker.objects[index]->relative_sites.size();
    others += linker.objects[index]->symbolic_sites.size();
    return linker.objects[index]->relative_sites.size() * sizeof(ElfRelocation);
  });
  for (const GotWord& word : linker.got) {
    if (!got_value(linker, word).type || (is_relative(linker, word) && linker.options.pack_relative)) continue;
    linker.relative_count += is_relative(linker, word);
    ++others;
  }
  section.add_part(write_other_relocations, others * sizeof(ElfRelocation));
}

}  // namespace quern::link
