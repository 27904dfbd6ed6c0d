template <int N> struct Endless : Endless<N + 1> {};
Endless<0> endless;  // error: instantiated more than 900 deep
