#include "base/arena.h"

#include "base/pages.h"
#include "base/sanitizer.h"

namespace quern {

namespace {
constexpr std::size_t kFirstBlockSize = 32 << 10;
// Under AddressSanitizer only what has been handed out can be touched, and this much is left between two allocations.
constexpr std::size_t kGap = 16;
}  // namespace

struct Arena::Block {
  Block* next;
  std::size_t size;

  char* begin() { return reinterpret_cast<char*>(this + 1); }
  char* end() { return reinterpret_cast<char*>(this) + size; }
};

Arena::~Arena() {
  while (Block* block = first_) {
    first_ = block->next;
    free_pages(block, block->size);
  }
}

std::string_view Arena::copy_string(std::string_view text) {
  char* bytes = static_cast<char*>(allocate(text.size() + 1, 1));
  *std::copy(text.begin(), text.end(), bytes) = '\0';
  return {bytes, text.size()};
}

void Arena::release(Mark mark) {
  if (kChecksAddresses && current_) {
    for (Block* block = mark.block ? mark.block : first_;; block = block->next) {
      poison(block == mark.block ? mark.next : block->begin(), block == current_ ? next_ : block->end());
      if (block == current_) break;
    }
  }
  current_ = mark.block;
  next_ = mark.next;
  // With no end, every allocation leaves the inline path.
  end_ = current_ && !kChecksAddresses ? current_->end() : nullptr;
}

void* Arena::allocate_in_next_block(std::size_t size, std::size_t alignment) {
  if (kChecksAddresses && current_) {
    const std::uintptr_t start = align_up(reinterpret_cast<std::uintptr_t>(next_) + kGap, std::max(alignment, kGap));
    if (start + size <= reinterpret_cast<std::uintptr_t>(current_->end())) {
      next_ = reinterpret_cast<char*>(start + size);
      unpoison(next_ - size, next_);
      return next_ - size;
    }
  }
  const std::size_t needed = align_up(sizeof(Block) + size + alignment + 2 * kGap, kPageSize);
  Block*& link = current_ ? current_->next : first_;
  if (!link || link->size < needed) {
    // Growing by half leaves less unused than doubling, so that a small file's heap stays within one huge page.
    const std::size_t usual =
        current_ ? std::min(align_up(current_->size * 3 / 2, kPageSize), kHugePageSize) : kFirstBlockSize;
    const std::size_t block_size = std::max(usual, needed);
    link = new (allocate_pages(block_size)) Block{link, block_size};
    poison(link->begin(), link->end());
  }
  current_ = nullptr;  // nothing is being freed
  release({link, link->begin()});
  return allocate(size, alignment);
}

}  // namespace quern
