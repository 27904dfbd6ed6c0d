#include "object/compression.h"

#include <zlib.h>
#include <zstd.h>

namespace quern::object {

std::optional<Compression> find_compression(std::string_view name) {
  if (name == "none") return Compression::None;
  if (name == "zlib" || name == "zlib-gabi") return Compression::Zlib;
  if (name == "zstd") return Compression::Zstd;
  return std::nullopt;
}

std::string compress_bytes(std::span<const u8> bytes, Compression method) {
  constexpr int kZstdLevel = 3;
  const bool is_zlib = method == Compression::Zlib;
  uLongf size = is_zlib ? compressBound(bytes.size()) : ZSTD_compressBound(bytes.size());
  std::string packed(size, '\0');
  u8* const out = reinterpret_cast<u8*>(packed.data());
  const bool failed = is_zlib ? compress2(out, &size, bytes.data(), bytes.size(), Z_BEST_SPEED) != Z_OK
                              : ZSTD_isError(size = ZSTD_compress(out, size, bytes.data(), bytes.size(), kZstdLevel));
  if (failed) throw std::bad_alloc();
  packed.resize(size);
  return packed;
}

}  // namespace quern::object
