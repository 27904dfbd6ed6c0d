// With sample-part.c, the source of the stored samples. It includes nothing, so that they depend on no header.
extern "C" {
int printf(const char*, ...);
double cbrt(double);
long survey(int count, ...);
}

namespace {

struct Base {
  virtual ~Base() { printf("destroyed\n"); }
  virtual int number() const { return 1; }
};

struct Derived : virtual Base {
  int number() const override { return 2; }
};

thread_local int own = 40;

template <class T>
T twice(T value) {
  return value + value;
}

}  // namespace

int main(int argc, char**) {
  try {
    Derived derived;
    throw static_cast<Base&>(derived).number() + own;
  } catch (int thrown) {
    printf("caught %d\n", twice(thrown));
  }
  int* numbers = new int[3]{1, 2, 3};
  printf("%.0f %ld\n", cbrt(27.0 * argc * argc * argc), survey(3, 1, 2, numbers[argc + 1]));
  delete[] numbers;
}
