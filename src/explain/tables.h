// The two hash tables that the recorders number things with.
#pragma once

#include "explain/json.h"

namespace quern::explain {

// From an address or any other key to a number.
class KeyMap {
 public:
  static constexpr u32 kAbsent = ~u32{0};

  KeyMap();
  ~KeyMap();

  // A new key has the number kAbsent. The reference lasts until the next call.
  u32& operator[](u64 key);
  u32& operator[](const void* key) { return (*this)[reinterpret_cast<std::uintptr_t>(key)]; }

 private:
  struct Table;
  std::unique_ptr<Table> table_;
};

// Numbers distinct strings from 0, which is the empty one.
class Strings {
 public:
  Strings();
  ~Strings();

  u32 intern(std::string_view text);
  std::optional<u32> find(std::string_view text) const;
  // The same as intern(make()), where `make` is called only the first time for each key.
  template <class Key, class Make>
  u32 intern(Key key, const Make& make) {
    u32& number = by_key_[key];
    if (number == KeyMap::kAbsent) number = intern(make());
    return number;
  }
  std::string_view operator[](u32 number) const { return texts_[number]; }
  // As the member "strings".
  void write(Json& json) const;

 private:
  struct Table;
  std::unique_ptr<Table> table_;
  FlatVector<std::string_view> texts_;
  KeyMap by_key_;
};

}  // namespace quern::explain
