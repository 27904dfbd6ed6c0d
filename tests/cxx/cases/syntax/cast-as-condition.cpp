// A condition declares a name only if an initializer follows.
#include <cassert>

int main() {
  int left = 3, rounds = 0;
  for (; bool(left); --left) ++rounds;
  assert(rounds == 3);
  if (void(left), rounds != 3) return 1;
  for (; int(rest) = rounds; --rounds) left += rest;
  assert(left == 6);
}
