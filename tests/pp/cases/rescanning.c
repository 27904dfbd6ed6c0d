// A macro's name is not replaced within its own expansion, and stays so marked.
// MODE: preprocess
#define self self + 1
#define ping pong ping
#define pong ping pong
#define same(x) x
#define twice(x) x x
#define half same(half
#define later(x) x next
#define next(y) later(y)
#define NOTHING
#define defer(m) m NOTHING
#define one() 1
#define open (
self; ping; same(self); same(same)(2); same(same(3));
half);
later(4)(5)(6);
defer(one)(); same(defer(one)());
same open 7); twice(twice(8));
same
  (9)
same
#define BETWEEN
(10)
same(11
#ifdef BETWEEN
  + 12
#else
  , 13
#endif
)
// OUTPUT: self + 1; ping pong ping; self + 1; same(2); 3;
// OUTPUT: half;
// OUTPUT: 4 5 next(6);
// OUTPUT: one (); 1;
// OUTPUT: same ( 7); 8 8 8 8;
// OUTPUT: 9
// OUTPUT: same
// OUTPUT: (10)
// OUTPUT: 11 + 12
