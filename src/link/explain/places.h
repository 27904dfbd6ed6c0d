// Where in the user's program something is: the object, the function, and the source line if it can be known.
#pragma once

#include "link/explain/debug_info.h"
#include "link/linker.h"

namespace quern::link {

struct Place {
  // Such as "main.c:4 (main.o), in function 'main'".
  std::string text() const;

  std::string object;
  std::optional<SourcePlace> source;
  std::string within;  // "function 'f'", "variable 'v'" or "section .data+0x8"; empty for a definition
};

class Places {
 public:
  explicit Places(Linker& linker) : linker_(linker) {}

  Place of_use(const Site& site);
  Place of_definition(const InputFile& file, u32 index);
  // The function or variable that holds this offset of the section.
  std::string holder(const InputSection& section, u64 offset) const;

 private:
  std::optional<SourcePlace> ask_debug_info(const ObjectFile& file, u32 section, u64 offset);
  std::optional<SourcePlace> ask_compiler(const ObjectFile& file, const ElfSymbol& entry) const;

  Linker& linker_;
  std::map<const ObjectFile*, DebugInfo> debug_info_;
};

}  // namespace quern::link
