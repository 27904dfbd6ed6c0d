// Compressed sections (System V gABI, "Compressed Sections"), which tools use for debug information.
#pragma once

#include "base/common.h"

namespace quern::object {

// The numbers are those of ch_type.
enum class Compression : u8 { None, Zlib, Zstd };

// By the names that as, ld and gcc's -gz have for them.
std::optional<Compression> find_compression(std::string_view name);

// One whole zlib stream or zstd frame.
std::string compress_bytes(std::span<const u8> bytes, Compression method);

}  // namespace quern::object
