#include "ir/scanner.h"

#include "base/format.h"
#include "base/parse_number.h"
#include "ir/spelling.h"

namespace quern::ir {

char Scanner::peek() {
  rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r"), rest_.size()));
  if (rest_.starts_with(';') || rest_.starts_with("//")) rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
  return rest_.empty() ? '\n' : rest_.front();
}

bool Scanner::next_line() {
  while (at_line_end() && !rest_.empty()) {
    rest_.remove_prefix(1);
    ++line_;
  }
  return !rest_.empty();
}

bool Scanner::accept(std::string_view text) {
  peek();
  if (text.empty() || !rest_.starts_with(text)) return false;
  if (spelling::is_name_char(text.back()) && rest_.size() > text.size() && spelling::is_name_char(rest_[text.size()])) {
    return false;
  }
  rest_.remove_prefix(text.size());
  return true;
}

void Scanner::expect(std::string_view text) {
  if (!accept(text)) fail(format("expected '{}'", text));
}

std::optional<u32> Scanner::accept_one_of(std::span<const std::string_view> words) {
  for (u32 index = 0; index < words.size(); ++index) {
    if (accept(words[index])) return index;
  }
  return {};
}

u32 Scanner::expect_one_of(std::span<const std::string_view> words, std::string_view what) {
  const std::optional<u32> index = accept_one_of(words);
  if (!index) fail(format("expected {}", what));
  return *index;
}

std::optional<Type> Scanner::accept_type() {
  for (u32 index = 0; index < std::size(kTypeInfo); ++index) {
    if (accept(kTypeInfo[index].name)) return static_cast<Type>(index);
  }
  return {};
}

Type Scanner::type() {
  const std::optional<Type> found = accept_type();
  if (!found) fail("expected a type");
  return *found;
}

std::string_view Scanner::name() {
  peek();
  const std::size_t length = std::find_if_not(rest_.begin(), rest_.end(), spelling::is_name_char) - rest_.begin();
  if (length == 0) fail("expected a name");
  return std::exchange(rest_, rest_.substr(length)).substr(0, length);
}

std::string Scanner::string() {
  expect("\"");
  std::string text;
  for (; !rest_.starts_with('"'); rest_.remove_prefix(1)) {
    if (rest_.empty() || rest_.front() == '\n') fail("unterminated string");
    u8 byte = rest_.front();
    if (byte == '\\') {
      if (rest_.size() < 3 || !parse_number(rest_.substr(1, 2), byte, 16))
        fail("expected two hexadecimal digits after '\\'");
      rest_.remove_prefix(2);
    }
    text += static_cast<char>(byte);
  }
  rest_.remove_prefix(1);
  return text;
}

std::string_view Scanner::number_text() {
  peek();
  const auto belongs = [](char c) { return spelling::is_name_char(c) || c == '-' || c == '+'; };
  const std::size_t length = std::find_if_not(rest_.begin(), rest_.end(), belongs) - rest_.begin();
  return std::exchange(rest_, rest_.substr(length)).substr(0, length);
}

i64 Scanner::integer(i64 least, i64 most) {
  i64 value = 0;
  if (!parse_number(number_text(), value)) fail("expected an integer");
  if (value < least || value > most) fail(format("{} is out of range", value));
  return value;
}

u32 Scanner::alignment() {
  const u32 value = integer(1, INT32_MAX);
  if (!std::has_single_bit(value)) fail("an alignment must be a power of two");
  return value;
}

u128 Scanner::number(Type type) {
  std::string_view text = number_text();
  if (text.starts_with("0x")) {
    text.remove_prefix(2);
    const std::size_t split = text.size() > 16 ? text.size() - 16 : 0;
    u64 high = 0;
    u64 low = 0;
    if ((split == 0 || parse_number(text.substr(0, split), high, 16)) && parse_number(text.substr(split), low, 16)) {
      return u128{high} << 64 | low;
    }
  } else if (float single = 0; type == Type::F32 && parse_number(text, single)) {
    return std::bit_cast<u32>(single);
  } else if (double twice = 0; type == Type::F64 && parse_number(text, twice)) {
    return std::bit_cast<u64>(twice);
  } else if (i64 value = 0; is_integer(type) && parse_number(text, value)) {
    return static_cast<u128>(i128{value});
  }
  fail(format("expected a constant of type {}", type_name(type)));
}

}  // namespace quern::ir
