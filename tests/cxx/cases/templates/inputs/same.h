template <class A, class B> constexpr bool same = false;
template <class A> constexpr bool same<A, A> = true;
template <class... T> struct List {};
template <bool B, class T = void> struct If {};
template <class T> struct If<true, T> { using type = T; };
template <bool B, class T = void> using IfT = typename If<B, T>::type;
template <class...> using Void = void;
template <class T> T&& value();
