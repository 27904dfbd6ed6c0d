// Changes what the dynamic loader has set up in this process.
#pragma once

#include <link.h>

#include "base/common.h"

namespace quern::run {

// Quern's executable comes first.
std::vector<dl_phdr_info> loaded_objects();

// The standard entries of the object's dynamic section, by tag. The loader has already turned them into addresses,
// except in the kernel's object, which has no relocations.
using DynamicValues = std::array<u64, DT_JMPREL + 1>;
DynamicValues dynamic_values(const dl_phdr_info& object);

// Writes to the object's data, even if that was made read-only after relocation.
void overwrite(const dl_phdr_info& object, void* place, const void* bytes, std::size_t size);

struct Redirection {
  std::string symbol;
  const void* address;
};

// Makes the object's references to these symbols lead to these addresses.
void redirect(const dl_phdr_info& object, std::span<const Redirection> redirections);

}  // namespace quern::run
