// What C23 adds.
// OPTIONS: -std=c2x
#include "../../../lower/cases/check.h"

#include <stdarg.h>
#include <stddef.h>

enum byte : unsigned char { top = 255 };
constexpr int size = 1'000 / 0b1010;
static_assert(size == 100);
static thread_local bool flag = true;
alignas(16) static char aligned[size];

[[nodiscard, gnu::noinline]] static int unnamed(int, [[maybe_unused]] int second) { return 1; }

static int only_dots(...) {
  va_list list;
  va_start(list);
  int value = va_arg(list, int);
  va_end(list);
  return value;
}

int main() {
  auto real = 1.5f;
  const int constant = 1;
  typeof_unqual(constant) changing = {};
  changing++;
  nullptr_t nothing = nullptr;
  int* pointer = nothing;
  int length = 3, zeros[length] = {};
  CHECK(sizeof real == 4 && changing == 1 && !pointer && pointer == nullptr && zeros[2] == 0);
  CHECK(_Generic(top, unsigned char: flag, default: false) && _Generic(true, bool: 1, default: 0));
  CHECK(sizeof u8'a' == 1 && sizeof aligned == 100 && alignof(long) == 8 && only_dots(7) == 7 && unnamed(0, 0));
  switch (changing) {
  case 1: changing++; [[fallthrough]];
  case 2: int declared = changing; CHECK(declared == 2);
  default:
  }
}
