// An open-addressed table of hashes and symbol numbers, at most half full.
#include "link/symbols.h"

#include "link/hashing.h"

namespace quern::link {

u32 hash_name(std::string_view name) { return XXH3_64bits(name.data(), name.size()); }

u32 gnu_hash(std::string_view name) {
  const auto* next = reinterpret_cast<const u8*>(name.data());
  const u8* end = next + name.size();
  u32 hash = 5381;
  // Four steps of `hash * 33 + byte` at once, to shorten the chain of dependent multiplications.
  for (; end - next >= 4; next += 4) {
    hash = hash * (33 * 33 * 33 * 33) + (next[0] * (33 * 33 * 33) + next[1] * (33 * 33) + next[2] * 33 + next[3]);
  }
  for (; next < end; ++next) hash = hash * 33 + *next;
  return hash;
}

std::string_view without_default_version(std::string_view name) {
  const std::size_t at = name.find('@');
  return at != std::string_view::npos && name.substr(at).starts_with("@@") ? name.substr(0, at) : name;
}

inline SymbolTable::Entry& SymbolTable::entry_for(std::string_view name, u32 hash) const {
  for (u32 position = hash & mask_;; position = (position + 1) & mask_) {
    Entry& entry = entries_[position];
    if (!entry.number || (entry.hash == hash && (*this)[entry.number - 1].name() == name)) return entry;
  }
}

Symbol* SymbolTable::find(std::string_view name, u32 hash) const {
  const Entry& entry = entry_for(name, hash);
  return entry.number ? &(*this)[entry.number - 1] : nullptr;
}

Symbol& SymbolTable::intern(std::string_view name, u32 hash) {
  if (size_ * 2 >= mask_) [[unlikely]] {
    reserve(std::max<std::size_t>(2 * size_, kBlockSize));
  }
  Entry& entry = entry_for(name, hash);
  if (entry.number) return (*this)[entry.number - 1];
  if (size_ % kBlockSize == 0) {
    blocks_.push_back(static_cast<Symbol*>(arena_.allocate(kBlockSize * sizeof(Symbol), sizeof(Symbol))));
  }
  entry = {hash, ++size_};
  return *new (&(*this)[size_ - 1]) Symbol{.name_data = name.data(), .name_size = static_cast<u32>(name.size())};
}

void SymbolTable::reserve(std::size_t count) {
  const std::span<Entry> old(entries_, mask_ + 1);
  if (2 * count <= old.size()) return;
  mask_ = std::bit_ceil(2 * count) - 1;
  entries_ = arena_.make_array<Entry>(mask_ + 1).data();
  for (const Entry& entry : old) {
    if (!entry.number) continue;
    u32 position = entry.hash & mask_;
    while (entries_[position].number) position = (position + 1) & mask_;
    entries_[position] = entry;
  }
}

}  // namespace quern::link
