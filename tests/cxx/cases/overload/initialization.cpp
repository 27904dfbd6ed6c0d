// Which constructors and conversion functions each form of initialization runs.
#include <initializer_list>
#define CHECK(...) if (!(__VA_ARGS__)) return __LINE__
int copies, moves, alive;
struct Tracked {
  int value;
  Tracked(int value = 7) : value(value) { ++alive; }
  Tracked(const Tracked& other) : value(other.value) { ++copies, ++alive; }
  Tracked(Tracked&& other) : value(other.value) { ++moves, ++alive; }
  ~Tracked() { --alive; }
};
struct Pinned {
  int value;
  Pinned(int value) : value(value) {}
  Pinned(Pinned&&) = delete;
};
Pinned pinned() { return Pinned(Pinned(3)); }
struct Maker { operator Pinned() const { return 4; } };
struct Explicit { explicit operator Tracked() const { return 5; } };
struct Both { operator Tracked() const { return 8; } operator int() const { return 9; } };
struct ExplicitInt { explicit operator int() const; };
static_assert(__is_constructible(int, ExplicitInt) && !__is_constructible(const int&, ExplicitInt), "");
Tracked pass(Tracked t) { return t; }
struct List {
  int kind, size;
  List() : kind(0), size(0) {}
  List(int, int) : kind(1), size(2) {}
  List(std::initializer_list<int> items) : kind(2), size(items.size()) {}
};
struct Base { int b; };
struct Whole : Base { int x = b + 1; Tracked t; int items[2]; int Base::*member; };
union Choice { int i; char c = 'x'; };
struct Holder { const Tracked& t; };
struct Mixed { int zeroed; Tracked t; };
enum class Byte : unsigned char {};
struct Inherits : Tracked { using Tracked::Tracked; int extra = 2; };

int main() {
  { Tracked t = Tracked(Tracked(1)); CHECK(t.value == 1 && copies == 0 && moves == 0); }
  CHECK(pinned().value == 3);
  { Pinned a = Maker(), b(Maker{}); CHECK(a.value == 4 && b.value == 4); }
  { Tracked t(Explicit{}); CHECK(t.value == 5 && moves == 0); }
  { Tracked t(Both{}); CHECK(t.value == 8 && moves == 0); }
  CHECK(pass(2).value == 2 && moves == 1 && copies == 0);
  CHECK(List{}.kind == 0 && List(1, 2).kind == 1 && List{1, 2}.kind == 2 && List({1, 2, 3}).size == 3);
  { Whole w{{4}}; CHECK(w.x == 5 && w.t.value == 7 && w.items[1] == 0 && w.member == nullptr && alive == 1); }
  { Whole w = {1, 2, 3, 4, 5}; CHECK(w.t.value == 3 && w.items[1] == 5); }
  { Tracked many[3] = {1}; CHECK(many[0].value == 1 && many[2].value == 7 && alive == 3); }
  CHECK(Choice{}.c == 'x' && Choice{3}.i == 3 && Mixed().zeroed == 0 && int(Byte{200}) == 200);
  { const Tracked& t = 1; CHECK(alive == 1 && t.value == 1); }
  { const int& part = Tracked(2).value; CHECK(alive == 1 && part == 2); }
  { Holder h{Tracked(3)}; CHECK(alive == 1 && h.t.value == 3); }
  { std::initializer_list<Tracked> items{1, 2}; CHECK(alive == 2 && items.begin()[1].value == 2); }
  { Tracked&& t = alive ? Tracked(1) : Tracked(2); CHECK(alive == 1 && t.value == 2); }
  { Inherits i(6); CHECK(i.value == 6 && i.extra == 2); }
  { int n = 1; const long& copy = n; const int& same{n}; n = 2; CHECK(copy == 1 && same == 2); }
  { int n = alive + 3; Tracked some[n] = {1}; int zeros[n] = {4}; CHECK(alive == 3 && some[2].value == 7 && zeros[2] == 0); }
  { typedef int Lanes __attribute__((vector_size(16))); Lanes l{1, 2}; struct { Lanes l; } s = {{l}}; CHECK(s.l[1] == 2); }
  CHECK(alive == 0);
}
