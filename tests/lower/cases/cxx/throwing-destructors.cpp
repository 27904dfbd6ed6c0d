// When a destructor throws, a finished variable or result is destroyed, and so is the rest of an array.
#include "inputs/trace.h"

struct Bomb {
  bool is_armed = true;
  Noisy payload = 'p';
  ~Bomb() noexcept(false) {
    if (is_armed) throw '!';
  }
};

static Noisy returns() {
  Bomb bomb;
  return Noisy('r');
}

struct Holder {
  const Noisy &first, &second;
};

int main() {
  FAILS_AT('!', const Noisy& kept = Noisy(Bomb().payload.name + 1));
  CHECK(traced("pqPQ"));
  FAILS_AT('!', { Holder holder{Noisy('a'), Noisy(Bomb().payload.name + 1)}; });
  CHECK(traced("apqPQA"));
  FAILS_AT('!', returns());
  CHECK(traced("prPR"));
  FAILS_AT('!', Noisy variable(Bomb().payload.name + 1));
  CHECK(traced("pqPQ"));
  FAILS_AT('!', { Bomb row[3] = {{false, 'a'}, {true, 'b'}, {false, 'c'}}; });
  CHECK(traced("abcCBA"));
}
