// The ranking of standard conversions and reference bindings. Each result type's size says which function was chosen.
// MODE: syntax
template <int N> struct Is { char bytes[N]; };
#define CHOOSES(n, ...) static_assert(sizeof(__VA_ARGS__) == n, #__VA_ARGS__)
template <class T> T make();
struct A { int a; };
struct B : A {};
struct C : B {};
enum Plain { kPlain };
enum Small : char { kSmall };

Is<1> number(int); Is<2> number(double); Is<3> number(long); Is<4> number(char);
CHOOSES(1, number(short())); CHOOSES(2, number(1.f)); CHOOSES(3, number(1L)); CHOOSES(1, number(true));
CHOOSES(1, number(kPlain)); CHOOSES(4, number(kSmall)); CHOOSES(1, number(L'a'));

Is<1> pointer(A*); Is<2> pointer(B*); Is<3> pointer(void*); Is<4> pointer(bool); Is<5> pointer(const B*);
CHOOSES(2, pointer(make<C*>())); CHOOSES(3, pointer(make<int*>())); CHOOSES(4, pointer(make<const int*>()));
CHOOSES(5, pointer(make<const C*>()));

Is<1> deep(const int* const*); Is<2> deep(const volatile int* const*); Is<3> deep(...);
CHOOSES(1, deep(make<int**>())); CHOOSES(2, deep(make<volatile int**>()));
Is<1> unsafe(const int**); Is<2> unsafe(...);
CHOOSES(2, unsafe(make<int**>()));

Is<1> ref(A&); Is<2> ref(const A&); Is<3> ref(A&&); Is<4> ref(const A&&);
CHOOSES(1, ref(make<C&>())); CHOOSES(2, ref(make<const A&>())); CHOOSES(3, ref(C())); CHOOSES(4, ref(make<const A>()));
Is<1> temporary(const long&); Is<2> temporary(long&&);
CHOOSES(2, temporary(make<int&>())); CHOOSES(1, temporary(make<long&>()));
Is<1> text(const char* const&); Is<2> text(const char*&&);
CHOOSES(2, text("abc"));

Is<1> member(int B::*); Is<2> member(int C::*);
CHOOSES(1, member(&A::a));
Is<1> null(int); Is<2> null(char*);
CHOOSES(1, null(0)); CHOOSES(2, null(nullptr));

void safe() noexcept;
void risky();
Is<1> code(void (*)()); Is<2> code(void (*)() noexcept);
CHOOSES(2, code(safe)); CHOOSES(1, code(risky));
Is<1> function(void (&)()); Is<2> function(void (&&)());
CHOOSES(1, function(risky));

struct Object {
  Is<1> get() &; Is<2> get() const&; Is<3> get() &&;
  static Is<4> mixed(int); Is<5> mixed(long) const;
};
CHOOSES(1, make<Object&>().get()); CHOOSES(2, make<const Object>().get()); CHOOSES(3, Object().get());
CHOOSES(4, Object().mixed(1)); CHOOSES(5, Object().mixed(1L));

struct Short { operator short() const; };
struct FromInt { FromInt(int); };
Is<1> user(int); Is<2> user(float);
CHOOSES(1, user(Short()));
Is<1> wrapped(FromInt); Is<2> wrapped(long); Is<3> wrapped(...);
CHOOSES(2, wrapped(1)); CHOOSES(3, wrapped(A())); CHOOSES(2, wrapped(Short()));

template <class T> Is<1> generic(T); template <class T> Is<2> generic(T*); Is<3> generic(int);
CHOOSES(1, generic(1L)); CHOOSES(2, generic("")); CHOOSES(3, generic(1));

Is<1> array(const int (&)[2]); Is<2> array(const int (&)[3]);
CHOOSES(1, array({1, 2})); CHOOSES(2, array({1, 2, 3}));
struct Pair { int a; const char* b; };
Is<1> braces(Pair); Is<2> braces(int);
CHOOSES(1, braces({1, ""})); CHOOSES(2, braces({1})); CHOOSES(2, braces({}));
