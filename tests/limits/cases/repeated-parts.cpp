// Types that hold the one before twice, forty times over: a question about one looks at each type once.
// MODE: syntax
// OPTIONS: -std=c++20
template <int N, class Leaf> union Twice {
  Twice() = default;
  Twice<N - 1, Leaf> a, b;
};
template <class Leaf> union Twice<0, Leaf> { Leaf leaf; };

class Mixed {
 public:
  int open;

 private:
  int closed;
};

static_assert(__is_standard_layout(Twice<40, int>) && !__is_standard_layout(Twice<40, Mixed>));
static_assert(__is_trivial(Twice<40, int>) && __is_pod(Twice<40, int>));
static_assert(__has_unique_object_representations(Twice<40, int>));
static_assert(!__has_unique_object_representations(Twice<40, float>));
template <Twice<40, int>> struct TakesValue;

template <int N> struct Callback { using Type = void (*)(typename Callback<N - 1>::Type, typename Callback<N - 1>::Type); };
namespace inner {
struct Tag {};
template <class T> void found_by_argument(T);
}  // namespace inner
template <> struct Callback<0> { using Type = inner::Tag; };
void call(Callback<40>::Type callback) { found_by_argument(callback); }
