// Each level has two constructors to try, which must not take exponential time.
// MODE: syntax
template <int N> struct Level {
  Level(const Level<N - 1>&, int);
  Level(Level<N - 1>&&, int);
};
template <> struct Level<0> { int value; };
#define FOUR(...) {{{{__VA_ARGS__, 1}, 1}, 1}, 1}
#define SIXTEEN(...) FOUR(FOUR(FOUR(FOUR(__VA_ARGS__))))
Level<48> deep = SIXTEEN(SIXTEEN(SIXTEEN({0})));
