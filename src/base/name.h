// Interned identifiers. Equal spellings share one Name, so names compare by address, and a name points straight at
// what it means to the preprocessor and to the front end.
#pragma once

#include "base/arena.h"
#include "base/common.h"

namespace quern {

enum class TokenKind : u8;
struct Binding;
struct Label;
struct Macro;
class Lock;
class Mutex;

// Lives in its table's arena and never moves. The spelling follows the struct, padded with at least one NUL to a
// multiple of NameTable::kChunkSize.
struct Name {
  static constexpr u32 kMostBytes = (1 << 24) - 1;

  // The front end's fields; all start as zero.
  Binding* local;
  Binding* global;
  Label* label;
  u16 builtin;
  u16 attribute;

  u32 id;  // Dense, in order of interning.
  u32 hash;
  TokenKind keyword : 8;  // TokenKind::Identifier (zero) unless this is a keyword in the unit's language mode.
  u32 length : 24;
  Macro* macro;

  const char* c_str() const { return reinterpret_cast<const char*>(this + 1); }
  std::string_view text() const { return {c_str(), length}; }
};

// One per translation unit.
class NameTable {
 public:
  // Spellings are hashed and compared in chunks of this many bytes.
  static constexpr u32 kChunkSize = 16;

  NameTable();
  NameTable(const NameTable&) = delete;
  NameTable& operator=(const NameTable&) = delete;
  ~NameTable();

  Name* intern(std::string_view text);
  // The lexer's way in. `length` is less than kChunkSize, and a whole chunk can be read at `text`.
  [[gnu::always_inline]] Name* intern_short(const char* text, u32 length) {
    asm("" : "+r"(text));  // Loading again is quicker than unpacking the caller's vector.
    const Chunk chunk = Chunk::load(text).first(length);
    const u32 hash = chunk.hash(0) >> 32;
    for (u32 slot = hash >> shift_;; slot = (slot + 1) & mask_) {
      Name* name = slots_[slot];
      if (!name) [[unlikely]] {
        return add({text, length}, chunk, hash, slot);
      }
      if (Chunk::load(name->c_str()) == chunk) [[likely]] {
        return name;
      }
    }
  }
  // For any length; a whole chunk can be read past the end of `text`.
  Name* intern_padded(std::string_view text);
  // Null if `text` was never interned.
  Name* find(std::string_view text) const;
  u32 size() const { return count_; }
  // In order of id.
  std::vector<Name*> all() const;
  // From now on intern(), find() and all() take this recursive lock. Whoever calls the others must hold it.
  void share(Mutex* mutex) { mutex_ = mutex; }

 private:
  struct Chunk {
    u64 low;
    u64 high;

    static u64 load_word(const char* bytes) {
      u64 word;
      std::memcpy(&word, bytes, sizeof word);
      // Keeps gcc from joining two words into a vector, which it then takes apart through memory.
      asm("" : "+r"(word));
      return word;
    }
    static Chunk load(const char* bytes) { return {load_word(bytes), load_word(bytes + sizeof(u64))}; }
    // What follows the last whole chunk of `text`.
    static Chunk tail_of(std::string_view text);
    Chunk first(u32 count) const {
      const Chunk mask = load(&"\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff"
                               "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"[kChunkSize - std::size_t{count}]);
      return {low & mask.low, high & mask.high};
    }
    // The top bits are the well-mixed ones.
    u64 hash(u64 seed) const { return (low ^ std::rotl(seed, 29)) * 0x9e3779b97f4a7c15 + high * 0xd6e8feb86659fd93; }
    bool operator==(const Chunk& other) const { return ((low ^ other.low) | (high ^ other.high)) == 0; }
  };

  struct Probe {
    Name* name;
    u32 hash;
    u32 slot;
  };

  std::optional<Lock> lock() const;
  Probe probe(std::string_view text, Chunk tail) const;
  Name* intern(std::string_view text, Chunk tail);
  Name* add(std::string_view text, Chunk tail, u32 hash, u32 slot);
  void grow();

  Name** slots_;
  u32 mask_;
  u32 shift_;  // Leaves as many bits of a hash as `mask_` has.
  u32 count_ = 0;
  Arena arena_;
  Mutex* mutex_ = nullptr;
};

}  // namespace quern
