// Writes an archive in GNU's format.
#pragma once

#include "base/output_file.h"

namespace quern::inspect {

struct NewMember {
  std::string name;
  std::span<const u8> contents;
  u64 date = 0;
  u32 user = 0;
  u32 group = 0;
  u32 mode = 0644;
};

// Throws FormatError if a member is a damaged object, or cannot be described in the format.
void write_archive(OutputFile& file, std::span<const NewMember> members, bool is_thin, bool has_index);

}  // namespace quern::inspect
