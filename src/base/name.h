// Interned identifiers. Equal spellings share one Name, so names compare by address, and a name points straight at
// what it means to the preprocessor and to the front end.
#pragma once

#include "base/arena.h"
#include "base/common.h"

namespace quern {

enum class TokenKind : u8;
struct Macro;

// Lives in its table's arena and never moves. The spelling follows the struct, padded with NULs to a whole word.
struct Name {
  // The front end's fields; all start as zero.
  void* binding;  // A cache of the innermost ordinary declaration.
  void* tag_binding;
  void* label;

  Macro* macro;
  u32 id;  // Dense, in order of interning.
  u32 hash;
  u32 length;
  u16 builtin;        // The front end's.
  TokenKind keyword;  // TokenKind::Identifier (zero) unless this is a keyword in the unit's language mode.
  u8 pp_flags;        // The preprocessor's.

  const char* c_str() const { return reinterpret_cast<const char*>(this + 1); }
  std::string_view text() const { return {c_str(), length}; }
};

// One per translation unit.
class NameTable {
 public:
  NameTable();
  NameTable(const NameTable&) = delete;
  NameTable& operator=(const NameTable&) = delete;
  ~NameTable();

  Name* intern(std::string_view text);
  // Null if `text` was never interned.
  Name* find(std::string_view text) const;
  u32 size() const { return count_; }
  // In order of id.
  std::vector<Name*> all() const;

 private:
  void grow();

  Arena arena_;
  Name** slots_;
  u32 mask_;
  u32 count_ = 0;
};

}  // namespace quern
