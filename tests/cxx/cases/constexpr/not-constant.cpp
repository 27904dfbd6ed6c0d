// Undefined behaviour, and whatever depends on run time, is not constant.
// MODE: syntax
// OPTIONS: -w
template <int (*F)(), int = F()>
constexpr bool is_constant(int) { return true; }
template <int (*F)()>
constexpr bool is_constant(long) { return false; }
#define CASE(name, expected, ...) \
  constexpr int name(int one) { __VA_ARGS__; } \
  constexpr int call_##name() { return name(1); } \
  static_assert(is_constant<call_##name>(0) == expected)

int global;
union Same { int a, b; };
union Mixed { int n; float f; };
struct Rows { int first[2], second[2]; };
struct Base {};
struct Derived : Base { int n; };
constexpr struct { mutable int n; } changeable{1};
constexpr const int* escape(int n) { const int* p = &n; return p; }
constexpr int endless(int n) { return n ? endless(n + 1) : 0; }

CASE(fine, true, return one + 1);
CASE(overflow, false, return 2147483647 + one);
CASE(unsigned_wrap, true, return 4294967295u + one);
CASE(divide, false, return 1 / (one - 1));
CASE(shift, false, return 1 << (31 + one));
CASE(real_range, false, return int(1e30 * one));
CASE(read_global, false, return one ? global : 0);
CASE(write_global, false, return one ? global = 1 : 0);
CASE(null, false, const int* p = one ? nullptr : &one; return *p);
CASE(past_end, false, int a[2] = {}; return a[one + 1]);
CASE(end_pointer, true, int a[2] = {}; return a + 2 - a + one);
CASE(next_member, false, Rows r = {}; return r.first[one + 1]);
CASE(dangling, false, return *escape(one));
CASE(inactive, false, Same u = {one}; return u.b);
CASE(inactive_by_pointer, false, Mixed u = {one}; float* p = &u.f; return *p);
CASE(switches, false, Same u = {one}; if (one) u.b = 2; return 0);
CASE(downcast, false, Base b; Base* p = &b; return one ? static_cast<Derived*>(p)->n : 0);
CASE(from_void, false, void* p = &one; return one ? *static_cast<char*>(p) : 0);
CASE(mutable_member, false, return one ? changeable.n : 0);
CASE(throws, false, return one ? throw 1 : 0);
CASE(recursion, false, return endless(one));
CASE(no_return, false, if (!one) return 0);
