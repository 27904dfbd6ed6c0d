// What is wrong in a template, or in its arguments.
template <class T, int N = 1> struct Box {};
Box<> too_few;              // error: too few template arguments
Box<int, 1, 2> too_many;    // error: too many template arguments
Box<1> value_for_type;      // error: must be a type
Box<int, int> type_for_value;  // error: must be a value
int variable;
Box<int, variable> unknown;  // error: not a constant expression
template <template <class> class> struct Takes {};
template <int> struct Number {};
Takes<Number> wrong_shape;  // error: do not fit

template <class... T, class U> struct PackFirst;  // error: must come last
template <class T = int, class U> struct NoDefault;  // error: needs a default argument
template <class T, int N> struct Box<T, N> {};    // error: specializes nothing
template <class T, class U> struct Box<T*> {};    // error: can never be deduced
template <class T> struct Box<T, 2> {};           // note: this one matches
template <int N> struct Box<char, N> {};          // note: this one matches
Box<char, 2> either;                              // error: several partial specializations
Box(int) -> int;                                  // error: must give one of its specializations
Box deduced(1.5);                                 // error: cannot deduce the template arguments
auto* pointer = 1;                                // error: cannot deduce 'auto*' from 'int'
auto two{1, 2};                                   // error: single expression

template <class T> void nothing_to_expand(Box<T...>);  // error: no parameter pack
template <int... N> constexpr int sum = (N + ...);  // error: empty pack
int empty = sum<>;                                  // note: needed here
template <class... A> struct Zip {
  template <class... B> static auto f(B...) -> void (*)(Box<A, sizeof(B)>...);  // note: have 1 and 2 elements
};
template <class T> void alike(T, T);  // note: 'T' would be both 'int' and 'double'
template <class T> struct Holder {
  typename T::type member;  // error: 'int'
};
void use() {
  Zip<int>::f(1, 2);          // error: no matching function
  alike(1, 2.0);              // error: no matching function
  Holder<int> holder;         // note: in 'Holder<int>', needed here
}
extern "C" template <class T> void unlinked();  // error: cannot have C linkage
template <class T> struct Twice {
  void f(T);
  void f(int);  // error: the same parameters
};
Twice<int> twice;
