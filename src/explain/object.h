// An object file as the report has it: sections with their bytes, instructions, symbols and relocations.
#pragma once

#include "explain/definitions.h"
#include "mc/reference.h"

namespace quern::explain {

// Data beyond this much of a section is left out. Code never is.
inline constexpr std::size_t kMostDataBytes = 64 << 10;

struct ObjectOptions {
  mc::Syntax syntax;
  bool shows_debug_sections;  // not if they are there only for the report's own sake
};

void write_object(Json& json, std::span<const u8> bytes, const DefinitionRecorder& definitions,
                  const ObjectOptions& options);

// "r-x" and the like, for a section.
std::string permissions_of(u64 section_flags);

}  // namespace quern::explain
