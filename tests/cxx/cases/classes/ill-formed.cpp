struct Incomplete;
struct Sealed final {};
struct Empty {};
union Either { int n; };
struct A : Incomplete {};    // error: incomplete
struct B : Sealed {};        // error: is final
struct C : Empty, Empty {};  // error: more than once
struct D : Either {};        // error: cannot be a base
struct E { E inner; };       // error: incomplete
union F { int a = 1, b = 2; };  // error: only one member

struct Shape {
  virtual int sides() = 0;
  virtual void fixed() final;
  virtual void quiet() noexcept;
  virtual Shape* clone();
  virtual void member();
};
struct Wrong : Shape {
  long sides();                  // error: returns 'long'
  void fixed();                  // error: final function
  void quiet();                  // error: must be noexcept
  Wrong* clone() override;
  static void member();          // error: cannot be static
  void member(int) override;     // error: overrides nothing
};
struct Holder { Shape shape; };  // error: abstract class

struct Root { virtual void f(); };
struct One : virtual Root { void f(); };
struct Two : virtual Root { void f(); };
struct Tie : One, Two {};  // error: no unique final overrider

struct Members : Empty {
  int& reference;
  const int constant;
  Members() : constant(1) {}                                    // error: reference member
  Members(int& n) : reference(n) {}                             // error: const member
  Members(int& n, int) : reference(n), constant(1), constant(2) {}  // error: more than one initializer
  Members(char) : Members(), constant(1), reference(*new int) {}    // error: no other initializer
  Members(long) : Members(1L) {}                                // error: delegates to itself
  Members(int, int, int) = default;                             // error: cannot be defaulted
};
struct Partial {
  int a, b;
  constexpr Partial() : a(1) {}  // error: must initialize
};

struct Bound { int& n; };  // note: is a reference
void assign(Bound& a, Bound& b) { a = b; }  // error: deleted
struct Stranger { Stranger() : Empty() {} };  // error: not a direct or virtual base
