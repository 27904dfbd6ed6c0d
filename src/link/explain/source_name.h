// A symbol's name taken apart as C++, so that it can be compared with names that are almost the same.
#pragma once

#include "base/common.h"

namespace quern::link {

struct SourceName {
  explicit SourceName(std::string_view symbol);

  bool is_function() const { return !parameters.empty(); }
  std::string qualified() const { return scope.empty() ? base : scope + "::" + base; }

  // For "int shop::Box<int>::get<char>(long) const":
  std::string full;        // all of it
  std::string scope;       // "shop::Box"
  std::string base;        // "get"
  std::string parameters;  // "(long) const"
  bool is_mangled;
  bool is_template = false;
};

// Whether two names differ only in case, or by one letter added, dropped, changed or swapped with the next.
bool is_misspelling(std::string_view a, std::string_view b);

}  // namespace quern::link
