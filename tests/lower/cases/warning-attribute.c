// The calls still reach the function, wherever it is defined.
int later(void) __attribute__((warning("defined later")));

int main(void) {
  int sum = later();  // warning: defined later
  return sum != 3;
}

__attribute__((noinline)) int later(void) { return 3; }
// MODE: run
