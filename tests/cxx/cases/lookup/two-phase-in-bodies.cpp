// What does not depend on a template's parameters is bound where the template is defined.
using namespace std;
int value = 1;
struct Base {
  int value = 2;
};
template <class T>
int local_class() {
  struct Derived : T {
    int get() { return value; }
  };
  return Derived().get();
}

struct Operand {
  Operand* operator->() { return this; }
  int member() { return 3; }
};
int operator+(Operand, long) { return 1; }
template <class T>
int independent() { return Operand() + 1; }
template <class T>
int dependent() { return [](auto n) { return T() + 1 + n; }(0); }
int operator+(Operand, int) { return 2; }

template <int N>
struct Aligned {
  typedef char Byte __attribute__((aligned(N)));
  Byte byte;
};
static_assert(alignof(Aligned<16>) == 16);

int main() { return local_class<Base>() != 1 || independent<int>() != 1 || dependent<Operand>() != 2 || (long)(Operand()->member()) != 3; }
