// MODE: syntax
// OPTIONS: -std=c++20
// A `__restrict` after a member function's parameters does not qualify what `this` points at.
template <class A, class B>
constexpr bool same = false;
template <class A>
constexpr bool same<A, A> = true;

template <class U>
struct S {
  void promise() const __restrict noexcept(same<decltype(*this), const S&>);
  template <class T>
  auto self(T) __restrict -> decltype(T(), *this);
  template <class T>
  void constrained(T) __restrict requires same<decltype(T(), *this), S&> {}
};

extern S<int> s;
static_assert(noexcept(s.promise()));
static_assert(same<decltype(s.self(0)), S<int>&>);
void use() { s.constrained(0); }
