int past = __INT_MAX__ + 1;  // warning: integer overflow
template <class T, int = __INT_MAX__ + T::value> int viable(T);
int twice() { return __INT_MAX__ * 2; }  // warning: integer overflow
