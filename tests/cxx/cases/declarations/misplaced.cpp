// A declaration that cannot stand where it is draws one error, and declares nothing.
template <class T> struct Box { void f(); static int count; };
template <class T, class U> void Box<T>::f() {}            // error: parameter lists do not match
template <class T> template <class U> void twice(U) {}     // error: parameter lists do not match
template <class T> enum Colour { kRed };                   // error: an enumeration cannot be a template
template <class T> using Box<T>::count;                    // error: a using-declaration cannot be a template
template <int> struct Kind;                                // note: declared here
template <class> struct Kind {};                           // error: Kind

void outside();
struct Befriends {
  friend void ::outside() {}  // error: cannot be defined here
  namespace inner {}          // error: only in a namespace
};
