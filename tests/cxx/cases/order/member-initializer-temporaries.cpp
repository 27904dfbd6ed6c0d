// The temporary of a default member initializer lives as long as the aggregate that it is bound in.
#include <initializer_list>

#include "trace.h"

struct Holder {
  char letter;
  const Traced& held = Traced(letter);
};
struct Outer {
  Holder inner{'A'};
};
struct Listed {
  std::initializer_list<Traced> items = {'A', 'B'};
};
struct Number {
  int base;
  const int& next = base + 1;
} first{1}, second{5};

struct Throws {
  ~Throws() noexcept(false) { throw 0; }
};
struct Result {
  Result(char letter) : letter(letter) { note(letter); }
  Result(const Result& other) : letter(other.letter) { note(letter); }
  ~Result() { note(letter - 'A' + 'a'); }
  char letter;
};
// The first `return` does not come about, so its variable is destroyed after all.
Result retry() {
  for (char letter = 'A';; ++letter) {
    Result result(letter);
    try {
      if (letter == 'B') return result;
      Throws throws;
      return result;
    } catch (int) {
    }
  }
}

int main() {
  EXPECT("AB-ba", Holder a{'A'}, b{'B'}; note('-'));
  EXPECT("A-a", Outer outer{}; note('-'));
  EXPECT("AB-ba", Listed listed{}; note('-'));
  EXPECT("AA-aa", Outer many[2] = {}; note('-'));
  EXPECT("Aa-", Holder{'A'}; note('-'));
  EXPECT("AaBb", retry());
  return first.next != 2 || second.next != 6;
}
