// OPTIONS: -std=c++20
#include <algorithm>
#include <concepts>
#include <coroutine>
#include <list>

template <class T> concept Named = requires(T t) { t.name(); };
template <class T> concept Pet = std::copyable<T> && Named<T>;
void greet(Pet auto);
template <std::integral T> struct Counter {};
struct Rock {};
consteval int twice(int n) { return 2 * n; }

void misuse(std::list<int> list, int n) {
  greet(Rock());  // error: 'Pet<Rock>' is not satisfied, since in 'Named<Rock>' 'Rock' has no member named 'name'
  std::ranges::sort(list);  // error: 'std::ranges::random_access_range<std::list<int>&>' is not satisfied
  Counter<double> counter;  // error: 'std::integral<double>' is not satisfied, since 'is_integral_v<_Tp>' is false
  std::integral auto half = 0.5;  // error: the deduced type 'double' does not meet its constraint
  twice(n);  // error: this call of the consteval function 'twice' is not a constant
  auto pointer = &twice;  // error: has no address
  -1 <=> 1u;  // error: would narrow
}
static_assert(Pet<int>);  // error: static assertion failed: 'Pet<int>' is not satisfied
int plain() { co_return 1; }  // error: a coroutine cannot return 'int'
void unconstrained() requires true;  // error: only a template
template <class T> requires sizeof(T) > 1 void loose();  // error: needs parentheses
struct Pair { int first, second; };
Pair swapped{.second = 1, .first = 2};  // error: '.first' comes too late
struct Late { virtual int f(); };  // note: declared here
struct Early : Late { consteval int f() override { return 1; } };  // error: must be consteval exactly when
template <class T> void only_small() {
  if constexpr (sizeof(T) > 4) static_assert(false, "too large");  // error: static assertion failed: too large
  if constexpr (sizeof(T) > 8) static_assert(false, "never");
}
void use_small() { only_small<char>(); only_small<long>(); }  // note: needed here
