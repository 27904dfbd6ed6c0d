// Pointers to member functions, guard variables and va_list, which the ARM variant of the ABI changes, pass between
// Quern and g++.
// WITH-GCC: inputs/cxx-abi.cpp
#include "inputs/cxx-abi.h"

#include <assert.h>

constexpr Member kMembers[5] = {&First::first, &First::plain, &Second::second, &Second::third, nullptr};

struct Left {
  int left = 0;
};
struct Right {
  int right = 7;
  constexpr int get() const { return right; }
};
struct Joined : Left, Right {};
static_assert((Joined().*static_cast<int (Joined::*)() const>(&Right::get))() == 7);

int next_serial() {
  static int serial;
  return ++serial;
}

struct Holder {
  va_list list;
};

long sum_twice(int count, ...) {
  va_list list;
  Holder copy;
  va_start(list, count);
  va_copy(copy.list, list);
  const long sum = gcc_sums(count, list) + gcc_sums(count, copy.list);
  va_end(copy.list);
  va_end(list);
  return sum;
}

int main() {
  Both object;
  int (Second::*volatile in_base)() = &Second::second;
  int (Second::*volatile null_in_base)() = nullptr;
  const Member made[5] = {&First::first, &First::plain, in_base, &Second::third, null_in_base};
  for (int i = 0; i < 5; ++i) {
    assert(gcc_calls(object, kMembers[i]) == i + 1 && gcc_calls(object, made[i]) == i + 1);
    assert((gcc_members[i] ? (object.*gcc_members[i])() : 5) == i + 1);
    for (int k = 0; k < 5; ++k) assert((gcc_members[i] == made[k]) == (i == k) && (kMembers[i] != made[k]) == (i != k));
    assert((gcc_members[i] == nullptr) == (i == 4) && !gcc_members[i] == (i == 4));
  }
  assert(shared_serial() == 1 && gcc_serial() == 1 && shared_serial() == 1);
  assert(sum_twice(10, 1.L, 2.L, 3.L, 4.L, 5.L, 6.L, 7.L, 8.L, 9.L, 10.L) == 110);
}
