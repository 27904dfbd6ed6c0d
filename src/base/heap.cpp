#include "base/heap.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>

#include "base/pages.h"

namespace quern {

namespace {

// Address space, not memory: the heap is extended this far ahead, and the advice covers that extension.
constexpr int kHeapReserve = 64 << 20;
constexpr int kSmallestSeparateBlock = 32 << 20;
// More than malloc has left from before main().
constexpr std::size_t kGrowthTrigger = 256 << 10;

// These are never touched. They move the end of the used heap up to the start of a huge page.
void* volatile spacers[2];

// The part of the heap that has had the advice. Both are 0 in a process that has not asked for it.
std::uintptr_t advised_start;
std::atomic<std::uintptr_t> advised_end;

}  // namespace

void use_huge_pages_for_heap() {
  mallopt(M_TOP_PAD, kHeapReserve);
  mallopt(M_MMAP_THRESHOLD, kSmallestSeparateBlock);
  spacers[0] = std::malloc(kGrowthTrigger);
  const auto used_end = reinterpret_cast<std::uintptr_t>(spacers[0]) + kGrowthTrigger;
  const auto heap_end = reinterpret_cast<std::uintptr_t>(sbrk(0));
  // Under a sanitizer or a preloaded allocator, the block did not come from this heap.
  if (heap_end - used_end - kHugePageSize > kHeapReserve) return;
  advised_start = align_up(used_end, kHugePageSize);
  follow_heap_growth();
  spacers[1] = std::malloc(advised_start - used_end);
}

void follow_heap_growth() {
  if (advised_start == 0) return;
  const auto heap_end = reinterpret_cast<std::uintptr_t>(sbrk(0));
  if (advised_end.load(std::memory_order_relaxed) == heap_end) return;
  advised_end.store(heap_end, std::memory_order_relaxed);
  madvise(reinterpret_cast<void*>(advised_start), heap_end - advised_start, MADV_HUGEPAGE);
}

}  // namespace quern
