#include "cxx-abi.h"

Member gcc_members[5] = {&First::first, &First::plain, &Second::second, &Second::third, nullptr};

int gcc_calls(Both& object, Member member) { return member ? (object.*member)() : 5; }

long gcc_sums(int count, va_list list) {
  long sum = 0;
  while (count--) sum += va_arg(list, long double);
  return sum;
}

int gcc_serial() { return shared_serial(); }
