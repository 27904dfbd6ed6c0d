// --icf: keeps one of each set of sections of code that are the same in their bytes, their unwind tables and all that
// they refer to. Folding some makes their callers the same, so it goes in rounds; each round is right by itself.
#include <unordered_map>
#include <unordered_set>

#include "link/hashing.h"
#include "link/output_sections.h"
#include "link/passes.h"

namespace quern::link {
namespace {

constexpr u32 kMostRounds = 8;

using SectionSet = std::unordered_set<const InputSection*>;
using Digest = std::pair<u64, u64>;

// All that makes a section what it is, as bytes.
class Description {
 public:
  explicit Description(const InputSection& section) : section_(section), file_(*section.file) {
    add({reinterpret_cast<std::uintptr_t>(section.output), section.alignment_log2});
    add_contents({section.data, section.size}, section.relocations(), 0);
    for (u32 next = section.detail; next; next = file_.frames[next - 1].next_for_function) {
      add_record(file_.frames[next - 1]);
      add_record(*file_.frames[next - 1].cie);
    }
  }

  Digest digest() const {
    const XXH128_hash_t hash = XXH3_128bits(bytes_.data(), bytes_.size());
    return {hash.low64, hash.high64};
  }

 private:
  void add(std::initializer_list<u64> words) {
    bytes_.append(reinterpret_cast<const char*>(words.begin()), words.size() * sizeof(u64));
  }

  // Its first two words are its length and the way to its CIE.
  void add_record(const FrameRecord& record) {
    constexpr u32 kHeaderSize = 8;
    std::span contents(record.section->data + record.input_offset + kHeaderSize, record.size - kHeaderSize);
    // The last record of a file has more padding, which is zeros.
    while (!contents.empty() && contents.back() == 0) contents = contents.first(contents.size() - 1);
    add_contents(contents, record.relocations(), record.input_offset);
  }

  void add_contents(std::span<const u8> contents, Relocations relocations, u64 start) {
    add({contents.size(), relocations.size()});
    bytes_ += as_text(contents);
    for (const ElfRelocation& relocation : relocations) {
      add({relocation.offset - start, relocation.type});
      add_target(relocation);
    }
  }

  void add_place(const void* base, u64 offset, u64 addend) {
    add({base == &section_ ? 0 : reinterpret_cast<std::uintptr_t>(base), offset, addend});
  }

  void add_target(const ElfRelocation& relocation) {
    if (relocation.symbol >= file_.table.entries.size()) return add_place(&relocation, 0, 0);
    const ElfSymbol& entry = file_.table.entries[relocation.symbol];
    const Symbol* global = file_.is_local(relocation.symbol) ? nullptr : &file_.global(relocation.symbol);
    const InputSection* target = file_.target_section(relocation.symbol);
    const bool is_plain = global ? global->file && !global->is_preemptible && global->type != STT_GNU_IFUNC
                                 : entry.type() != STT_GNU_IFUNC;
    if (!target || !is_plain)
      return add_place(global ? static_cast<const void*>(global) : &entry, 0, relocation.addend);
    const u64 value = global ? global->value : u64{entry.value};
    if (target->kind != SectionKind::Merged) return add_place(target, value, relocation.addend);
    // As in target_address(), a section symbol's addend picks the piece.
    const u64 picking = !global && entry.type() == STT_SECTION ? u64(relocation.addend) : 0;
    const std::span<Piece> pieces = target->file->merged[target->detail].pieces;
    const auto after = std::partition_point(pieces.begin(), pieces.end(),
                                            [&](const Piece& piece) { return piece.input_offset <= value + picking; });
    if (after == pieces.begin()) return add_place(&relocation, 0, 0);
    add_place(after[-1].original, value + picking - after[-1].input_offset, relocation.addend - picking);
  }

  const InputSection& section_;
  const ObjectFile& file_;
  std::string bytes_;
};

// The sections that must keep an address of their own.
SectionSet find_pinned(Linker& linker) {
  const bool is_safe = linker.options.folding == Folding::Safe;
  SectionSet pinned;
  for (const ObjectFile* file : linker.objects) {
    for (const InputSection& section : file->own_sections) {
      if (!section.is_live) continue;
      if (section.is_attached) pinned.insert(attached_to(section));
      if (!is_safe || !section.is_allocated() || section.kind == SectionKind::Frames) continue;
      for (const ElfRelocation& relocation : section.relocations()) {
        const bool is_call =
            (section.flags & SHF_EXECINSTR) &&
            linker.architecture.relocation(relocation.type).formula == object::RelocationFormula::PltPcRelative;
        if (!is_call && relocation.symbol < file->table.entries.size())
          pinned.insert(file->target_section(relocation.symbol));
      }
    }
  }
  if (!is_safe) return pinned;
  for (const Symbol* symbol : linker.select_symbols([](const Symbol& each) { return each.is_exported; })) {
    pinned.insert(symbol->section);
  }
  return pinned;
}

// Returns whether anything was folded.
bool fold_once(Linker& linker, std::vector<InputSection*>& candidates) {
  std::vector<std::pair<Digest, u32>> digests(candidates.size());
  linker.parallel_for(candidates.size(), [&](std::size_t i) {
    digests[i] = {Description(*candidates[i]).digest(), i};
  });
  std::sort(digests.begin(), digests.end());
  std::unordered_map<const InputSection*, InputSection*> replacements;
  for (std::size_t i = 1, first = 0; i < digests.size(); ++i) {
    if (digests[i].first != digests[first].first) first = i;
    if (i == first) continue;
    InputSection& copy = *candidates[digests[i].second];
    copy.is_live = false;
    replacements[&copy] = candidates[digests[first].second];
  }
  const auto redirect = [&](InputSection*& section) {
    if (const auto found = section && !section->is_live ? replacements.find(section) : replacements.end();
        found != replacements.end()) {
      section = found->second;
    }
  };
  for (ObjectFile* file : linker.objects) std::ranges::for_each(file->sections, redirect);
  linker.for_each_symbol([&](Symbol& symbol) { redirect(symbol.section); });
  return std::erase_if(candidates, [](const InputSection* section) { return !section->is_live; }) != 0;
}

}  // namespace

void fold_identical_code(Linker& linker) {
  if (linker.options.folding == Folding::None) return;
  const SectionSet pinned = find_pinned(linker);
  OutputSection* const outputs[] = {&linker.section(Standard::Text), &linker.section(Standard::ExceptionTables)};
  std::vector<InputSection*> candidates;
  for (const OutputSection* output : outputs) {
    std::ranges::copy_if(output->members, std::back_inserter(candidates), [&](const InputSection* section) {
      return section->is_live && section->file && section->kind == SectionKind::Plain && section->data &&
             section->size && !section->is_root && !section->is_attached && !(section->flags & SHF_WRITE) &&
             !pinned.contains(section);
    });
  }
  for (u32 round = 0; round < kMostRounds && fold_once(linker, candidates);) ++round;
  for (OutputSection* output : outputs) std::erase_if(output->members, [](auto* member) { return !member->is_live; });
}

}  // namespace quern::link
