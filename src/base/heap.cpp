#include "base/heap.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

#include "base/pages.h"

namespace quern {

namespace {

// Address space, not memory: the heap is extended this far ahead, once, and the advice covers that extension.
constexpr int kHeapReserve = 64 << 20;
constexpr int kSmallestSeparateBlock = 4 << 20;
// More than malloc has left from before main().
constexpr std::size_t kGrowthTrigger = 256 << 10;

// These are never touched. They move the end of the used heap up to the start of a huge page.
void* volatile spacers[2];

}  // namespace

void use_huge_pages_for_heap() {
  mallopt(M_TOP_PAD, kHeapReserve);
  mallopt(M_MMAP_THRESHOLD, kSmallestSeparateBlock);
  spacers[0] = std::malloc(kGrowthTrigger);
  const auto used_end = reinterpret_cast<std::uintptr_t>(spacers[0]) + kGrowthTrigger;
  const auto heap_end = reinterpret_cast<std::uintptr_t>(sbrk(0));
  // Under a sanitizer or a preloaded allocator, the block did not come from this heap.
  if (heap_end - used_end - kHugePageSize > kHeapReserve) return;
  const std::uintptr_t start = align_up(used_end, kHugePageSize);
  madvise(reinterpret_cast<void*>(start), heap_end - start, MADV_HUGEPAGE);
  spacers[1] = std::malloc(start - used_end);
}

}  // namespace quern
