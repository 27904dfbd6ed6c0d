#include <limits.h>

int past = INT_MAX + 1;  // warning: integer overflow: the result of '+' does not fit in 'int'
enum { kLow = INT_MIN - 1, kTop = 1 << 31 };  // warning: the result of '-'
int guarded = sizeof(int) > 4 ? INT_MAX + 1 : 0;

long milliseconds(int days) {
  static long year = 365 * 24 * 60 * 60 * 1000;  // warning: the result of '*'
  if (days) return year + 1000L * 60 * 60 * 24 * 365 + (INT_MAX + 1u) + sizeof(INT_MAX + 1);
  if (days > 1) return 0 && INT_MAX + 1;
  if (days > 2) return 1 ? days + INT_MAX : INT_MAX * 2;
  return LONG_MAX + 1 + 1;  // warning: does not fit in 'long'
}
