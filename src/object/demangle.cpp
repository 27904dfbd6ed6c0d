// The C++ runtime's demangler does the work.
#include "object/demangle.h"

#include <cxxabi.h>

#include <cstdlib>

namespace quern::object {

std::string demangle(std::string_view name) {
  // Without this test, a variable called `i` would be shown as the type `int`.
  if (!name.starts_with("_Z") && !name.starts_with("_GLOBAL_")) return std::string(name);
  const std::string mangled(name.substr(0, name.find('@')));
  char* text = abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr);
  if (!text) return std::string(name);
  std::string result = text;
  std::free(text);
  return result.append(name.substr(mangled.size()));
}

}  // namespace quern::object
