#include "run/image_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>

#include "base/format.h"
#include "base/mapped_file.h"
#include "diag/run_diags.h"
#include "run/machine.h"

namespace quern::run {
namespace {

// The 1 puts it among the initialized variables, of which each new thread gets a copy.
alignas(ThreadRoom::kAlignment) constinit thread_local char thread_room[ThreadRoom::kSize] = {1};

}  // namespace

char* ThreadRoom::address() { return thread_room; }

i64 ThreadRoom::offset() { return address() - quern_thread_pointer(); }

void SystemError::report(const DiagnosticOptions& options) const {
  Diagnostics diagnostics(options);
  diagnostics.report(Diag::CannotLoad, text);
  diagnostics.flush();
}

void check_call(bool succeeded, std::string_view what) {
  if (!succeeded) throw SystemError{format("{}: {}", what, describe_errno(errno))};
}

int clear_of_streams(int descriptor) {
  if (descriptor > STDERR_FILENO) return descriptor;
  const int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  check_call(moved >= 0, "fcntl");
  close(descriptor);
  return moved;
}

int create_memory_file(const char* name) {
  const int descriptor = memfd_create(name, MFD_CLOEXEC);
  check_call(descriptor >= 0, "memfd_create");
  return clear_of_streams(descriptor);
}

void* map_file(int descriptor, u64 offset, u64 size, int protection, void* fixed_address) {
  void* address = mmap(fixed_address, size, protection, MAP_SHARED | (fixed_address ? MAP_FIXED : 0), descriptor,
                       static_cast<off_t>(offset));
  check_call(address != MAP_FAILED, "mmap");
  return address;
}

ImageFile::ImageFile(int descriptor) {
  const u64 size = lseek(descriptor, 0, SEEK_END);
  elf_ = object::ElfFile({static_cast<const u8*>(map_file(descriptor, 0, size, PROT_READ | PROT_WRITE)), size});
}

ImageFile::~ImageFile() { munmap(&edit(elf_.bytes()[0]), elf_.bytes().size()); }

const object::ElfSegment* ImageFile::find_segment(u32 type) const {
  const object::ElfSegment* found = nullptr;
  for (const object::ElfSegment& segment : elf_.segments()) found = segment.type == type ? &segment : found;
  return found;
}

}  // namespace quern::run
