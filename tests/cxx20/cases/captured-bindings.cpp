// A lambda captures each structured binding by itself.
// OPTIONS: -std=c++20
#include <cassert>

struct Pinned { Pinned() = default; Pinned(Pinned&&) = delete; };
struct Row { int first, second; Pinned rest; };
struct Odd { int& far; int narrow : 4; int pair[2]; };

template <class T> int in_template(T& row) {
  auto& [first, second, rest] = row;
  return [=](auto extra) { return [&] { return first + second + extra; }(); }(1);
}

int main() {
  auto [first, second, rest] = Row{1, 2};
  auto mixed = [&first, second] { return first * 10 + second; };
  auto copies = [=] { return first * 10 + second; };
  auto changes = [first, &second]() mutable { second = ++first + 5; };
  changes();
  first = 3;
  assert(second == 7 && mixed() == 32 && copies() == 12 && sizeof copies == 2 * sizeof(int));
  assert(([&, first] { return [=, &second] { return ++second + first; }(); }() == 11) && second == 8);

  int cells[2] = {1, 2};
  auto& [low, high] = cells;
  auto both = [&low, high] { return low + high; };
  cells[0] = cells[1] = 10;
  assert(both() == 12);

  auto [far, narrow, pair] = Odd{cells[0], 3, {4, 5}};
  auto odd = [=] { return far + narrow + pair[1]; };
  cells[0] = pair[1] = 0;
  assert(odd() == 18);

  Row row{4, 5};
  assert(in_template(row) == 10);
}
