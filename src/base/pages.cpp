#include "base/pages.h"

#include <sys/mman.h>

#include <cstdlib>
#include <new>

#include "base/heap.h"
#include "base/sanitizer.h"

namespace quern {
namespace {

// Small blocks share the heap's huge pages. AddressSanitizer watches only the heap.
bool is_on_heap(std::size_t size) { return size < kHugePageSize || kChecksAddresses; }

}  // namespace

void* allocate_pages(std::size_t size) {
  if (is_on_heap(size)) {
    void* block = std::malloc(size);
    if (!block) throw std::bad_alloc();
    follow_heap_growth();
    return block;
  }
  void* pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  madvise(pages, size, MADV_HUGEPAGE);
  return pages;
}

void free_pages(void* pages, std::size_t size) {
  if (is_on_heap(size)) return std::free(pages);
  munmap(pages, size);
}

}  // namespace quern
