// A name with many overloads has an index, through which redeclarations and conflicts are still found.
#include "inputs/repeat.h"

template <int>
struct Tag;
template <class T>
void f(T*, T*);
#define DECLARE(N) constexpr int f(Tag<N>*);
#define DEFINE(N) constexpr int f(Tag<N>*) { return N; }
TIMES_100(DECLARE, 1)
TIMES_100(DEFINE, 1)
static_assert(f((Tag<103>*)0) == 103 && f((Tag<199>*)0) == 199);
constexpr int f(Tag<105>* const) { return 0; }  // error: redefinition
int f;                                          // error: 'f'

// Blocks that do not bind a name are skipped when it is looked up.
namespace far { constexpr int from_directive = 4; }
#define OPEN(N) {
#define CLOSE(N) }
void g() {
  constexpr int outer = 1, hidden = 2;
  struct Both {};
  TIMES_10(OPEN, 1)
  using namespace far;
  constexpr int hidden = 3, Both = 5;
  TIMES_10(OPEN, 1)
  static_assert(outer == 1 && hidden == 3 && from_directive == 4 && Both == 5 && sizeof(struct Both) == 1);
  TIMES_10(CLOSE, 1)
  TIMES_10(CLOSE, 1)
}
