// A template sees what was declared before it, and later functions only through its arguments.
int which(long) { return 1; }
int member() { return 1; }

template <class T>
struct Holder {
  int member() { return 2; }
};
template <class T>
struct User : Holder<T> {
  int plain() { return member(); }
  int dependent() { return this->member(); }
};
template <class T>
int call(T value) { return which(value); }

struct Late {
  operator long() const { return 0; }
};
int which(int) { return 2; }
int which(Late) { return 3; }

int main() { return call(0) != 1 || call(Late()) != 3 || User<int>().plain() != 1 || User<int>().dependent() != 2; }
