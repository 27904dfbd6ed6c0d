// An input can name any path: in #include, .incbin, a linker script, a thin archive or a response file. So the linker
// sends every call that opens or changes a file here, and those for memory (see CMakeLists.txt).
#include "fuzz/sandbox.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdarg>
#include <cstdlib>
#include <new>

namespace quern::fuzz {
namespace {

// Processor time, so that a busy machine changes no verdict.
constexpr int kMostSeconds = 10;
// A few bytes of any of the languages can rightly ask for gigabytes. Here that is a lack of memory or of disk.
constexpr std::size_t kLargestBlock = 4 << 20;
constexpr rlim_t kLargestFile = 16 << 20;

enum class Access : u8 { Read, Change };

std::string scratch_folder;
std::string own_headers;
bool is_confined = false;

// With a slash at the end. Empty if there is no such file.
std::string resolve(const std::string& path) {
  char resolved[PATH_MAX];
  return realpath(path.c_str(), resolved) ? std::string(resolved) + '/' : "";
}

bool allows(std::string_view path, Access access) {
  if (!is_confined) return true;
  std::string place = resolve(std::string(path));
  if (place.empty() && access == Access::Change)
    place = resolve(std::string(path.substr(0, path.rfind('/') + 1)) + '.');
  if (place.starts_with(scratch_folder)) return true;
  if (access == Access::Read && (place.starts_with(own_headers) || place.starts_with("/usr/include/"))) return true;
  errno = ENOENT;
  return false;
}

bool allows(std::size_t block_size) {
  if (!is_confined || block_size <= kLargestBlock) return true;
  errno = ENOMEM;
  return false;
}

void set_timer(int seconds) {
  const itimerval timer{.it_value = {.tv_sec = seconds}};
  setitimer(ITIMER_PROF, &timer, nullptr);
}

void report_hang(int /*signal*/) { QUERN_UNREACHABLE("this input takes too long"); }

}  // namespace

void prepare_sandbox(const char* folder) {
  own_headers = resolve(QUERN_SOURCE_DIR "/runtime/include");
  scratch_folder = resolve(folder);
  QUERN_CHECK(!own_headers.empty() && chdir(folder) == 0);
  // The path "-" must find nothing to wait for.
  put_file("empty", "");
  QUERN_CHECK(dup2(open("empty", O_RDONLY), STDIN_FILENO) == STDIN_FILENO);
  const rlimit file_size{kLargestFile, kLargestFile};
  QUERN_CHECK(setrlimit(RLIMIT_FSIZE, &file_size) == 0);
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGPROF, report_hang);
}

Confinement::Confinement() {
  is_confined = true;
  set_timer(kMostSeconds);
}

Confinement::~Confinement() {
  set_timer(0);
  is_confined = false;
}

void put_file(const char* name, std::string_view contents) {
  // Emptying the file first would make some file systems write it to the disk.
  const int file = open(name, O_WRONLY | O_CREAT, 0666);
  QUERN_CHECK(write(file, contents.data(), contents.size()) == std::ssize(contents));
  QUERN_CHECK(ftruncate(file, std::ssize(contents)) == 0 && close(file) == 0);
}

extern "C" {

void* __real_malloc(std::size_t size);
void* __real_realloc(void* block, std::size_t size);
void* __real_mmap(void* place, std::size_t size, int protection, int flags, int file, off_t offset);
int __real_open(const char* path, int flags, ...);
DIR* __real_opendir(const char* path);
int __real_unlink(const char* path);
int __real_renameat2(int from_folder, const char* from, int to_folder, const char* to, unsigned flags);
int __real_linkat(int from_folder, const char* from, int to_folder, const char* to, int flags);

void* __wrap_malloc(std::size_t size) { return allows(size) ? __real_malloc(size) : nullptr; }

void* __wrap_realloc(void* block, std::size_t size) { return allows(size) ? __real_realloc(block, size) : nullptr; }

void* __wrap_mmap(void* place, std::size_t size, int protection, int flags, int file, off_t offset) {
  return allows(size) ? __real_mmap(place, size, protection, flags, file, offset) : MAP_FAILED;
}

int __wrap_open(const char* path, int flags, ...) {
  mode_t mode = 0;
  if ((flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE) {
    va_list rest;
    va_start(rest, flags);
    mode = va_arg(rest, mode_t);
    va_end(rest);
  }
  const Access access = (flags & O_ACCMODE) == O_RDONLY ? Access::Read : Access::Change;
  return allows(path, access) ? __real_open(path, flags, mode) : -1;
}

DIR* __wrap_opendir(const char* path) { return allows(path, Access::Read) ? __real_opendir(path) : nullptr; }

int __wrap_unlink(const char* path) { return allows(path, Access::Change) ? __real_unlink(path) : -1; }

int __wrap_renameat2(int from_folder, const char* from, int to_folder, const char* to, unsigned flags) {
  if (!allows(from, Access::Change) || !allows(to, Access::Change)) return -1;
  return __real_renameat2(from_folder, from, to_folder, to, flags);
}

int __wrap_rename(const char* from, const char* to) { return __wrap_renameat2(AT_FDCWD, from, AT_FDCWD, to, 0); }

int __wrap_linkat(int from_folder, const char* from, int to_folder, const char* to, int flags) {
  return allows(to, Access::Change) ? __real_linkat(from_folder, from, to_folder, to, flags) : -1;
}

// An internal error takes libFuzzer's handler away before it aborts.
[[noreturn]] void __wrap_abort() { __builtin_trap(); }

const char* __asan_default_options() { return "detect_leaks=0:quarantine_size_mb=32:malloc_context_size=8"; }

const char* __ubsan_default_options() { return "halt_on_error=1:print_stacktrace=1"; }
}

}  // namespace quern::fuzz

// The sanitizer's own would not call malloc.
void* operator new(std::size_t size) {
  if (void* block = std::malloc(size)) return block;
  throw std::bad_alloc();
}
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept { return std::malloc(size); }
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*size*/) noexcept { std::free(block); }
void* operator new[](std::size_t size) { return operator new(size); }
void operator delete[](void* block) noexcept { std::free(block); }
void operator delete[](void* block, std::size_t /*size*/) noexcept { std::free(block); }
