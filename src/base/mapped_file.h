// The contents of an input file in memory. Small files, pipes and devices are read; large files are mapped.
#pragma once

#include "base/common.h"

namespace quern {

// Equal for two paths exactly when they name the same file.
struct FileIdentity {
  u64 device = 0;
  u64 inode = 0;

  constexpr auto operator<=>(const FileIdentity&) const = default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 errs
};

// Nothing when `path` does not exist.
std::optional<FileIdentity> identify_file(const char* path);

bool is_regular_file(const char* path);
// Zero when `path` does not exist.
u64 size_of_file(const char* path);

// Why OutputFile refuses a path. They stand where errno values do.
inline constexpr int kOutputIsInput = -1;
inline constexpr int kOutputIsOutput = -2;
// Why MappedFile gives up on a pipe or a device.
inline constexpr int kStreamTooLong = -3;

// The system's wording for an errno value, such as "No such file or directory".
std::string_view describe_errno(int error);

class MappedFile {
 public:
  static constexpr std::size_t kPadding = 64;
  static constexpr u64 kAll = ~u64{0};

  // How the contents will be used.
  enum class Access : u8 {
    Whole,   // from start to end
    Padded,  // the same, and kPadding zero bytes can be read after the end
    Sparse,  // here and there, like a library: pages are brought in when touched
  };

  MappedFile() = default;
  MappedFile(MappedFile&& other) noexcept { swap(other); }
  MappedFile& operator=(MappedFile&& other) noexcept {
    swap(other);
    return *this;
  }
  ~MappedFile() { close(); }

  // Both return 0 or an errno value; a directory is EISDIR. Standard input is descriptor 0, and stays open.
  // A device, which may have no end, is read only as far as `wanted`.
  [[nodiscard]] int open(const char* path, Access access = Access::Whole, u64 wanted = kAll);
  [[nodiscard]] int open_descriptor(int descriptor, Access access = Access::Whole, u64 wanted = kAll);
  void close();
  // Lets go of the pages that have been touched. They come back if they are touched again.
  void release_pages() const;

  // The contents are aligned to 16 bytes, and keep their address when this object is moved.
  const u8* data() const { return data_; }
  std::size_t size() const { return size_; }
  std::span<const u8> bytes() const { return {data_, size_}; }
  std::string_view text() const { return {reinterpret_cast<const char*>(data_), size_}; }
  FileIdentity identity() const { return identity_; }
  // In seconds since 1970.
  i64 modification_time() const { return modification_time_; }

 private:
  void swap(MappedFile& other);
  int read_all(int descriptor, std::size_t expected_size, u64 wanted);
  int map(int descriptor, std::size_t size, Access access);

  u8* data_ = nullptr;
  std::size_t size_ = 0;
  std::size_t mapped_size_ = 0;  // zero when the contents are on the heap
  FileIdentity identity_;
  i64 modification_time_ = 0;
};

}  // namespace quern
