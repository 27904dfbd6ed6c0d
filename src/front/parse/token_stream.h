// Where the parser gets its tokens. C is read through a small window that slides along the preprocessor's output. C++
// goes back over tokens and keeps ranges of them for later, so it is read whole, into one array that then never moves.
#pragma once

#include "base/small_vector.h"
#include "pp/preprocessor.h"

namespace quern {

struct Sema;

class TokenStream {
 public:
  // The parser may look this far beyond its current token.
  static constexpr u32 kLookahead = 4;
  // From C++11 `>>` arrives as two `>`, the first with this flag, since it may close two lists of template arguments.
  static constexpr u8 kFirstOfShift = Token::kPasteAfter;

  TokenStream(Preprocessor& preprocessor, Sema& s, const LanguageOptions& language)
      : preprocessor_(preprocessor),
        s_(s),
        keeps_everything_(language.is_cxx()),
        splits_shifts_(language.cxx_at_least(2011)) {}

  // Returns the first token.
  const Token* start() { return refill(nullptr); }
  // When the parser arrives at limit() it calls refill(), and goes on from what that returns. Eof is never passed.
  const Token* limit() const { return limit_; }
  const Token* refill(const Token* at);
  // How many tokens of the unit come before this one.
  u64 position(const Token* at) const { return passed_ + (at - tokens_.data()); }

 private:
  void read_batch();
  u32 count_shifts(u32 start, u32 end) const;
  void split_shifts(u32 start);
  void read_from_preprocessor(u32 count);
  void read_ahead(u32 pragma);

  Preprocessor& preprocessor_;
  Sema& s_;
  FlatVector<Token> tokens_;
  // Once intrinsics are asked for, the rest of the unit is read into this, to see which ones it mentions.
  FlatVector<Token> ahead_;
  u32 ahead_taken_ = 0;
  const Token* limit_ = nullptr;
  u64 passed_ = 0;
  bool keeps_everything_;
  bool splits_shifts_;
  bool is_at_end_ = false;
};

// Whether this is the first `>` of what was written as `>>`.
inline bool starts_shift(const Token& token) {
  return token.is(TokenKind::Greater) && (token.flags & TokenStream::kFirstOfShift);
}

}  // namespace quern
