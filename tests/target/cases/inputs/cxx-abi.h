// Shared by the halves that Quern and g++ compile.
#include <stdarg.h>

struct First {
  virtual int first() { return 1; }
  int plain() { return value; }
  int value = 2;
};
struct Second {
  virtual int second() { return value; }
  virtual int third() { return value + 1; }
  int value = 3;
};
struct Both : First, Second {};

using Member = int (Both::*)();
extern Member gcc_members[5];
int gcc_calls(Both& object, Member member);
long gcc_sums(int count, va_list list);
int next_serial();

inline int shared_serial() {
  static int serial = next_serial();
  return serial;
}
int gcc_serial();
