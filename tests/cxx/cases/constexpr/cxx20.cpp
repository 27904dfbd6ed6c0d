// MODE: syntax
// OPTIONS: -std=c++20
// Allocation, destructors, virtual calls and changing a union's member, in constant expressions.
struct Shape {
  int* log = nullptr;
  constexpr virtual ~Shape() { if (log) *log = *log * 10 + 1; }
  constexpr virtual int sides() const { return 0; }
};
struct Named {
  constexpr virtual char name() const = 0;
};
struct Square : Named, Shape {
  constexpr ~Square() { if (log) *log = *log * 10 + 2; }
  constexpr int sides() const override { return 4; }
  constexpr char name() const override { return 's'; }
};
constexpr int polymorphic() {
  int log = 0;
  Shape* shape = new Square;
  shape->log = &log;
  const int sides = shape->sides() + (dynamic_cast<Named*>(shape)->name() == 's');
  delete shape;
  return sides * 100 + log;
}
static_assert(polymorphic() == 521);

constexpr int sum(int count) {
  int* values = new int[count]{1, 2};
  int total = 0;
  for (int i = 0; i < count; ++i) total += values[i];
  delete[] values;
  return total;
}
static_assert(sum(5) == 3);

constexpr int switches() {
  union { int n; char text[4]; } u = {1};
  u.text[1] = 'a';
  return u.text[1];
}
static_assert(switches() == 'a');

constexpr int leaks() { return *new int(1); }
constexpr int stale() { int* p = new int(1); delete p; return *p; }
constexpr int unset() { int n; return n; }
static_assert(leaks());  // error: constant  // note: not freed
static_assert(stale());  // error: constant
static_assert(unset());  // error: constant
