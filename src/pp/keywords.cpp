#include "pp/keywords.h"

#include "pp/token.h"

namespace quern {

namespace {

enum KeywordMode : u16 {
  kC = 1 << 0,
  kC99 = 1 << 1,
  kC23 = 1 << 2,
  kCxx = 1 << 3,
  kCxx11 = 1 << 4,
  kCxx20 = 1 << 5,
  kGnu = 1 << 6,
  kChar8 = 1 << 7,
  kOperatorNames = 1 << 8,
  kX86 = 1 << 9,
  kAll = kC | kCxx,
};

struct Keyword {
  char spelling[2 * NameTable::kChunkSize];
  u8 length;
  TokenKind kind;
  u16 modes;
};

constexpr Keyword kKeywords[] = {
#define KEYWORD(kind, spelling, modes) {spelling, sizeof(spelling) - 1, TokenKind::kind, modes},
#define ALIAS KEYWORD
#include "pp/tokens.def"
};

u16 modes_of(const LanguageOptions& language) {
  const auto when = [](bool condition, u16 mode) -> u16 { return condition ? mode : 0; };
  return when(language.is_c(), kC) | when(language.c_at_least(1999), kC99) | when(language.c_at_least(2023), kC23) |
         when(language.is_cxx(), kCxx) | when(language.cxx_at_least(2011), kCxx11) |
         when(language.cxx_at_least(2020), kCxx20) | when(language.asm_keywords, kGnu) |
         when(language.is_cxx() && language.char8, kChar8) |
         when(language.is_cxx() && language.operator_names, kOperatorNames);
}

}  // namespace

void install_keywords(NameTable& names, const LanguageOptions& language, Arch arch) {
  const u16 modes = modes_of(language) | (arch == Arch::X86_64 ? kX86 : 0);
  for (const Keyword& keyword : kKeywords) {
    if (keyword.modes & modes) names.intern_padded({keyword.spelling, keyword.length})->keyword = keyword.kind;
  }
}

}  // namespace quern
