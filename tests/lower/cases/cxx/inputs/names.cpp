// Definitions whose symbols must be spelled as g++ spells them.
namespace std {
template <class> struct allocator { void f() {} };
template <class> struct char_traits {};
template <class, class, class> struct basic_string {};
template <class C, class = char_traits<C>> struct basic_ostream { void put(basic_ostream&) {} };
template <class T> T&& declval();
struct plain { void f(plain*, plain**); };
void plain::f(plain*, plain**) {}
inline namespace __cxx11 __attribute__((abi_tag("cxx11"))) { struct text {}; }
}  // namespace std
template struct std::allocator<int>;
template struct std::basic_ostream<char>;
template struct std::basic_ostream<wchar_t>;
void strings(std::basic_string<char, std::char_traits<char>, std::allocator<char>>, std::basic_string<int, int, int>) {}

void fundamentals(bool, char, signed char, unsigned char, wchar_t, char16_t, char32_t, short, unsigned short, unsigned,
                  long, unsigned long, long long, unsigned long long, __int128, unsigned __int128, float, double,
                  long double, __float128, decltype(nullptr), decltype(nullptr), ...) {}
typedef float Floats __attribute__((vector_size(16)));
void compounds(const volatile int*, int* __restrict*, const int (&)[3][4], int (*)[], _Complex float, Floats, Floats,
               void (*)(const int*) noexcept, const int*, int&&, __builtin_va_list) {}

namespace outer::inner {
struct A {
  enum E { e };
  struct { void f() {} } unnamed;
  A(E); A(const A&); virtual ~A();
  void f() const&; void f() volatile&&;
  operator E() const; A operator-(); A operator-(A&); void* operator new[](unsigned long); void operator()(int);
  static int member;
  int field;
};
A::A(E) { unnamed.f(); } A::A(const A&) {} A::~A() {} void A::f() const& {} void A::f() volatile&& {}
A::operator E() const { return e; } A A::operator-() { return e; } A A::operator-(A&) { return e; }
void* A::operator new[](unsigned long n) { return ::operator new(n); } void A::operator()(int) {}
int A::member;
void members(int A::*, void (A::*)(), void (A::*)() const, void (*)(), A*, void (A::*)()) {}
int operator""_unit(unsigned long long) { return 0; }
typedef struct { int x; } Named;
void named(Named) {}
}  // namespace outer::inner
using outer::inner::A;

std::text tagged_variable;
std::text tagged_result() { return {}; }
std::text shown(std::text*) { return {}; }
struct __attribute__((abi_tag("b", "a"))) Tagged { static Tagged make(); };
Tagged Tagged::make() { return {}; }

int dynamic();
inline int locals() {
  static int x = dynamic();
  { static int x; ++x; }
  struct Local { int f() { static int y; return y; } };
  auto first = [](int) { static int z; return z; };
  auto second = [](int) { return 2; };
  auto generic = [](auto a, auto* b) { return a + *b; };
  return x + Local().f() + first(1) + second(1) + generic(1, &x);
}
inline auto closure = [] { return 1; };
int uses_locals() { return locals() + closure(); }
thread_local int per_thread = dynamic();

template <class... T> struct List { typedef int type; static const int value = 1; template <class U> struct In {}; };
template <int N, bool B> struct Values {};
template <int*, int&, void (*)(A::E), int A::*, decltype(nullptr), A::E, int*> struct Pointers {};
template <template <class...> class> struct Higher {};
void by_enum(A::E) {}
void arguments(List<>, List<int, List<A>>::In<A>, Values<-5, true>, Higher<List>,
               Pointers<&A::member, A::member, by_enum, &A::field, nullptr, A::e, nullptr>) {}

template <class T> T same(T, T*) { return {}; }
template <class... T> void packs(List<T...>, const T&...) {}
template <class T> typename List<T>::type nested(typename List<T>::template In<T>) { return 0; }
template <int N> void values(Values<N + 1, (N > 0)>, char (&)[N]) {}
template <class T> auto trailing(T t) -> decltype(t.field + sizeof(T)) { return 0; }
template <class T> void earlier(T t, decltype(t)*, decltype((*t))) {}
template <class T> Values<List<T>::value, !sizeof(std::declval<T>()())> traits() { return {}; }
template <class T> auto casts(T t) -> decltype(static_cast<long>(T(t)), T(), T{1}, new T(t), t++ ? -t : t) { return 0; }
template <class... T> auto folds(T... t) -> Values<sizeof...(T), (sizeof(T) && ...)> { return {}; }
template <template <class...> class L, class T> void higher(L<T>, L<int>) {}
template <class T> auto deduced(T) { return 1; }
template <class T> T variable = T();
struct Converts { template <class T> operator T*() { return 0; } template <class T> Converts(T) {} };
struct Inherits : Converts { using Converts::Converts; };
void instantiate(A& a, int* p, char (&text)[3]) {
  same(1, p);
  packs(List<int, char>(), 1, 'c');
  nested<int>({});
  values<3>({}, text);
  trailing(a);
  earlier(p, &p, *p);
  traits<int (*)()>();
  casts(1);
  folds(1, 2L);
  higher(List<A>(), List<int>());
  *p = deduced(variable<long>);
  p = Inherits(1);
}

struct Defaults { void f(int = [] { return 1; }() + [] { return 2; }(), int = [] { return 3; }()); int n; };
template <class T> auto unevaluated(T t) -> decltype(t + Defaults::n) { return 0; }
template <class T> struct Late { Late(); ~Late(); };
Late<int> early;
template <class T> Late<T>::Late() = default;
template <class T> Late<T>::~Late() = default;
int more(Defaults d) { return d.f(), unevaluated(1); }
