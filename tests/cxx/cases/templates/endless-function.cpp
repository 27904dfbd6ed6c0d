template <class T> void deeper(T t) { deeper(&t); }  // error: instantiated more than 900 deep
int main() { deeper(1); }
