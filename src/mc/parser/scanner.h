// Splits assembly text into statements, and reads the tokens of one statement.
#pragma once

#include "base/format.h"
#include "mc/text.h"

namespace quern::mc {

// Abandons the current statement.
struct SyntaxError {
  std::string text;
  const char* place;
};

// A statement ends at a newline or a semicolon. Comments are `/* ... */` and `// ...`, and `/ ...` or `# ...` at its
// start; with `hash_comments`, `# ...` anywhere.
class StatementReader {
 public:
  StatementReader(std::string_view text, bool hash_comments)
      : next_(text.data()), end_(text.data() + text.size()), hash_comments_(hash_comments) {}

  bool at_end() const { return next_ == end_; }
  const char* position() const { return next_; }
  // The result holds until the next call.
  std::string_view read();

 private:
  const char* skip_quoted(const char* quote) const;
  const char* line_end(const char* from) const;

  const char* next_;
  const char* end_;
  bool hash_comments_;
  std::string joined_;  // a statement that had a comment inside
};

class Scanner {
 public:
  void reset(std::string_view text) {
    next_ = text.data();
    end_ = next_ + text.size();
  }
  const char* position() const { return next_; }
  const char* end() const { return end_; }
  void go_to(const char* position) { next_ = position; }

  // These two do not skip blanks; everything else does.
  char at(std::size_t offset) const { return offset < static_cast<std::size_t>(end_ - next_) ? next_[offset] : '\0'; }
  void advance(std::size_t count = 1) { next_ += count; }

  // NUL at the end.
  char peek() {
    for (; next_ != end_; ++next_) {
      if (!is_blank(*next_)) return *next_;
    }
    return '\0';
  }
  bool at_end() { return peek() == '\0' && next_ == end_; }
  bool accept(char c) {
    if (peek() != c) return false;
    ++next_;
    return true;
  }
  void expect(char c) {
    if (!accept(c)) fail_expecting(format("'{}'", c));
  }
  void expect_end() {
    if (!at_end()) fail("unexpected '{}'", rest());
  }

  // A run of name characters, which may be empty.
  std::string_view word() {
    peek();
    const char* start = next_;
    const char* end = end_ - start > kLongWord ? skip_name_blocks(start) : start;
    while (end != end_ && is_name_character(*end)) ++end;
    next_ = end;
    return {start, end};
  }
  std::string_view peek_word() {
    const std::string_view text = word();
    next_ -= text.size();
    return text;
  }
  // In either case.
  bool accept_word(std::string_view expected);
  // A word that starts like a name, or a quoted name, which holds until the next one is read.
  std::string_view name();
  // Up to a blank or a comma, or in quotes.
  std::string_view loose_name();
  // Appends the bytes of a quoted string.
  void string(std::string& out);
  std::string string();
  // The escape sequence or plain character at the position.
  char character();
  // What is left, without blanks at either end. It is not consumed.
  std::string_view rest();
  std::string_view take_rest();

  template <class... Args>
  [[noreturn]] void fail(fmt::format_string<const Args&...> pattern, const Args&... args) const {
    throw SyntaxError{quern::format(pattern, args...), next_};
  }
  [[noreturn]] void fail_expecting(std::string_view what);

 private:
  static constexpr std::ptrdiff_t kLongWord = 24;

  // Crosses most of a long name, such as a mangled one.
  const char* skip_name_blocks(const char* from) const;

  const char* next_ = nullptr;
  const char* end_ = nullptr;
  std::string quoted_name_;
};

}  // namespace quern::mc
