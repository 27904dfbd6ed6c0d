// The language mode of a translation unit, and the options that a program can observe.
#pragma once

#include "base/common.h"
#include "base/limits.h"

namespace quern {

enum class Language : u8 { C, Cxx, Assembler };

// The numbers are the values of __PIC__ and __PIE__.
enum class PicLevel : u8 { None = 0, Small = 1, Large = 2 };

struct LanguageOptions {
  // gcc 12's defaults: gnu17 and gnu++17.
  static LanguageOptions defaults(Language language);
  // Takes what follows -std=. False, with nothing changed, if that is no standard of this language.
  bool set_standard(std::string_view name);

  bool is_c() const { return language == Language::C; }
  bool is_cxx() const { return language == Language::Cxx; }
  bool c_at_least(u16 standard_year) const { return is_c() && year >= standard_year; }
  bool cxx_at_least(u16 standard_year) const { return is_cxx() && year >= standard_year; }

  Language language = Language::C;
  // C: 1989, 1994, 1999, 2011, 2017, 2023. C++: 1998, 2011, 2014, 2017, 2020, 2023.
  u16 year = 2017;
  bool gnu = true;

  // set_standard() sets these three, so apply their own options after it.
  bool trigraphs = false;
  bool gnu89_inline = false;
  bool char8 = false;  // -fchar8_t

  bool exceptions = false;
  bool rtti = true;
  bool threadsafe_statics = true;
  bool operator_names = true;  // `and`, `or` and the like in C++.
  bool asm_keywords = true;    // Off with -fno-asm.
  bool char_is_signed = true;
  bool short_wchar = false;
  bool hosted = true;
  bool pthread = false;
  bool fast_math = false;
  bool math_errno = true;
  bool inlining = true;  // Off with -fno-inline.
  bool optimize_size = false;
  u8 optimize = 0;
  u8 stack_protector = 0;  // 1 plain, 2 all, 3 strong, 4 explicit.
  u32 constexpr_depth = limits::kConstexprDepth;
  u32 constexpr_operations = limits::kConstexprOperations;
  PicLevel pic = PicLevel::Large;
  bool pie = true;  // With `pic`: the code goes into an executable.
};

}  // namespace quern
