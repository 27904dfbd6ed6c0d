// Temporaries end with their full expression if they were made at all, or with the reference that holds them.
#include "inputs/trace.h"

struct Holder { const Noisy& held; char other; };
static int use(const Noisy&, const Noisy& = 'd') { return note('-'), 1; }
static int by_value(Noisy) { return note('-'), 1; }
static Noisy make(char name) { return Noisy(name); }
static Noisy named() {
  Noisy result('r');
  Noisy other('o');
  return result;
}

int main() {
  for (int i = 0; i < 2; ++i) i ? Noisy('a').name : (i || Noisy('b').name);
  CHECK(traced("bBaA"));
  {
    const Noisy& kept = Noisy(Noisy('a').name + 1);
    Holder holder{Noisy('c'), Noisy('d').name};
    note(kept.name == 'b' && holder.held.name == 'c' ? '-' : '?');
  }
  CHECK(traced("abAcdD-CB"));
  Noisy x('x');
  by_value(x), by_value(make('m'));
  CHECK(traced("xy-m-MY"));
  use(x), use(x);
  CHECK(traced("d-d-DD"));
  { Noisy chosen = x.name ? make('a') : make('b'); }
  CHECK(traced("aA"));
  named();
  CHECK(traced("roOR"));
  for (int i = 0; char name = i < 2 ? Noisy('t').name : 0; ++i) note(name ? '-' : '?');
  CHECK(traced("tT-tT-"));
}
