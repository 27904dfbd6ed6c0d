// An exception that would leave a noexcept function ends the program, whatever handlers wait outside.
namespace std {
void (*set_terminate(void (*)()) noexcept)();
}

static void thrower() { throw 1; }
static void barrier() noexcept {
  try {
    thrower();
  } catch (char) {
  }
}

int main() {
  std::set_terminate([] { __builtin__exit(0); });
  try {
    barrier();
  } catch (...) {
  }
  return 1;
}
