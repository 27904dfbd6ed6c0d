#include "target/language.h"

namespace quern {

namespace {

struct Standard {
  std::string_view suffix;  // What follows c or gnu.
  u16 year;
};

constexpr Standard kStandards[] = {
    {"89", 1989},   {"90", 1989},   {"99", 1999},   {"9x", 1999},   {"11", 2011},   {"1x", 2011},
    {"17", 2017},   {"18", 2017},   {"23", 2023},   {"2x", 2023},   {"++98", 1998}, {"++03", 1998},
    {"++11", 2011}, {"++0x", 2011}, {"++14", 2014}, {"++1y", 2014}, {"++17", 2017}, {"++1z", 2017},
    {"++20", 2020}, {"++2a", 2020}, {"++23", 2023}, {"++2b", 2023},
};

// What follows iso9899:
constexpr Standard kIsoStandards[] = {{"1990", 1989}, {"199409", 1994}, {"1999", 1999}, {"199x", 1999},
                                      {"2011", 2011}, {"2017", 2017},   {"2018", 2017}, {"2024", 2023}};

u16 find_year(std::string_view name, std::string_view prefix, std::span<const Standard> standards) {
  if (!name.starts_with(prefix)) return 0;
  for (const Standard& standard : standards) {
    if (name.substr(prefix.size()) == standard.suffix) return standard.year;
  }
  return 0;
}

}  // namespace

LanguageOptions LanguageOptions::defaults(Language language) {
  LanguageOptions options;
  options.language = language;
  options.exceptions = options.is_cxx();
  return options;
}

bool LanguageOptions::set_standard(std::string_view name) {
  const u16 gnu_year = find_year(name, "gnu", kStandards);
  const u16 found = gnu_year | find_year(name, "c", kStandards) | find_year(name, "iso9899:", kIsoStandards);
  if (!found || is_cxx() != (name.find("++") != std::string_view::npos)) return false;
  year = found;
  gnu = gnu_year != 0;
  trigraphs = !gnu && year < (is_cxx() ? 2017 : 2023);
  gnu89_inline = year < 1999;
  char8 = cxx_at_least(2020);
  return true;
}

}  // namespace quern
