// A function that may not throw stops an exception even if no call in its file had to ask whether it may.
#include <stdlib.h>

#include <exception>

struct Base {
  virtual ~Base() noexcept(false) {}
  virtual void run() {}
};
template <class T>
struct Derived : Base {
  void run() noexcept(sizeof(T) > 1) { throw 0; }
};

struct Plain {
  ~Plain();
};
Plain::~Plain() { throw 0; }
extern "C" void destroy(Plain*) asm("_ZN5PlainD1Ev");
void (*volatile destroyer)(Plain*) = destroy;

void second() {
  std::set_terminate([] { exit(0); });
  try {
    Plain* volatile nothing = nullptr;
    destroyer(nothing);
  } catch (int) {
  }
  exit(2);
}

int main() {
  std::set_terminate(second);
  try {
    Base* volatile object = new Derived<int>;
    object->run();
  } catch (int) {
  }
  return 1;
}
