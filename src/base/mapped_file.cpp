// Reading and mapping input files with as few system calls as possible.
#include "base/mapped_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "base/file_ledger.h"
#include "base/limits.h"
#include "base/pages.h"
#include "base/sanitizer.h"

namespace quern {
namespace {

// Below this size, copying costs less than making a mapping, faulting it in and taking it down.
constexpr std::size_t kSmallestMappedFile = 64 << 10;
// Most of a library is never looked at.
constexpr std::size_t kSmallestMappedLibrary = 16 << 10;

}  // namespace

std::optional<FileIdentity> identify_file(const char* path) {
  struct stat status;
  if (stat(path, &status) != 0) return std::nullopt;
  return FileIdentity{status.st_dev, status.st_ino};
}

bool is_regular_file(const char* path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

u64 size_of_file(const char* path) {
  struct stat status;
  return stat(path, &status) == 0 ? status.st_size : 0;
}

std::string_view describe_errno(int error) {
  if (error == kOutputIsInput) return "it is also an input";
  if (error == kOutputIsOutput) return "another output of this command is the same file";
  static_assert(limits::kSourceFileBytes == 1024 * limits::kMiB);
  if (error == kStreamTooLong) return "the limit for a pipe or a device is 1 GiB";
  const char* text = strerrordesc_np(error);
  return text ? text : "Unknown error";
}

int MappedFile::open(const char* path, Access access, u64 wanted) {
  const int descriptor = ::open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return errno;
  const int error = open_descriptor(descriptor, access, wanted);
  ::close(descriptor);
  return error;
}

int MappedFile::open_descriptor(int descriptor, Access access, u64 wanted) {
  close();
  struct stat status;
  if (fstat(descriptor, &status) != 0) return errno;
  if (S_ISDIR(status.st_mode)) return EISDIR;
  identity_ = {status.st_dev, status.st_ino};
  if (S_ISREG(status.st_mode)) record_file_use(identity_, FileUse::Input);
  modification_time_ = status.st_mtime;
  // Standard input may be a file that is partly read already.
  const std::size_t size = S_ISREG(status.st_mode) && descriptor != STDIN_FILENO ? status.st_size : 0;
  if (size >= (access == Access::Sparse ? kSmallestMappedLibrary : kSmallestMappedFile))
    return map(descriptor, size, access);
  const int error = size ? read_all(descriptor, size, size)
                         : read_all(descriptor, kSmallestMappedFile, S_ISCHR(status.st_mode) ? wanted : kAll);
  if (!error && access != Access::Padded) poison(text().end(), text().end() + kPadding);
  return error;
}

// Reads up to the end of the input, or until there are `wanted` bytes.
int MappedFile::read_all(int descriptor, std::size_t expected_size, u64 wanted) {
  std::size_t capacity = 0;
  do {
    if (size_ == capacity) {
      if (size_ > limits::kSourceFileBytes) return kStreamTooLong;
      capacity = std::min<u64>({std::max(2 * capacity, expected_size), wanted, limits::kSourceFileBytes + 1});
      void* grown = std::realloc(data_, capacity + kPadding);
      if (!grown) return ENOMEM;
      data_ = static_cast<u8*>(grown);
    }
    const ssize_t count = read(descriptor, data_ + size_, capacity - size_);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) return errno;
    if (count > 0) size_ += count;
  } while (size_ < wanted);
  std::memset(data_ + size_, 0, kPadding);
  return 0;
}

int MappedFile::map(int descriptor, std::size_t size, Access access) {
  // The kernel zeroes the rest of the last page. When that is too short, the file is laid over anonymous pages.
  const std::size_t total = align_up(size + (access == Access::Padded ? kPadding : 0), kPageSize);
  int flags = MAP_PRIVATE | (access == Access::Sparse ? 0 : MAP_POPULATE);
  void* place = nullptr;
  if (total > align_up(size, kPageSize)) {
    place = mmap(nullptr, total, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (place == MAP_FAILED) return errno;
    flags |= MAP_FIXED;
  }
  void* mapping = mmap(place, size, PROT_READ, flags, descriptor, 0);
  if (mapping == MAP_FAILED) {
    const int error = errno;
    if (place) munmap(place, total);
    return error;
  }
  data_ = static_cast<u8*>(mapping);
  size_ = size;
  mapped_size_ = total;
  return 0;
}

void MappedFile::release_pages() const {
  if (mapped_size_) madvise(data_, mapped_size_, MADV_DONTNEED);
}

void MappedFile::close() {
  if (mapped_size_) {
    munmap(data_, mapped_size_);
  } else {
    std::free(data_);
  }
  data_ = nullptr;
  size_ = mapped_size_ = 0;
}

void MappedFile::swap(MappedFile& other) {
  std::swap(data_, other.data_);
  std::swap(size_, other.size_);
  std::swap(mapped_size_, other.mapped_size_);
  std::swap(identity_, other.identity_);
  std::swap(modification_time_, other.modification_time_);
}

}  // namespace quern
