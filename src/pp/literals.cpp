#include "pp/literals.h"

#include <strings.h>

#include "base/utf8.h"
#include "diag/pp_diags.h"
#include "pp/characters.h"
#include "pp/observer.h"

namespace quern {

namespace {

struct FloatSuffix {
  std::string_view text;  // Its first letter may be a capital.
  NumberSuffix suffix;
  bool is_c_only = false;
};

constexpr FloatSuffix kFloatSuffixes[] = {
    {"f", NumberSuffix::Float},
    {"l", NumberSuffix::Long},
    {"d", NumberSuffix::None, true},
    {"q", NumberSuffix::Float128},
    {"w", NumberSuffix::Float80},
    {"f16", NumberSuffix::Float16},
    {"f32", NumberSuffix::Float32, true},
    {"f64", NumberSuffix::Float64, true},
    {"f128", NumberSuffix::Float128, true},
    {"f32x", NumberSuffix::Float32x, true},
    {"f64x", NumberSuffix::Float64x, true},
};

// Removes a first `letter`, small or capital.
bool take_letter(std::string_view& text, char letter) {
  if (text.empty() || (text[0] | 0x20) != letter) return false;
  text.remove_prefix(1);
  return true;
}

bool take_imaginary(std::string_view& text) { return take_letter(text, 'i') || take_letter(text, 'j'); }

bool parse_integer_suffix(std::string_view text, const LanguageOptions& language, NumberLiteral& literal) {
  while (!text.empty()) {
    const bool has_size = literal.suffix != NumberSuffix::None;
    if (!literal.is_unsigned && take_letter(text, 'u')) {
      literal.is_unsigned = true;
    } else if (!literal.is_imaginary && take_imaginary(text)) {
      literal.is_imaginary = true;
    } else if (!has_size && (text.starts_with("ll") || text.starts_with("LL"))) {
      literal.suffix = NumberSuffix::LongLong;
      text.remove_prefix(2);
    } else if (!has_size && take_letter(text, 'l')) {
      literal.suffix = NumberSuffix::Long;
    } else if (!has_size && language.is_cxx() && take_letter(text, 'z')) {
      literal.suffix = NumberSuffix::Size;
    } else {
      return false;
    }
  }
  return true;
}

bool parse_float_suffix(std::string_view text, const LanguageOptions& language, NumberLiteral& literal) {
  literal.is_imaginary = take_imaginary(text);
  if (!literal.is_imaginary && !text.empty() && ((text.back() | 0x20) == 'i' || (text.back() | 0x20) == 'j')) {
    literal.is_imaginary = true;
    text.remove_suffix(1);
  }
  if (text.empty()) return true;
  for (const auto& [spelling, suffix, is_c_only] : kFloatSuffixes) {
    if ((text[0] | 0x20) == spelling[0] && text.substr(1) == spelling.substr(1) && !(is_c_only && language.is_cxx())) {
      literal.suffix = suffix;
      return true;
    }
  }
  return false;
}

// The feature that a standard suffix belongs to, if Quern lacks it.
std::string_view unsupported_feature(std::string_view suffix, bool is_floating) {
  std::string small(suffix);
  for (char& c : small) c |= 0x20;
  if (is_floating) return small == "df" || small == "dd" || small == "dl" ? "decimal floating point" : "";
  return small == "wb" || small == "uwb" || small == "wbu" ? "_BitInt" : "";
}

// Reads the part of a number before its suffix.
class NumberScanner {
 public:
  explicit NumberScanner(std::string_view text) : text_(text) {}

  // Returns what is wrong, or null.
  const DiagInfo* scan(NumberLiteral& literal) {
    const char second = at(0) == '0' ? at(1) | 0x20 : '\0';
    if (second == 'x' && (digit_value(at(2)) < 16 || (at(2) == '.' && digit_value(at(3)) < 16))) literal.radix = 16;
    if (second == 'b' && digit_value(at(2)) < 2) literal.radix = 2;
    if (literal.radix != 10) end_ = 2;
    const u32 digit_limit = literal.radix == 16 ? 16 : 10;
    skip_digits(digit_limit);
    if (at(end_) == '.') {
      literal.is_floating = true;
      ++end_;
      skip_digits(digit_limit);
    }
    if ((at(end_) | 0x20) == (literal.radix == 16 ? 'p' : 'e')) {
      literal.is_floating = true;
      ++end_;
      end_ += at(end_) == '+' || at(end_) == '-';
      if (!is_digit(at(end_))) return &Diag::ExponentWithoutDigits;
      skip_digits(10);
    } else if (literal.is_floating && literal.radix == 16) {
      return &Diag::HexFloatWithoutExponent;
    }
    if (literal.is_floating && literal.radix == 2) return &Diag::BinaryFloat;
    if (!literal.is_floating && literal.radix == 10 && at(0) == '0' && end_ > 1) literal.radix = 8;
    literal.digits = text_.substr(0, end_);
    return at(end_) == '\'' ? &Diag::MisplacedDigitSeparator : nullptr;
  }

 private:
  char at(std::size_t index) const { return index < text_.size() ? text_[index] : '\0'; }
  void skip_digits(u32 limit) {
    while (digit_value(at(end_)) < limit) {
      ++end_;
      end_ += at(end_) == '\'' && digit_value(at(end_ + 1)) < limit;
    }
  }

  std::string_view text_;
  std::size_t end_ = 0;
};

// A character constant or string, taken apart.
struct QuotedText {
  LiteralEncoding encoding = LiteralEncoding::Narrow;
  bool is_raw = false;
  std::string_view body;
  std::string_view user_suffix;

  explicit QuotedText(std::string_view text) {
    if (text[0] == 'L') encoding = LiteralEncoding::Wide;
    if (text[0] == 'U') encoding = LiteralEncoding::Utf32;
    if (text[0] == 'u') encoding = text[1] == '8' ? LiteralEncoding::Utf8 : LiteralEncoding::Utf16;
    std::size_t open = 0;
    while (!is_quote(text[open])) ++open;
    const std::size_t close = text.rfind(text[open]);
    is_raw = open > 0 && text[open - 1] == 'R';
    const std::size_t delimiter = is_raw ? text.find('(') - open : 0;
    body = text.substr(open + 1 + delimiter, close - open - 1 - 2 * delimiter);
    user_suffix = text.substr(close + 1);
  }
};

bool is_default_charset(const std::string& name, const char* default_name) {
  return name.empty() || strcasecmp(name.c_str(), default_name) == 0;
}

}  // namespace

// Appends the code units of one literal to the decoder's scratch text.
class LiteralDecoder::TextDecoder {
 public:
  TextDecoder(LiteralDecoder& decoder, LiteralEncoding encoding, bool to_execution_charset)
      : diags_(decoder.diags_),
        language_(decoder.language_),
        out_(decoder.scratch_),
        unit_size_(to_execution_charset ? decoder.unit_size(encoding) : 1) {
    out_.clear();
    CharsetConverter& converter = encoding == LiteralEncoding::Wide ? decoder.wide_ : decoder.narrow_;
    if (to_execution_charset && encoding <= LiteralEncoding::Wide && converter.is_open()) converter_ = &converter;
  }

  u8 unit_size() const { return unit_size_; }
  bool keeps_bytes() const { return unit_size_ == 1 && !converter_; }

  void decode(const QuotedText& quoted, SourceLoc loc) {
    loc_ = loc;
    std::string_view text = quoted.body;
    for (std::size_t backslash; !quoted.is_raw && (backslash = text.find('\\')) != std::string_view::npos;) {
      const std::string_view plain = text.substr(0, backslash);
      append_text(plain);
      text.remove_prefix(backslash + 1);
      if (text.empty()) break;
      // Old sources double such a backslash on purpose, and get the bytes that they want.
      if (text[0] != '\\' && backslash_is_trail_byte(plain)) report_trail_byte(plain.back(), text[0]);
      decode_escape(text);
    }
    append_text(text);
  }

 private:
  static constexpr std::string_view kEscapeLetters = "ntr\\\"'abfv?eE";
  static constexpr std::string_view kEscapeValues = "\n\t\r\\\"'\a\b\f\v?\033\033";

  // In Latin-1 the same bytes are a letter and a good escape, unless the first is a control character there.
  void report_trail_byte(char lead, char escape) {
    const bool is_escape =
        kEscapeLetters.find(escape) != std::string_view::npos || digit_value(escape) < 8 || escape == 'x';
    const bool could_be_latin = is_escape && static_cast<u8>(lead) >= 0xa0;
    diags_.report(loc_, could_be_latin ? Diag::PossibleTrailByte : Diag::TrailByteActsAsBackslash);
  }

  // `text` starts after the backslash, and is left after the escape.
  void decode_escape(std::string_view& text) {
    const char letter = text[0];
    if (const std::size_t index = kEscapeLetters.find(letter); index != std::string_view::npos) {
      if ((letter | 0x20) == 'e') diags_.report(loc_, Diag::NonStandardEscape, letter);
      append_text(kEscapeValues.substr(index, 1));
      text.remove_prefix(1);
    } else if (digit_value(letter) < 8) {
      append_numeric_escape(take_digits(text, 8, 3), "octal");
    } else if (letter == 'x') {
      text.remove_prefix(1);
      if (text.empty() || digit_value(text[0]) == 16) diags_.report(loc_, Diag::EmptyHexEscape);
      append_numeric_escape(take_digits(text, 16, text.size()), "hex");
    } else if (letter == 'u' || letter == 'U') {
      decode_universal_character(text);
    } else if (is_ascii(letter) && std::string_view("({[%").find(letter) == std::string_view::npos) {
      diags_.report(loc_, Diag::UnknownEscape, letter);
    }
  }

  // Bits beyond 32 are folded into bit 32.
  static u64 take_digits(std::string_view& text, u32 radix, std::size_t most) {
    u64 value = 0;
    for (; most > 0 && !text.empty() && digit_value(text[0]) < radix; --most, text.remove_prefix(1)) {
      value = value * radix + digit_value(text[0]);
      if (value >> 32) value = static_cast<u32>(value) | u64{1} << 32;
    }
    return value;
  }

  void decode_universal_character(std::string_view& text) {
    const std::string_view start = text;
    const std::size_t digits = text[0] == 'u' ? 4 : 8;
    text.remove_prefix(1);
    const u64 code = take_digits(text, 16, digits);
    const std::string_view spelling = start.substr(0, start.size() - text.size());
    const bool allows_basic = language_.is_cxx() || language_.year >= 2023 || code == '$' || code == '@' || code == '`';
    if (spelling.size() <= digits) {
      diags_.report(loc_, Diag::IncompleteUcn, spelling);
    } else if (!is_unicode_scalar(code) || (code < 0xa0 && !allows_basic)) {
      diags_.report(loc_, Diag::InvalidUcn, spelling);
    } else {
      std::string character;
      append_utf8(character, code);
      return append_text(character);
    }
    append_unit('?');
  }

  void append_numeric_escape(u64 value, std::string_view base) {
    if (value >> 8 * unit_size_) diags_.report(loc_, Diag::EscapeOutOfRange, base);
    append_unit(value);
  }

  void append_unit(u32 value) {
    for (u32 i = 0; i < unit_size_; ++i) out_ += static_cast<char>(value >> 8 * i);
  }

  void append_text(std::string_view text) {
    if (keeps_bytes()) {
      out_ += text;
      return;
    }
    if (converter_) text.remove_prefix(converter_->convert(text, out_));
    while (!text.empty()) {
      const auto [code, size] = decode_utf8(text);
      if (!size || converter_) {
        diags_.report(loc_, size ? Diag::NotInExecutionCharset : Diag::LiteralNotUtf8, text.substr(0, size));
        return append_unit('?');
      }
      if (unit_size_ == 2 && code > 0xffff) {
        append_unit(0xd800 + ((code - 0x10000) >> 10));
        append_unit(0xdc00 + (code & 0x3ff));
      } else {
        append_unit(code);
      }
      text.remove_prefix(size);
    }
  }

  Diagnostics& diags_;
  const LanguageOptions& language_;
  std::string& out_;
  const u8 unit_size_;
  CharsetConverter* converter_ = nullptr;
  SourceLoc loc_;
};

LiteralDecoder::LiteralDecoder(const LanguageOptions& language, const CharsetOptions& charsets, Diagnostics& diags,
                               Arena& arena, PreprocessorObserver* observer)
    : language_(language), diags_(diags), arena_(arena), observer_(observer) {
  if (!is_default_charset(charsets.exec, "UTF-8") && !narrow_.open("UTF-8", charsets.exec.c_str())) {
    diags_.fatal({}, Diag::UnknownCharset, charsets.exec);
  }
  // For these names iconv would start every piece of text with a byte-order mark.
  std::string wide = charsets.wide_exec;
  if (!wide.empty() && (is_default_charset(wide, "UTF-16") || is_default_charset(wide, "UTF-32"))) wide += "LE";
  if (!wide.empty() && !wide_.open("UTF-8", wide.c_str())) diags_.fatal({}, Diag::UnknownCharset, charsets.wide_exec);
}

u8 LiteralDecoder::unit_size(LiteralEncoding encoding) const {
  if (encoding == LiteralEncoding::Wide) return language_.short_wchar ? 2 : 4;
  return encoding == LiteralEncoding::Utf32 ? 4 : encoding == LiteralEncoding::Utf16 ? 2 : 1;
}

NumberLiteral LiteralDecoder::number(const Token& token) {
  constexpr std::size_t kMostSafeDigits = 19;
  const std::string_view text = token.literal_text();
  if (text.size() > kMostSafeDigits || (text[0] == '0' && text.size() > 1)) return general_number(token);
  u64 value = 0;
  for (const char c : text) {
    if (!is_digit(c)) return general_number(token);
    value = value * 10 + (c - '0');
  }
  return {.value = value, .digits = text};
}

NumberLiteral LiteralDecoder::general_number(const Token& token) {
  const auto invalid = [&](const DiagInfo& diag, auto... args) {
    diags_.report(token.loc, diag, args...);
    return NumberLiteral{.digits = "0", .is_valid = false};
  };
  NumberLiteral literal;
  if (const DiagInfo* error = NumberScanner(token.literal_text()).scan(literal)) return invalid(*error);

  const std::string_view suffix = token.literal_text().substr(literal.digits.size());
  const NumberLiteral bare = literal;
  if (!(literal.is_floating ? parse_float_suffix : parse_integer_suffix)(suffix, language_, literal)) {
    const bool is_word = !is_digit(suffix[0]) && suffix.find_first_of(".+-'") == std::string_view::npos;
    const std::string_view feature = unsupported_feature(suffix, literal.is_floating);
    if (!feature.empty()) return invalid(Diag::UnsupportedSuffix, suffix, feature);
    if (!is_word || !language_.cxx_at_least(2011)) {
      return invalid(Diag::InvalidSuffix, suffix, literal.is_floating ? "floating" : "integer");
    }
    (literal = bare).user_suffix = suffix;
  } else if (language_.cxx_at_least(2014) && (suffix == "i" || suffix == "if" || suffix == "il")) {
    literal.user_suffix = suffix;
  }

  if (literal.digits.find('\'') != std::string_view::npos) {
    std::erase(scratch_ = literal.digits, '\'');
    literal.digits = arena_.copy_string(scratch_);
  }
  if (literal.is_floating) return literal;
  bool overflows = false;
  for (const char c : literal.digits.substr(literal.radix == 16 || literal.radix == 2 ? 2 : 0)) {
    if (digit_value(c) >= literal.radix) return invalid(Diag::InvalidDigit, c, literal.radix == 2 ? "binary" : "octal");
    overflows |= __builtin_mul_overflow(literal.value, literal.radix, &literal.value);
    overflows |= __builtin_add_overflow(literal.value, digit_value(c), &literal.value);
  }
  if (overflows && literal.user_suffix.empty()) diags_.report(token.loc, Diag::IntegerTooLarge);
  if (literal.radix == 2 && !language_.c_at_least(2023) && !language_.cxx_at_least(2014)) {
    diags_.report(token.loc, Diag::BinaryConstant);
  }
  return literal;
}

CharLiteral LiteralDecoder::character(const Token& token) {
  const QuotedText quoted(token.literal_text());
  CharLiteral literal{.encoding = quoted.encoding, .user_suffix = quoted.user_suffix};
  TextDecoder decoder(*this, quoted.encoding, true);
  decoder.decode(quoted, token.loc);
  if (observer_) observer_->decoded({&token, 1}, scratch_, decoder.unit_size());
  const std::size_t count = scratch_.size() / decoder.unit_size();
  if (count == 0) {
    diags_.report(token.loc, Diag::EmptyCharacterConstant);
    return literal;
  }
  u32 bits = 0;
  if (quoted.encoding == LiteralEncoding::Narrow) {
    for (const char byte : scratch_) bits = bits << 8 | static_cast<u8>(byte);
    literal.is_multichar = count > 1;
    if (count > 1) diags_.report(token.loc, count > sizeof bits ? Diag::CharacterConstantTooLong : Diag::Multichar);
    literal.value = count == 1 && language_.char_is_signed ? static_cast<i8>(bits) : static_cast<i32>(bits);
    return literal;
  }
  if (count > 1) {
    const bool is_error =
        quoted.encoding == LiteralEncoding::Utf8 || (language_.is_cxx() && quoted.encoding != LiteralEncoding::Wide);
    diags_.report(token.loc, is_error ? Diag::CharacterDoesNotFit : Diag::CharacterConstantTooLong);
  }
  std::memcpy(&bits, &scratch_[(count - 1) * decoder.unit_size()], decoder.unit_size());
  literal.value = quoted.encoding == LiteralEncoding::Wide ? i64{static_cast<i32>(bits)} : i64{bits};
  return literal;
}

StringLiteral LiteralDecoder::string(std::span<const Token> pieces) {
  const StringLiteral literal = decode_string(pieces, true);
  if (observer_) observer_->decoded(pieces, literal.bytes, literal.unit_size);
  return literal;
}

StringLiteral LiteralDecoder::decode_string(std::span<const Token> pieces, bool to_execution_charset) {
  StringLiteral literal;
  for (const Token& piece : pieces) {
    const QuotedText quoted(piece.literal_text());
    if (quoted.encoding != LiteralEncoding::Narrow) {
      const bool conflicts = literal.encoding != LiteralEncoding::Narrow && literal.encoding != quoted.encoding;
      if (conflicts) diags_.report(piece.loc, Diag::MixedStringPrefixes);
      literal.encoding = quoted.encoding;
    }
    if (!quoted.user_suffix.empty()) {
      const bool conflicts = !literal.user_suffix.empty() && literal.user_suffix != quoted.user_suffix;
      if (conflicts) diags_.report(piece.loc, Diag::MixedStringSuffixes, literal.user_suffix, quoted.user_suffix);
      literal.user_suffix = quoted.user_suffix;
    }
    literal.bytes = quoted.body;
  }
  TextDecoder decoder(*this, literal.encoding, to_execution_charset);
  literal.unit_size = decoder.unit_size();
  if (pieces.size() == 1 && decoder.keeps_bytes() && literal.bytes.find('\\') == std::string_view::npos) return literal;
  for (const Token& piece : pieces) decoder.decode(QuotedText(piece.literal_text()), piece.loc);
  scratch_.resize(align_up(scratch_.size(), literal.unit_size));
  literal.bytes = arena_.copy_string(scratch_);
  return literal;
}

}  // namespace quern
