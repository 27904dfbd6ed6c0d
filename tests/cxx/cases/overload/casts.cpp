// Casts, addresses of overloaded functions, and the conditional operator.
#define CHECK(...) if (!(__VA_ARGS__)) return __LINE__
#define HAS_TYPE(T, ...) static_assert(__is_same(decltype((__VA_ARGS__)), T), #__VA_ARGS__)
struct A { int a = 1; virtual ~A() {} };
struct B { int b = 2; };
struct C : A, B { int c = 3; int get() { return 4; } int get(int) { return 5; } };
struct Hidden : A, private B {};
enum class E { One = 1 };
int pick(int) { return 1; }
int pick(char) { return 2; }
template <class T> int pick(T*) { return 3; }
struct Int { operator int() const { return 6; } };
struct Long { operator long() const { return 7; } };
struct Limits { static const int kLow = 1, kHigh = 2; };

int main(int argc, char**) {
  C c;
  B* b = &c;
  CHECK(static_cast<C*>(b) == &c && b == &c && static_cast<C&>(*b).c == 3 && !static_cast<C*>((B*)nullptr));
  CHECK(dynamic_cast<B*>((A*)&c) == b && dynamic_cast<void*>(&c) == &c);
  Hidden hidden;
  CHECK(((B*)&hidden)->b == 2 && ((B&)hidden).b == 2);
  int C::*member = &B::b;
  CHECK(c.*member == 2 && b->*static_cast<int B::*>(member) == 2 && member == &B::b && member != nullptr);
  CHECK(static_cast<int>(E::One) == 1 && static_cast<E>(1.0) == E::One && bool(E::One));
  const int fixed = 1;
  CHECK(&const_cast<int&>(fixed) == &fixed && reinterpret_cast<const char&>(fixed) == 1);
  CHECK(reinterpret_cast<C*>(reinterpret_cast<long>(&c)) == &c);
  int (*by_char)(char) = pick;
  int (&by_pointer)(long*) = pick;
  CHECK(by_char(0) == 2 && by_pointer(0) == 3 && static_cast<int (*)(int)>(&pick)(0) == 1);
  int (C::*getter)(int) = &C::get;
  CHECK((c.*getter)(0) == 5);

  int x = 1, y = 2;
  (argc ? x : y) = 5;
  CHECK(x == 5 && (argc ? Int() : Long()) == 6 && (argc ? x : throw 1) == 5 && (argc ? Limits::kLow : Limits::kHigh) == 1);
  CHECK((argc ? c : *b).b == 2 && (argc ? &c : b) == b && (x ?: y) == 5);
  struct { int low : 4, high : 4; } bits{1, 2};
  (argc ? bits.high : bits.low) += 3;
  _Complex double parts{1, 2};
  CHECK(bits.high == 5 && bits.low == 1 && __imag__ parts == 2);
  HAS_TYPE(const int&, argc ? x : fixed);
  HAS_TYPE(B&, argc ? c : *b);
  HAS_TYPE(B, argc ? c : B());
  HAS_TYPE(long, argc ? x : 1L);
  HAS_TYPE(char, argc ? 'a' : 'b');
  HAS_TYPE(const char*, argc ? "a" : "bc");
  HAS_TYPE(const void*, argc ? &fixed : (void*)0);
  HAS_TYPE(const int* const*, argc ? (int**)0 : (const int**)0);
  HAS_TYPE(int&&, static_cast<int&&>(x));
  HAS_TYPE(const B, static_cast<const B>(c));
}
