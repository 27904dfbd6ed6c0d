// Objects with static and thread storage are made once, in order, and destroyed in reverse.
// OUTPUT: pabctlTLCBAP
#include "inputs/trace.h"

struct Report {
  ~Report() { __builtin_printf("%s\n", trace); }
};
Report report __attribute__((init_priority(101)));
Noisy array[2] = {'a', 'b'};
const Noisy& extended = Noisy('c');
Noisy preferred __attribute__((init_priority(200))) ('p');
extern thread_local Noisy per_thread;

static char local() {
  static Noisy once('l');
  return once.name;
}

int main() {
  CHECK(per_thread.name == 't' && extended.name == 'c');
  FAILS_AT('l', local());
  CHECK(local() == 'l' && local() == 'l');
}

thread_local Noisy per_thread('t');
