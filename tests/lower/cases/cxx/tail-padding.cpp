// Writing a base class or an overlapping member leaves alone what lies in its padding.
#include "../check.h"

struct Padded { Padded() = default; Padded(int n) : wide(n), narrow(n) {} int wide; char narrow; };
struct Inner : Padded { char tucked; };
struct Empty {};
struct Overlaid { char first; [[no_unique_address]] Empty empty; };

int main() {
  Inner inner;
  inner.tucked = 7;
  static_cast<Padded&>(inner) = Padded(1);
  Overlaid overlaid{5, {}};
  overlaid.empty = Empty();
  CHECK(inner.tucked == 7 && inner.narrow == 1 && overlaid.first == 5);
}
