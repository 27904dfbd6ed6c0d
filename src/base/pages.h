// Uninitialized memory in large blocks. In a short-lived process page faults cost more than the work done on the pages,
// so blocks come from huge pages: their own, or those of the heap (see heap.h).
#pragma once

#include "base/common.h"

namespace quern {

inline constexpr std::size_t kPageSize = 4096;
inline constexpr std::size_t kHugePageSize = std::size_t{2} << 20;

// `size` is a multiple of kPageSize. Throws std::bad_alloc when the kernel refuses.
void* allocate_pages(std::size_t size);
void free_pages(void* pages, std::size_t size);

}  // namespace quern
