#include "base/pages.h"

#include <sys/mman.h>

#include <new>

namespace quern {

void* allocate_pages(std::size_t size) {
  const bool huge = size >= kHugePageSize;
  const int flags = MAP_PRIVATE | MAP_ANONYMOUS | (huge ? 0 : MAP_POPULATE);
  void* pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, flags, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  if (huge) madvise(pages, size, MADV_HUGEPAGE);
  return pages;
}

void free_pages(void* pages, std::size_t size) { munmap(pages, size); }

}  // namespace quern
