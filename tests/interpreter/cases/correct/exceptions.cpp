// Exceptions cross native frames in both directions, and native code calls the program's virtual functions.
// COMMAND: quern run --interpret -std=c++14 -w $CASE
#include <pthread.h>

#include <cassert>
#include <cstdlib>
#include <exception>
#include <ostream>
#include <stdexcept>
#include <string>

static int destroyed;

struct Guard {
  ~Guard() { ++destroyed; }
};

struct Left { virtual ~Left() {} };
struct Right { int number = 7; };
struct Both : Left, Right {};

struct Full : std::streambuf {
  std::string seen;
  int overflow(int letter) override {
    Guard guard;
    if (seen.size() == 3) throw Both();
    seen += static_cast<char>(letter);
    return letter;
  }
};

static void narrow() throw(int, Right) { throw 1.5; }

static void* leave(void*) {
  Guard guard;
  try {
    pthread_exit(nullptr);
  } catch (...) {
    ++destroyed;
    throw;
  }
}

int main() {
  try {
    Guard guard;
    std::string().substr(5);
    return 1;
  } catch (const std::logic_error& error) {
    assert(destroyed == 1 && error.what()[0]);
  }

  for (int round = 0; round < 100; ++round) {
    try {
      int numbers[2] = {};
      std::qsort(numbers, 2, sizeof(int), [](const void*, const void*) -> int {
        Guard guard;
        throw "text";
      });
    } catch (const char* text) {
      assert(*text == 't' && destroyed == round + 2);
    }
  }

  Full full;
  std::ostream stream(&full);
  stream << 123456;
  assert(stream.bad() && full.seen == "123");
  stream.clear();
  stream.exceptions(std::ios::badbit);
  std::exception_ptr kept;
  try {
    stream << 7;
  } catch (...) {
    kept = std::current_exception();
  }
  try {
    std::rethrow_exception(kept);
  } catch (Right& right) {
    assert(right.number == 7);
  }

  std::set_unexpected([] { throw Both(); });
  try {
    narrow();
  } catch (Left&) {
    destroyed = 0;
  }

  pthread_t thread;
  pthread_create(&thread, nullptr, leave, nullptr);
  pthread_join(thread, nullptr);
  return destroyed != 2;
}
