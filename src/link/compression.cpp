// zlib and zstd, in both directions. Each part of an output section is compressed by itself, so that threads share
// the work: zstd frames may follow one another, and so may deflate blocks that end on a byte.
#include "link/compression.h"

#include <zlib.h>
#include <zstd.h>

#include "base/bytes.h"
#include "link/passes.h"

namespace quern::link {
namespace {

constexpr u32 kZstdFormat = static_cast<u32>(Compression::Zstd);

struct Packed {
  std::string bytes;
  u32 checksum = 0;
};

Packed pack_with_zlib(std::span<u8> bytes, bool is_last) {
  z_stream stream{};
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, 8, Z_DEFAULT_STRATEGY) != Z_OK)
    throw std::bad_alloc();
  constexpr std::size_t kRoomForFlush = 16;
  Packed packed{std::string(deflateBound(&stream, bytes.size()) + kRoomForFlush, '\0')};
  stream.next_in = bytes.data();
  stream.avail_in = bytes.size();
  stream.next_out = reinterpret_cast<u8*>(packed.bytes.data());
  stream.avail_out = packed.bytes.size();
  QUERN_CHECK(deflate(&stream, is_last ? Z_FINISH : Z_SYNC_FLUSH) >= Z_OK && stream.avail_in == 0);
  packed.bytes.resize(stream.total_out);
  packed.checksum = adler32_z(1, bytes.data(), bytes.size());
  deflateEnd(&stream);
  return packed;
}

void compress(Linker& linker, OutputSection& section) {
  const bool is_zlib = linker.options.compress_debug == Compression::Zlib;
  const std::vector<Part> parts = std::exchange(section.parts, {});
  std::vector<Packed> packed(parts.size());
  linker.parallel_for(parts.size(), [&](std::size_t i) {
    if (parts[i].size >> 31) linker.fatal("an input of {} is too large to compress: the limit is 2 GiB", section.name);
    std::vector<u8> bytes(parts[i].size);
    parts[i].write(linker, parts[i], bytes.data());
    packed[i] = is_zlib ? pack_with_zlib(bytes, i + 1 == parts.size())
                        : Packed{object::compress_bytes(bytes, Compression::Zstd)};
    packed[i].bytes.shrink_to_fit();
  });

  const Elf64_Chdr header{is_zlib ? ELFCOMPRESS_ZLIB : kZstdFormat, 0, section.size, section.alignment};
  std::string contents(representation_of(header));
  if (is_zlib) contents += "\x78\x01";
  u32 checksum = 1;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    contents += packed[i].bytes;
    checksum = adler32_combine(checksum, packed[i].checksum, parts[i].size);
  }
  for (int shift = 24; is_zlib && shift >= 0; shift -= 8) contents += static_cast<char>(checksum >> shift);
  section.flags |= SHF_COMPRESSED;
  section.alignment = alignof(Elf64_Chdr);
  section.size = 0;
  section.set_contents(std::move(contents));
}

}  // namespace

Elf64_Chdr compression_header(const object::ElfFile& elf, const ElfSection& header) {
  // What one byte yields at most: in a deflate stream, and in a zstd block that repeats it.
  constexpr u64 kBestZlibRatio = 1032, kBestZstdRatio = 1 << 15;
  const auto result = object::load_checked<Elf64_Chdr>(elf.contents(header), 0, "a compressed section");
  if (result.ch_size / (result.ch_type == kZstdFormat ? kBestZstdRatio : kBestZlibRatio) > header.size)
    object::throw_format_error(format("damaged file: section {} claims an impossible size", elf.name(header)));
  return result;
}

void expand_section(const object::ElfFile& elf, const ElfSection& header, std::span<u8> out) {
  const std::span<const u8> packed = elf.contents(header).subspan(sizeof(Elf64_Chdr));
  const u32 method = load<Elf64_Chdr>(elf.contents(header).data()).ch_type;
  uLongf size = out.size();
  if (method == ELFCOMPRESS_ZLIB && uncompress(out.data(), &size, packed.data(), packed.size()) == Z_OK &&
      size == out.size())
    return;
  if (method == kZstdFormat && ZSTD_decompress(out.data(), size, packed.data(), packed.size()) == out.size()) return;
  object::throw_format_error(format("cannot decompress section {}", elf.name(header)));
}

void expand_section(const InputSection& section, u8* out) {
  expand_section(section.file->elf, section.file->elf.sections()[section.index], {out, section.size});
}

void compress_debug_sections(Linker& linker) {
  if (linker.options.compress_debug == Compression::None) return;
  for (OutputSection* section : linker.ordered) {
    if (!section->is_allocated() && !section->parts.empty() && section->name.starts_with(".debug"))
      compress(linker, *section);
  }
}

}  // namespace quern::link
