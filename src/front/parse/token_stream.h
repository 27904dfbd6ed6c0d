// Where the parser gets its tokens. C is read through a small window that slides along the preprocessor's output. C++
// goes back over tokens and keeps ranges of them for later, so it is read whole, into one array that then never moves.
#pragma once

#include "base/small_vector.h"
#include "pp/preprocessor.h"

namespace quern {

class Pragmas;

class TokenStream {
 public:
  // The parser may look this far beyond its current token.
  static constexpr u32 kLookahead = 4;

  TokenStream(Preprocessor& preprocessor, Pragmas& pragmas, bool keeps_everything)
      : preprocessor_(preprocessor), pragmas_(pragmas), keeps_everything_(keeps_everything) {}

  // Returns the first token.
  const Token* start() { return refill(nullptr); }
  // When the parser arrives at limit() it calls refill(), and goes on from what that returns. Eof is never passed.
  const Token* limit() const { return limit_; }
  const Token* refill(const Token* at);
  // How many tokens of the unit come before this one.
  u64 position(const Token* at) const { return passed_ + (at - tokens_.data()); }

 private:
  void read_batch();
  void read_from_preprocessor(u32 count);

  Preprocessor& preprocessor_;
  Pragmas& pragmas_;
  FlatVector<Token> tokens_;
  const Token* limit_ = nullptr;
  u64 passed_ = 0;
  bool keeps_everything_;
  bool is_at_end_ = false;
};

}  // namespace quern
