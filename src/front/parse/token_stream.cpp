#include "front/parse/token_stream.h"

#include "front/parse/intrinsics.h"
#include "front/sema/pragmas.h"

namespace quern {

namespace {
// Small enough to stay in the first-level cache, and to keep the preprocessor's diagnostics near the parser's.
constexpr u32 kBatchSize = 512;

bool is_shift(const Token& token) { return token.is(TokenKind::GreaterGreater); }

}  // namespace

void TokenStream::read_from_preprocessor(u32 count) {
  const u32 start = tokens_.size();
  if (ahead_.empty()) {
    tokens_.truncate(start + preprocessor_.read({tokens_.extend(count), count}));
  } else {
    tokens_.append(std::span<const Token>(ahead_).subspan(ahead_taken_, std::min(count, ahead_.size() - ahead_taken_)));
    ahead_taken_ += tokens_.size() - start;
  }
  is_at_end_ = tokens_.back().is(TokenKind::Eof);
}

// Moves the tokens from this index on into `ahead_`, with all that follows them.
void TokenStream::read_ahead(u32 pragma) {
  ahead_.append(std::span<const Token>(tokens_).subspan(pragma));
  tokens_.truncate(pragma);
  while (!ahead_.back().is(TokenKind::Eof)) {
    const u32 start = ahead_.size();
    ahead_.truncate(start + preprocessor_.read({ahead_.extend(kBatchSize), kBatchSize}));
  }
  expand_intrinsics_pragmas(s_, ahead_);
  is_at_end_ = false;
}

// Appends some tokens, and takes the pragmas out of them.
void TokenStream::read_batch() {
  const u32 start = tokens_.size();
  read_from_preprocessor(kBatchSize);
  const auto is_pragma = [](const Token& token) { return token.is(TokenKind::Pragma); };
  u32 kept = std::find_if(tokens_.begin() + start, tokens_.end(), is_pragma) - tokens_.begin();
  for (u32 next = kept; next < tokens_.size(); ++next) {
    if (!is_pragma(tokens_[next])) {
      tokens_[kept++] = tokens_[next];
      continue;
    }
    const u32 first = next + 1;
    while (!tokens_[next].is(TokenKind::PragmaEnd)) {
      if (++next == tokens_.size()) read_from_preprocessor(1);
    }
    if (is_intrinsics_pragma(&tokens_[first - 1])) {
      read_ahead(first - 1);
      break;
    }
    s_.pragmas->handle({&tokens_[first], next + 1 - first},
                       passed_ + kept + (splits_shifts_ ? count_shifts(start, kept) : 0));
  }
  tokens_.truncate(kept);
  if (splits_shifts_) split_shifts(start);
}

u32 TokenStream::count_shifts(u32 start, u32 end) const {
  return std::count_if(tokens_.begin() + start, tokens_.begin() + end, is_shift);
}

void TokenStream::split_shifts(u32 start) {
  u32 extra = count_shifts(start, tokens_.size());
  for (Token* from = tokens_.extend(extra) - 1; extra != 0; --from) {
    Token token = *from;
    if (is_shift(token)) {
      token.kind = TokenKind::Greater;
      token.length = 1;
      from[extra] = token;
      from[extra--].loc = token.loc.advanced(1);
      token.flags |= kFirstOfShift;
    }
    from[extra] = token;
  }
}

const Token* TokenStream::refill(const Token* at) {
  if (is_at_end_) return at - 1;
  if (at) {
    // One token before the current one is kept, for messages.
    const u32 dropped = at - 1 - tokens_.data();
    std::copy(tokens_.begin() + dropped, tokens_.end(), tokens_.begin());
    tokens_.truncate(tokens_.size() - dropped);
    passed_ += dropped;
  } else {
    tokens_.push_back({});
  }
  while (!is_at_end_ && (keeps_everything_ || tokens_.size() <= kLookahead + 1)) read_batch();
  if (is_at_end_) tokens_.resize(tokens_.size() + kLookahead, tokens_.back());
  limit_ = tokens_.end() - kLookahead;
  return &tokens_[1];
}

}  // namespace quern
