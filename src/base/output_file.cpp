// Outputs are unnamed files (O_TMPFILE) until they are complete, which even SIGKILL cannot leave behind. File systems
// without them get a temporary name beside the output.
#include "base/output_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>

#include "base/format.h"
#include "base/pages.h"

namespace quern {
namespace {

constexpr std::size_t kBufferSize = 64 << 10;
// Smaller images are built in memory and written with one call.
constexpr std::size_t kSmallestMappedImage = 4 << 20;

std::string folder_of(const std::string& path) {
  const std::size_t slash = path.rfind('/');
  return slash == std::string::npos ? "./" : path.substr(0, slash + 1);
}

// Unique among live outputs: no two of them share both a process and an address.
std::string temporary_name(const std::string& path, const void* owner) {
  return format("{}.quern-{}-{}", folder_of(path), getpid(), owner);
}

}  // namespace

OutputFile::~OutputFile() {
  release_image();
  if (descriptor_ >= 0) close(descriptor_);
  if (!temporary_path_.empty()) unlink(temporary_path_.c_str());
}

int OutputFile::open(std::string_view path, Mode mode) {
  path_ = path;
  if (path == "-") {
    descriptor_ = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    return error_ = descriptor_ < 0 ? errno : 0;
  }
  struct stat status;
  replaces_file_ = lstat(path_.c_str(), &status) == 0;
  if (!replaces_file_ && (errno != ENOENT || path.empty())) return error_ = errno;
  if (!replaces_file_ || S_ISREG(status.st_mode)) return error_ = open_hidden(mode);

  // A link to a file keeps pointing at the new one. Names like /dev/stdout stand for a descriptor, not for a file.
  char resolved[PATH_MAX];
  if (S_ISLNK(status.st_mode) && !path.starts_with("/dev/") && !path.starts_with("/proc/") &&
      stat(path_.c_str(), &status) == 0 && S_ISREG(status.st_mode) && realpath(path_.c_str(), resolved)) {
    path_ = resolved;
    return error_ = open_hidden(mode);
  }
  descriptor_ = ::open(path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, mode == Mode::Executable ? 0777 : 0666);
  return error_ = descriptor_ < 0 ? errno : 0;
}

int OutputFile::open_hidden(Mode mode) {
  const mode_t permissions = mode == Mode::Executable ? 0777 : 0666;
  // An unnamed file is given its name through /proc.
  if (access("/proc/self/fd", X_OK) == 0) {
    target_ = Target::Unnamed;
    descriptor_ = ::open(folder_of(path_).c_str(), O_RDWR | O_TMPFILE | O_CLOEXEC, permissions);
    if (descriptor_ >= 0) return 0;
  }
  target_ = Target::Temporary;
  std::string name = temporary_name(path_, this);
  descriptor_ = ::open(name.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, permissions);
  if (descriptor_ < 0) return errno;
  temporary_path_ = std::move(name);
  return 0;
}

void OutputFile::write(std::string_view text) {
  if (pending_.size() + text.size() > kBufferSize) flush();
  if (text.size() >= kBufferSize / 4 && pending_.empty()) return write_through(text);
  pending_ += text;
}

void OutputFile::flush() {
  write_through(pending_);
  pending_.clear();
}

void OutputFile::write_through(std::string_view text) {
  while (!text.empty() && !error_) {
    const ssize_t count = ::write(descriptor_, text.data(), text.size());
    if (count >= 0) text.remove_prefix(count);
    if (count < 0 && errno != EINTR) fail(errno);
  }
}

// Only a hint: writes are faster into blocks that the file has already.
void OutputFile::reserve(u64 size) { fallocate(descriptor_, 0, 0, size); }

void OutputFile::write_at(u64 offset, std::span<const u8> bytes) {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count = pwrite(descriptor_, bytes.data() + done, bytes.size() - done, offset + done);
    if (count >= 0) done += count;
    if (count < 0 && errno != EINTR) return fail(errno);
  }
}

void OutputFile::fail(int error) {
  int none = 0;
  std::atomic_ref(error_).compare_exchange_strong(none, error);
}

u8* OutputFile::allocate(std::size_t size) {
  if (error_) return nullptr;
  // Reserving the blocks first turns a full disk into an error here instead of a signal at some later store.
  image_is_file_ = target_ != Target::Direct && size >= kSmallestMappedImage && fallocate(descriptor_, 0, 0, size) == 0;
  const std::size_t length = std::max(size, kPageSize);
  const int flags = image_is_file_ ? MAP_SHARED : MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE;
  void* image = mmap(nullptr, length, PROT_READ | PROT_WRITE, flags, image_is_file_ ? descriptor_ : -1, 0);
  if (image == MAP_FAILED) {
    fail(errno);
    return nullptr;
  }
  image_size_ = size;
  return image_ = static_cast<u8*>(image);
}

void OutputFile::release_image() {
  if (image_) munmap(std::exchange(image_, nullptr), std::max(image_size_, kPageSize));
}

int OutputFile::commit() {
  flush();
  if (image_ && !image_is_file_) write_through({reinterpret_cast<const char*>(image_), image_size_});
  release_image();
  if (!error_ && target_ == Target::Unnamed) publish();
  if (descriptor_ >= 0 && close(std::exchange(descriptor_, -1)) != 0) fail(errno);
  if (!error_ && !temporary_path_.empty()) {
    // Renaming over a file makes ext4 write the new one to the disk first, which takes longer than making it did.
    if (replaces_file_) unlink(path_.c_str());
    if (rename(temporary_path_.c_str(), path_.c_str()) != 0) return error_ = errno;
    temporary_path_.clear();
  }
  return error_;
}

void OutputFile::publish() {
  const std::string source = format("/proc/self/fd/{}", descriptor_);
  if (replaces_file_) unlink(path_.c_str());
  while (linkat(AT_FDCWD, source.c_str(), AT_FDCWD, path_.c_str(), AT_SYMLINK_FOLLOW) != 0) {
    // Another process may have made the same file meanwhile; the last to finish wins.
    if (errno != EEXIST || (unlink(path_.c_str()) != 0 && errno != ENOENT)) return fail(errno);
  }
}

int write_file(std::string_view path, std::string_view contents) {
  OutputFile file;
  if (const int error = file.open(path)) return error;
  file.write(contents);
  return file.commit();
}

void remove_stale_output(const char* path) {
  struct stat status;
  if (std::strcmp(path, "-") != 0 && lstat(path, &status) == 0 && S_ISREG(status.st_mode)) unlink(path);
}

}  // namespace quern
