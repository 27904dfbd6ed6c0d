#include "run/jit/code_space.h"

#include "base/format.h"
#include "object/file_format.h"
#include "object/relocation.h"
#include "run/jit/channel.h"
#include "run/jit/frame_index.h"

namespace quern::run::jit {
namespace {

using object::RelocationFormula;
using Target = ObjectSymbols::Target;

// No cache line that a processor may have fetched is written again.
constexpr u64 kObjectAlignment = 128;
constexpr u64 kOptionalCodeSize = kCodeSize / 2;
// Only inline assembly can ask for others.
constexpr RelocationFormula kKnownFormulas[] = {RelocationFormula::Absolute, RelocationFormula::PcRelative,
                                                RelocationFormula::PltPcRelative, RelocationFormula::GotSlotPcRelative,
                                                RelocationFormula::TlsLocalExec};

// Offsets count from the start of the area. All sections become read-only: the only ones that the code generator makes
// writable hold pointers for the loader to fill in.
class ObjectLoader {
 public:
  ObjectLoader(const object::Object& object, u8* area, u64 address) : object_(object), area_(area), address_(address) {}

  // Returns the end.
  u64 lay_out(u64 offset) {
    got_words_.assign(object_.symbols.size(), 0);
    for (const object::Section& section : object_.sections) {
      offset = offsets_.push_back(align_up(offset, section.alignment));
      if (section.flags & SHF_ALLOC) offset += section.size();
    }
    offset = align_up(offset, sizeof(u64));
    for_each_relocation([&](u64, const object::Relocation& relocation, const object::RelocationInfo& info) {
      if (info.formula != RelocationFormula::GotSlotPcRelative || got_words_[relocation.symbol.index] != 0) return;
      got_words_[relocation.symbol.index] = std::exchange(offset, offset + sizeof(u64));
    });
    return offset;
  }

  void resolve(ObjectSymbols& symbols) {
    for (const object::Symbol& symbol : object_.symbols) {
      const bool is_global = symbol.binding != object::Binding::Local;
      std::optional<Target>& target = targets_.emplace_back(is_global ? symbols.find(symbol.name) : std::nullopt);
      if (symbol.placement != object::Placement::InSection) continue;
      const u64 own = address_ + offsets_[symbol.section.index] + symbol.value;
      target = {target ? target->address : own, own};
      if (is_global) symbols.define(symbol.name, own);
    }
    for_each_relocation([&](u64, const object::Relocation& relocation, const object::RelocationInfo&) {
      if (relocation.symbol && targets_[relocation.symbol.index]) return;
      throw Refusal{format("'{}' is not in the program",
                           relocation.symbol ? object_.symbols[relocation.symbol.index].name : std::string_view())};
    });
  }

  void write() {
    for (u32 index = 0; index < offsets_.size(); ++index) {
      const object::Section& section = object_.sections[index];
      if (section.flags & SHF_ALLOC) std::ranges::copy(section.bytes, area_ + offsets_[index]);
    }
    for_each_relocation([&](u64 offset, const object::Relocation& relocation, const object::RelocationInfo& info) {
      const Target target = *targets_[relocation.symbol.index];
      const u64 got_word = got_words_[relocation.symbol.index];
      if (got_word != 0) store<u64>(area_ + got_word, target.address);
      const u64 place = address_ + offset;
      const object::RelocationTerms terms{.target = target.address + relocation.addend,
                                          .callee = target.entry + relocation.addend,
                                          .slot = address_ + got_word + relocation.addend,
                                          .place = place};
      const i64 value = info.field_value(object::relocation_value(info.formula, terms), place);
      if (std::ranges::count(kKnownFormulas, info.formula) == 0 || !info.fits(value) || !info.is_aligned(value))
        throw Refusal{format("a relocation of type {} cannot be applied", info.name)};
      info.write(area_ + offset, value);
    });
  }

  // In the order of their code.
  std::vector<FrameIndex::Entry> frames() const {
    constexpr u32 kKindField = 4, kCodeField = 8;
    std::vector<FrameIndex::Entry> entries;
    for (u32 index = 0; index < offsets_.size(); ++index) {
      if (object_.sections[index].name != ".eh_frame") continue;
      const u64 end = offsets_[index] + object_.sections[index].size();
      for (u64 record = offsets_[index]; record < end; record += sizeof(u32) + load<u32>(area_ + record)) {
        if (load<u32>(area_ + record + kKindField) == 0) continue;
        const u64 code = record + kCodeField + load<i32>(area_ + record + kCodeField);
        entries.push_back({static_cast<i32>(code), static_cast<i32>(record)});
      }
    }
    std::ranges::sort(entries, {}, &FrameIndex::Entry::code);
    return entries;
  }

 private:
  // Calls visit(offset, relocation, info).
  template <class Visit>
  void for_each_relocation(const Visit& visit) const {
    for (u32 index = 0; index < offsets_.size(); ++index) {
      if (!(object_.sections[index].flags & SHF_ALLOC)) continue;
      for (const object::Relocation& relocation : object_.sections[index].relocations)
        visit(offsets_[index] + relocation.offset, relocation,
              object::relocation_info(object_.machine, relocation.type));
    }
  }

  const object::Object& object_;
  u8* const area_;
  const u64 address_;
  SmallVector<u64> offsets_;                    // by section
  FlatVector<u64> got_words_;                   // by symbol
  std::vector<std::optional<Target>> targets_;  // by symbol
};

}  // namespace

void CodeSpace::load(const object::Object& object, ObjectSymbols& symbols, bool is_optional) {
  const Lock lock(mutex_);
  ObjectLoader loader(object, area_, address_);
  const u64 start = kFrameIndexSize + used_;
  const u64 end = align_up(loader.lay_out(start), kObjectAlignment);
  if (end - kFrameIndexSize > (is_optional ? kOptionalCodeSize : kCodeSize))
    throw Refusal{format("the program has more than {} MB of code", kCodeSize >> 20)};
  loader.resolve(symbols);
  used_ = end - kFrameIndexSize;
  loader.write();
  __builtin___clear_cache(reinterpret_cast<char*>(area_ + start), reinterpret_cast<char*>(area_ + end));

  auto& index = *reinterpret_cast<FrameIndex*>(area_);
  const std::vector<FrameIndex::Entry> frames = loader.frames();
  if (sizeof index + (index.count + frames.size()) * sizeof frames[0] > kFrameIndexSize)
    throw Refusal{"the program has too many functions"};
  for (const FrameIndex::Entry entry : frames) index.append(entry);
}

}  // namespace quern::run::jit
