// A growable array of plain values for hot paths. It holds its first elements inline, grows with realloc, and can be
// extended without initializing.
#pragma once

#include <initializer_list>
#include <type_traits>

#include "base/common.h"

namespace quern {

// The part of SmallVector that does not depend on the element type, so that growth is compiled once.
class VectorStorage {
 protected:
  VectorStorage(void* data, u32 capacity) : data_(data), capacity_(capacity) {}
  void grow(std::size_t needed, std::size_t element_size, void* inline_data);
  void release(void* inline_data) {
    if (data_ != inline_data) free_heap();
  }

  void* data_;
  u32 size_ = 0;
  u32 capacity_;

 private:
  void free_heap();
};

template <class T, u32 InlineCount = 8>
class SmallVector : VectorStorage {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  using value_type = T;

  SmallVector() : VectorStorage(inline_, InlineCount) {}
  SmallVector(std::initializer_list<T> items) : SmallVector() { append({items.begin(), items.size()}); }
  explicit SmallVector(std::span<const T> items) : SmallVector() { append(items); }
  SmallVector(const SmallVector& other) : SmallVector() { append(other); }
  SmallVector(SmallVector&& other) noexcept : SmallVector() { take(other); }
  ~SmallVector() { release(inline_); }

  SmallVector& operator=(const SmallVector& other) {
    if (this == &other) return *this;
    clear();
    append(other);
    return *this;
  }
  SmallVector& operator=(SmallVector&& other) noexcept {
    if (this != &other) take(other);
    return *this;
  }

  T* data() { return static_cast<T*>(data_); }
  const T* data() const { return static_cast<const T*>(data_); }
  u32 size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* begin() { return data(); }
  T* end() { return data() + size_; }
  const T* begin() const { return data(); }
  const T* end() const { return data() + size_; }
  T& front() { return (*this)[0]; }
  T& back() { return (*this)[size_ - 1]; }
  const T& front() const { return (*this)[0]; }
  const T& back() const { return (*this)[size_ - 1]; }

  T& operator[](std::size_t index) {
    QUERN_ASSERT(index < size_);
    return data()[index];
  }
  const T& operator[](std::size_t index) const {
    QUERN_ASSERT(index < size_);
    return data()[index];
  }

  void reserve(std::size_t count) {
    if (count > capacity_) [[unlikely]] {
      grow(count, sizeof(T), inline_);
    }
  }
  // Adds `count` uninitialized elements and returns the first.
  T* extend(std::size_t count) {
    reserve(size_ + count);
    T* first = end();
    size_ += count;
    return first;
  }
  T& push_back(T item) { return *new (extend(1)) T(item); }
  // `items` must not point into this vector.
  void append(std::span<const T> items) { std::uninitialized_copy(items.begin(), items.end(), extend(items.size())); }
  void insert(std::size_t index, T item) {
    extend(1);
    std::move_backward(begin() + index, end() - 1, end());
    data()[index] = item;
  }
  void erase(std::size_t index) {
    std::move(begin() + index + 1, end(), begin() + index);
    --size_;
  }
  T pop_back() {
    QUERN_ASSERT(size_ > 0);
    return data()[--size_];
  }
  void truncate(std::size_t count) {
    QUERN_ASSERT(count <= size_);
    size_ = count;
  }
  void resize(std::size_t count, T fill = T()) {
    if (count <= size_) return truncate(count);
    const std::size_t added = count - size_;
    std::uninitialized_fill_n(extend(added), added, fill);
  }
  void assign(std::size_t count, T fill) {
    clear();
    resize(count, fill);
  }
  void clear() { size_ = 0; }

 private:
  void take(SmallVector& other) {
    if (other.data_ == other.inline_) {
      clear();
      if constexpr (InlineCount != 0) append(other);
    } else {
      release(inline_);
      data_ = std::exchange(other.data_, other.inline_);
      capacity_ = std::exchange(other.capacity_, InlineCount);
      size_ = other.size_;
    }
    other.clear();
  }

  alignas(T) char inline_[InlineCount ? InlineCount * sizeof(T) : 1];
};

// A SmallVector for long-lived tables, with nothing inline.
template <class T>
using FlatVector = SmallVector<T, 0>;

}  // namespace quern
