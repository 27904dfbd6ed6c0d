// OPTIONS: -std=c++20
#include <coroutine>

int run_time();
extern constinit int early;
int early = run_time();  // error: the initializer of a constinit variable
template <class T> constinit T lazy = run_time();  // error: the initializer of a constinit variable
int read() { return lazy<int>; }
constinit constexpr int both = 1;  // error: not constexpr can be constinit
consteval int variable = 1;  // error: only a function can be consteval

consteval int one() { return 1; }
consteval auto address() { return &one; }
auto escaped = address();  // error: 'one' has no address

struct Holder { template <class T> concept Inner = true; };  // error: a concept needs
template <class T> struct Guarded { void f() requires true; };
template <class T> void Guarded<T>::f() {}  // error: no declaration

struct Throwing : std::suspend_always { void await_resume(); };
struct Job {
  struct promise_type {
    Job get_return_object();
    std::suspend_never initial_suspend();
    Throwing final_suspend() noexcept;
    void return_void();
    void unhandled_exception();
  };
};
Job job() { co_return; }  // error: and so must its awaiter
