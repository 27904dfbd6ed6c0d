// Sizes and offsets under alignment specifiers, packing, anonymous members and enumerations.
#include "../../../lower/cases/check.h"

#include <stdalign.h>
#include <stddef.h>

struct padded { char a; long b; char c; };
struct __attribute__((packed)) tight { char a; long b; };
struct raised { char a; alignas(32) char b; };
struct nested { char a; union { struct { short b, c; }; long d; }; int tail[]; };
#pragma pack(push, 2)
struct capped { char a; long b; };
#pragma pack(pop)
struct restored { char a; long b; };
typedef int loose __attribute__((aligned(1)));
struct lowered { char a; loose b; };
enum __attribute__((packed)) small { s = 200 };
enum wide { w = 1L << 40 };
enum sign { minus = -1 };

_Static_assert(sizeof(struct padded) == 24 && sizeof(struct tight) == 9 && alignof(struct tight) == 1, "");
_Static_assert(offsetof(struct raised, b) == 32 && sizeof(struct raised) == 64, "");
_Static_assert(offsetof(struct nested, c) == 10 && offsetof(struct nested, tail[2]) == 24, "");
_Static_assert(sizeof(struct capped) == 10 && sizeof(struct restored) == 16 && sizeof(struct lowered) == 5, "");
_Static_assert(sizeof(enum small) == 1 && sizeof(enum wide) == 8 && (enum sign)-1 < 0 && (enum wide)-1 > 0, "");
_Static_assert(sizeof(int __attribute__((mode(HI)))) == 2 && alignof(max_align_t) == 16, "");

int main(void) {
  alignas(128) char local;
  static alignas(4096) char global;
  volatile size_t addresses[] = {(size_t)&local, (size_t)&global};
  CHECK(addresses[0] % 128 == 0 && addresses[1] % 4096 == 0);
  struct tight items[2] = {{1, -2}, {3, 4}};
  items[1].b += items[0].b;
  struct nested n = {.c = 1, .b = 2};
  CHECK(items[1].b == 2 && n.d == 0x10002);
}
