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

#include "base/file_ledger.h"
#include "base/format.h"
#include "base/pages.h"
#include "base/parse_number.h"
#include "base/path.h"
#include "base/text.h"

namespace quern {
namespace {

constexpr std::size_t kBufferSize = 64 << 10;
// Smaller images are built in memory and written with one call.
constexpr std::size_t kSmallestMappedImage = 4 << 20;

std::string folder_or_dot(std::string_view path) {
  const std::string_view folder = folder_of(path);
  return std::string(folder.empty() ? "./" : folder);
}

bool is_gapless(OutputFile::Mode mode) { return mode == OutputFile::Mode::Gapless || mode == OutputFile::Mode::Edited; }

FileIdentity identity_of(const struct stat& status) { return {status.st_dev, status.st_ino}; }

// Follows links to the name that takes the new file, which need not exist, so that they point at that file afterwards.
// Stops at a link that stands for a descriptor, as /dev/stdout leads to. Returns what lstat() said last, as an errno.
int follow_links(std::string& path, struct stat& status) {
  constexpr int kMostLinks = 40;
  for (int links = 0; links < kMostLinks; ++links) {
    if (lstat(path.c_str(), &status) != 0) return errno;
    if (!S_ISLNK(status.st_mode) || path.starts_with("/proc/") || path.starts_with("/dev/fd/")) return 0;
    char target[PATH_MAX];
    const ssize_t size = readlink(path.c_str(), target, sizeof target);
    if (size < 0) return errno;
    path = (target[0] == '/' ? "" : folder_or_dot(path)).append(target, size);
  }
  return ELOOP;
}

// The descriptor that `path` stands for, if it is a stream to go on with. Opening it anew would lose what it holds.
std::optional<int> stream_named_by(std::string_view path) {
  if (path == "-") return STDOUT_FILENO;
  int descriptor = -1;
  if (!remove_prefix(path, "/proc/self/fd/") && !remove_prefix(path, "/dev/fd/")) return std::nullopt;
  if (!parse_number(path, descriptor)) return std::nullopt;
  const bool is_standard = descriptor == STDOUT_FILENO || descriptor == STDERR_FILENO;
  return is_standard || (fcntl(descriptor, F_GETFL) & O_APPEND) ? std::optional(descriptor) : std::nullopt;
}

// In a process that was started with a standard stream closed, messages for that stream must not end up in the file.
int duplicate(int descriptor) { return fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1); }

int open_for_writing(const std::string& path, int flags, OutputFile::Mode mode) {
  const int descriptor = open(path.c_str(), flags | O_CLOEXEC, mode == OutputFile::Mode::Executable ? 0777 : 0666);
  if (descriptor < 0 || descriptor > STDERR_FILENO) return descriptor;
  const int moved = duplicate(descriptor);
  close(descriptor);
  return moved;
}

}  // namespace

OutputFile::~OutputFile() {
  release_image();
  if (descriptor_ >= 0) close(descriptor_);
}

int OutputFile::open(std::string_view path, Mode mode) {
  path_ = path;
  mode_ = mode;
  if (path == "-") return error_ = open_direct();
  struct stat status;
  const int missing = follow_links(path_, status);
  if (missing) return error_ = missing == ENOENT && !path.empty() ? open_hidden() : missing;
  replaces_file_ = S_ISREG(status.st_mode);
  if (replaces_file_ || (stat(path_.c_str(), &status) == 0 && S_ISREG(status.st_mode))) {
    fail(check_replaceable(identity_of(status)));
  }
  if (!error_) fail(replaces_file_ ? open_hidden() : open_direct());
  // Some file systems have no permissions to keep.
  if (!error_ && replaces_file_ && mode == Mode::Edited) fchmod(descriptor_, status.st_mode & ACCESSPERMS);
  return error_;
}

int OutputFile::check_replaceable(FileIdentity file) const {
  const FileUse use = mode_ == Mode::Edited ? FileUse::None : find_file_use(file);
  if (use == FileUse::Input) return kOutputIsInput;
  return use == FileUse::Output && mode_ != Mode::Extract ? kOutputIsOutput : 0;
}

int OutputFile::open_direct() {
  const std::optional<int> stream = stream_named_by(path_);
  descriptor_ = stream ? duplicate(*stream) : open_for_writing(path_, O_WRONLY | O_TRUNC, mode_);
  return descriptor_ < 0 ? errno : 0;
}

int OutputFile::open_hidden() {
  // An unnamed file is given its name through /proc.
  if (access("/proc/self/fd", X_OK) == 0) {
    target_ = Target::Unnamed;
    descriptor_ = open_for_writing(folder_or_dot(path_), O_RDWR | O_TMPFILE, mode_);
    if (descriptor_ >= 0) return 0;
  }
  target_ = Target::Temporary;
  descriptor_ = open_for_writing(temporary_.choose(folder_or_dot(path_)), O_RDWR | O_CREAT | O_EXCL, mode_);
  return descriptor_ < 0 ? errno : 0;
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
  if (struct stat status; !error_ && target_ != Target::Direct && fstat(descriptor_, &status) == 0) {
    record_file_use(identity_of(status), FileUse::Output);
  }
  if (!error_ && target_ == Target::Unnamed) link_unnamed();
  if (descriptor_ >= 0 && close(std::exchange(descriptor_, -1)) != 0) fail(errno);
  if (!error_ && temporary_) rename_temporary();
  return error_;
}

void OutputFile::link_unnamed() {
  const std::string source = format("/proc/self/fd/{}", descriptor_);
  const auto link_as = [&](const std::string& name) {
    return linkat(AT_FDCWD, source.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0 ? 0 : errno;
  };
  if (replaces_file_ && is_gapless(mode_)) return fail(link_as(temporary_.choose(folder_or_dot(path_))));
  // Another process may make the same file meanwhile; the last to finish wins.
  for (int error = replaces_file_ ? EEXIST : link_as(path_); error; error = link_as(path_)) {
    if (error != EEXIST) return fail(error);
    // More files have been read and written since open().
    if (const auto old = identify_file(path_.c_str())) fail(check_replaceable(*old));
    if (!error_ && unlink(path_.c_str()) != 0 && errno != ENOENT) fail(errno);
    if (error_) return;
  }
}

// Renaming over a file makes ext4 write the new one to the disk first, which takes longer than making it did.
void OutputFile::rename_temporary() {
  const char* const name = temporary_.path().c_str();
  if (const auto old = identify_file(path_.c_str())) {
    if (const int error = check_replaceable(*old)) return fail(error);
    // The old file goes with the temporary name. Network file systems cannot exchange names.
    if (renameat2(AT_FDCWD, name, AT_FDCWD, path_.c_str(), RENAME_EXCHANGE) == 0) return temporary_.remove();
  }
  if (rename(name, path_.c_str()) != 0) fail(errno);
  temporary_.remove();
}

int write_file(std::string_view path, std::string_view contents, OutputFile::Mode mode) {
  OutputFile file;
  if (const int error = file.open(path, mode)) return error;
  file.write(contents);
  return file.commit();
}

void remove_stale_output(const char* path) {
  struct stat status;
  if (std::strcmp(path, "-") == 0 || lstat(path, &status) != 0 || !S_ISREG(status.st_mode)) return;
  if (find_file_use(identity_of(status)) != FileUse::Input) unlink(path);
}

}  // namespace quern
