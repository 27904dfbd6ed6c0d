// Hiding, using-declarations, dominance and hidden friends.
struct Base {
  int f(int) { return 1; }
  int f(double) { return 2; }
  int g() { return 3; }
};
struct Derived : Base {
  using Base::f;
  int f(int) { return 4; }
};
struct Left : virtual Base {
  int g() { return 5; }
};
struct Right : virtual Base {};
struct Both : Right, Left {};

struct Amount {
  int n;
  friend int twice(Amount a) { return 2 * a.n; }
  int later() { return declared_below + helper(); }
  static int helper(int n = declared_below) { return n; }
  static const int declared_below = 3;
};

int main() {
  Derived d;
  Both both;
  return d.f(1) != 4 || d.f(1.0) != 2 || both.g() != 5 || twice(Amount{4}) != 8 || Amount().later() != 6;
}
