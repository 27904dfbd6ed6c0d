// Expressions whose effect or meaning is easy to lose.
#include <assert.h>
#include <string.h>

int effects;
thread_local int lazy = ++effects;

struct Statics {
  static int pick(int) { return 1; }
  static int pick(long) { return 2; }
};
Statics make() { return ++effects, Statics(); }

struct Movable {
  Movable() = default;
  Movable(const Movable&) {}
  Movable(Movable&&) { ++effects; }
};

struct Sized {
  static void operator delete[](void* storage, decltype(sizeof 0) size) {
    effects = size;
    ::operator delete[](storage);
  }
  int value;
};

struct Root {
  operator int() { return 1; }
};
struct Left : virtual Root {};
struct Right : virtual Root {
  using Text = const char*;
  operator int() const { return 2; }
  operator Text() const { return __func__; }
};
struct Both : Left, Right {};

struct Functor {
  int operator()() { return 1; }
  int operator[](int) { return 2; }
};

struct Plain {
  virtual int which() { return 1; }
};
struct Restricted : Plain {
  int which() __restrict { return 2; }
};

struct Quiet {
  void rest() noexcept {}
  bool is_quiet() {
    const auto lambda = [this]() noexcept(noexcept(rest())) {};
    return noexcept(lambda());
  }
};

struct Located {
  int line = __builtin_LINE();
};

int main() {
  (void)lazy;
  assert(effects == 1);

  int (*picked)(long) = make().pick;
  assert(picked(0) == 2 && effects == 2);

  try {
    Movable local;
    throw local;
  } catch (...) {
    assert(effects == 3);
  }

  delete[] ::new Sized[3];
  assert(effects == 20);

  Both both;
  const int converted = both;
  assert(converted == 2 && strcmp(both.operator Text(), "operator const char*") == 0);

  assert((Functor()()) + (Functor()[0]) == 3);
  assert(static_cast<Plain&&>(Restricted()).which() == 2);
  assert(Quiet().is_quiet());
  assert(Located{}.line == __LINE__);

  decltype(nullptr) null;
  memset(&null, 1, sizeof null);
  assert(null == nullptr && (long)null == 0);
}
