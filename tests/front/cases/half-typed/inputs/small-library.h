// What tools/half-typed puts in the place of the system's headers, which would take most of its time. It has the names
// that the compiler itself looks for, and the commonest others.
#include <stdarg.h>
#include <stddef.h>
#define assert(...) ((__VA_ARGS__) ? (void)0 : __builtin_abort())

#ifdef __cplusplus
extern "C" {
#endif
int printf(const char*, ...);
int strcmp(const char*, const char*);
void* malloc(size_t);
void free(void*);
#ifdef __cplusplus
}
#endif

#if __cplusplus >= 201103
inline void* operator new(size_t, void* place) noexcept { return place; }
namespace std {
using ::size_t;
enum class align_val_t : size_t {};
struct nothrow_t {};
extern const nothrow_t nothrow;
struct type_info {
  virtual ~type_info();
  bool operator==(const type_info&) const;
};
template <class T> struct initializer_list {
  const T* first = nullptr;
  size_t count = 0;
  constexpr const T* begin() const { return first; }
  constexpr const T* end() const { return first + count; }
  constexpr size_t size() const { return count; }
};
template <class T> struct tuple_size;
template <size_t I, class T> struct tuple_element;
template <class T> constexpr T&& move(T& value) { return static_cast<T&&>(value); }
template <class T, class U> T exchange(T& place, U value) { T old = place; place = value; return old; }
}
#endif

#if __cplusplus >= 202002
namespace std {
template <class T, class U> constexpr bool is_same_v = __is_same(T, U);
template <class T, class U> concept same_as = is_same_v<T, U>;
template <class T> concept integral = requires(T value) { value % 2; };
template <class T> concept signed_integral = integral<T> && (T(-1) < 0);
template <class T, class U> concept convertible_to = requires(T value) { static_cast<U>(value); };
constexpr bool is_constant_evaluated() { return __builtin_is_constant_evaluated(); }
struct destroying_delete_t {};

#define ORDERING(Name, ...)                                                             \
  struct Name {                                                                         \
    signed char value;                                                                  \
    static const Name less, equivalent, greater, __VA_ARGS__;                           \
    template <class T> requires requires { T::less; }                                   \
    constexpr operator T() const { return {value}; }                                    \
    constexpr bool operator==(const Name&) const = default;                             \
    constexpr bool operator==(int) const { return value == 0; }                         \
    constexpr int operator<=>(int) const { return value; }                              \
  };                                                                                    \
  constexpr Name Name::less{-1}, Name::equivalent{0}, Name::greater{1};
ORDERING(partial_ordering, unordered)
ORDERING(weak_ordering, unused)
ORDERING(strong_ordering, equal)
constexpr partial_ordering partial_ordering::unordered{2};
constexpr strong_ordering strong_ordering::equal{0};

template <class Result, class...> struct coroutine_traits { using promise_type = typename Result::promise_type; };
template <class Promise = void> struct coroutine_handle {
  void* frame = nullptr;
  static coroutine_handle from_address(void* address) noexcept { return {address}; }
  template <class P> static coroutine_handle from_promise(P& promise) { return {__builtin_coro_promise(&promise, 8, true)}; }
  auto& promise() const { return *(Promise*)__builtin_coro_promise(frame, 8, false); }
  operator coroutine_handle<>() const noexcept { return {frame}; }
  explicit operator bool() const { return frame; }
  void* address() const noexcept { return frame; }
  bool done() const { return __builtin_coro_done(frame); }
  void resume() const { __builtin_coro_resume(frame); }
  void destroy() const { __builtin_coro_destroy(frame); }
};
template <bool kIsReady> struct suspend {
  bool await_ready() const noexcept { return kIsReady; }
  void await_suspend(coroutine_handle<>) const noexcept {}
  void await_resume() const noexcept {}
};
using suspend_always = suspend<false>;
using suspend_never = suspend<true>;
coroutine_handle<> noop_coroutine() noexcept;
}
#endif
