// Code that the linker adds in islands between input sections: thunks for calls that may not reach the 128 MiB to their
// targets, and the loads and stores that erratum 843419 of the Cortex-A53 would break where they are.
//
// Everything is planned once, from the offsets that the members have without islands. A call gets a thunk if it might
// need one, and an island's size is a multiple of the erratum's page, so islands change no decision.
#include <map>

#include "link/aarch64/code.h"
#include "link/output_sections.h"
#include "link/relocate.h"

namespace quern::link::aarch64 {
namespace {

constexpr u64 kMebibyte = 1 << 20;
// The rest of a branch's reach is room for the islands that it crosses.
constexpr u64 kSafeDistance = 112 * kMebibyte;
constexpr u64 kIslandSpacing = 32 * kMebibyte;
constexpr u64 kPage = 4096;
constexpr u32 kThunkSize = 12, kMovedInstructionSize = 8;

bool is_code(const OutputSection& output) { return output.is_allocated() && (output.flags & SHF_EXECINSTR); }

bool is_access(u32 word) { return (word & 0x0a000000) == 0x08000000; }
bool is_branch(u32 word) { return (word & 0x1c000000) == 0x14000000; }
bool is_offset_access(u32 word, u32 base) { return (word & 0x3b000000) == 0x39000000 && base_of(word) == base; }

// An adrp in the last two words of a page, a load or store, perhaps one more instruction, and a load or store from the
// adrp's register. Returns the distance to that last one, or 0. The erratum's own conditions are a little narrower.
u32 find_erratum(std::span<const u8> code) {
  const auto word = [&](u32 index) { return 4 * index + 4 <= code.size() ? load<u32>(&code[4 * index]) : 0; };
  if ((word(0) & 0x9f000000) != kAdrp || !is_access(word(1))) return 0;
  const u32 page = destination_of(word(0));
  if (is_offset_access(word(2), page)) return 8;
  return (!is_branch(word(2)) || word(2) >> 24 == 0xd5) && is_offset_access(word(3), page) ? 12 : 0;
}

const ElfRelocation* relocation_at(const InputSection& section, u64 offset) {
  const Relocations all = section.relocations();
  const auto found =
      std::find_if(all.begin(), all.end(), [=](const ElfRelocation& one) { return one.offset == offset; });
  return found == all.end() ? nullptr : &*found;
}

class Planner {
 public:
  Planner(Linker& linker, OutputSection& output);

  void add_far_calls(const InputSection& section);
  void add_errata(const InputSection& section);
  void insert_islands();

 private:
  struct Island {
    u32 next_member;
    u64 offset;
    InputSection* section = nullptr;
    std::map<std::pair<const void*, i64>, u32> positions = {};  // of its thunks, by target and addend
  };

  bool is_surely_near(const InputSection& section, const ElfRelocation& relocation) const;
  Island& island_near(u64 offset);

  Linker& linker_;
  OutputSection& output_;
  std::vector<Island> islands_;
};

Planner::Planner(Linker& linker, OutputSection& output) : linker_(linker), output_(output), islands_{{0, 0}} {
  for (u32 index = 1; index < output.members.size(); ++index) {
    const InputSection &before = *output.members[index - 1], &member = *output.members[index];
    if (member.offset + member.size - islands_.back().offset > kIslandSpacing)
      islands_.push_back({index, before.offset + before.size});
  }
  islands_.push_back({static_cast<u32>(output.members.size()), output.size});
}

// The next one if possible, since the pieces of .init run on into each other.
Planner::Island& Planner::island_near(u64 offset) {
  auto island = std::find_if(islands_.begin(), islands_.end(), [=](const Island& one) { return one.offset > offset; });
  if (island->offset - offset > kSafeDistance) --island;
  if (!island->section) {
    island->section = linker_.arena().make<InputSection>();
    island->section->output = &output_;
    island->section->kind = SectionKind::Thunks;
    island->section->flags = SHF_ALLOC | SHF_EXECINSTR;
  }
  return *island;
}

bool Planner::is_surely_near(const InputSection& section, const ElfRelocation& relocation) const {
  const ObjectFile& file = *section.file;
  const Symbol* symbol = file.symbol(relocation.symbol);
  const InputSection* home = file.target_section(relocation.symbol);
  if (!home || home->output != &output_ || (symbol && (symbol->needs & kNeedsPlt))) return false;
  const u64 target =
      home->offset + (symbol ? symbol->value : file.table.entries[relocation.symbol].value) + relocation.addend;
  return target - (section.offset + relocation.offset) + kSafeDistance < 2 * kSafeDistance;
}

void Planner::add_far_calls(const InputSection& section) {
  const ObjectFile& file = *section.file;
  for (const ElfRelocation& relocation : section.relocations()) {
    if (!is_call(relocation) || is_surely_near(section, relocation)) continue;
    Island& island = island_near(section.offset + relocation.offset);
    const void* target = &file.table.entries[relocation.symbol];
    if (!file.is_local(relocation.symbol)) target = &file.global(relocation.symbol);
    const auto [known, is_new] = island.positions.try_emplace({target, i64{relocation.addend}}, island.section->size);
    if (is_new) island.section->size += kThunkSize;
    linker_.thunks.push_back({&section, relocation.offset, &relocation, island.section, known->second, false});
  }
}

void Planner::add_errata(const InputSection& section) {
  if (!section.data || section.offset % 4 != 0) return;
  for (u64 page_end = align_up(section.offset + 1, kPage); page_end - 8 < section.offset + section.size;
       page_end += kPage) {
    for (const u64 start : {page_end - 8 - section.offset, page_end - 4 - section.offset}) {
      const u32 distance = start < section.size ? find_erratum({section.data + start, section.size - start}) : 0;
      // Without a relocation it is data that looks like an adrp.
      if (distance == 0 || !relocation_at(section, start)) continue;
      const u64 offset = start + distance;
      InputSection* island = island_near(section.offset + offset).section;
      linker_.thunks.push_back(
          {&section, offset, relocation_at(section, offset), island, static_cast<u32>(island->size), true});
      island->size += kMovedInstructionSize;
    }
  }
}

void Planner::insert_islands() {
  const std::size_t count = output_.members.size();
  for (auto island = islands_.rbegin(); island != islands_.rend(); ++island) {
    if (!island->section) continue;
    // The code in it starts at the first aligned address.
    u64& size = island->section->size;
    size = align_up(size + -island->offset % 4, island == islands_.rbegin() ? 1 : kPage);
    output_.members.insert(output_.members.begin() + island->next_member, island->section);
  }
  if (output_.members.size() != count) place_again(linker_, output_);
}

bool comes_before(const Thunk& thunk, const InputSection* section, u64 offset) {
  return std::pair(thunk.section, thunk.offset) < std::pair(section, offset);
}

}  // namespace

void add_thunks(Linker& linker) {
  u64 code_size = 0;
  for (const OutputSection& output : linker.output_sections)
    code_size += is_code(output) ? output.size + output.alignment : 0;
  const bool may_be_far =
      code_size > kSafeDistance || linker.has_absolute_calls || !linker.options.section_starts.empty();
  const bool fixes_errata = linker.options.fix_cortex_a53_843419;
  if (!may_be_far && !fixes_errata) return;

  for (OutputSection& output : linker.output_sections) {
    if (!is_code(output) || output.members.empty()) continue;
    // Offsets now tell where pages end. A section that fits within one has no room for the sequence after a page's end.
    if (fixes_errata) output.alignment = std::max(output.alignment, std::min(std::bit_ceil(output.size), kPage));
    Planner planner(linker, output);
    for (const InputSection* member : output.members) {
      if (member->kind != SectionKind::Plain || !member->relocation_count) continue;
      if (may_be_far) planner.add_far_calls(*member);
      if (fixes_errata) planner.add_errata(*member);
    }
    planner.insert_islands();
  }
  std::sort(linker.thunks.begin(), linker.thunks.end(),
            [](const Thunk& a, const Thunk& b) { return comes_before(a, b.section, b.offset); });
}

std::span<const Thunk> thunks_of(const Linker& linker, const InputSection& section, u64 offset) {
  const auto from = [&](u64 start) {
    return std::partition_point(linker.thunks.begin(), linker.thunks.end(),
                                [&](const Thunk& thunk) { return comes_before(thunk, &section, start); });
  };
  return {from(offset), from(~u64{0})};
}

void write_thunks(Linker& linker, const InputSection& island, u8* out) {
  for (const Thunk& thunk : linker.thunks) {
    if (thunk.island != &island) continue;
    const InputSection& section = *thunk.section;
    const u64 origin = section.address() + thunk.offset;
    u8* const place = out + (address_of(thunk) - island.address());
    CodeWriter code(place, address_of(thunk));
    if (thunk.moves_instruction) {
      code.put(load<u32>(section.data + thunk.offset));
      if (thunk.relocation) apply(linker, section, *thunk.relocation, place, origin);
      code.put(kJump, R_AARCH64_JUMP26, origin + 4);
      continue;
    }
    const u64 target = relocation_value(linker, section, *thunk.relocation, 0);
    if (!code.put(kAdrp | kX16, R_AARCH64_ADR_PREL_PG_HI21, target))
      report_overflow(linker, {&section, thunk.relocation}, target - origin);
    code.put(kAdd | kX16 << 5 | kX16, R_AARCH64_ADD_ABS_LO12_NC, target);
    code.put(kJumpToRegister | kX16 << 5);
  }
}

}  // namespace quern::link::aarch64
