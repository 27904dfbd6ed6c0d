// Static members and variable templates.

template <class T>
struct A {
  static int n;
  struct I {
    static int m;
    template <class U>
    static U v;
  };
};
template <class T>
int A<T>::n = 1;
template <class T>
int A<T>::I::m = 2;
template <class T>
template <class U>
U A<T>::I::v = 3;
template <>
int A<char>::n = 5;
template <class T>
T pi = T(3);
template <class T>
T* pi<T*> = nullptr;
template <>
char pi<char> = 'a';
template <class T>
extern T late;
int u() { return late<int>; }
template <class T>
T late = 4;
template <class T>
auto au = sizeof(T);
template struct A<long>;
int main() {
  return A<int>::n + A<int>::I::m + A<int>::I::v<int> + A<char>::n + pi<int> + u() + au<char> - 19 + (pi<int*> != 0);
}
