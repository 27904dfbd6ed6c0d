// A long double that is read from the middle of a wider store cannot be put together from integers.
// TARGET: x86_64-linux-gnu
union overlay {
  unsigned __int128 whole;
  struct __attribute__((packed)) {
    char first;
    long double number;
  } parts;
};

__attribute__((noinline)) long double inner(unsigned __int128 whole) {
  union overlay overlay;
  overlay.whole = whole;
  return overlay.parts.number;
}

int main(void) {
  volatile union overlay overlay = {0};
  overlay.parts.number = 2.5L;
  return inner(overlay.whole) != 2.5L;
}
