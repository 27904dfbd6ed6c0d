#include "base/arena.h"

#include "base/pages.h"

namespace quern {

namespace {
constexpr std::size_t kFirstBlockSize = 32 << 10;
}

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
  current_ = mark.block;
  next_ = mark.next;
  end_ = current_ ? current_->end() : nullptr;
}

void* Arena::allocate_in_next_block(std::size_t size, std::size_t alignment) {
  const std::size_t needed = align_up(sizeof(Block) + size + alignment, kPageSize);
  Block*& link = current_ ? current_->next : first_;
  if (!link || link->size < needed) {
    const std::size_t usual = current_ ? std::min(current_->size * 2, kHugePageSize) : kFirstBlockSize;
    const std::size_t block_size = std::max(usual, needed);
    link = new (allocate_pages(block_size)) Block{link, block_size};
  }
  release({link, link->begin()});
  return allocate(size, alignment);
}

}  // namespace quern
