// A bump allocator. What it hands out never moves, and no destructor is run.
#pragma once

#include <new>
#include <type_traits>

#include "base/common.h"

namespace quern {

class Arena {
  struct Block;

 public:
  // A point to go back to with release().
  struct Mark {
    Block* block = nullptr;
    char* next = nullptr;
  };

  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  void* allocate(std::size_t size, std::size_t alignment = 8) {
    const std::uintptr_t start = align_up(reinterpret_cast<std::uintptr_t>(next_), alignment);
    if (start + size > reinterpret_cast<std::uintptr_t>(end_)) [[unlikely]] {
      return allocate_in_next_block(size, alignment);
    }
    next_ = reinterpret_cast<char*>(start + size);
    return reinterpret_cast<void*>(start);
  }

  template <class T, class... Args>
  T* make(Args&&... args) {
    static_assert(std::is_trivially_destructible_v<T>);
    return new (allocate(sizeof(T), alignof(T))) T{std::forward<Args>(args)...};
  }

  // `count` value-initialized elements.
  template <class T>
  std::span<T> make_array(std::size_t count) {
    static_assert(std::is_trivially_destructible_v<T>);
    T* items = static_cast<T*>(allocate(count * sizeof(T), alignof(T)));
    std::uninitialized_value_construct_n(items, count);
    return {items, count};
  }

  // Copies any contiguous container of plain values.
  template <class Container>
  auto copy(const Container& source) {
    using T = std::remove_const_t<std::remove_pointer_t<decltype(source.data())>>;
    static_assert(std::is_trivially_copyable_v<T>);
    T* items = static_cast<T*>(allocate(source.size() * sizeof(T), alignof(T)));
    std::uninitialized_copy_n(source.data(), source.size(), items);
    return std::span<T>(items, source.size());
  }

  // The copy is followed by a NUL that the view does not include.
  std::string_view copy_string(std::string_view text);

  Mark mark() const { return {current_, next_}; }
  // Frees everything allocated since `mark`, and keeps the blocks for reuse.
  void release(Mark mark);
  void reset() { release({}); }

 private:
  void* allocate_in_next_block(std::size_t size, std::size_t alignment);

  char* next_ = nullptr;
  char* end_ = nullptr;
  Block* current_ = nullptr;
  Block* first_ = nullptr;
};

}  // namespace quern
