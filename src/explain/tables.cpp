#include "explain/tables.h"

#include <tsl/robin_map.h>

#include "base/arena.h"
#include "base/hash.h"

namespace quern::explain {
namespace {

constexpr std::size_t kFirstCapacity = 256;

struct KeyHash {
  std::size_t operator()(u64 key) const { return hash_words(key); }
};

}  // namespace

struct KeyMap::Table {
  tsl::robin_map<u64, u32, KeyHash> numbers{kFirstCapacity};
};

KeyMap::KeyMap() : table_(std::make_unique<Table>()) {}
KeyMap::~KeyMap() = default;

u32& KeyMap::operator[](u64 key) { return table_->numbers.try_emplace(key, kAbsent).first.value(); }

struct Strings::Table {
  tsl::robin_map<std::string_view, u32> numbers{kFirstCapacity};
  Arena arena;
};

Strings::Strings() : table_(std::make_unique<Table>()) { intern(""); }
Strings::~Strings() = default;

std::optional<u32> Strings::find(std::string_view text) const {
  const auto found = table_->numbers.find(text);
  return found == table_->numbers.end() ? std::nullopt : std::optional(found->second);
}

u32 Strings::intern(std::string_view text) {
  if (const std::optional<u32> known = find(text)) return *known;
  const u32 number = texts_.size();
  table_->numbers.emplace(texts_.push_back(table_->arena.copy_string(text)), number);
  return number;
}

void Strings::write(Json& json) const {
  json.open_array("strings");
  for (const std::string_view text : texts_) json.string(text);
  json.close_array();
}

}  // namespace quern::explain
