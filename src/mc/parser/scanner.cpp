// The lexical rules of GNU as.
#include "mc/parser/scanner.h"

#include "base/byte_block.h"

namespace quern::mc {
namespace {

constexpr bool needs_attention(char c) {
  return c == '\n' || c == ';' || c == '#' || c == '"' || c == '\'' || c == '/';
}

const char* find_attention(const char* next, const char* end) {
  for (; end - next >= kByteBlockSize; next += kByteBlockSize) {
    const ByteBlock block = load_block(next);
    const u32 bits =
        bits_of((block == '\n') | (block == ';') | (block == '#') | (block == '"') | (block == '\'') | (block == '/'));
    if (bits != 0) return next + std::countr_zero(bits);
  }
  return std::find_if(next, end, needs_attention);
}

}  // namespace

const char* StatementReader::line_end(const char* from) const {
  const void* newline = std::memchr(from, '\n', end_ - from);
  return newline ? static_cast<const char*>(newline) : end_;
}

// A string, or a character whose closing quote is optional.
const char* StatementReader::skip_quoted(const char* quote) const {
  const char* next = quote + 1;
  const auto skip_character = [&] { next += *next == '\\' && next + 1 != end_ && next[1] != '\n' ? 2 : 1; };
  const auto is_in_line = [&] { return next != end_ && *next != '\n'; };
  if (*quote == '\'') {
    if (is_in_line()) skip_character();
  } else {
    while (is_in_line() && *next != '"') skip_character();
  }
  return next + (is_in_line() && *next == *quote);
}

std::string_view StatementReader::read() {
  const char* start = next_;
  const char* stop = start;
  joined_.clear();
  while ((stop = find_attention(stop, end_)) != end_ && *stop != '\n' && *stop != ';') {
    if (*stop == '#') {
      if (hash_comments_ ||
          (std::all_of(start, stop, is_blank) && std::all_of(joined_.begin(), joined_.end(), is_blank)))
        break;
      ++stop;
    } else if (*stop != '/') {
      stop = skip_quoted(stop);
    } else if (stop + 1 != end_ && stop[1] == '*') {
      const std::size_t close = std::string_view(stop, end_).find("*/", 2);
      joined_.append(start, stop).push_back(' ');
      start = stop = close == std::string_view::npos ? end_ : stop + close + 2;
    } else if ((stop + 1 != end_ && stop[1] == '/') || (joined_.empty() && std::all_of(start, stop, is_blank))) {
      break;
    } else {
      ++stop;
    }
  }
  next_ = stop == end_ || *stop == '\n' || *stop == ';' ? stop : line_end(stop);
  next_ += next_ != end_;
  return joined_.empty() ? std::string_view(start, stop) : joined_.append(start, stop);
}

const char* Scanner::skip_name_blocks(const char* from) const {
  for (; end_ - from >= kByteBlockSize; from += kByteBlockSize) {
    const ByteBlock block = load_block(from);
    const u32 bits = bits_of(bytes_in_range<'a', 'z'>(block | 0x20) | bytes_in_range<'0', '9'>(block) | (block == '_') |
                             (block == '.'));
    if (bits != (1u << kByteBlockSize) - 1) return from + std::countr_one(bits);
  }
  return from;
}

bool Scanner::accept_word(std::string_view expected) {
  if (!equal_ignoring_case(peek_word(), expected)) return false;
  advance(expected.size());
  return true;
}

std::string_view Scanner::name() {
  if (is_name_start(peek())) return word();
  if (peek() != '"') fail_expecting("a name");
  quoted_name_.clear();
  string(quoted_name_);
  if (quoted_name_.empty() || quoted_name_.find('\0') != std::string::npos)
    fail("a name cannot be empty or hold a NUL");
  return quoted_name_;
}

std::string_view Scanner::loose_name() {
  if (peek() == '"') return name();
  const char* start = next_;
  next_ = std::find_if(next_, end_, [](char c) { return is_blank(c) || c == ',' || c == '\0'; });
  if (next_ == start) fail_expecting("a name");
  return {start, next_};
}

char Scanner::character() {
  if (next_ == end_) fail("the quotation is not closed");
  if (*next_ != '\\' || ++next_ == end_) return next_ == end_ ? '\\' : *next_++;
  u32 value = 0;
  if (digit_value(at(0)) < 8) {
    for (u32 count = 0; count < 3 && digit_value(at(0)) < 8; ++count) value = value * 8 + digit_value(*next_++);
    return value;
  }
  switch (const char c = *next_++) {
  case 'b': return '\b';
  case 'f': return '\f';
  case 'n': return '\n';
  case 'r': return '\r';
  case 't': return '\t';
  case 'v': return '\v';
  case 'x':
  case 'X':
    while (digit_value(at(0)) < 16) value = value * 16 + digit_value(*next_++);
    return value;
  default: return c;
  }
}

void Scanner::string(std::string& out) {
  if (!accept('"')) fail_expecting("a string");
  for (;;) {
    const char* plain = next_;
    next_ = std::find_if(plain, end_, [](char c) { return c == '"' || c == '\\'; });
    out.append(plain, next_);
    if (at(0) == '"') return advance();
    out += character();
  }
}

std::string Scanner::string() {
  std::string text;
  string(text);
  return text;
}

std::string_view Scanner::rest() {
  peek();
  const char* end = end_;
  while (end != next_ && is_blank(end[-1])) --end;
  return {next_, end};
}

std::string_view Scanner::take_rest() {
  const std::string_view text = rest();
  next_ = end_;
  return text;
}

void Scanner::fail_expecting(std::string_view what) {
  if (at_end()) fail("expected {} at the end of the statement", what);
  fail("expected {} before '{}'", what, rest().substr(0, 40));
}

}  // namespace quern::mc
