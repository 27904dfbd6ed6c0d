// Writes JSON that may stand inside an HTML script element: it is always valid UTF-8, and never holds a `<`.
#pragma once

#include <charconv>

#include "base/bytes.h"
#include "base/common.h"
#include "base/small_vector.h"

namespace quern::explain {

// Commas come by themselves. Keys are plain words.
class Json {
 public:
  Json& open_object() { return begin_value().put('{'); }
  Json& close_object() { return put('}'); }
  Json& open_array() { return begin_value().put('['); }
  Json& close_array() { return put(']'); }
  Json& key(std::string_view name) { return begin_value().put('"').put(name).put("\":"); }

  Json& number(i64 value) {
    constexpr std::size_t kLongest = 20;
    begin_value();
    char* const start = text_.extend(kLongest);
    text_.truncate(std::to_chars(start, start + kLongest, value).ptr - text_.data());
    return *this;
  }
  Json& boolean(bool value) { return raw(value ? "true" : "false"); }
  // Each byte that is not UTF-8 becomes one U+FFFD.
  Json& string(std::string_view text);
  // As a string of two digits for each byte.
  Json& hex(std::span<const u8> bytes);
  // Values that are JSON already.
  Json& raw(std::string_view json) { return json.empty() ? *this : begin_value().put(json); }
  template <class Range>
  Json& numbers(const Range& values) {
    open_array();
    for (const auto value : values) number(value);
    return close_array();
  }

  // Members of an object.
  Json& number(std::string_view name, i64 value) { return key(name).number(value); }
  Json& boolean(std::string_view name, bool value) { return key(name).boolean(value); }
  Json& string(std::string_view name, std::string_view text) { return key(name).string(text); }
  Json& open_array(std::string_view name) { return key(name).open_array(); }
  Json& open_object(std::string_view name) { return key(name).open_object(); }

  std::string_view text() const { return {text_.data(), text_.size()}; }

 private:
  Json& put(char c) {
    text_.push_back(c);
    return *this;
  }
  Json& put(std::string_view text) {
    text_.append(text);
    return *this;
  }
  Json& begin_value() {
    const bool is_first = text_.empty() || text_.back() == '[' || text_.back() == '{' || text_.back() == ':';
    return is_first ? *this : put(',');
  }

  FlatVector<char> text_;
};

// The length that the text has in JavaScript after Json::string().
u32 utf16_length(std::string_view text);

}  // namespace quern::explain
