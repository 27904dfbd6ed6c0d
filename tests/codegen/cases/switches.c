// Every shape of switch agrees with a chain of comparisons.
#include "check.h"

#define CASE(low, high, result) \
  case low ... high: return result;
#define TEST(low, high, result) \
  if (x >= low && x <= high) return result;
#define PROBE(low, high, result)                                                       \
  for (unsigned long step = -2; step != 3; step++) {                                   \
    CHECK(by_switch(low + step) == by_tests(low + step));                              \
    CHECK(by_switch(high + step) == by_tests(high + step));                            \
  }
#define SWITCH(name, type, CASES)                                     \
  static int name##_switch(type x) {                                  \
    switch (x) { CASES(CASE) }                                        \
    return -1;                                                        \
  }                                                                   \
  static int name##_tests(type x) { CASES(TEST) return -1; }          \
  static void name(void) {                                            \
    int (*by_switch)(type) = name##_switch, (*by_tests)(type) = name##_tests; \
    CASES(PROBE)                                                      \
  }

#define DENSE(F) F(-2, -2, 1) F(-1, -1, 2) F(0, 0, 3) F(2, 4, 4) F(5, 5, 5) F(9, 9, 6)
#define SPARSE(F) DENSE(F) F(1000, 1000, 7) F(5000, 90000, 8) F(-2147483647, -2147483640, 9) F(2147483647, 2147483647, 10)
#define WRAPPING(F) F(1u, 1u, 1) F(0x7ffffff0u, 0x80000010u, 2) F(0xfffffffeu, 0xffffffffu, 3)
#define FAR(F) F(0x100000000, 0x100000000, 1) F(0x100000001, 0x100000002, 2) F(0x100000003, 0x100000003, 3) \
  F(0x100000005, 0x100000005, 4) F(0x100000006, 0x100000006, 5) F(-0x7000000000000000, -5, 6)

SWITCH(dense, int, DENSE)
SWITCH(sparse, int, SPARSE)
SWITCH(wrapping, unsigned, WRAPPING)
SWITCH(far, long, FAR)

static int is_vowel(char c) {
  switch (c) {
  case 'a': case 'e': case 'i': case 'o': case 'u': return 1;
  }
  return 0;
}

static int interpret(const char* program) {
  static const int offsets[] = {&&add - &&add, &&twice - &&add, &&stop - &&add};
  int total = 0;
next:
  goto *(&&add + offsets[*program++ - '0']);
add:
  total++;
  goto next;
twice:
  total *= 2;
  goto next;
stop:
  return total;
}

int main(void) {
  dense(), sparse(), wrapping(), far();
  int vowels = 0;
  for (int c = -128; c < 128; c++) vowels += is_vowel(c) * c;
  CHECK(vowels == 'a' + 'e' + 'i' + 'o' + 'u');
  CHECK(interpret("001012") == 10);
}
