// The storage classes of a compound literal.
// OPTIONS: -std=c23 -pthread
#include <pthread.h>

static_assert(_Generic(&(constexpr int){1}, const int*: true, default: false));

static void* count(void* result) {
  *(int*)result = ++(static thread_local int){4};
  return result;
}

int main() {
  int first, second, other;
  count(&first);
  count(&second);
  pthread_t thread;
  pthread_create(&thread, nullptr, count, &other);
  pthread_join(thread, nullptr);
  return first != 5 || second != 6 || other != 5;
}
