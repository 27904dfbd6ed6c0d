// The values of numbers, character constants and strings (translation phase 5), for #if and for the front end.
// Each function reports what is wrong with a literal and still returns something usable.
#pragma once

#include "base/common.h"
#include "diag/diagnostics.h"
#include "pp/charset.h"
#include "pp/token.h"
#include "target/language.h"

namespace quern {

class PreprocessorObserver;

// The prefix: none, L, u8, u or U.
enum class LiteralEncoding : u8 { Narrow, Wide, Utf8, Utf16, Utf32 };

enum class NumberSuffix : u8 {
  None,
  Long,      // l: long, or long double.
  LongLong,  // ll
  Size,      // z
  Float,     // f
  Float16,
  Float32,
  Float64,
  Float128,  // f128 or q
  Float32x,
  Float64x,
  Float80,  // w
};

struct NumberLiteral {
  u64 value = 0;  // Of an integer.
  // The number without its suffix, with any 0x and without digit separators: what strtod takes.
  std::string_view digits;
  // C++ only. From C++14, `i`, `if` and `il` are both this and GNU imaginary suffixes.
  std::string_view user_suffix;
  u8 radix = 10;
  NumberSuffix suffix = NumberSuffix::None;
  bool is_valid = true;  // If not, an error has been reported.
  bool is_floating = false;
  bool is_unsigned = false;  // Has the suffix u.
  bool is_imaginary = false;
};

struct CharLiteral {
  i64 value = 0;  // Extended as the signedness of the character type says.
  LiteralEncoding encoding = LiteralEncoding::Narrow;
  bool is_multichar = false;  // Its type is int in C++ too.
  std::string_view user_suffix;
};

struct StringLiteral {
  // Little-endian code units in the execution character set, with no terminator. They are valid as long as the
  // decoder, and may point into the source.
  std::string_view bytes;
  LiteralEncoding encoding = LiteralEncoding::Narrow;
  u8 unit_size = 1;
  std::string_view user_suffix;
};

// Get it from Preprocessor::literals().
class LiteralDecoder {
 public:
  LiteralDecoder(const LanguageOptions& language, const CharsetOptions& charsets, Diagnostics& diags, Arena& arena,
                 PreprocessorObserver* observer = nullptr);

  NumberLiteral number(const Token& token);
  CharLiteral character(const Token& token);
  // Joins one or more adjacent strings (phase 6).
  StringLiteral string(std::span<const Token> pieces);
  // The same but left in UTF-8, for text that the compiler itself reads: asm, attributes, static_assert, pragmas.
  StringLiteral unevaluated_string(std::span<const Token> pieces) { return decode_string(pieces, false); }

 private:
  class TextDecoder;

  StringLiteral decode_string(std::span<const Token> pieces, bool to_execution_charset);
  NumberLiteral general_number(const Token& token);
  u8 unit_size(LiteralEncoding encoding) const;

  const LanguageOptions& language_;
  Diagnostics& diags_;
  Arena& arena_;
  PreprocessorObserver* const observer_;
  // Not open when the character set is the default one.
  CharsetConverter narrow_;
  CharsetConverter wide_;
  std::string scratch_;
};

}  // namespace quern
