#include "base/name.h"

#include "base/pages.h"

namespace quern {

namespace {
constexpr u32 kFirstSlotCount = 4096;
u32 hash_of(std::string_view text) {
  u32 hash = 2166136261U;
  for (char c : text) hash = (hash ^ static_cast<u8>(c)) * 16777619U;
  return hash;
}
}  // namespace

NameTable::NameTable()
    : slots_(static_cast<Name**>(allocate_pages(kFirstSlotCount * sizeof(Name*)))), mask_(kFirstSlotCount - 1) {}
NameTable::~NameTable() { free_pages(slots_, (mask_ + 1) * sizeof(Name*)); }

Name* NameTable::find(std::string_view text) const {
  u32 i = hash_of(text) & mask_;
  while (slots_[i] && slots_[i]->text() != text) i = (i + 1) & mask_;
  return slots_[i];
}

Name* NameTable::intern(std::string_view text) {
  if (Name* name = find(text)) return name;
  if (count_ * 2 > mask_) grow();
  const std::size_t size = sizeof(Name) + align_up(text.size() + 1, 8);
  Name* name = static_cast<Name*>(std::memset(arena_.allocate(size), 0, size));
  name->id = count_++;
  name->hash = hash_of(text);
  name->length = text.size();
  std::copy(text.begin(), text.end(), reinterpret_cast<char*>(name + 1));
  u32 i = name->hash & mask_;
  while (slots_[i]) i = (i + 1) & mask_;
  return slots_[i] = name;
}

std::vector<Name*> NameTable::all() const {
  std::vector<Name*> names(count_);
  for (u32 i = 0; i <= mask_; ++i) {
    if (slots_[i]) names[slots_[i]->id] = slots_[i];
  }
  return names;
}

void NameTable::grow() {
  const std::vector<Name*> names = all();
  free_pages(slots_, (mask_ + 1) * sizeof(Name*));
  mask_ = mask_ * 4 + 3;
  slots_ = static_cast<Name**>(allocate_pages((mask_ + 1) * sizeof(Name*)));
  for (Name* name : names) {
    u32 i = name->hash & mask_;
    while (slots_[i]) i = (i + 1) & mask_;
    slots_[i] = name;
  }
}

}  // namespace quern
