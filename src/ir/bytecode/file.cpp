// The frame around the modules. Its first three fields are the same in every version of the format.
#define XXH_INLINE_ALL
#include <xxhash.h>
#include <zstd.h>

#include "base/format.h"
#include "ir/bytecode/stream.h"

namespace quern::ir {

using namespace bytecode;

namespace {

// Not text, and spoiled by any conversion of line ends.
constexpr std::string_view kMagic = "\x89QBC\r\n\x1a\n";
constexpr std::size_t kChecksumSize = 8;
constexpr int kCompressionLevel = 9;

std::string checksum_of(std::string_view bytes) {
  const u64 hash = XXH64(bytes.data(), bytes.size(), 0);
  std::string little_endian;
  for (u32 index = 0; index < kChecksumSize; ++index) little_endian += static_cast<char>(hash >> index * 8);
  return little_endian;
}

void write_strings(Output& out, const std::vector<std::string>& strings) {
  out.number(strings.size());
  for (const std::string& text : strings) out.string(text);
}

std::string read_name(Input& in) {
  const std::string_view name = in.string();
  require(!name.empty() && name.find('\0') == name.npos, "a name is empty or holds a NUL");
  return std::string(name);
}

std::vector<std::string> read_names(Input& in) {
  std::vector<std::string> names;
  for (u32 left = in.count(); left > 0; --left) names.push_back(read_name(in));
  return names;
}

}  // namespace

std::string bytecode::compress(std::string_view bytes) {
  std::string frame(ZSTD_compressBound(bytes.size()), '\0');
  const std::size_t size = ZSTD_compress(frame.data(), frame.size(), bytes.data(), bytes.size(), kCompressionLevel);
  if (ZSTD_isError(size)) throw std::bad_alloc();
  frame.resize(size);
  return frame;
}

std::string bytecode::decompress(std::string_view frame) {
  // No block of a frame yields more than this for each of its bytes.
  constexpr u64 kBestRatio = 1 << 15;
  const u64 size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  require(size <= std::min(kMaxModuleSize, frame.size() * kBestRatio), "a module has no valid size");
  std::string bytes(size, '\0');
  require(ZSTD_decompress(bytes.data(), size, frame.data(), frame.size()) == size, "a module cannot be decompressed");
  return bytes;
}

std::string write_bytecode(const BytecodeFile& file) {
  Output out;
  out.number(kBytecodeVersion);
  out.string(file.target);
  write_strings(out, file.libraries);
  out.number(file.needs_cxx_library);
  out.number(file.modules.size());
  for (const BytecodeModule& module : file.modules) {
    out.string(module.source_name);
    write_strings(out, module.settings);
    out.string(module.contents);
  }
  return std::string(kMagic) + checksum_of(out.bytes) + out.bytes;
}

BytecodeFile read_bytecode(std::string_view bytes) {
  if (!bytes.starts_with(kMagic)) throw BytecodeError{"it is not a Quern bytecode file"};
  bytes.remove_prefix(kMagic.size());
  if (bytes.size() <= kChecksumSize || !bytes.starts_with(checksum_of(bytes.substr(kChecksumSize)))) {
    throw BytecodeError{"it is damaged or cut short: its checksum does not match"};
  }
  Input in(bytes.substr(kChecksumSize));
  const u64 version = in.number();
  if (version > kBytecodeVersion) {
    throw BytecodeError{format("it needs a newer Quern: its format version is {}, and this one reads up to {}", version,
                               kBytecodeVersion)};
  }
  require(version != 0, "there is no format version 0");
  BytecodeFile file{.target = read_name(in), .libraries = read_names(in), .needs_cxx_library = in.number(1) != 0};
  for (u32 left = in.count(); left > 0; --left) {
    file.modules.push_back({read_name(in), read_names(in), std::string(in.string())});
  }
  require(!file.modules.empty() && in.at_end(), "it has no module, or something after the last");
  return file;
}

}  // namespace quern::ir
