#include <algorithm>
#include <vector>

__attribute__((noipa)) void stop(int) {}

int main(int count, char**) {
  const std::vector<int> numbers(count + 2, 7);
  return !std::none_of(numbers.begin(), numbers.end(), [](int number) {
    stop(number);
    return number == 8;
  });
}
