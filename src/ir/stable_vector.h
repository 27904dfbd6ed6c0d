// An array whose elements never move, so that other threads can read the old ones while one thread adds more.
#pragma once

#include "base/common.h"

namespace quern::ir {

template <class T>
class StableVector {
  static_assert(std::is_trivially_destructible_v<T>);

 public:
  StableVector() = default;
  StableVector(const StableVector&) = delete;
  StableVector& operator=(const StableVector&) = delete;
  ~StableVector() {
    for (T* chunk : chunks_) ::operator delete(chunk);
  }

  u32 size() const { return size_; }
  T& operator[](u32 index) const {
    const u32 chunk = chunk_of(index);
    return chunks_[chunk][index + kFirstChunkSize - (kFirstChunkSize << chunk)];
  }
  T& push_back(const T& item) {
    const u32 chunk = chunk_of(size_);
    if (!chunks_[chunk]) chunks_[chunk] = static_cast<T*>(::operator new(sizeof(T) * (kFirstChunkSize << chunk)));
    return *new (&(*this)[size_++]) T(item);
  }

 private:
  static constexpr u32 kFirstChunkSize = 128;  // and each is twice the one before

  static u32 chunk_of(u32 index) { return std::bit_width(index / kFirstChunkSize + 1) - 1; }

  std::array<T*, 24> chunks_{};
  u32 size_ = 0;
};

}  // namespace quern::ir
