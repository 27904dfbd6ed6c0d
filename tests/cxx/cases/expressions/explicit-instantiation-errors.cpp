template <class T> void declared(T);
template <class T> void defined(T) {}
template void declared(int);  // error: has no definition
template void defined(int);
