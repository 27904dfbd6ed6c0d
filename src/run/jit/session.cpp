#include "run/jit/session.h"

#include <cstdio>

#include "base/format.h"
#include "object/demangle.h"

namespace quern::run::jit {

std::string Session::name_of(u32 function) const {
  return object::demangle(module_of(function).module[layout.functions[function].id].name);
}

std::optional<u32> Session::function_of(const ModuleIndex& index, ir::GlobalId id) const {
  if (index.module[id].kind != ir::GlobalKind::Function || index[id].place == ModuleIndex::kNone) return {};
  const u32 function = placement.functions[index[id].place];
  return function == Placement::kNoFunction ? std::nullopt : std::optional(function);
}

void Session::log(std::string_view event, u32 function) const {
  if (is_logged) std::fputs(format("quern: {} {}\n", event, name_of(function)).c_str(), stderr);
}

}  // namespace quern::run::jit
