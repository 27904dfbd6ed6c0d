// An open-addressed table with linear probing, kept sparse so that the first probe nearly always decides.
#include "base/name.h"

#include "base/pages.h"
#include "base/thread_pool.h"

namespace quern {

namespace {

constexpr u32 kFirstSlotCount = 8192;
constexpr u32 kGrowthFactor = 4;

// A short name then fills exactly one line of the cache.
constexpr std::size_t kNameAlignment = 64;
static_assert(sizeof(Name) + NameTable::kChunkSize == kNameAlignment);

Name** allocate_slots(std::size_t count) {
  Name** slots = static_cast<Name**>(allocate_pages(count * sizeof(Name*)));
  std::uninitialized_value_construct_n(slots, count);
  return slots;
}

void free_slots(Name** slots, std::size_t count) { free_pages(slots, count * sizeof(Name*)); }

std::size_t whole_chunk_bytes(std::string_view text) { return text.size() - text.size() % NameTable::kChunkSize; }

}  // namespace

NameTable::NameTable()
    : slots_(allocate_slots(kFirstSlotCount)), mask_(kFirstSlotCount - 1), shift_(std::countl_zero(mask_)) {}

NameTable::~NameTable() { free_slots(slots_, std::size_t{mask_} + 1); }

NameTable::Chunk NameTable::Chunk::tail_of(std::string_view text) {
  char bytes[kChunkSize] = {};
  std::copy(text.begin() + whole_chunk_bytes(text), text.end(), bytes);
  return load(bytes);
}

[[gnu::always_inline]] inline NameTable::Probe NameTable::probe(std::string_view text, Chunk tail) const {
  const std::size_t whole = whole_chunk_bytes(text);
  u64 seed = 0;
  for (std::size_t i = 0; i < whole; i += kChunkSize) seed = Chunk::load(&text[i]).hash(seed);
  const u32 hash = tail.hash(seed) >> 32;
  for (u32 slot = hash >> shift_;; slot = (slot + 1) & mask_) {
    Name* name = slots_[slot];
    if (!name) return {nullptr, hash, slot};
    if (name->hash != hash || name->length != text.size()) continue;
    bool same = Chunk::load(name->c_str() + whole) == tail;
    for (std::size_t i = 0; i < whole; i += kChunkSize) same &= Chunk::load(name->c_str() + i) == Chunk::load(&text[i]);
    if (same) return {name, hash, slot};
  }
}

[[gnu::always_inline]] inline Name* NameTable::intern(std::string_view text, Chunk tail) {
  const Probe found = probe(text, tail);
  return found.name ? found.name : add(text, tail, found.hash, found.slot);
}

std::optional<Lock> NameTable::lock() const {
  return mutex_ ? std::optional<Lock>(std::in_place, *mutex_) : std::optional<Lock>();
}

Name* NameTable::intern(std::string_view text) {
  const std::optional<Lock> held = lock();
  return intern(text, Chunk::tail_of(text));
}

Name* NameTable::intern_padded(std::string_view text) {
  return intern(text, Chunk::load(text.data() + whole_chunk_bytes(text)).first(text.size() % kChunkSize));
}

Name* NameTable::find(std::string_view text) const {
  const std::optional<Lock> held = lock();
  return probe(text, Chunk::tail_of(text)).name;
}

Name* NameTable::add(std::string_view text, Chunk tail, u32 hash, u32 slot) {
  QUERN_CHECK(text.size() <= Name::kMostBytes);
  const std::size_t whole = whole_chunk_bytes(text);
  Name* name = new (arena_.allocate(sizeof(Name) + whole + kChunkSize, kNameAlignment))
      Name{.id = count_++, .hash = hash, .length = static_cast<u32>(text.size())};
  char* spelling = reinterpret_cast<char*>(name + 1);
  for (std::size_t i = 0; i < whole; i += kChunkSize) std::memcpy(spelling + i, &text[i], kChunkSize);
  std::memcpy(spelling + whole, &tail, kChunkSize);
  slots_[slot] = name;
  if (count_ > mask_ / 2) grow();
  return name;
}

std::vector<Name*> NameTable::all() const {
  const std::optional<Lock> held = lock();
  std::vector<Name*> names(count_);
  for (Name* name : std::span(slots_, std::size_t{mask_} + 1)) {
    if (name) names[name->id] = name;
  }
  return names;
}

void NameTable::grow() {
  // Early names are the common ones, so they go in first and get their first choice of slot.
  const std::vector<Name*> names = all();
  const std::size_t old_count = std::size_t{mask_} + 1;
  free_slots(std::exchange(slots_, allocate_slots(old_count * kGrowthFactor)), old_count);
  mask_ = old_count * kGrowthFactor - 1;
  shift_ = std::countl_zero(mask_);
  for (Name* name : names) {
    u32 slot = name->hash >> shift_;
    while (slots_[slot & mask_]) ++slot;
    slots_[slot & mask_] = name;
  }
}

}  // namespace quern
