// MODE: syntax
// OPTIONS: -w
// Each row gives the answers of g++, in the order of ANSWERS.
struct Empty {};
struct Pod { int n; char c; };
struct Dense { int a, b; };
struct Final final {};
struct Initialized { int n = 1; };
struct Constant { const int n; };
struct Reference { int& r; };
struct RvalueReference { int&& r; };
struct Private { int a; private: int b; };
struct Constructed { Constructed(); };
struct Defaulted { Defaulted() = default; Defaulted(const Defaulted&) = default; int n; };
struct Explicit { explicit Explicit() = default; };
struct Copied { Copied() noexcept; Copied(const Copied&); };
struct GreedyCopy { GreedyCopy(GreedyCopy&); };
struct HoldsGreedy { GreedyCopy g; };
struct Assigned { Assigned& operator=(const Assigned&) noexcept; };
struct MoveOnly { MoveOnly() = default; MoveOnly(MoveOnly&&) = default; MoveOnly& operator=(MoveOnly&&) = default; };
struct HoldsMoveOnly { MoveOnly m[2]; };
struct Pinned { Pinned() = default; Pinned(const Pinned&) = delete; };
struct Destroyed { ~Destroyed(); };
struct Throwing { ~Throwing() noexcept(false); };
struct HoldsThrowing { Throwing t; };
struct Immortal { ~Immortal() = delete; };
struct HoldsImmortal { Immortal i; };
struct Guarded { protected: Guarded() = default; ~Guarded() = default; };
struct FromGuarded : Guarded {};
struct HoldsGuarded { Guarded g; };
struct Polymorphic { virtual void f(); };
struct Abstract { virtual void f() = 0; virtual ~Abstract(); };
struct StillAbstract : Abstract {};
struct Concrete : Abstract { void f() override; };
struct Extended : Pod { int m; };
struct Clash : Empty { Empty e; };
struct Literal { constexpr Literal(int) {} };
struct Inherits : Literal { using Literal::Literal; };
struct Templated { template <class T> Templated(T&&); };
union Plain { int n; float f; };
union Variant { int n; Copied c; };
struct Anonymous { union { int n; Destroyed d; }; };
enum Color { red };

constexpr bool spells(const char*) { return true; }
template <class... Rest>
constexpr bool spells(const char* text, bool first, Rest... rest) {
  return *text == '0' + first && spells(text + 1, rest...);
}
#define ANSWERS(T) \
  __is_empty(T), __is_aggregate(T), __is_pod(T), __is_trivial(T), __is_trivially_copyable(T), __is_standard_layout(T), \
  __is_literal_type(T), __is_polymorphic(T), __is_abstract(T), __has_virtual_destructor(T), \
  __has_trivial_destructor(T), __has_trivial_constructor(T), __has_unique_object_representations(T), \
  __is_constructible(T), __is_nothrow_constructible(T), __is_trivially_constructible(T), \
  __is_constructible(T, const T&), __is_nothrow_constructible(T, const T&), __is_trivially_constructible(T, const T&), \
  __is_constructible(T, T), __is_constructible(T, T&), __is_constructible(T, int), \
  __is_assignable(T&, const T&), __is_nothrow_assignable(T&, T), __is_trivially_assignable(T&, T)
#define ROW(T, expected) static_assert(spells(expected, ANSWERS(T)), #T)
using Array = Pod[2];
using Pointer = int*;

ROW(int, "0011111000111111111111111");
ROW(float, "0011111000110111111111111");
ROW(Color, "0011111000111111111110111");
ROW(Pointer, "0011111000111111111110111");
ROW(Array, "0111111000110111000000000");
ROW(Empty, "1111111000110111111110111");
ROW(Pod, "0111111000110111111110111");
ROW(Dense, "0111111000111111111110111");
ROW(Final, "1111111000110111111110111");
ROW(Initialized, "0100111000101110111110111");
ROW(Constant, "0111111000111000111110000");
ROW(Reference, "0101101000110000111110000");
ROW(RvalueReference, "0101101000110000000100000");
ROW(Private, "0001101000111111111110111");
ROW(Constructed, "1000110000100100111110111");
ROW(Defaulted, "0111111000111111111110111");
ROW(Explicit, "1011111000110111111110111");
ROW(Copied, "1000010000100110100110111");
ROW(GreedyCopy, "1000010000100000000010111");
ROW(HoldsGreedy, "0100010000100000000010111");
ROW(Assigned, "1100011000110111111110110");
ROW(MoveOnly, "1111111000110111000100011");
ROW(HoldsMoveOnly, "0111111000110111000100011");
ROW(Pinned, "1111111000110111000000111");
ROW(Destroyed, "1100010000010110110110111");
ROW(Throwing, "1100010000010100100110111");
ROW(HoldsThrowing, "0100010000010100100110111");
ROW(Immortal, "1111111000110000000000111");
ROW(HoldsImmortal, "0111111000110000000000111");
ROW(Guarded, "1111111000110000000000111");
ROW(FromGuarded, "1111111000110111111110111");
ROW(HoldsGuarded, "0111111000110000000000111");
ROW(Polymorphic, "0000001100100110110110110");
ROW(Abstract, "0000000111000000000000110");
ROW(StillAbstract, "0000000111000000000000110");
ROW(Concrete, "0000000101000110110110110");
ROW(Extended, "0101101000110111111110111");
ROW(Clash, "0101101000110111111110111");
ROW(Literal, "1000111000100000111111111");
ROW(Inherits, "1000111000100000111111111");
ROW(Templated, "1000110000100000111111111");
ROW(Plain, "0111111000110111111110111");
ROW(Variant, "0100011000100000000000111");
ROW(Anonymous, "0100010000010000000000111");

static_assert(__is_base_of(Pod, Extended) && __is_base_of(Pod, const Pod) && !__is_base_of(Plain, Plain));
static_assert(__is_final(Final) && __is_union(Plain) && !__is_class(Plain) && __is_enum(Color));
static_assert(__is_constructible(const int&, long) && !__is_constructible(int&, int) && !__is_constructible(void));
static_assert(__is_layout_compatible(Pod, const Pod) && !__is_layout_compatible(Pod, Dense));
