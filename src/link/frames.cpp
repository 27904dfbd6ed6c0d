// .eh_frame is a list of records: CIEs, and FDEs that each point back to a CIE and describe one function (Linux
// Standard Base, "Exception Frames"). The output keeps the FDEs of live functions and one copy of each CIE in use.
#include "link/frames.h"

#include <unordered_map>

#include "base/bytes.h"
#include "link/passes.h"
#include "object/dwarf.h"

namespace quern::link {
namespace {

using object::throw_format_error;

// A record begins with its length and its CIE pointer; in an FDE the function's address comes next.
constexpr u32 kCiePointerOffset = 4;
constexpr u32 kFunctionOffset = 8;
constexpr u32 kIndexHeaderSize = 12;

struct IndexEntry {
  i32 function;
  i32 record;
};

void sort_relocations(InputSection& section, Arena& arena) {
  const auto by_offset = [](const ElfRelocation& a, const ElfRelocation& b) { return a.offset < b.offset; };
  if (std::is_sorted(section.relocations().begin(), section.relocations().end(), by_offset)) return;
  const std::span<ElfRelocation> sorted = arena.copy(section.relocations());
  std::stable_sort(sorted.begin(), sorted.end(), by_offset);
  section.first_relocation = sorted.data();
}

FrameRecord* record_at(std::span<FrameRecord> records, u64 offset) {
  return std::partition_point(records.data(), records.data() + records.size(),
                              [&](const FrameRecord& record) { return record.input_offset + record.size <= offset; });
}

// Equal for CIEs with the same bytes and the same personality routine.
std::string identity_of(const FrameRecord& cie) {
  const ObjectFile& file = *cie.section->file;
  std::string identity(as_text({cie.section->data + cie.input_offset, cie.size}));
  for (const ElfRelocation& relocation : cie.relocations()) {
    const void* target = &file.table.entries[relocation.symbol];
    if (!file.is_local(relocation.symbol)) target = &file.global(relocation.symbol);
    const u64 words[] = {relocation.offset - cie.input_offset, relocation.type, static_cast<u64>(relocation.addend),
                         reinterpret_cast<std::uintptr_t>(target)};
    identity.append(representation_of(words));
  }
  return identity;
}

// An FDE for no code would hide the next function's in the index.
bool is_indexed(const FrameRecord& record) { return !record.is_cie && record.is_kept() && record.function->size != 0; }

u64 output_offset(const FrameRecord& record) { return record.section->offset + record.output_offset; }

void write_frame_index(Linker& linker, const Part& part, u8* out) {
  using namespace dwarf::pointer_encoding;
  const u64 base = part.section->address;
  const u64 frames = linker.section(Standard::Frames).address;
  std::vector<IndexEntry> entries;
  entries.reserve((part.size - kIndexHeaderSize) / sizeof(IndexEntry));
  bool fits = true;
  for (const ObjectFile* file : linker.objects) {
    for (const FrameRecord& record : file->frames) {
      if (!is_indexed(record)) continue;
      const ElfRelocation& start = record.relocations()[0];
      const i64 function = record.function->address_of(file->table.entries[start.symbol].value) + start.addend - base;
      fits &= fits_i32(function);
      entries.push_back({static_cast<i32>(function), static_cast<i32>(frames + output_offset(record) - base)});
    }
  }
  if (!fits) linker.error("code lies more than 2 GiB from .eh_frame_hdr; link with --no-eh-frame-hdr");
  // The entries come in long ascending runs, which a merge sort is quick with.
  std::stable_sort(entries.begin(), entries.end(), [](auto& a, auto& b) { return a.function < b.function; });
  store<std::array<u8, 4>>(out, {1, kNear, kUnsigned4, kDataRelative | kSigned4});
  store<u32>(out + 4, frames - (base + 4));
  store<u32>(out + 8, entries.size());
  std::copy_n(reinterpret_cast<const u8*>(entries.data()), entries.size() * sizeof(IndexEntry), out + kIndexHeaderSize);
}

}  // namespace

void split_into_frames(InputSection& section, Arena& arena) {
  ObjectFile& file = *section.file;
  const std::span<const u8> bytes(section.data, section.size);
  if (bytes.size() >= FrameRecord::kDropped) throw_format_error(".eh_frame is larger than 4 GiB");
  sort_relocations(section, arena);
  section.kind = SectionKind::Frames;
  section.alignment_log2 = 0;  // padding would read as the end of the list
  section.detail = file.frames.size() + 1;

  const Relocations relocations = section.relocations();
  u32 next_relocation = 0;
  for (u32 offset = 0, size = 0; offset < bytes.size(); offset += size) {
    const u64 length = object::load_checked<u32>(bytes, offset, "a record of .eh_frame");
    size = object::slice(bytes, offset, length + 4, "a record of .eh_frame").size();
    if (length == 0) continue;
    if (length < 4) throw_format_error("damaged file: a record of .eh_frame is too short");
    const u32 first = next_relocation;
    for (; next_relocation < relocations.size() && relocations[next_relocation].offset < offset + size;
         ++next_relocation) {
      const ElfRelocation& relocation = relocations[next_relocation];
      if (relocation.symbol >= file.table.entries.size() || relocation.offset < offset + kFunctionOffset) {
        throw_format_error("damaged file: bad relocation in .eh_frame");
      }
    }
    const bool is_cie = load<u32>(&bytes[offset + kCiePointerOffset]) == 0;
    file.frames.push_back(
        {&section, nullptr, nullptr, offset, size, first, next_relocation - first, FrameRecord::kDropped, 0, is_cie});
  }
}

void link_frames(ObjectFile& file) {
  FrameRecord* cie = nullptr;
  for (FrameRecord& record : file.frames) {
    if (record.is_cie) cie = &record;
    if (record.is_cie || !record.relocation_count) continue;
    const u32 pointer_offset = record.input_offset + kCiePointerOffset;
    const u32 cie_offset = pointer_offset - load<u32>(record.section->data + pointer_offset);
    if (!cie || cie->section != record.section || cie->input_offset != cie_offset) {
      cie = record_at({&file.frames[record.section->detail - 1], &record}, cie_offset);
      if (!cie->is_cie || cie->input_offset != cie_offset) throw_format_error("damaged file: an FDE has no CIE");
    }
    record.cie = cie;

    const ElfRelocation& start = record.relocations()[0];
    InputSection* function = file.section_of(file.table.entries[start.symbol]);
    if (!function || function->kind != SectionKind::Plain || start.offset != record.input_offset + kFunctionOffset)
      continue;
    record.function = function;
    record.next_for_function = std::exchange(function->detail, &record - file.frames.data() + 1);
  }
}

std::span<FrameRecord> records_of(const InputSection& section) {
  FlatVector<FrameRecord>& all = section.file->frames;
  FrameRecord* first = all.begin() + (section.detail - 1);
  return {first, std::partition_point(first, all.end(), [&](auto& record) { return record.section == &section; })};
}

u64 frame_offset(const InputSection& section, u64 input_offset) {
  const std::span<FrameRecord> records = records_of(section);
  for (const FrameRecord* record = record_at(records, input_offset); record < records.data() + records.size();
       ++record) {
    if (record->is_kept()) return output_offset(*record) + std::max<i64>(input_offset - record->input_offset, 0);
  }
  return section.offset + section.size;
}

void select_frames(Linker& linker) {
  std::vector<SmallVector<FrameRecord*, 4>> used_cies(linker.objects.size());
  linker.parallel_for(linker.objects.size(), [&](std::size_t i) {
    for (FrameRecord& record : linker.objects[i]->frames) {
      if (!record.function || !record.function->is_live) continue;
      record.output_offset = 0;
      if (!std::exchange(record.cie->cie, record.cie)) used_cies[i].push_back(record.cie);
    }
    std::sort(used_cies[i].begin(), used_cies[i].end());
  });
  std::unordered_map<std::string, FrameRecord*> originals;
  for (const auto& cies : used_cies) {
    for (FrameRecord* cie : cies) {
      cie->cie = originals.try_emplace(identity_of(*cie), cie).first->second;
      cie->cie->output_offset = 0;
    }
  }
  const std::vector<InputSection*>& members = linker.section(Standard::Frames).members;
  linker.parallel_ranges(members.size(), 16, [&](std::size_t first, std::size_t last) {
    for (InputSection* section : std::span(members).subspan(first, last - first)) {
      section->size = 0;
      if (section->kind != SectionKind::Frames) continue;
      for (FrameRecord& record : records_of(*section)) {
        if (record.is_kept()) record.output_offset = std::exchange(section->size, section->size + record.size);
      }
    }
  });
}

void create_frame_index(Linker& linker) {
  if (!linker.options.eh_frame_header || !linker.section(Standard::Frames).size) return;
  std::vector<u64> counts(linker.objects.size());
  linker.parallel_for(counts.size(), [&](std::size_t i) {
    counts[i] = std::count_if(linker.objects[i]->frames.begin(), linker.objects[i]->frames.end(), is_indexed);
  });
  u64 size = kIndexHeaderSize;
  for (const u64 count : counts) size += count * sizeof(IndexEntry);
  linker.section(Standard::FrameIndex).add_part(write_frame_index, size);
}

void write_frames(Linker& linker, const InputSection& section, u8* out) {
  for (const FrameRecord& record : records_of(section)) {
    if (!record.is_kept()) continue;
    u8* place = out + record.output_offset;
    std::memcpy(place, section.data + record.input_offset, record.size);
    if (!record.is_cie) {
      store<u32>(place + kCiePointerOffset,
                 output_offset(record) + kCiePointerOffset - output_offset(*record.cie->cie));
    }
    if (linker.options.is_relocatable()) continue;
    const u64 address = section.address() + record.output_offset;
    linker.architecture.relocate(linker, section, record.relocations(), place - record.input_offset,
                                 address - record.input_offset);
  }
}

}  // namespace quern::link
