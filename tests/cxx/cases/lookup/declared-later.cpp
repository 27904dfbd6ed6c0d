// What is declared after a template does not change the calls in it that depend on nothing.
#include <assert.h>

struct Base {};
struct Derived : Base {};
constexpr int pick(Base) { return 1; }
int count(long) { return 1; }
int count(int, int) { return 2; }

template <class T>
struct Early {
  int member = pick(Derived());
  static inline int shared = pick(Derived());
  int argument(int value = pick(Derived())) noexcept(pick(Derived()) == 1) { return value; }
  int dependent = pick(T());
  int counted() { return count(0); }
  int cast(T value) { return pick(static_cast<Derived&>(value)); }
};
template <class>
int variable = pick(Derived());

constexpr int pick(Derived) { return 2; }
int count(int, int = 0);

namespace other {
int count(char) { return 3; }
struct hidden {};
int hidden;
}  // namespace other
using other::hidden;
struct hidden object;

int main() {
  Early<Derived> early;
  assert(early.member == 1 && early.shared == 1 && early.argument() == 1 && noexcept(early.argument(0)));
  assert(early.cast({}) == 1);
  assert(variable<int> == 1 && early.dependent == 2 && early.counted() == 1 && count(0) == 2);
  {
    const auto generic = [](auto value) { return count(value); };
    using namespace other;
    assert(generic('a') == 2);
  }
  // These have no default arguments.
  int count(long), count(int, int);
  assert(count(0) == 1);
}
