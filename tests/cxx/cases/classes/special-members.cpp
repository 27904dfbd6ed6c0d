// What implicit and inherited members do, and in which order.
extern "C" int strcmp(const char*, const char*);
char events[200];
int count;
void note(char what, char who) { events[count++] = what, events[count++] = who; }
bool happened(const char* expected) {
  events[count] = 0, count = 0;
  return !strcmp(events, expected);
}
#define CHECK(condition) \
  if (!(condition)) return __LINE__

template <char Name>
struct Noisy {
  Noisy() { note('+', Name); }
  Noisy(const Noisy&) { note('c', Name); }
  Noisy(Noisy&&) { note('m', Name); }
  Noisy& operator=(const Noisy&) { return note('=', Name), *this; }
  Noisy& operator=(Noisy&&) { return note('<', Name), *this; }
  ~Noisy() { note('-', Name); }
};

struct Whole : Noisy<'a'>, virtual Noisy<'v'> {
  Noisy<'x'> grid[2][1];
  int plain[3] = {1, 2, 3};
  int bits : 4;
  union {
    char small;
    long large = 7;
  };
};

struct Base {
  int n;
  Base(int a, int b = 10) : n(a + b) {}
  template <class T>
  Base(T* pointer) : Base(*pointer, 0) {}
};
struct Middle : Base {
  using Base::Base;
  Noisy<'i'> extra;
  int twice = n * 2;
};
struct Last : Middle {
  using Middle::Middle;
  Last(int, int) : Middle(0) {}
};

struct Late {
  Late();
  Late(const Late&);
  int n = 4;
};
Late::Late() = default;
Late::Late(const Late&) = default;

struct Ordered {
  int first, second;
  Ordered() : second(first + 1), first(1) {}
};

struct Taker {
  Taker(Noisy<'t'>) {}
};
struct Passer : Taker {
  using Taker::Taker;
};

struct Overriding;
struct Assignable {
  virtual Assignable& operator=(const Overriding&) { return note('=', 'b'), *this; }
};
struct Overriding : Assignable {
  Noisy<'o'> member;
};

int main() {
  {
    Whole one;
    CHECK(happened("+v+a+x+x") && one.large == 7);
    one.bits = -3, one.large = 9, one.plain[2] = 8;
    Whole two = one;
    CHECK(happened("cvcacxcx") && two.bits == -3 && two.large == 9 && two.plain[2] == 8);
    Whole three = static_cast<Whole&&>(two);
    CHECK(happened("mvmamxmx"));
    one.bits = 5;
    three = one;
    CHECK(happened("=a=v=x=x") && three.bits == 5);
    three = static_cast<Whole&&>(one);
    CHECK(happened("<a<v<x<x"));
  }
  CHECK(happened("-x-x-a-v-x-x-a-v-x-x-a-v"));
  long five = 5;
  CHECK(Middle(1).twice == 22);
  CHECK(happened("+i-i"));
  CHECK(Last(&five).twice == 10);
  CHECK(Last(1, 2).n == 10);
  Overriding target;
  static_cast<Assignable&>(target) = target;
  CHECK(happened("+i-i+i-i+o=o"));
  Passer passer(Noisy<'t'>{});
  CHECK(happened("+t-t"));
  Late late, copy = late;
  CHECK(copy.n == 4 && Ordered().second == 2);
}
