// Whatever was made is destroyed once, in reverse, however its scope is left.
#include "trace.h"

struct Three {
  Traced first, second, third;
};

struct Delegating {
  Delegating(char letter) : member(letter) {}
  Delegating() : Delegating('A') { throw 0; }
  ~Delegating() noexcept(false) { note('~'); }
  Traced member;
};

struct ThrowsAtEnd {
  ~ThrowsAtEnd() noexcept(false) { throw 0; }
};

Traced lost_result() {
  ThrowsAtEnd local;
  return 'A';
}

void jump_back() {
  int round = 0;
again:
  Traced local('A' + round);
  if (++round < 2) goto again;
}

int main() {
  EXPECT("A.a", const char& part = Traced('A').letter; note('.'); (void)part);
  EXPECT("B.b", const Traced& chosen = note(0) ? Traced('A') : Traced('B'); note('.'); (void)chosen);
  EXPECT("ABba.", (void)(Traced('A').letter && (Traced('B').letter || Traced('C').letter)); note('.'));
  EXPECT("ABC.cba", auto&& [x, y, z] = Three{'A', 'B', 'C'}; note('.'));
  EXPECT("AaBb", jump_back());

  EXPECT("ABba#", Three partial{'A', 'B', '!'});
  EXPECT("ABba#", Traced partial[] = {'A', 'B', '!'});
  EXPECT("ABba#", new Traced[3]{'A', 'B', '!'});
  EXPECT("A~a#", Delegating whole);
  EXPECT("Aa#", lost_result());
}
