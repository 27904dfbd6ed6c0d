// The order of operands that C++17 fixes holds for built-in and overloaded operators alike.
#include "trace.h"

struct Any {
  Any() = default;
  Any(int, int) {}
  Any& method(int) { return *this; }
  Any& operator<<(int) { return *this; }
  void operator=(int) {}
  void operator+=(int) {}
  void operator[](int) {}
  void operator()(int) {}
  void operator,(int) {}
  void operator&&(int) {}
  void operator->*(int) {}
} any;
int number;

Any& object(char event) { return note(event), any; }
int* pointer(char event) { return note(event), &number; }
auto function(char event) { return note(event), &note; }

int main() {
  EXPECT("123", object('1').method(note('2')).method(note('3')));
  EXPECT("123", object('1') << note('2') << note('3'));
  EXPECT("12", object('2') = note('1'));
  EXPECT("12", object('2') += note('1'));
  EXPECT("12", object('1')[note('2')]);
  EXPECT("12", object('1')(note('2')));
  EXPECT("12", (object('1'), note('2')));
  EXPECT("12", object('1') && note('2'));
  EXPECT("12", object('1')->*note('2'));
  EXPECT("12", Any{note('1'), note('2')});

  EXPECT("12", *pointer('2') = note('1'));
  EXPECT("12", *pointer('2') += note('1'));
  EXPECT("12", number = pointer('1')[note('2')]);
  EXPECT("12", number = note('1') << note('2'));
  EXPECT("123", function('1')(note('2') + '3'));
}
