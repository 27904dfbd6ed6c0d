#pragma GCC system_header
template <class T> void inner(T t) { t.first(), t.second(); }
template <class T> void outer(T t) { inner(t); }
