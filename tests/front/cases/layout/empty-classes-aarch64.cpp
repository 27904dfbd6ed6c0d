// MODE: syntax
// TARGET: aarch64-linux-gnu
// The alignment that a bit-field of width 0 gives to an empty class stays with that class.
struct Hollow { long : 0; };
struct Derived : Hollow { char c; };
struct Holder { [[no_unique_address]] Hollow hollow; char c; };
static_assert(alignof(Hollow) == 8 && alignof(Derived) == 1 && alignof(Holder) == 1);
