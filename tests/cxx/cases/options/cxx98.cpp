// Later keywords and literal prefixes are ordinary names in C++98, and the library compiles.
// OPTIONS: -std=c++98 -w
#include <string>
#include <vector>

#define R "raw"
#define _suffix "!"

int constexpr = 1, nullptr = 2, decltype = 3, noexcept = 4, char16_t = 5, static_assert = 6, thread_local = 7;

template <int N>
struct Number {
  enum { value = N };
};

void fail() throw(int) { throw Number<8 >> 1>::value + 0; }

int main() {
  auto int status = __cplusplus != 199711L;
  const std::vector<std::string> words(2, R"(a)"_suffix);
  if (words[1] != "raw(a)!") return 2;
  try {
    fail();
  } catch (int thrown) {
    return status + (thrown != 4);
  }
  return 3;
}
