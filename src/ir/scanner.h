// Reads the words, numbers and strings of the IR's text form. Its methods throw ParseError.
#pragma once

#include "ir/text.h"

namespace quern::ir {

class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  [[noreturn]] void fail(std::string message) const { throw ParseError{line_, std::move(message)}; }
  u32 line() const { return line_; }

  // The next character after blanks and comments. The end of the text looks like the end of a line.
  char peek();
  bool at_line_end() { return peek() == '\n'; }
  // Steps over the end of the line and any empty ones, and returns whether text is left.
  bool next_line();

  // Punctuation, or a whole word.
  bool accept(std::string_view text);
  void expect(std::string_view text);
  // The position in `words` of the one that comes next.
  std::optional<u32> accept_one_of(std::span<const std::string_view> words);
  u32 expect_one_of(std::span<const std::string_view> words, std::string_view what);
  std::optional<Type> accept_type();
  Type type();

  std::string_view name();
  std::string string();
  i64 integer(i64 least = INT64_MIN, i64 most = INT64_MAX);
  u32 alignment();
  // The bits of a constant.
  u128 number(Type type);

 private:
  std::string_view number_text();

  std::string_view rest_;
  u32 line_ = 1;
};

}  // namespace quern::ir
