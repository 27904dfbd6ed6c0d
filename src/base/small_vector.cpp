#include "base/small_vector.h"

#include <cstdlib>
#include <limits>
#include <new>

#include "base/heap.h"

namespace quern {

void VectorStorage::grow(std::size_t needed, std::size_t element_size, void* inline_data) {
  constexpr std::size_t kMostElements = std::numeric_limits<u32>::max();
  constexpr std::size_t kLargeBlock = 4096;
  if (needed > kMostElements) throw std::bad_alloc();
  const std::size_t capacity = std::min(std::max({needed, std::size_t{capacity_} * 2, std::size_t{16}}), kMostElements);
  const bool was_inline = data_ == inline_data;
  void* data = std::realloc(was_inline ? nullptr : data_, capacity * element_size);
  if (!data) throw std::bad_alloc();
  if (capacity * element_size >= kLargeBlock) follow_heap_growth();
  if (was_inline) std::memcpy(data, inline_data, size_ * element_size);
  data_ = data;
  capacity_ = capacity;
}

void VectorStorage::free_heap() { std::free(data_); }

}  // namespace quern
