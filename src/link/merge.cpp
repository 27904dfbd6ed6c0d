// A mergeable section stays a member of its output section, but shrinks to the pieces that it is the first to have.
// The result is what one thread would get by going through the inputs in order. Threads share the work by hash: each
// goes through all pieces in that order, and looks only at those in its share.
#include "link/merge.h"

#include <map>

#include "link/hashing.h"
#include "link/passes.h"

namespace quern::link {
namespace {

constexpr u64 kLargestMergedOffset = ~u32{0};
constexpr std::size_t kSmallestSharedSet = 8192;
constexpr u32 kMostShares = 16;
// In large links most pieces are repeats, so their number says little about the size of the table.
constexpr std::size_t kLargestGuess = 1 << 18;

// The size of the string at `start`, with its terminator.
u32 string_size(std::span<const u8> bytes, u32 start, u32 unit) {
  if (unit == 1) {
    const void* end = std::memchr(&bytes[start], 0, bytes.size() - start);
    if (end) return static_cast<const u8*>(end) - &bytes[start] + 1;
  } else {
    for (u32 end = start; end < bytes.size(); end += unit) {
      if (std::all_of(&bytes[end], &bytes[end] + unit, [](u8 byte) { return byte == 0; })) return end + unit - start;
    }
  }
  return bytes.size() - start;
}

u32 count_zeros(std::span<const u8> bytes) {
  // A fixed length and a narrow counter let the compiler use vector instructions.
  constexpr std::size_t kStride = 128;
  u32 count = 0;
  for (; bytes.size() >= kStride; bytes = bytes.subspan(kStride)) {
    u8 zeros = 0;
    for (std::size_t i = 0; i < kStride; ++i) zeros += bytes[i] == 0;
    count += zeros;
  }
  return count + std::count(bytes.begin(), bytes.end(), 0);
}

// The first piece with each content.
class PieceTable {
 public:
  PieceTable(Arena& arena, std::size_t expected)
      : arena_(arena), entries_(arena.make_array<Entry>(std::bit_ceil(2 * expected + 2))) {}

  void prefetch(u32 hash) const { __builtin_prefetch(&entries_[hash & (entries_.size() - 1)]); }

  Piece* add(Piece& piece, std::span<const u8> bytes) {
    const std::size_t mask = entries_.size() - 1;
    for (std::size_t position = piece.hash_then_offset & mask;; position = (position + 1) & mask) {
      Entry& entry = entries_[position];
      if (!entry.piece) {
        entry = {piece.hash_then_offset, static_cast<u32>(bytes.size()), bytes.data(), &piece};
        if (++size_ * 4 > mask * 3) grow();
        return &piece;
      }
      if (entry.hash == piece.hash_then_offset && entry.size == bytes.size() &&
          std::memcmp(entry.data, bytes.data(), bytes.size()) == 0) {
        return entry.piece;
      }
    }
  }

 private:
  struct Entry {
    u32 hash;
    u32 size;
    const u8* data;
    Piece* piece;
  };

  void grow() {
    const std::span<Entry> old = std::exchange(entries_, arena_.make_array<Entry>(entries_.size() * 2));
    for (const Entry& entry : old) {
      if (!entry.piece) continue;
      std::size_t position = entry.hash & (entries_.size() - 1);
      while (entries_[position].piece) position = (position + 1) & (entries_.size() - 1);
      entries_[position] = entry;
    }
  }

  Arena& arena_;
  std::span<Entry> entries_;
  std::size_t size_ = 0;
};

struct Share {
  std::span<MergedSection* const> sections;
  std::size_t piece_count;  // in all shares of the set
  u32 index;
  u32 count;

  bool has(const Piece& piece) const { return u64{piece.hash_then_offset} * count >> 32 == index; }
};

void find_originals(const Share& share, Arena& arena) {
  const Arena::Mark mark = arena.mark();
  constexpr std::size_t kLookahead = 8;
  PieceTable table(arena, std::min(share.piece_count, kLargestGuess) / share.count / 2);
  FlatVector<Piece*> own;
  for (const MergedSection* merged : share.sections) {
    own.clear();
    Piece** end = own.extend(merged->pieces.size());
    for (Piece& piece : merged->pieces) {
      *end = &piece;
      end += share.has(piece);
    }
    for (Piece** next = own.begin(); next < end; ++next) {
      if (next + kLookahead < end) table.prefetch(next[kLookahead]->hash_then_offset);
      (*next)->original = table.add(**next, merged->bytes_of(**next));
    }
  }
  arena.release(mark);
}

// Calls `visit(piece, offset)` for the pieces that the section keeps, and returns the size that they take.
template <class Visit>
u64 for_each_original(const MergedSection& merged, const Visit& visit) {
  const u64 alignment = merged.section->alignment();
  u64 end = 0;
  for (Piece& piece : merged.pieces) {
    if (piece.original != &piece) continue;
    end = align_up(end, alignment);
    visit(piece, end);
    end += merged.bytes_of(piece).size();
  }
  return end;
}

template <class Body>
void for_each_merged(Linker& linker, const Body& body) {
  linker.for_each_object([&](ObjectFile& file) {
    for (MergedSection& merged : file.merged) {
      if (merged.section->is_live) body(merged);
    }
  });
}

}  // namespace

bool can_merge(const Linker& linker, const InputSection& section, const ElfSection& header) {
  return !linker.options.is_relocatable() && section.data && section.size && section.size < kLargestMergedOffset &&
         header.entry_size && section.size % header.entry_size == 0 && !section.relocation_count &&
         !(section.flags & SHF_WRITE);
}

void split_into_pieces(InputSection& section, const ElfSection& header, Arena& arena) {
  const std::span<const u8> bytes(section.data, section.size);
  const u32 unit = header.entry_size;
  const bool is_strings = header.flags & SHF_STRINGS;
  const std::span<u32> blocks = arena.make_array<u32>((bytes.size() - 1) / MergedSection::kBlockSize + 1);
  // Counting first costs less than growing an array.
  const u32 most = is_strings && unit == 1 ? count_zeros(bytes) + 1 : bytes.size() / unit;
  auto* pieces = static_cast<Piece*>(arena.allocate((most + std::size_t{1}) * sizeof(Piece)));
  u32 count = 0;
  for (u32 start = 0, block = 0; start < bytes.size(); ++count) {
    const u32 size = is_strings ? string_size(bytes, start, unit) : unit;
    while (u64{block} * MergedSection::kBlockSize < start + size) blocks[block++] = count;
    pieces[count] = {start, static_cast<u32>(XXH3_64bits(&bytes[start], size))};
    start += size;
  }
  pieces[count] = {static_cast<u32>(bytes.size())};
  section.kind = SectionKind::Merged;
  section.detail = section.file->merged.size();
  section.file->merged.push_back({&section, {pieces, count}, blocks.data(), static_cast<u32>(bytes.size())});
}

void merge_pieces(Linker& linker) {
  // Pieces may stand in for each other only in the same output section, and with the same alignment.
  std::map<std::pair<const OutputSection*, u8>, std::vector<MergedSection*>> sets;
  for (ObjectFile* file : linker.objects) {
    for (MergedSection& merged : file->merged) {
      if (merged.section->is_live) sets[{merged.section->output, merged.section->alignment_log2}].push_back(&merged);
    }
  }
  std::vector<Share> shares;
  for (const auto& [key, sections] : sets) {
    std::size_t pieces = 0;
    for (const MergedSection* merged : sections) pieces += merged->pieces.size();
    const u32 count = pieces < kSmallestSharedSet ? 1 : std::min(linker.thread_count(), kMostShares);
    for (u32 index = 0; index < count; ++index) shares.push_back({sections, pieces, index, count});
  }
  std::sort(shares.begin(), shares.end(), [](auto& a, auto& b) { return a.piece_count > b.piece_count; });
  linker.parallel_for(shares.size(), [&](std::size_t i) { find_originals(shares[i], linker.arena()); });
  for_each_merged(linker,
                  [](MergedSection& merged) { merged.section->size = for_each_original(merged, [](Piece&, u64) {}); });
}

void place_pieces(Linker& linker) {
  for_each_merged(linker, [&](MergedSection& merged) {
    const InputSection& section = *merged.section;
    if (section.offset + section.size > kLargestMergedOffset) {
      linker.fatal("section {} has merged strings or constants beyond its first 4 GiB", section.output->name);
    }
    for_each_original(merged, [&](Piece& piece, u64 offset) { piece.hash_then_offset = section.offset + offset; });
  });
  for_each_merged(linker, [](MergedSection& merged) {
    for (Piece& piece : merged.pieces) {
      if (piece.original != &piece) piece.hash_then_offset = piece.original->hash_then_offset;
    }
  });
}

void write_pieces(const InputSection& section, u8* out) {
  const MergedSection& merged = section.file->merged[section.detail];
  for_each_original(merged, [&](const Piece& piece, u64 offset) {
    const std::span<const u8> bytes = merged.bytes_of(piece);
    std::memcpy(out + offset, bytes.data(), bytes.size());
  });
}

}  // namespace quern::link
