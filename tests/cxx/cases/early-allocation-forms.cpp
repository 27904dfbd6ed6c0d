// The options bring these two features to an older standard.
// OPTIONS: -std=c++11 -faligned-new -fsized-deallocation
#include <cstdint>
#include <new>

static_assert(__cpp_aligned_new && __cpp_sized_deallocation && sizeof(std::align_val_t), "");
struct alignas(4096) Page { char byte; };
std::size_t freed;
void operator delete(void* block, std::size_t size) noexcept { freed = size; operator delete(block); }

int main() {
  Page* volatile page = new Page;
  const bool is_aligned = reinterpret_cast<std::uintptr_t>(page) % alignof(Page) == 0;
  delete page;
  long* volatile number = new long;
  delete number;
  return !is_aligned || freed != sizeof(long);
}
