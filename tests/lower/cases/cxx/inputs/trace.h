// Objects that write down their construction (lower case) and destruction (upper case).
#pragma once

#include "../../check.h"

inline char trace[256];
inline int trace_length;
inline char failing;  // the constructor of the object with this name throws

inline void note(char letter) { trace[trace_length++] = letter; }

inline bool traced(const char* expected) {
  note(0);
  trace_length = 0;
  if (__builtin_strcmp(trace, expected) == 0) return true;
  __builtin_printf("traced %s\n", trace);
  return false;
}

struct Noisy {
  char name;
  Noisy(char given) : name(given) {
#if __cpp_exceptions
    if (name == failing) throw name;
#endif
    note(name);
  }
  Noisy(const Noisy& other) : Noisy(static_cast<char>(other.name + 1)) {}
  ~Noisy() { note(name - 'a' + 'A'); }
};

#define FAILS_AT(name, ...) \
  try {                     \
    failing = name;         \
    __VA_ARGS__;            \
    CHECK(false);           \
  } catch (char) {          \
    failing = 0;            \
  }
