// As probed.c, with members, references, templates and exceptions.
#include <algorithm>
#include <numeric>
#include <string_view>
#include <vector>

extern "C" __attribute__((noinline)) void probe() { __asm__ volatile("" ::: "memory"); }
volatile int sink;

struct Counter {
  int total = 0;
  void add(int amount, const int& weight) {
    int weighted = amount * weight;
    probe();
    total += weighted + amount;
  }
  ~Counter() { probe(); }
};

__attribute__((noinline)) void check(int value) {
  if (value > 4) throw value;
}

__attribute__((noinline)) int count_letters(std::string_view text, char wanted) {
  int found = 0;
  for (char letter : text) {
    found += letter == wanted;
    probe();
  }
  return found;
}

int main(int count, char**) {
  std::vector<int> numbers(count + 3);
  std::iota(numbers.begin(), numbers.end(), count + 1);
  int tries = 0;
  try {
    Counter counter;
    for (int number : numbers) {
      ++tries;
      check(number);
      counter.add(number, tries);
    }
  } catch (int caught) {
    probe();
    sink = caught + tries;
  }
  int offset = count * 7;
  std::for_each(numbers.begin(), numbers.end(), [offset](int number) {
    probe();
    sink = number + offset;
  });
  return count_letters("banana" + count, 'a') != 3;
}
