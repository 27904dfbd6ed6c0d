// Records the order in which things happen, one character for each.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

inline char trace[64];

inline int note(char event) {
  trace[strlen(trace)] = event;
  return 0;
}

// Notes its capital letter when it is made, and the small letter when it is destroyed. One named '!' throws instead.
struct Traced {
  Traced(char letter) : letter(letter) {
    if (letter == '!') throw 0;
    note(letter);
  }
  Traced(const Traced&) = delete;
  ~Traced() noexcept(false) { note(letter - 'A' + 'a'); }
  char letter;
};

inline void expect_trace(const char* expected, int line) {
  if (strcmp(trace, expected) != 0) {
    printf("line %d: expected %s, found %s\n", line, expected, trace);
    exit(1);
  }
  memset(trace, 0, sizeof trace);
}

// Runs the statements. '#' in the trace says that they ended by throwing.
#define EXPECT(expected, ...) \
  try {                       \
    __VA_ARGS__;              \
  } catch (int) {             \
    note('#');                \
  }                           \
  expect_trace(expected, __LINE__)
